//! How a search shares out its memory.

use super::worker::READER_BYTES;
use crate::base::{Error, PROCESS_BYTES, Result};
use crate::game::Tier;
use crate::games::knights::KnightTier;

const MIB: u64 = 1 << 20;
/// One thread's stack and lists of turns, by the jumps of a turn.
const THREAD: [u64; 3] = [MIB / 2, 2 * MIB, 16 * MIB];
const LEAST_SHARED: u64 = MIB;

/// Shares of a memory cap, in bytes.
#[derive(Clone, Copy)]
pub struct Budget {
    /// The threads that there is room for.
    pub threads: usize,
    pub memo: u64,
    pub checkpoint: u64,
    /// For a fortress or a strategy, which are never built at the same time.
    pub positions: u64,
}

impl Budget {
    /// Shares out `memory` for a search with this many jumps a turn, which stops at these tables.
    pub fn new(memory: u64, threads: usize, jumps: u32, tables: &[KnightTier]) -> Result<Self> {
        let fixed =
            PROCESS_BYTES + tables.iter().map(|tier| tier.size().index_bytes as u64).sum::<u64>();
        let reader = if tables.is_empty() { 0 } else { 2 * READER_BYTES as u64 };
        let thread = THREAD[jumps as usize - 1] + reader;
        let least = fixed + thread + LEAST_SHARED;
        if memory < least {
            let least = least.div_ceil(MIB);
            return Err(Error::Resources(format!("this search needs at least --memory {least}M")));
        }
        let threads = (threads as u64).min((memory - fixed) / 2 / thread).max(1);
        let share = (memory - fixed - threads * thread) / 16;
        Ok(Self {
            threads: threads as usize,
            memo: 12 * share,
            checkpoint: share,
            positions: 3 * share,
        })
    }
}
