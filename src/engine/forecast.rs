//! How long a tier takes with given means: spill, misses in the tiers below and the network included.

use std::hint::black_box;
use std::time::Instant;

use super::budget::{Budget, Means, Needs};

/// The share of the spare memory that goes to the tables below, if they need it.
const SHARE_BELOW: f64 = 0.85;
/// What is left of their size once they are squeezed, and what reading them so adds to the time.
const SQUEEZED: f64 = 0.55;
const SQUEEZED_SLOWDOWN: f64 = 0.6;
/// Bytes a second, of each rank's disk.
pub const DISK_RATE: f64 = 1e9;
/// The same of its link.
pub const LINK_RATE: f64 = 1.25e9;
/// The system keeps about so much of a spill file in its own cache.
const PAGE_CACHE: f64 = 4e9;
/// Setting up a tier, and bringing its table safely to disk.
const TABLE_SECONDS: f64 = 0.01;
/// For each rank: starting the job, and hearing from it at the end of each of a tier's steps.
const START_SECONDS: f64 = 0.01;
const STEPS_SECONDS: f64 = 0.001;
/// What a round of [`pace`] takes on the processor that the methods' costs were fitted on.
const ROUND_SECONDS: f64 = 0.0018;

/// One tier, by one method.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    /// The threads of each rank that have memory and work.
    pub threads: f64,
    /// The processors' time, summed over threads and ranks.
    pub core_seconds: f64,
    /// The time that the disk and the network add.
    pub waiting_seconds: f64,
    /// The peak of each rank's memory.
    pub memory: f64,
    /// The bytes on disk, of all ranks.
    pub spill: f64,
    /// The bytes that they send.
    pub traffic: f64,
    /// The factor by which the time may be out.
    pub doubt: f64,
    ranks: f64,
}

impl Forecast {
    pub(super) fn new(needs: &Needs, means: &Means) -> Self {
        let (Budget { threads, spare, .. }, ranks) =
            (needs.within(means.memory, means.threads), means.ranks as f64);
        let unpacked = needs.below.min(SHARE_BELOW * spare);
        let missed = (1.0 - unpacked / (SQUEEZED * needs.below)).max(0.0);
        let squeezed = if unpacked < needs.below { SQUEEZED_SLOWDOWN } else { 0.0 };
        let spill = (needs.state - (spare - unpacked)).max(0.0);
        let spilled = spill / needs.state.max(1.0);
        let on_disk = 2.0 * needs.spill_rounds * (spill - PAGE_CACHE).max(0.0) / DISK_RATE;
        let traffic = needs.traffic * (1.0 - 1.0 / ranks);
        let on_network = traffic / ranks / LINK_RATE + STEPS_SECONDS * (ranks - 1.0);
        let is_guess = missed > 0.0 || on_disk > 0.0 || ranks > 1.0;
        Self {
            threads: (threads as f64).min(needs.shards.max(1.0) / ranks),
            core_seconds: (1.0 + squeezed) * needs.core_seconds
                + spilled * needs.spill_seconds
                + missed * needs.miss_seconds,
            waiting_seconds: TABLE_SECONDS + on_disk + on_network,
            memory: needs.filled * needs.ample(threads).min(means.memory as f64),
            spill: needs.spill_slack * spill * ranks,
            traffic,
            doubt: needs.doubt * if is_guess { 2.0 } else { 1.0 },
            ranks,
        }
    }

    /// The time by the clock, on processors of this [`pace`].
    pub fn seconds(&self, pace: f64) -> f64 {
        pace * self.core_seconds / (self.threads * self.ranks) + self.waiting_seconds
    }
}

/// The time that a job of so many ranks takes to start.
pub fn start_seconds(ranks: usize) -> f64 {
    START_SECONDS * (ranks - 1) as f64
}

/// How many times as long this machine's processor takes as the one that the costs were fitted on.
///
/// It times what builds do most: counting bits, and reading a table that fits the cache. The
/// quickest round counts, since other programs can only slow one down.
pub fn pace() -> f64 {
    const SLOTS: usize = 1 << 15;
    let mut table: Vec<u64> =
        (0..SLOTS as u64).map(|it| it.wrapping_mul(0x9e37_79b9_7f4a_7c15)).collect();
    let round = |_| {
        let (started, mut sums) = (Instant::now(), [1u64, 2, 3, 4]);
        for _ in 0..200_000 {
            for sum in &mut sums {
                let slot = &mut table[(*sum >> 24) as usize % SLOTS];
                *sum = (*sum ^ *slot).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                *slot += u64::from(sum.count_ones());
            }
        }
        black_box(sums);
        started.elapsed().as_secs_f64()
    };
    (0..12).map(round).fold(f64::MAX, f64::min) / ROUND_SECONDS
}
