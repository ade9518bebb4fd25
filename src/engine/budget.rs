//! What a method needs for one tier, and how a cap on memory is shared out.

use std::time::Duration;

use super::method::Method;
use crate::base::PROCESS_BYTES;

pub const MIB: f64 = (1 << 20) as f64;
/// Batches that may wait for the network before the threads must.
pub const PACKETS_WAITING: usize = 128;

/// The share of a cap that is planned with. The rest is for the holes that an allocator leaves.
const USABLE: f64 = 0.92;
/// What an MPI library takes once it has started, and the buffers that are kept for each other rank.
const CLUSTER: f64 = 16.0 * MIB;
const PEER: f64 = 0.25 * MIB;
/// A shard's inbox, its lists of records and its lines in headers.
const BOOKKEEPING: f64 = 2500.0;
/// A thread's stack, chunks and compressor.
const THREAD: f64 = 0.75 * MIB;

/// A method's needs for one tier, on one rank. They are floats because plans go past 2⁶⁴ bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    /// Bytes that must stay in memory, however many threads there are.
    pub fixed: f64,
    /// The same for each thread.
    pub per_thread: f64,
    /// The tables below, where it looks values up in them and they need not all fit.
    pub below: f64,
    /// Further bytes for each thread that make it faster.
    pub wanted_per_thread: f64,
    /// Bytes of working state at its peak. They may go to disk.
    pub state: f64,
    /// The time on one core with nothing spilled, summed over the ranks.
    pub core_seconds: f64,
    /// What it adds to that time if all the state goes to disk.
    pub spill_seconds: f64,
    /// And if none of the tables below is in memory.
    pub miss_seconds: f64,
    /// How often a byte of state is written and read back, once it is on disk.
    pub spill_rounds: f64,
    /// The bytes of the spill file for each that does not fit, since it has holes.
    pub spill_slack: f64,
    /// The share of its memory that it really touches. The rest is for the worst case.
    pub filled: f64,
    /// The bytes of all messages, as if each went to another rank.
    pub traffic: f64,
    /// The shards, which bound the threads that have work.
    pub shards: f64,
    /// The factor by which the time and the table's size may be out.
    pub doubt: f64,
    /// Bytes of the cap that the process held before the build. The plan fills it in.
    pub held: f64,
}

/// What a plan has to work with.
#[derive(Clone, Copy, Debug)]
pub struct Means {
    /// The threads of each rank.
    pub threads: usize,
    /// The cap on each rank's memory.
    pub memory: u64,
    /// The part of the cap that the process held before the build.
    pub held: u64,
    /// Whether the user chose that cap.
    pub capped: bool,
    /// The time of work between checkpoints.
    pub checkpoint: Duration,
    /// The number of ranks.
    pub ranks: usize,
    /// The method for every table, or `None` for the quickest that fits each.
    pub method: Option<Method>,
}

/// What one rank may use for one tier.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub threads: usize,
    /// Bytes beyond the least that so many threads need, for the method to share out.
    pub spare: f64,
    pub resident_limit: u64,
}

impl Needs {
    /// What the engine itself takes, for a method with so many shards and batches of this size.
    pub fn of_engine(shards: f64, batch_bytes: f64, ranks: usize) -> Self {
        let network = match ranks {
            1 => 0.0,
            _ => CLUSTER + PEER * ranks as f64 + batch_bytes * PACKETS_WAITING as f64,
        };
        let fixed = PROCESS_BYTES as f64 + network + BOOKKEEPING * shards;
        Self {
            fixed,
            per_thread: THREAD,
            shards,
            spill_rounds: 1.0,
            spill_slack: 1.1,
            filled: 0.9,
            doubt: 2.0,
            ..Self::default()
        }
    }

    /// The least memory with which one thread works.
    pub fn least(&self) -> f64 {
        self.held + self.indispensable(1) / USABLE
    }

    fn indispensable(&self, threads: usize) -> f64 {
        self.fixed + threads as f64 * self.per_thread
    }

    /// The memory that so many threads use when nothing has to stay on disk.
    pub fn ample(&self, threads: usize) -> f64 {
        let wanted = self.below + threads as f64 * self.wanted_per_thread;
        self.held + self.indispensable(threads) + wanted + self.state
    }

    /// Shares out a cap that is at least [`Needs::least`], with fewer threads if need be.
    pub fn within(&self, cap: u64, most_threads: usize) -> Budget {
        let cap = USABLE * (cap as f64 - self.held);
        let threads =
            (2..=most_threads).rfind(|&count| self.indispensable(count) <= cap).unwrap_or(1);
        let spare = (cap - self.indispensable(threads)).max(0.0);
        Budget { threads, spare, resident_limit: (self.held + cap) as u64 }
    }
}
