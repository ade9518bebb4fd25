//! What the lanes need for a tier, and how they share out the memory that is to spare.

use super::rules::Costs;
use crate::engine::budget::{Budget, Needs};

const LEAST_BATCH: f64 = 256.0;
const MOST_BATCH: f64 = 16384.0;
/// Lists that grow, and are freed and made anew at each stage, leave the allocator with holes.
const SLACK: f64 = 1.25;
/// Each pass reads and writes the panels that are on disk, so spilling costs more than with counters.
const SPILL_SLOWDOWN: f64 = 0.6;
/// For each byte of state, as measured on 16 ranks.
const TRAFFIC_A_BYTE: f64 = 2.6;

/// The needs of one of so many ranks, for a table of so many planes.
pub fn needs(costs: Costs, planes: usize, ranks: usize) -> Needs {
    let engine = Needs::of_engine(costs.shards, 2.0 * MOST_BATCH, ranks);
    let batches = costs.shards * planes as f64;
    // A rank needs a set of the tier below unless other ranks own all the sets that read it.
    let feed_share = 1.0 - (1.0 - 1.0 / ranks as f64).powf(costs.feed_readers);
    Needs {
        fixed: engine.fixed + SLACK * (costs.shared_bytes + feed_share * costs.feed_bytes),
        per_thread: engine.per_thread + SLACK * costs.thread_bytes + LEAST_BATCH * batches,
        wanted_per_thread: MOST_BATCH * batches,
        state: costs.state_bytes / ranks as f64,
        core_seconds: costs.core_seconds,
        spill_seconds: SPILL_SLOWDOWN * costs.core_seconds,
        spill_rounds: 5.0,
        spill_slack: 1.7,
        filled: 0.7,
        traffic: TRAFFIC_A_BYTE * costs.state_bytes,
        ..engine
    }
}

/// The bytes that each part of the method may use.
#[derive(Clone, Copy, Debug)]
pub struct Shares {
    /// The room for each batch of a mailer.
    pub batch: usize,
    pub state: u64,
}

impl Shares {
    /// For threads that each keep so many batches.
    pub fn of(budget: Budget, batches: usize) -> Self {
        let all = (budget.threads * batches) as f64;
        let more_batch = (0.1 * budget.spare / all).min(MOST_BATCH - LEAST_BATCH);
        let state = budget.spare - all * more_batch;
        Self { batch: (LEAST_BATCH + more_batch) as usize, state: state as u64 }
    }
}
