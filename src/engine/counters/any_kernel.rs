//! A kernel behind a pointer, so that the counters are compiled once for all games.
//!
//! Each call covers many nodes, and inside it everything is still dispatched statically.

use super::kernel::{Hits, Kernel, Shard};
use super::outbox::Outbox;
use super::seeding::Seeding;
use crate::base::{Code, Outcome};
use crate::engine::lower::LowerTables;

/// The [`Kernel`] of any game.
pub struct AnyKernel(pub(super) Box<dyn Graph>);

impl AnyKernel {
    /// Hides the kernel's type.
    pub fn new(kernel: impl Kernel + 'static) -> Self {
        Self(Box::new(kernel))
    }
}

/// [`Kernel`], with the engine's own types filled in.
pub trait Graph: Send + Sync {
    fn shards(&self) -> &[Shard];
    fn seed(&self, shard: usize, below: &mut LowerTables, seeds: &mut Seeding);
    fn announce(&self, shard: usize, nodes: &[u32], outcome: Outcome, post: &mut Outbox);
    fn absorb(&self, shard: usize, entries: &[u32], outcome: Outcome, hits: &mut Hits);
    fn describe(&self, shard: usize, codes: &mut [Code], weights: &mut [u8]);
}

impl<K: Kernel> Graph for K {
    fn shards(&self) -> &[Shard] {
        Kernel::shards(self)
    }

    fn seed(&self, shard: usize, below: &mut LowerTables, seeds: &mut Seeding) {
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
