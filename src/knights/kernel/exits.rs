//! The worth of moves that leave the graph: captures, and jumps to positions that are no nodes.

use std::hint::select_unpredictable;

use super::KnightKernel;
use super::batch::{BATCH, Sieve};
use super::edges::MoveList;
use super::parries::Parries;
use crate::game::{Bits, Lookup, Score, Slot, Task};
use crate::knights::calm::Row;
use crate::knights::evaluate::{self, Stored};
use crate::knights::{CalmIndex, squares};

/// What is left of a row once one of your knights is taken. Its calm positions are one row of the
/// table below, in mid-turn and at the start of your turn alike.
#[derive(Clone, Copy, Default)]
struct Remainder {
    /// Whether the table below keeps the mirror image of this row.
    mirrored: bool,
    kept: Row,
    start: u64,
}

/// The sets after a jump that leaves no calm, and the place in the batch of the node that made it.
#[derive(Clone, Copy, Default)]
pub struct Unrest {
    pub me: u64,
    pub you: u64,
    pub at: u8,
}

/// Rates the exits of one batch of a row at a time.
pub struct Exits<'a, B, L> {
    /// The best exit so far of each set of the batch.
    pub best: [Score; BATCH],
    kernel: &'a KnightKernel,
    bits: B,
    below: &'a mut L,
    you: u64,
    /// By the square of the knight that is taken.
    remainders: [Remainder; 64],
    /// Each set of the batch with its mirror image, and its best calm capture.
    images: [[u64; 2]; BATCH],
    captured: [Score; BATCH],
    others: Sieve<Unrest>,
    parries: Parries,
}

impl<'a, B: Bits, L: Lookup> Exits<'a, B, L> {
    #[inline(always)]
    pub fn new(kernel: &'a KnightKernel, bits: B, below: &'a mut L) -> Self {
        let (best, remainders) = ([Score::WORST; BATCH], [Remainder::default(); 64]);
        let (others, parries) = (Sieve::new(), Parries::new());
        Self {
            best,
            kernel,
            bits,
            below,
            you: 0,
            remainders,
            images: [[0; 2]; BATCH],
            captured: best,
            others,
            parries,
        }
    }

    #[inline(always)]
    pub fn enter_row(&mut self, you: u64) {
        self.you = you;
        let Some(index) = self.kernel.below.first() else { return };
        let (board, ranker) = (self.kernel.turn.board, self.kernel.ranker);
        let image = board.mirror(you);
        for victim in squares(you) {
            let (rest, rest_image) = (you ^ victim, image ^ board.mirror(victim));
            let kept = rest.min(rest_image);
            self.remainders[victim.trailing_zeros() as usize] = Remainder {
                mirrored: rest_image < rest,
                kept: Row::new(board, kept),
                start: index.row_start(CalmIndex::row_number(self.bits, ranker, board, kept)),
            };
        }
    }

    /// Rates captures that lead to calm positions with knights in them.
    #[inline(always)]
    pub fn add_calm_captures(&mut self, sets: &[u64], captures: &MoveList, left: u32) {
        let (turn, ranker) = (self.kernel.turn, self.kernel.ranker);
        let plane = if left == 1 { turn.jumps - 1 } else { left - 2 } as usize;
        // The capture's own jump is added to the distance last, once for each set.
        let sign = if left == 1 { -1 } else { 1 };
        for (images, &me) in self.images.iter_mut().zip(sets) {
            *images = [me, turn.board.mirror(me)];
        }
        self.captured[..sets.len()].fill(Score::WORST);
        for (at, ends) in captures.with_images() {
            let rest = &self.remainders[(self.you & ends[0]).trailing_zeros() as usize % 64];
            let side = usize::from(rest.mirrored);
            let offset = rest.kept.offset(self.bits, ranker, self.images[at][side] & !ends[side]);
            let score = self.below.get(0, Slot { plane, index: rest.start + offset });
            self.captured[at] = self.captured[at].max(score.times(sign));
        }
        for (best, &captured) in self.best.iter_mut().zip(&self.captured[..sets.len()]) {
            *best = select_unpredictable(
                captured == Score::WORST,
                *best,
                captured.before_own_move().max(*best),
            );
        }
    }

    /// Adds a jump to a position from which only captures can bring calm.
    #[inline(always)]
    pub fn add_other(&mut self, at: usize, me: u64, ends: u64) {
        self.others
            .offer(Unrest { me: me ^ ends & !self.you, you: self.you & !ends, at: at as u8 }, true);
    }

    #[inline(always)]
    pub fn rate_others(&mut self, left: u32) {
        let kernel = self.kernel;
        let (jumps, best, below) = (&*self.others.items(), &mut self.best, &mut *self.below);
        if kernel.turn.jumps == 1 && kernel.knights > 2 {
            self.parries.rate(kernel, self.bits, below, jumps, best);
        } else if !jumps.is_empty() {
            kernel.cpu.run(Search { kernel, below, left, jumps, best });
        }
        self.others.clear();
    }
}

/// The general way, which is the prober's own search.
struct Search<'a, L> {
    kernel: &'a KnightKernel,
    below: &'a mut L,
    left: u32,
    jumps: &'a [Unrest],
    best: &'a mut [Score; BATCH],
}

impl<L: Lookup> Task for Search<'_, L> {
    #[inline(always)]
    fn run(self, bits: impl Bits) {
        let Self { kernel, below, left, jumps, best } = self;
        let mut tables = Tables { kernel, bits, below };
        for &Unrest { me, you, at } in jumps {
            let score = evaluate::after_jump(kernel.turn, me, you, left, &mut tables);
            best[usize::from(at)] = best[usize::from(at)].max(score);
        }
    }
}

struct Tables<'a, B, L> {
    kernel: &'a KnightKernel,
    bits: B,
    below: &'a mut L,
}

impl<B: Bits, L: Lookup> Stored for Tables<'_, B, L> {
    #[inline(always)]
    fn calm(&mut self, me: u64, you: u64, jumps_left: u32) -> Score {
        let table = (self.kernel.knights - you.count_ones() - 1) as usize;
        self.below.get(table, self.kernel.below[table].locate(self.bits, me, you, jumps_left))
    }
}
