//! The graph of an ending, as the engine sees it.
//!
//! A shard is some whole rows of the index. Its node `2 * i + plane` is its `i`th slot of that plane,
//! so one look at a placement seeds both sides to move. Only a king's move leaves a row.

mod scene;
mod seed;
#[cfg(test)]
mod tests;
mod unmove;
mod weights;

use std::sync::Arc;

use super::board::Board;
use super::kings::KingPair;
use super::placement::{Placement, turned};
use super::{Ending, EndingIndex};
use crate::base::{Code, CpuPath, Outcome};
use crate::engine::counters::{Hits, Kernel, Lookup, Post, Seeds, Shard, shard_target};
use crate::game::Index;
use seed::{Capture, Seed};
use unmove::KingMove;

/// See [`Kernel`].
pub struct EndingKernel {
    index: EndingIndex,
    board: &'static Board,
    cpu: CpuPath,
    shards: Vec<Shard>,
    rows_per_shard: usize,
    /// The placement of each number.
    placements: Vec<Placement>,
    /// Where the capture of each man leads.
    captures: Vec<Capture>,
    /// For each row and side, the moves of that side's king that lead into the row.
    arrivals: Vec<[Vec<KingMove>; 2]>,
}

impl EndingKernel {
    /// `below` has the index of each ending that this one rests on.
    pub fn new(ending: Ending, below: &[Arc<EndingIndex>], cpu: CpuPath) -> Self {
        let index = EndingIndex::new(ending);
        let (rows, row_length) = (index.pairs.rows.len(), index.placements.count());
        let target = shard_target(2 * u128::from(index.slots()));
        let rows_per_shard = (target / 2 / u64::from(row_length)).max(1) as usize;
        let shard = |first_row: usize| {
            let len = rows_per_shard.min(rows - first_row) as u32 * row_length;
            Shard { first: first_row as u64 * u64::from(row_length), len, nodes: 2 * len }
        };
        Self {
            board: Board::of(ending.geometry()),
            cpu,
            shards: (0..rows).step_by(rows_per_shard).map(shard).collect(),
            rows_per_shard,
            placements: (0..row_length).map(|number| index.placements.placement(number)).collect(),
            captures: Capture::all(&index, below),
            arrivals: KingMove::all(&index, rows_per_shard),
            index,
        }
    }

    /// The memory that the kernel of this index takes.
    pub(super) fn bytes(index: &EndingIndex) -> f64 {
        // The tables of the geometry and the kings' moves.
        const FIXED: usize = 600 << 10;
        (FIXED + index.placements.count() as usize * size_of::<Placement>()) as f64
    }

    /// A shard's rows, each with the number in the shard of its first slot.
    #[inline(always)]
    fn rows(&self, shard: usize) -> impl Iterator<Item = (u32, &KingPair)> {
        let rows = self.index.pairs.rows[shard * self.rows_per_shard..].iter();
        (0..).step_by(self.placements.len()).zip(rows.take(self.rows_per_shard))
    }

    /// How many symmetries leave a slot's men as they are, or `None` if a mirror image has the slot.
    #[inline(always)]
    fn self_images(&self, row: &KingPair, number: u32, placement: Placement) -> Option<u8> {
        let mut same = 1;
        for mirror in &row.mirrors {
            let image = self.index.placements.number(turned(placement, mirror));
            if image < number {
                return None;
            }
            same += u8::from(image == number);
        }
        Some(same)
    }
}

impl Kernel for EndingKernel {
    fn shards(&self) -> &[Shard] {
        &self.shards
    }

    fn seed(&self, shard: usize, below: &mut impl Lookup, seeds: &mut impl Seeds) {
        self.cpu.run(Seed { kernel: self, shard, below, seeds });
    }

    fn announce(&self, shard: usize, nodes: &[u32], outcome: Outcome, post: &mut impl Post) {
        let len = self.shards[shard].len;
        for &node in nodes {
            post.entry(shard, node % 2 * len + node / 2, outcome);
        }
        self.unmove_kings(shard, nodes, outcome.opposite(), post);
    }

    fn absorb(&self, shard: usize, entries: &[u32], outcome: Outcome, hits: &mut Hits) {
        self.unmove_others(shard, entries, &mut hits[outcome.opposite() as usize]);
    }

    fn describe(&self, shard: usize, _: &mut [Code], weights: &mut [u8]) {
        self.weigh(shard, weights);
    }
}
