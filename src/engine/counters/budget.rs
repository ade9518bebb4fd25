//! What the counters need for a tier, and how they share out the memory that is to spare.

use super::kernel::{Costs, shard_target};
use crate::engine::budget::{Budget, MIB, Needs};
use crate::game::TierSize;

const LEAST_BATCH: f64 = 960.0;
const MOST_BATCH: f64 = 8192.0;
const LEAST_BLOCK_CACHE: f64 = 0.6 * MIB;
const MOST_BLOCK_CACHE: f64 = 64.0 * MIB;
/// A build with all its state on disk takes about a third as long again.
const SPILL_SLOWDOWN: f64 = 0.3;
/// Each capture then unpacks a part of a block.
const MISS_SLOWDOWN: f64 = 25.0;
/// A guess, from the messages of small games.
const TRAFFIC_AN_ENTRY: f64 = 10.0;

/// The needs of one of so many ranks, for a tier that rests on tiers of the sizes `below`.
pub fn needs(costs: Costs, size: &TierSize, below: &[&TierSize], ranks: usize) -> Needs {
    let entries = size.entries() as f64;
    let nodes = entries * costs.nodes_per_entry;
    let shard_nodes = (shard_target(nodes as u128) as f64).min(nodes);
    let shards = (nodes / shard_nodes.max(1.0)).ceil();
    let engine = Needs::of_engine(shards, MOST_BATCH, ranks);
    let indexes: f64 = below.iter().map(|lower| lower.index_bytes).sum();
    let buffers = LEAST_BLOCK_CACHE.max(LEAST_BATCH * shards);
    let core_seconds = entries * costs.nanos_per_entry / 1e9;
    Needs {
        fixed: engine.fixed + costs.kernel_bytes + indexes,
        per_thread: engine.per_thread + 3.5 * shard_nodes + buffers,
        below: below.iter().map(|lower| lower.entries() as f64).sum(),
        wanted_per_thread: MOST_BATCH * shards,
        state: entries * costs.state_per_entry / ranks as f64,
        core_seconds,
        spill_seconds: SPILL_SLOWDOWN * core_seconds,
        miss_seconds: MISS_SLOWDOWN * core_seconds,
        traffic: TRAFFIC_AN_ENTRY * entries,
        ..engine
    }
}

/// The bytes that each part of the method may use.
#[derive(Clone, Copy, Debug)]
pub struct Shares {
    /// The room for each batch of an outbox.
    pub batch: usize,
    /// Each thread's cache for the blocks below that are not unpacked.
    pub block_cache: usize,
    /// The tables below.
    pub unpacked: u64,
    /// The working state while seeding, and what is added to it afterwards.
    pub state: u64,
    pub freed_by_seeding: u64,
}

impl Shares {
    /// For a tier of so many shards, whose tables below have so many entries.
    pub fn of(budget: Budget, shards: usize, entries_below: u64) -> Self {
        let (threads, spare) = (budget.threads as f64, budget.spare);
        let (shards, below) = (shards as f64, entries_below as f64);
        let each = |share: f64| share * spare / threads;
        // Seeding sends no messages, and the passes read no tables, so the two use the same memory.
        // A look-up that misses costs far more than state that spills, so the tables come first.
        let (unpacked, more_cache) = if below <= 0.9 * spare {
            (below, 0.0)
        } else {
            (0.9 * spare, each(0.1).min(MOST_BLOCK_CACHE))
        };
        let more_batch = (each(0.4) / shards).min(MOST_BATCH - LEAST_BATCH);
        let while_passing = spare - threads * more_batch * shards;
        let while_seeding = (spare - unpacked - threads * more_cache).min(while_passing);
        Self {
            batch: (LEAST_BATCH + more_batch) as usize,
            block_cache: (LEAST_BLOCK_CACHE + more_cache) as usize,
            unpacked: unpacked as u64,
            state: while_seeding as u64,
            freed_by_seeding: (while_passing - while_seeding) as u64,
        }
    }
}
