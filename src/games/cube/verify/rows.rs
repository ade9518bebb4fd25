//! The proof's own listing of an ending's positions.
//!
//! Of the pairs of kings that a symmetry relates, one is listed. A **row** is such a pair with a
//! cell for each further man but the last, who then goes over the whole board.

use crate::game::Side;
use crate::games::cube::referee::{CellMap, CubeReferee, Scene};
use crate::games::cube::{Cell, Ending, Man, Piece};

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
        let set_up = |(side, piece)| Man { side, piece, cell: 0 };
        let men = Scene::new(kings.into_iter().chain(ending.material().others()).map(set_up));
        let (bare, cells) = (Scene::new(kings.map(set_up)), referee.cells);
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
        (apart && in_order(fixed) == fixed).then_some(scene)
    }

    /// The row that holds an image of the scene, and the turn that makes it, unless the kings touch.
    #[inline(always)]
    pub fn find(&self, scene: &Scene) -> Option<(usize, &'a CellMap)> {
        let (men, cells) = (scene.men(), usize::from(self.referee.cells));
        let (pair, turn) =
            self.places[usize::from(men[0].cell) * cells + usize::from(men[1].cell)]?;
        let fixed = in_order(scene.without(self.last()).turned(turn));
        Some((
            fixed.men()[2..].iter().fold(pair, |row, man| row * cells + usize::from(man.cell)),
            turn,
        ))
    }

    /// The scenes of a row with the last man on a free cell, each placement of identical men once.
    pub fn scenes(&self, row: Scene) -> impl Iterator<Item = Scene> {
        let (last, taken) = (self.last(), row.without(self.last()).occupied());
        let (before, man) = (row.men()[last - 1], row.men()[last]);
        let first = if is_alike(before, man) { before.cell } else { 0 };
        let cells = (first..self.referee.cells).filter(move |cell| taken >> cell & 1 == 0);
        cells.map(move |cell| row.with(last, cell))
    }

    /// The positions that each scene of a row stands for.
    pub fn weight(&self, row: usize) -> u64 {
        (self.referee.turns.len() / (1 + self.pairs[row / self.rows_a_pair].mirrors.len())) as u64
    }

    /// Whether a scene is the least of its listed images, which share one entry.
    #[inline(always)]
    pub fn is_least(&self, row: usize, scene: &Scene) -> bool {
        let cells =
            |scene: &Scene| scene.men().iter().fold(0, |all, man| all << 8 | u64::from(man.cell));
        let mirrors = &self.pairs[row / self.rows_a_pair].mirrors;
        mirrors.iter().all(|mirror| cells(scene) <= cells(&in_order(scene.turned(mirror))))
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
