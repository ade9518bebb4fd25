//! The worth of moves that leave the graph: captures, and jumps to positions that are no nodes.

use std::hint::select_unpredictable;

use super::KnightKernel;
use super::batch::{BATCH, Sieve};
use super::edges::MoveList;
use super::parries::Parries;
use crate::base::{Bits, Score, Task};
use crate::engine::counters::Lookup;
use crate::game::Slot;
use crate::games::knights::tables::evaluate;
use crate::games::knights::tables::evaluate::Stored;
use crate::games::knights::{KeptRow, Squares, jump, squares};

/// So much of a row below is fetched ahead. Past it, the processor has learnt the pattern.
const PREFETCHED_SLOTS: u64 = 512;

/// Rates the exits of one batch of a row at a time.
pub struct Exits<'a, B, L> {
    /// The best exit so far of each set of the batch.
    pub best: [Score; BATCH],
    kernel: &'a KnightKernel,
    bits: B,
    below: &'a mut L,
    you: Squares,
    /// By the square of a knight that is taken: the row of the table below that holds what is left
    /// of this one, in mid-turn and at the start of your turn alike.
    remainders: [KeptRow; 64],
    /// Each set of the batch with its mirror image, and its best calm capture.
    images: [[Squares; 2]; BATCH],
    captured: [Score; BATCH],
    /// For each calm capture, where it leads and the score there.
    indexes: Vec<u64>,
    scores: Vec<Score>,
    /// The sets after each jump that leaves no calm, and the place in the batch of its node.
    others: Sieve<[Squares; 2]>,
    owners: Sieve<u8>,
    parries: Parries,
}

impl<'a, B: Bits, L: Lookup> Exits<'a, B, L> {
    #[inline(always)]
    pub fn new(kernel: &'a KnightKernel, bits: B, below: &'a mut L) -> Self {
        Self {
            best: [Score::WORST; BATCH],
            kernel,
            bits,
            below,
            you: Squares::NONE,
            remainders: [KeptRow::default(); 64],
            images: [[Squares::NONE; 2]; BATCH],
            captured: [Score::WORST; BATCH],
            indexes: Vec::new(),
            scores: Vec::new(),
            others: Sieve::new(),
            owners: Sieve::new(),
            parries: Parries::new(),
        }
    }

    #[inline(always)]
    pub fn enter_row(&mut self, you: Squares) {
        self.you = you;
        let Some(index) = self.kernel.below.first() else { return };
        let plane = self.kernel.ruleset.jumps as usize - 1;
        for victim in squares(you) {
            let rest = index.kept_row(self.bits, you ^ victim);
            self.remainders[victim.first()] = rest;
            for offset in (0..rest.slots().min(PREFETCHED_SLOTS)).step_by(64) {
                self.below.prefetch(0, Slot { plane, index: rest.start + offset });
            }
        }
    }

    /// Rates captures that lead to calm positions with knights in them.
    #[inline(always)]
    pub fn add_calm_captures(&mut self, sets: &[Squares], captures: &MoveList, left: u32) {
        let (ruleset, count) = (self.kernel.ruleset, captures.iter().len());
        let Some(index) = self.kernel.below.first().map(|index| &**index) else { return };
        let plane = if left == 1 { ruleset.jumps - 1 } else { left - 2 } as usize;
        // The capture's own jump is added to the distance last, once for each set.
        let sign = if left == 1 { -1 } else { 1 };
        for (images, &me) in self.images.iter_mut().zip(sets) {
            *images = [me, ruleset.board.mirror(me)];
        }
        if self.indexes.len() < count {
            self.indexes.resize(count, 0);
            self.scores.resize(count, Score::DRAW);
        }
        for (slot, (at, ends)) in self.indexes.iter_mut().zip(captures.with_images()) {
            let rest = &self.remainders[(self.you & ends[0]).first()];
            let side = usize::from(rest.mirrored);
            *slot = index.index_in(self.bits, rest, self.images[at][side] & !ends[side]);
        }
        self.below.get_all(0, plane, &self.indexes[..count], &mut self.scores);
        self.captured[..sets.len()].fill(Score::WORST);
        for ((at, _), score) in captures.iter().zip(&self.scores) {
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
    pub fn add_other(&mut self, at: usize, me: Squares, ends: Squares) {
        self.others.offer(jump(me, self.you, me & ends, ends & !me).into(), true);
        self.owners.offer(at as u8, true);
    }

    #[inline(always)]
    pub fn rate_others(&mut self, left: u32) {
        let kernel = self.kernel;
        let (jumps, owners) = (&*self.others.items(), &*self.owners.items());
        let (best, below) = (&mut self.best, &mut *self.below);
        if jumps.is_empty() {
            return;
        } else if kernel.ruleset.jumps == 1 && kernel.knights > 2 {
            self.parries.rate(kernel, self.bits, below, jumps, owners, best);
        } else {
            kernel.cpu.run(Search { kernel, below, left, jumps, owners, best });
        }
        self.others.clear();
        self.owners.clear();
    }
}

/// The general way, which is the prober's own search.
struct Search<'a, L> {
    kernel: &'a KnightKernel,
    below: &'a mut L,
    left: u32,
    jumps: &'a [[Squares; 2]],
    owners: &'a [u8],
    best: &'a mut [Score; BATCH],
}

impl<L: Lookup> Task for Search<'_, L> {
    #[inline(always)]
    fn run(self, bits: impl Bits) {
        let Self { kernel, below, left, jumps, owners, best } = self;
        let mut tables = Tables { kernel, bits, below };
        for (&[me, you], &at) in jumps.iter().zip(owners) {
            let score = evaluate::after_jump(kernel.ruleset, me, you, left, &mut tables);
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
    fn calm(&mut self, me: Squares, you: Squares, jumps_left: u32) -> Score {
        let table = (self.kernel.knights - you.count() - 1) as usize;
        self.below.get(table, self.kernel.below[table].locate(self.bits, me, you, jumps_left))
    }
}
