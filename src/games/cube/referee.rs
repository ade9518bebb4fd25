//! Kubus Magikus and pawnless chess, from the coordinates of cells.
//!
//! This second statement of the rules shares no code with the first, so that it can check it.

use crate::game::Side;
use crate::games::cube::{Cell, Geometry, MOST_MEN, Man, Piece, Position};

/// More than any board has cells.
const CELLS: usize = 128;

/// Where a rotation or reflection takes each cell.
pub type CellMap = [Cell; CELLS];

/// The men of an ending: White's king, Black's king, then the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scene {
    men: [Man; MOST_MEN],
    count: usize,
}

impl Scene {
    /// Sets up at most [`MOST_MEN`] men, among them a king for each side.
    pub fn new(men: impl IntoIterator<Item = Man>) -> Self {
        let king = Man { side: Side::White, piece: Piece::King, cell: 0 };
        let mut scene = Self { men: [king; MOST_MEN], count: 2 };
        for man in men {
            if man.piece == Piece::King {
                scene.men[man.side as usize] = man;
            } else {
                scene.men[scene.count] = man;
                scene.count += 1;
            }
        }
        scene
    }

    /// The men, the kings first.
    #[inline(always)]
    pub fn men(&self) -> &[Man] {
        &self.men[..self.count]
    }

    /// The cell of each. Those past the last man mean nothing.
    #[inline(always)]
    pub fn cells(&self) -> [Cell; MOST_MEN] {
        self.men.map(|man| man.cell)
    }

    /// The cells that they stand on.
    #[inline(always)]
    pub fn occupied(&self) -> u128 {
        self.men().iter().fold(0, |cells, man| cells | 1 << man.cell)
    }

    /// The scene with one man on another cell.
    #[inline(always)]
    pub fn with(mut self, man: usize, cell: Cell) -> Self {
        self.men[man].cell = cell;
        self
    }

    /// The scene without one man, who is not a king. The others keep their order.
    #[inline(always)]
    pub fn without(mut self, man: usize) -> Self {
        self.count -= 1;
        for nth in 2..MOST_MEN - 1 {
            self.men[nth] = self.men[nth + usize::from(nth >= man)];
        }
        self
    }

    /// The scene rotated or reflected.
    #[inline(always)]
    pub fn turned(mut self, turn: &CellMap) -> Self {
        self.men.iter_mut().for_each(|man| man.cell = turn[usize::from(man.cell)]);
        self
    }
}

/// A move on an empty board.
#[derive(Clone, Copy)]
pub struct Route {
    pub to: Cell,
    /// The cells that it passes, which must be empty.
    pub through: u128,
}

/// The rules of one geometry.
pub struct CubeReferee {
    geometry: Geometry,
    /// By piece and cell: the moves that capture nothing, and those that capture.
    routes: Vec<[Vec<Route>; 2]>,
    /// By target and origin: a bit for each piece that captures so, and the cells between them.
    captors: Vec<u8>,
    between: Vec<u128>,
    /// The board's rotations and reflections, the identity first.
    pub turns: Vec<CellMap>,
    /// The number of cells.
    pub cells: Cell,
}

/// Whether a piece can go this far along the three axes, which are given in rising order.
fn goes(geometry: Geometry, piece: Piece, captures: bool, apart: [usize; 3]) -> bool {
    let [least, middle, most] = apart;
    let (face, edge, vertex) = (middle == 0, least == 0 && middle == most, least == most);
    let (diagonal, leap) = match geometry {
        Geometry::Km1 => (edge, apart == [1, 1, 1]),
        Geometry::Km2 => (vertex, apart == [0, 1, 1]),
        Geometry::Chess => (edge, apart == [0, 1, 2]),
    };
    most > 0
        && match piece {
            Piece::Rook => face,
            Piece::Bishop => diagonal,
            Piece::Queen => face || diagonal,
            Piece::Knight => leap,
            Piece::King => most == 1 && (face || diagonal),
            Piece::Pawn => most == 1 && if captures { diagonal } else { face },
        }
}

impl CubeReferee {
    /// The referee of one geometry.
    pub fn new(geometry: Geometry) -> Self {
        let (width, axes) = if geometry == Geometry::Chess { (8usize, 2) } else { (5, 3) };
        let cells = width.pow(axes);
        let point = |cell: usize| [cell % width, cell / width % width, cell / width / width];
        let (mut captors, mut between) = (vec![0; CELLS * CELLS], vec![0; CELLS * CELLS]);
        let mut routes = vec![[Vec::new(), Vec::new()]; Piece::ALL.len() * CELLS];
        for (from, to) in (0..cells).flat_map(|from| (0..cells).map(move |to| (from, to))) {
            let mut apart: [_; 3] = std::array::from_fn(|i| point(from)[i].abs_diff(point(to)[i]));
            apart.sort();
            let (steps, slides) = (apart[2], goes(geometry, Piece::Queen, false, apart));
            let passed = (1..steps).map(|step| (from * (steps - step) + to * step) / steps);
            let through = if slides { passed.map(|cell| 1 << cell).sum() } else { 0 };
            between[to * CELLS + from] = through;
            for piece in Piece::ALL {
                captors[to * CELLS + from] |=
                    u8::from(goes(geometry, piece, true, apart)) << piece as u8;
                for (routes, captures) in
                    routes[piece as usize * CELLS + from].iter_mut().zip([false, true])
                {
                    if goes(geometry, piece, captures, apart) {
                        routes.push(Route { to: to as Cell, through });
                    }
                }
            }
        }

        let orders = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let turn = |order: [usize; 3], flips: usize| -> CellMap {
            std::array::from_fn(|cell| {
                let along =
                    |axis: usize| match (point(cell % cells)[order[axis]], flips >> axis & 1) {
                        (at, 0) => at,
                        (at, _) => width - 1 - at,
                    };
                (along(0) + width * (along(1) + width * along(2))) as Cell
            })
        };
        let orders = orders.into_iter().filter(|order| axes == 3 || order[2] == 2);
        let turns = orders.flat_map(|order| (0..1 << axes).map(move |flips| turn(order, flips)));
        Self { geometry, routes, captors, between, turns: turns.collect(), cells: cells as Cell }
    }

