//! The numbers of one side's sets, by which sieges are ordered.

use std::ops::Range;

use crate::base::{Bits, Portable};
use crate::games::knights::tables::combinations::{Ranker, choose, unrank};
use crate::games::knights::tables::subsets::subsets_from;
use crate::games::knights::{Board, KnightTier, Squares};

/// Your sets in one tier. The number of one is its rank as you see the board, so the knights that
/// are furthest forward count most, and the harmless sets lie together.
#[derive(Clone, Copy)]
pub struct Sets {
    board: Board,
    knights: u32,
    ranker: &'static Ranker,
}

impl Sets {
    pub fn of(tier: KnightTier) -> Self {
        Self { board: tier.board, knights: tier.knights, ranker: Ranker::get() }
    }

    #[inline(always)]
    fn ground(&self) -> Squares {
        self.board.all() & !self.board.far()
    }

    /// How many there are, mirror images included.
    pub fn count(&self) -> u64 {
        choose(self.ground().count(), self.knights)
    }

    #[inline(always)]
    pub fn number(&self, bits: impl Bits, you: Squares) -> u64 {
        self.ranker.rank(self.board.flip(you).among(bits, self.ground()))
    }

    /// The set of a number below [`Sets::count`].
    pub fn set(&self, number: u64) -> Squares {
        self.board.flip(self.ground().chosen(Portable, unrank(number, self.knights)))
    }

    /// The sets that have these numbers, but of two mirror images only the one that tables keep.
    #[inline(always)]
    pub fn kept(&self, numbers: Range<u64>) -> impl Iterator<Item = (u64, Squares)> + use<> {
        let board = self.board;
        let first = board.flip(self.set(numbers.start.min(self.count() - 1)));
        numbers.zip(subsets_from(self.ground(), first)).filter_map(
            #[inline(always)]
            move |(number, set)| {
                let you = board.flip(set);
                (you <= board.mirror(you)).then_some((number, you))
            },
        )
    }
}
