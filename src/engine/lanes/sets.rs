//! Every set of one side, numbered, with the jumps and captures that lead from one to another.
//!
//! A set's **row** number puts it in a **block** of 256. Block `2p` has the sets that are the lanes
//! of panel `p`, and block `2p + 1` their mirror images. So a tile of rows is another panel's lanes,
//! and mirroring a set flips one bit of its row. A symmetric set has two rows, which are both solved.

use rayon::prelude::*;

use super::panel::{Goals, Panel};
use super::rules::LaneGame;
use super::vector::LANES;
use crate::base::{ones, prefetch};

/// The bit of a row's number that mirrors it.
pub const MIRROR: u32 = LANES as u32;

/// The last rows have no sets, and stand for rows that do not exist.
pub const EMPTY_ROWS: usize = 2 * LANES;

/// The row of the `nth` listed set.
#[inline(always)]
fn row_of(nth: usize) -> u32 {
    (nth / LANES * 2 * LANES + nth % LANES) as u32
}

/// The inverse, for a row or its mirror image.
#[inline(always)]
fn listed(row: u32) -> usize {
    row as usize / (2 * LANES) * LANES + row as usize % LANES
}

pub struct Sets {
    /// By row. A row that only fills up a block has the empty set.
    pub squares: Vec<u64>,
    /// By row, for the legal sets.
    pub goals: Vec<Goals>,
    /// For each 64 rows of legal sets, the goals that they all attack.
    pub attacked_by_all: Vec<u8>,
    /// The lanes of all panels, as the mover sees them.
    waiting: Vec<u64>,
    /// The neighbours of each listed set. Those of its mirror image are their mirror images.
    /// Each list is filled up with a row that no panel has, so that loops need no remainder.
    neighbours: Vec<[u32; 4]>,
    neighbour_starts: Vec<u32>,
}

/// Finds the row of a set. It is needed only while tables are made.
struct RowFinder<'a> {
    game: &'a dyn LaneGame,
    rows: Vec<u32>,
}

impl<'a> RowFinder<'a> {
    fn new(game: &'a dyn LaneGame, squares: &[u64]) -> Self {
        let number = |&set: &u64| game.number(set).map(|number| number as u32);
        let numbers: Vec<_> = squares.par_iter().map(number).collect();
        let mut rows = vec![0; numbers.iter().flatten().max().map_or(0, |&most| most as usize + 1)];
        for (row, number) in (0..).zip(numbers) {
            number.into_iter().for_each(|number| rows[number as usize] = row);
        }
        Self { game, rows }
    }

    /// Either row of a symmetric set, or `None` for squares that are no set of the tier.
    fn row(&self, set: u64) -> Option<u32> {
        self.game.number(set).map(|number| self.rows[number])
    }

    fn is_symmetric(&self, set: u64) -> bool {
        self.game.mirrored(set) == set
    }
}

impl Sets {
    pub fn new(game: &dyn LaneGame) -> Self {
        let [legal, capturing] = game.sets();
        let squares = rows_of(game, &legal, &capturing);
        let legal_rows = 2 * legal.len().next_multiple_of(LANES);
        let goals: Vec<_> = squares[..legal_rows].par_iter().map(|&set| game.goals(set)).collect();
        let by_all = |some: &[Goals]| some.iter().fold(u8::MAX, |all, one| all & one.attacked);
        let (neighbours, neighbour_starts) = list_neighbours(game, &squares);
        Self {
            attacked_by_all: goals.chunks(64).map(by_all).collect(),
            waiting: legal.into_iter().map(|set| game.opposite(set)).collect(),
            squares,
            goals,
            neighbours,
            neighbour_starts,
        }
    }

    pub fn panels(&self) -> usize {
        self.waiting.len().div_ceil(LANES)
    }

    /// The sets of a panel's lanes, as the mover sees them.
    pub fn waiting(&self, panel: usize) -> &[u64] {
        &self.waiting[panel * LANES..self.waiting.len().min((panel + 1) * LANES)]
    }

    pub fn panel(&self, panel: usize) -> Box<Panel> {
        let goals = &self.goals[2 * LANES * panel..];
        Panel::new(self.waiting(panel).iter().copied().zip(goals.iter().copied()))
    }

    /// The rows that are one jump from this one, once `row & MIRROR` is flipped in each.
    #[inline(always)]
    pub fn neighbours(&self, row: u32) -> &[[u32; 4]] {
        let starts = &self.neighbour_starts[listed(row)..][..2];
        &self.neighbours[starts[0] as usize..starts[1] as usize]
    }

    /// Tells that a row's neighbours will be asked for soon. A row past the end does no harm.
    #[inline(always)]
    pub fn prefetch_neighbours(&self, row: u32) {
        let first = self.neighbour_starts.get(listed(row)).map_or(0, |&first| first as usize);
        prefetch(&self.neighbours, first);
        prefetch(&self.neighbours, first + 4);
    }
}

