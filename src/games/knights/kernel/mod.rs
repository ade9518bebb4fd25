//! The graph of a tier, as the engine sees it.
//!
//! Quiet jumps leave the waiting side's set alone, so a whole turn of them stays in one row, and a
//! shard is a run of rows. News crosses between shards only where the turn passes.
//!
//! Nodes are the calm positions, and the threatened ones from which quiet jumps can restore the
//! calm. Short wins are no nodes: bitboards find them wherever they are needed.

mod batch;
mod describe;
mod edges;
mod exits;
mod foregone;
mod layer;
mod layout;
mod needed;
mod news;
mod parries;
mod seed;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::combinations::{Ranker, Unranker};
use super::evaluate::Ruleset;
use super::{CalmIndex, KnightIndex, KnightTier};
use crate::base::{Code, CpuPath, Outcome, Result};
use crate::engine::counters::{Hits, Kernel, Lookup, Post, Seeds, Shard};
use edges::EdgeTable;
pub(super) use layout::Layout;

/// See [`Kernel`].
pub struct KnightKernel {
    ruleset: Ruleset,
    knights: u32,
    cpu: CpuPath,
    below: Vec<Arc<CalmIndex>>,
    layout: Layout,
    edges: EdgeTable,
    ranker: &'static Ranker,
    unranker: Unranker,
}

impl KnightKernel {
    /// `below` has the index of each tier that this one rests on.
    pub fn new(tier: KnightTier, below: Vec<Arc<KnightIndex>>, cpu: CpuPath) -> Result<Self> {
        let below = below.iter().map(|index| index.calm().clone()).collect();
        let ruleset = Ruleset { board: tier.board, jumps: tier.jumps };
        let layout = Layout::new(tier)?;
        let unranker = Unranker::new(layout.most_free(), tier.knights);
        let edges = EdgeTable::new(tier.board);
        let (knights, ranker) = (tier.knights, Ranker::get());
        Ok(Self { ruleset, knights, cpu, below, layout, edges, ranker, unranker })
    }

    /// The memory that a tier's kernel takes, at most.
    pub(super) fn bytes(tier: KnightTier) -> f64 {
        let places = (tier.board.all() & !tier.board.far()).count_ones();
        // Each row has an address, and the unmirrored half have a start too.
        20.5 * CalmIndex::row_count(tier) as f64 + Unranker::bytes(places, tier.knights) as f64
    }
}

impl Kernel for KnightKernel {
    fn shards(&self) -> &[Shard] {
        self.layout.shards()
    }

    fn seed(&self, shard: usize, below: &mut impl Lookup, seeds: &mut impl Seeds) {
        self.cpu.run(seed::Seed { kernel: self, shard, below, seeds });
    }

    fn announce(&self, shard: usize, nodes: &[u32], outcome: Outcome, post: &mut impl Post) {
        self.cpu.run(news::Announce { kernel: self, shard, nodes, outcome, post });
    }

    fn absorb(&self, shard: usize, entries: &[u32], outcome: Outcome, hits: &mut Hits) {
        self.cpu.run(news::Absorb { kernel: self, shard, entries, outcome, hits });
    }

    fn describe(&self, shard: usize, codes: &mut [Code], weights: &mut [u8]) {
        self.cpu.run(describe::Describe { kernel: self, shard, codes, weights });
    }
}
