//! Knight Break as the lanes see it. A goal is a file of the far rank.

mod costs;
mod tactics;

use std::ops::Range;

pub use costs::costs;
use costs::{field, placements};
use rayon::prelude::*;
use tactics::KnightTactics;

use super::kernel::Layout;
use crate::base::{Bits, CpuPath, Portable, Result};
use crate::engine::lanes::{Goals, LaneGame, Panel, TableRows, Tactics};
use crate::games::knights::tables::combinations::{Ranker, choose, in_order};
use crate::games::knights::{Board, CalmIndex, KnightTier, Squares, leaps, squares};

/// One tier. Its sets are `me`'s: they start from rank 0.
pub struct KnightLanes {
    pub tier: KnightTier,
    pub cpu: CpuPath,
}

/// The place of a word in the reflected Gray code.
fn gray_rank(word: u16) -> u16 {
    [1, 2, 4, 8].into_iter().fold(word, |rank, shift| rank ^ rank >> shift)
}

impl KnightLanes {
    /// Whether the table has a row for this waiting set, and not for its mirror image.
    fn is_kept(&self, set: u64) -> bool {
        self.opposite(set) <= self.mirrored(self.opposite(set))
    }

    fn sorted(&self, sets: impl Iterator<Item = u64>) -> Vec<u64> {
        let mut sets: Vec<_> = sets.filter(|&set| self.is_kept(set)).collect();
        let far = self.tier.board.far().0;
        // In a Gray code's order, the runs that share a panel differ in few goals.
        let goals = |Goals { attacked, held }| gray_rank(u16::from_be_bytes([attacked, held]));
        sets.par_sort_unstable_by_key(|&set| (set & far, goals(self.goals(set)), set.swap_bytes()));
        sets
    }

    fn placed(&self, knights: u32) -> impl Iterator<Item = u64> {
        let board = self.tier.board;
        in_order(knights, placements(board, knights)).map(move |packed| {
            let on_rank = |rank| (packed >> (board.width() * rank) & board.home().0) << (8 * rank);
            (0..board.height() - 1).map(on_rank).sum()
        })
    }
}

impl LaneGame for KnightLanes {
    fn men(&self) -> usize {
        self.tier.knights as usize
    }

    fn jumps(&self) -> usize {
        self.tier.jumps as usize
    }

    fn with_men(&self, men: usize) -> Box<dyn LaneGame> {
        Box::new(Self { tier: KnightTier { knights: men as u32, ..self.tier }, cpu: self.cpu })
    }

    fn legal_set_count(&self) -> u64 {
        let KnightTier { board, knights, .. } = self.tier;
        let [pairs, singles] =
            [board.width() / 2, board.width() % 2].map(|n| n * (board.height() - 1));
        let symmetric =
            (0..=knights / 2).map(|n| choose(pairs, n) * choose(singles, knights - 2 * n));
        (placements(board, knights) + symmetric.sum::<u64>()) / 2
    }

    fn sets(&self) -> [Vec<u64>; 2] {
        let KnightTier { board, knights, .. } = self.tier;
        let capturing = |rest| squares(board.far()).map(move |far| rest | far.0);
        [
            self.sorted(self.placed(knights)),
            self.sorted(self.placed(knights - 1).flat_map(capturing)),
        ]
    }

    fn number(&self, set: u64) -> Option<usize> {
        let KnightTier { board, knights, .. } = self.tier;
        let on_far = set & board.far().0;
        let first = match on_far.count_ones() {
            0 => 0,
            1 => {
                let file = u64::from(on_far.trailing_zeros() % 8);
                placements(board, knights) + file * placements(board, knights - 1)
            }
            _ => return None,
        };
        let rank = || Ranker::get().rank(Portable.extract(set, field(board).0));
        (set.count_ones() == knights).then(|| (first + rank()) as usize)
    }

    fn mirrored(&self, set: u64) -> u64 {
        self.tier.board.mirror(Squares(set)).0
    }

    fn opposite(&self, set: u64) -> u64 {
        self.tier.board.flip(Squares(set)).0
    }

    fn neighbours(&self, set: u64, found: &mut Vec<u64>) {
        let (board, set) = (self.tier.board, Squares(set));
        let movers = if (set & board.far()).any() { set & board.far() } else { set };
        for from in squares(movers) {
            found.extend(squares(leaps(from) & board.all() & !set).map(|to| (set ^ from ^ to).0));
        }
    }

    fn goals(&self, set: u64) -> Goals {
        let board = self.tier.board;
        Goals {
            attacked: board.flip(board.far_attacks(Squares(set))[0]).on_rank(0),
            held: set as u8,
        }
    }

    fn tactics<'a>(&self, panel: &'a Panel) -> Box<dyn Tactics + 'a> {
        Box::new(KnightTactics::new(self.tier.board, self.cpu, panel))
    }

    fn table(&self) -> Result<Box<dyn TableRows>> {
        Ok(Box::new(CalmRows { board: self.tier.board, layout: Layout::new(self.tier)? }))
    }
}

/// The rows of [`CalmIndex`], in the shards that the counters cut, so that the files are the same.
struct CalmRows {
    board: Board,
    layout: Layout,
}

impl TableRows for CalmRows {
    fn shards(&self) -> Vec<Range<u64>> {
        self.layout.shards().iter().map(|one| one.first..one.first + u64::from(one.len)).collect()
    }

    fn place(&self, waiting: u64) -> (usize, u32) {
        let you = self.board.flip(Squares(waiting));
        let address =
            self.layout.address(CalmIndex::row_number(Portable, Ranker::get(), self.board, you));
        (address.shard as usize, address.slot)
    }

    fn key(&self, mover: u64) -> u64 {
        mover.swap_bytes()
    }
}
