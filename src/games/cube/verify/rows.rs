//! The proof's own listing of an ending's positions.
//!
//! Of the pairs of kings that a symmetry relates, one is listed. A **row** is such a pair with a
//! cell for each further man but the last, who then goes over the whole board.

use std::cmp::Ordering;

use crate::game::Side;
use crate::games::cube::cells::{members, only};
use crate::games::cube::referee::{CellMap, CubeReferee, Scene};
use crate::games::cube::{Cell, Ending, MOST_MEN, Man, Piece};

/// A listed pair of kings.
struct Pair {
    kings: [Cell; 2],
    /// The symmetries besides the identity that leave both in place.
    mirrors: Vec<CellMap>,
}

/// The rows of one ending, which has a man besides the kings.
pub struct Rows<'a> {
    pub referee: &'a CubeReferee,
    /// The men, on no cells in particular.
    men: Scene,
    pairs: Vec<Pair>,
    /// For any two cells of the kings that do not touch: their pair, and the turn that leads there.
    places: Vec<Option<(usize, &'a CellMap)>>,
    rows_a_pair: usize,
}

impl<'a> Rows<'a> {
    pub fn new(referee: &'a CubeReferee, ending: Ending) -> Self {
        let kings = [Side::White, Side::Black].map(|side| (side, Piece::King));
        let men = kings.into_iter().chain(ending.material().others());
        Self::of(referee, Scene::new(men.map(|(side, piece)| Man { side, piece, cell: 0 })))
    }

    /// The rows that are left when a man is captured, unless only the kings are.
    pub fn without(&self, man: usize) -> Option<Self> {
        (self.last() > 2).then(|| Self::of(self.referee, self.men.without(man)))
    }

    fn of(referee: &'a CubeReferee, men: Scene) -> Self {
        let (bare, cells) = (Scene::new(men.men()[..2].iter().copied()), referee.cells);
        let (mut pairs, mut places) = (Vec::<Pair>::new(), Vec::new());
        for kings in (0..cells).flat_map(|white| (0..cells).map(move |black| [white, black])) {
            let scene = bare.with(0, kings[0]).with(1, kings[1]);
            let image = |turn: &CellMap| kings.map(|cell| turn[usize::from(cell)]);
            let apart = kings[0] != kings[1] && !referee.in_check(&scene, Side::White);
            let turn = referee.turns.iter().min_by_key(|turn| image(turn)).filter(|_| apart);
            if turn.is_some_and(|turn| image(turn) == kings) {
                let mirrors = referee.turns[1..].iter().filter(|turn| image(turn) == kings);
                pairs.push(Pair { kings, mirrors: mirrors.copied().collect() });
            }
            let pair = |turn| pairs.partition_point(|pair| pair.kings < image(turn));
            places.push(turn.map(|turn| (pair(turn), turn)));
        }
        let rows_a_pair = usize::from(cells).pow(men.men().len() as u32 - 3);
        Self { referee, men, pairs, places, rows_a_pair }
    }

    /// How many numbers rows have. Some are unused.
    pub fn count(&self) -> usize {
        self.pairs.len() * self.rows_a_pair
    }

    /// The place of the last man in a scene.
    #[inline(always)]
    pub fn last(&self) -> usize {
        self.men.men().len() - 1
    }

    /// A row's men, with the last anywhere. `None` if two clash, or identical ones are out of order.
    pub fn scene(&self, row: usize) -> Option<Scene> {
        let (kings, cells) =
            (self.pairs[row / self.rows_a_pair].kings, usize::from(self.referee.cells));
        let (mut scene, mut digits) = (self.men.with(0, kings[0]).with(1, kings[1]), row);
        for man in (2..self.last()).rev() {
            (scene, digits) = (scene.with(man, (digits % cells) as Cell), digits / cells);
        }
        let fixed = scene.without(self.last());
        let apart = fixed.occupied().count_ones() as usize == self.last();
        (apart && in_order(fixed).men() == fixed.men()).then_some(scene)
    }

