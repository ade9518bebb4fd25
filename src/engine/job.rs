//! One tier to solve, the means to do it with, and what it took.

use std::path::Path;
use std::time::Duration;

use bincode::{Decode, Encode};
use rayon::ThreadPool;

use super::budget::Budget;
use super::method::Method;
use crate::base::{CpuPath, Error, MAX_DISTANCE, Progress, Result};

/// One tier to solve, and the means to do it with.
pub struct Job<'a> {
    pub name: String,
    pub planes: usize,
    pub method: Method,
    /// Where the table goes.
    pub folder: &'a Path,
    /// The tier's own folder for scratch files.
    pub scratch: &'a Path,
    pub budget: Budget,
    pub checkpoint_interval: Duration,
    pub cpu: CpuPath,
    /// It has as many threads as the budget.
    pub pool: &'a ThreadPool,
    pub progress: &'a dyn Progress,
    /// The units of progress that the tier is worth.
    pub units: u64,
}

impl Job<'_> {
    /// Refuses a distance that no table can hold.
    pub fn expect_storable(&self, distance: u32) -> Result<()> {
        if distance <= MAX_DISTANCE {
            return Ok(());
        }
        Err(Error::Resources(format!(
            "{} has a distance over {MAX_DISTANCE}, the longest that a table can hold",
            self.name
        )))
    }
}

/// What solving a tier took, on one rank or on all.
#[derive(Clone, Copy, Debug, Default, Encode, Decode)]
pub struct Effort {
    /// Messages between shards.
    pub messages: u64,
    /// Bytes between ranks.
    pub bytes_sent: u64,
    /// The most working state in memory.
    pub state_bytes: u64,
    /// The most working state on disk.
    pub spilled_bytes: u64,
    /// Working state that was written and read, counted once for each. A step that changes a part of
    /// a shard's state counts all of it.
    pub moved_bytes: u64,
}
