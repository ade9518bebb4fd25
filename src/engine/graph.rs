//! A kernel behind a pointer, so that the engine is compiled once for all games.
//!
//! Each call covers many nodes, and inside it everything is still dispatched statically.

use super::below::Below;
use super::outbox::Outbox;
use super::worker::Seeding;
use crate::base::{Code, Outcome};
use crate::game::{Hits, Kernel, Shard};

/// [`Kernel`], with the engine's own types filled in.
pub trait Graph: Sync {
    fn shards(&self) -> &[Shard];
    fn seed(&self, shard: usize, below: &mut Below, seeds: &mut Seeding);
    fn announce(&self, shard: usize, nodes: &[u32], outcome: Outcome, post: &mut Outbox);
    fn absorb(&self, shard: usize, entries: &[u32], outcome: Outcome, hits: &mut Hits);
    fn describe(&self, shard: usize, codes: &mut [Code], weights: &mut [u8]);
}

impl<K: Kernel> Graph for K {
    fn shards(&self) -> &[Shard] {
        Kernel::shards(self)
    }

    fn seed(&self, shard: usize, below: &mut Below, seeds: &mut Seeding) {
        Kernel::seed(self, shard, below, seeds);
    }

    fn announce(&self, shard: usize, nodes: &[u32], outcome: Outcome, post: &mut Outbox) {
        Kernel::announce(self, shard, nodes, outcome, post);
    }

    fn absorb(&self, shard: usize, entries: &[u32], outcome: Outcome, hits: &mut Hits) {
        Kernel::absorb(self, shard, entries, outcome, hits);
    }

    fn describe(&self, shard: usize, codes: &mut [Code], weights: &mut [u8]) {
        Kernel::describe(self, shard, codes, weights);
    }
}