    /// The row that holds an image of the scene, and the turn that makes it, unless the kings touch.
    #[inline(always)]
    pub fn find(&self, [white, black, a, b, _]: [Cell; MOST_MEN]) -> Option<(usize, &'a CellMap)> {
        let cells = usize::from(self.referee.cells);
        let (pair, turn) = self.places[usize::from(white) * cells + usize::from(black)]?;
        let [a, b] = [a, b].map(|cell| usize::from(turn[usize::from(cell) % turn.len()]));
        let within = match self.men.men()[2..] {
            [_] => 0,
            [_, _] => a,
            [first, second, _] if is_alike(first, second) => a.min(b) * cells + a.max(b),
            _ => a * cells + b,
        };
        Some((pair * self.rows_a_pair + within, turn))
    }

    /// The kind of the last man.
    pub fn last_piece(&self) -> Piece {
        self.men.men()[self.last()].piece
    }

    /// The cells of a row's last man that make a legal position with this side to move.
    #[inline(always)]
    pub fn legal(&self, row: &Scene, mover: Side) -> u128 {
        let (referee, fixed) = (self.referee, row.without(self.last()));
        let (taken, king) = (fixed.occupied(), row.men()[mover.opponent() as usize]);
        let mut cells = !(u128::MAX << referee.cells) & !taken;
        for &man in fixed.men() {
            cells &= referee.way(man, king, taken).unwrap_or(u128::MAX);
        }
        let last = row.men()[self.last()];
        for route in referee.threats(last.piece, king.cell).iter().filter(|_| last.side == mover) {
            cells &= !(u128::from(route.through & taken == 0) << route.to);
        }
        cells
    }

    /// The cells of the last man that list each placement of identical men once.
    #[inline(always)]
    pub fn listed(&self, row: &Scene) -> u128 {
        let (before, man) = (row.men()[self.last() - 1], row.men()[self.last()]);
        u128::MAX << if is_alike(before, man) { before.cell } else { 0 }
    }

    /// The positions that each scene of a row stands for.
    pub fn weight(&self, row: usize) -> u64 {
        (self.referee.turns.len() / (1 + self.pairs[row / self.rows_a_pair].mirrors.len())) as u64
    }

    /// Those of the cells that make a scene the least of its listed images, which share one entry.
    #[inline(always)]
    pub fn least(&self, row: usize, scene: &Scene, mut cells: u128) -> u128 {
        let (last, fixed) = (self.last(), scene.without(self.last()));
        let has_twin = is_alike(scene.men()[last - 1], scene.men()[last]);
        let key =
            |scene: Scene| scene.men().iter().fold(0, |all, man| all << 8 | u64::from(man.cell));
        for mirror in &self.pairs[row / self.rows_a_pair].mirrors {
            let order = |scene: Scene| key(scene).cmp(&key(in_order(scene.turned(mirror))));
            match order(fixed) {
                Ordering::Less if !has_twin => {}
                Ordering::Greater if !has_twin => return 0,
                _ => {
                    let beaten =
                        members(cells).filter(|&cell| order(scene.with(last, cell)).is_gt());
                    cells ^= beaten.map(only).sum::<u128>();
                }
            }
        }
        cells
    }
}

#[inline(always)]
fn is_alike(a: Man, b: Man) -> bool {
    (a.side, a.piece) == (b.side, b.piece)
}

/// The same scene with identical men in the order of their cells.
#[inline(always)]
fn in_order(mut scene: Scene) -> Scene {
    for end in (4..=scene.men().len()).rev() {
        for man in 3..end {
            let (a, b) = (scene.men()[man - 1], scene.men()[man]);
            if is_alike(a, b) && a.cell > b.cell {
                scene = scene.with(man - 1, b.cell).with(man, a.cell);
            }
        }
    }
    scene
}
