//! The graph of an ending, as the engine sees it.
//!
//! A shard is some whole rows of the index. Its node `2 * i + plane` is its `i`th slot of that plane,
//! so one look at a placement seeds both sides to move. Only a king's move leaves a row.

mod graph;
pub(super) mod links;
mod scene;
mod seed;
#[cfg(test)]
mod tests;
mod unmove;
mod weights;

pub use graph::EndingKernel;
use seed::Seed;

use crate::base::{Code, Outcome};
use crate::engine::counters::{Hits, Kernel, Lookup, Post, Seeds, Shard};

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