    /// The position that a legal scene stands for.
    #[inline(always)]
    pub fn position(&self, scene: &Scene, mover: Side) -> Position {
        Position::from_men(self.geometry, scene.men().iter().copied(), mover)
    }

    /// The moves of a man that would capture nothing on an empty board.
    #[inline(always)]
    pub fn routes(&self, piece: Piece, from: Cell) -> &[Route] {
        &self.routes[piece as usize * CELLS + usize::from(from)][0]
    }

    /// His moves that would capture. Each can be made backwards too.
    #[inline(always)]
    pub fn threats(&self, piece: Piece, from: Cell) -> &[Route] {
        &self.routes[piece as usize * CELLS + usize::from(from)][1]
    }

    /// The cells that a man passes to capture another, if he can and none of them is taken.
    #[inline(always)]
    pub fn way(&self, man: Man, target: Man, taken: u128) -> Option<u128> {
        let at = usize::from(target.cell) * CELLS + usize::from(man.cell);
        let can = man.side != target.side && self.captors[at] >> man.piece as u8 & 1 == 1;
        can.then(|| self.between[at]).filter(|way| way & taken == 0)
    }

    #[inline(always)]
    fn attacks(&self, scene: &Scene, man: Man, target: Man) -> bool {
        self.way(man, target, scene.occupied()).is_some()
    }

    /// Whether a side's king is attacked.
    #[inline(always)]
    pub fn in_check(&self, scene: &Scene, side: Side) -> bool {
        scene.men().iter().any(|&man| self.attacks(scene, man, scene.men[side as usize]))
    }

    /// Every legal move that captures nothing, as the scene after it.
    pub fn quiet_moves(&self, scene: Scene, mover: Side) -> impl Iterator<Item = Scene> {
        let own = (0..scene.count).filter(move |&man| scene.men[man].side == mover);
        own.flat_map(move |man| {
            let routes = self.routes(scene.men[man].piece, scene.men[man].cell).iter();
            let open = routes.filter(move |it| (it.through | 1 << it.to) & scene.occupied() == 0);
            open.map(move |route| scene.with(man, route.to))
        })
        .filter(move |after| !self.in_check(after, mover))
    }

    /// Tells of every legal capture, by the scene after it.
    #[inline(always)]
    pub fn captures(&self, scene: &Scene, mover: Side, mut found: impl FnMut(Scene)) {
        for victim in (2..scene.count).filter(|&victim| scene.men[victim].side != mover) {
            for man in 0..scene.count {
                if self.attacks(scene, scene.men[man], scene.men[victim]) {
                    let after = scene.with(man, scene.men[victim].cell).without(victim);
                    if !self.in_check(&after, mover) {
                        found(after);
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::game::{Numbering, Rules, Tier};
    use crate::games::cube::Ending;

    #[test]
    fn the_referee_and_the_game_agree_on_moves_and_symmetries() {
        let mut random = fastrand::Rng::with_seed(12);
        for name in
            ["km1-KQPvKN", "km1-KRBvKP", "km2-KQNvKP", "km2-KBPvKR", "chess-KQNvKB", "chess-KRRvKQ"]
        {
            let ending = Ending::from_name(name).unwrap();
            let (referee, legal) = (CubeReferee::new(ending.geometry()), ending.numbering());
            let numbers = (0..1500).map(|nth| (nth % 2, random.u128(..legal.numbers())));
            for (nth, position) in
                numbers.filter_map(|(plane, n)| legal.position(plane, n)).enumerate()
            {
                let (scene, mover) = (Scene::new(position.men()), position.side());
                let mut scenes: Vec<_> = referee.quiet_moves(scene, mover).collect();
                referee.captures(&scene, mover, |after| scenes.push(after));
                let ours = scenes.iter().map(|after| referee.position(after, mover.opponent()));
                let theirs = position.moves().into_iter().map(|chosen| position.play(chosen));
                assert_eq!(ours.collect::<HashSet<_>>(), theirs.collect(), "{position}");
                assert_eq!(referee.in_check(&scene, mover), position.in_check(mover));
                if nth < 5 {
                    let ours =
                        referee.turns.iter().map(|it| referee.position(&scene.turned(it), mover));
                    let theirs = ending.geometry().symmetries();
                    let theirs = theirs.iter().map(|symmetry| position.turned(symmetry));
                    assert_eq!(ours.collect::<HashSet<_>>(), theirs.collect());
                }
            }
        }
    }
}