/// The set of each row, the [`EMPTY_ROWS`] included.
fn rows_of(game: &dyn LaneGame, legal: &[u64], capturing: &[u64]) -> Vec<u64> {
    let mut squares = Vec::with_capacity(2 * (legal.len() + capturing.len() + 3 * LANES));
    for block in legal.chunks(LANES).chain(capturing.chunks(LANES)) {
        let padded = || block.iter().copied().chain(std::iter::repeat(0)).take(LANES);
        squares.extend(padded().chain(padded().map(|set| game.mirrored(set))));
    }
    squares.resize(squares.len() + EMPTY_ROWS, 0);
    squares
}

fn list_neighbours(game: &dyn LaneGame, squares: &[u64]) -> (Vec<[u32; 4]>, Vec<u32>) {
    let (finder, nowhere) = (RowFinder::new(game, squares), nowhere(squares));
    let list_block = |blocks: &[u64]| {
        let (mut rows, mut ends, mut sets) = (Vec::new(), Vec::new(), Vec::new());
        for &set in &blocks[..LANES] {
            game.neighbours(set, &mut sets);
            for (set, row) in sets.drain(..).filter_map(|set| Some((set, finder.row(set)?))) {
                rows.push(row);
                rows.extend(finder.is_symmetric(set).then_some(row ^ MIRROR));
            }
            rows.resize(rows.len().next_multiple_of(4), nowhere);
            ends.push(rows.len() as u32 / 4);
        }
        (rows.into_boxed_slice(), ends)
    };
    let blocks: Vec<_> = squares.par_chunks(2 * LANES).map(list_block).collect();
    let mut neighbours = Vec::with_capacity(blocks.iter().map(|(rows, _)| rows.len() / 4).sum());
    let mut starts = vec![0];
    for (rows, ends) in blocks {
        starts.extend(ends.into_iter().map(|end| neighbours.len() as u32 + end));
        neighbours.extend_from_slice(rows.as_chunks().0);
    }
    (neighbours, starts)
}

/// A row that no panel has.
fn nowhere(squares: &[u64]) -> u32 {
    squares.len() as u32 - 1
}

/// How the sets of a tier and of the tier below turn into each other.
pub struct Captures {
    pub men: usize,
    /// For each lane and each of its men, in the order of [`Sets::waiting`]: the row below of the rest.
    rest: Vec<u32>,
    /// For each square and each listed set below: the row of that set with a man put on the square.
    restored: Vec<Vec<u32>>,
    mirrored_square: [u8; 64],
    pub lower_panels: usize,
}

impl Captures {
    /// Marks a restored set that has two rows.
    pub const SYMMETRIC: u32 = 1 << 31;

    pub fn new(game: &dyn LaneGame, sets: &Sets, lower_game: &dyn LaneGame) -> Self {
        let [legal, _] = lower_game.sets();
        let (lower, lower_panels) = (rows_of(lower_game, &legal, &[]), legal.len().div_ceil(LANES));
        let finder = RowFinder::new(lower_game, &lower);
        let rests = |&waiting: &u64| {
            let finder = &finder;
            let rest = move |square: usize| finder.row(game.opposite(waiting ^ 1 << square));
            ones(waiting).map(move |square| rest(square).expect("the rest of a legal set is legal"))
        };
        let rest = sets.waiting.par_iter().flat_map_iter(rests).collect();

        let (finder, nowhere) = (RowFinder::new(game, &sets.squares), nowhere(&sets.squares));
        let board = sets.waiting.iter().fold(0, |all, &set| all | set | game.mirrored(set));
        let restore = |square: usize| {
            let count = if board >> square & 1 == 1 { lower_panels * LANES } else { 0 };
            let restore = |nth| {
                let set = lower[row_of(nth) as usize] | 1 << square;
                let symmetric = if finder.is_symmetric(set) { Self::SYMMETRIC } else { 0 };
                finder.row(set).map_or(nowhere, |row| row | symmetric)
            };
            (0..count).map(restore).collect()
        };
        Self {
            men: game.men(),
            rest,
            restored: (0..64).into_par_iter().map(restore).collect(),
            mirrored_square: std::array::from_fn(|square| {
                game.mirrored(board & 1 << square).trailing_zeros() as u8
            }),
            lower_panels,
        }
    }

    /// For each lane of a panel and each of its men, the row below of what is left without him.
    pub fn rests(&self, panel: usize) -> &[u32] {
        let all = &self.rest[panel * LANES * self.men..];
        &all[..all.len().min(LANES * self.men)]
    }

    /// The rows that the sets of a block below become with a man on this square. For an odd block,
    /// [`MIRROR`] must be flipped in each. A set that has a man there gets a row that is never used.
    #[inline(always)]
    pub fn restored(&self, block: u32, square: usize) -> &[u32; LANES] {
        let square = if block % 2 == 1 { self.mirrored_square[square].into() } else { square };
        &self.restored[square].as_chunks().0[block as usize / 2]
    }
}
