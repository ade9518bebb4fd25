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
mod graph;
mod layer;
mod layout;
mod needed;
mod news;
mod parries;
mod seed;
#[cfg(test)]
mod tests;

pub use graph::KnightKernel;
pub(super) use layout::Layout;

use crate::base::{Code, Outcome};
use crate::engine::counters::{Hits, Kernel, Lookup, Post, Seeds, Shard};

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
