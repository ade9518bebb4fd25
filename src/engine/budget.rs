//! How one rank shares out its memory for one tier.

use std::collections::HashMap;

use super::solvable::Target;
use super::solver::PARCELS_WAITING;
use crate::engine::counters::shard_target;
use crate::game::TierSize;

const MIB: f64 = (1 << 20) as f64;
/// The share of a cap that is planned with. The rest is for the holes that an allocator leaves.
const USABLE: f64 = 0.92;
/// The program, its stacks and its small tables.
const PROCESS: f64 = 8.0 * MIB;
/// The same for an MPI library, and the buffers that are kept for each other rank.
const CLUSTER: f64 = 16.0 * MIB;
const PEER: f64 = 0.25 * MIB;
/// A shard's lists of timers and its lines in headers.
const BOOKKEEPING: f64 = 2500.0;
/// A thread's stack, chunks and compressor.
const THREAD: f64 = 0.75 * MIB;
const LEAST_BATCH: f64 = 960.0;
const MOST_BATCH: f64 = 8192.0;
const LEAST_BLOCK_CACHE: f64 = 0.6 * MIB;
const MOST_BLOCK_CACHE: f64 = 64.0 * MIB;

/// A tier's needs in bytes, for one of so many ranks. They are floats because plans go past 2⁶⁴.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    fixed: f64,
    /// The shard in a thread's hands.
    per_thread: f64,
    shards: f64,
    /// The tables below, unpacked.
    below: f64,
    /// This rank's share of the working state.
    pub state: f64,
}

/// What each part of the engine may use.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub threads: usize,
    /// The room for each batch of an outbox.
    pub batch_bytes: usize,
    /// Each thread's cache for the blocks below that are not unpacked.
    pub block_cache: usize,
    pub unpacked: u64,
    /// The depot's allowance while seeding, and what is added to it afterwards.
    pub state: u64,
    pub freed_by_seeding: u64,
    pub resident_limit: u64,
}

impl Needs {
    /// `sizes` has the table and those that it rests on.
    pub fn of<T: Target>(table: T, sizes: &HashMap<T, TierSize>, ranks: usize) -> Self {
        let entries_of = |table: T| sizes[&table].entries() as f64;
        let (costs, entries, below) =
            (table.tier().costs_of_counters(), entries_of(table), table.rests_on());
        let nodes = entries * costs.nodes_per_entry;
        let shard_nodes = (shard_target(nodes as u128) as f64).min(nodes);
        let shards = (nodes / shard_nodes.max(1.0)).ceil();
        let network = match ranks {
            1 => 0.0,
            _ => CLUSTER + PEER * ranks as f64 + MOST_BATCH * PARCELS_WAITING as f64,
        };
        let indexes: f64 = below.iter().map(|table| sizes[table].index_bytes).sum();
        Self {
            fixed: PROCESS + network + costs.kernel_bytes + indexes + BOOKKEEPING * shards,
            per_thread: THREAD + 3.5 * shard_nodes,
            shards,
            below: below.into_iter().map(entries_of).sum(),
            state: entries * costs.state_per_entry / ranks as f64,
        }
    }

    /// The least memory with which one thread works.
    pub fn least(&self) -> f64 {
        self.indispensable(1) / USABLE
    }

    fn indispensable(&self, threads: usize) -> f64 {
        let buffers = LEAST_BLOCK_CACHE.max(LEAST_BATCH * self.shards);
        self.fixed + threads as f64 * (self.per_thread + buffers)
    }

    /// The memory that so many threads use when nothing has to stay on disk.
    pub fn ample(&self, threads: usize) -> f64 {
        let batches = MOST_BATCH * self.shards;
        self.indispensable(threads) + threads as f64 * batches + self.below + self.state
    }

    /// Shares out a cap that is at least [`Needs::least`], with fewer threads if need be.
    pub fn within(&self, cap: u64, most_threads: usize) -> Budget {
        let cap = USABLE * cap as f64;
        let threads =
            (2..=most_threads).rfind(|&count| self.indispensable(count) <= cap).unwrap_or(1);
        let spare = (cap - self.indispensable(threads)).max(0.0);
        let each = |share: f64| share * spare / threads as f64;

        // Seeding sends no notes, and the passes read no tables, so the two use the same memory.
        // A look-up that misses costs far more than state that spills, so the tables come first.
        let (unpacked, more_cache) = if self.below <= 0.9 * spare {
            (self.below, 0.0)
        } else {
            (0.9 * spare, each(0.1).min(MOST_BLOCK_CACHE))
        };
        let more_batch = (each(0.4) / self.shards).min(MOST_BATCH - LEAST_BATCH);
        let while_passing = spare - threads as f64 * more_batch * self.shards;
        let while_seeding = (spare - unpacked - threads as f64 * more_cache).min(while_passing);
        Budget {
            threads,
            batch_bytes: (LEAST_BATCH + more_batch) as usize,
            block_cache: (LEAST_BLOCK_CACHE + more_cache) as usize,
            unpacked: unpacked as u64,
            state: while_seeding as u64,
            freed_by_seeding: (while_passing - while_seeding) as u64,
            resident_limit: cap as u64,
        }
    }
}
