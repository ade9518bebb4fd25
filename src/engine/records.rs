//! Where all working state is kept: in memory while the allowance lasts, and then on disk.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::machine;
use super::spill::{Extent, SpillFile};
use crate::base::Result;

/// What the allocator and a list add to a record in memory.
const RECORD_OVERHEAD: u64 = 48;

/// Records in no particular order.
#[derive(Default)]
pub struct Records {
    memory: Vec<Box<[u8]>>,
    disk: Extent,
}

impl Records {
    pub fn is_empty(&self) -> bool {
        self.memory.is_empty() && self.disk.is_end()
    }
}

/// Holds the records of one rank, and counts the memory of all its working state.
pub struct RecordStore {
    allowance: AtomicU64,
    used: AtomicU64,
    peak: AtomicU64,
    moved: AtomicU64,
    /// The resident size of the process at which the allowance is cut.
    resident_limit: u64,
    spill: SpillFile,
}

impl RecordStore {
    pub fn new(folder: &Path, allowance: u64, resident_limit: u64) -> Result<Self> {
        let (used, peak, spill) = (0.into(), 0.into(), SpillFile::new(folder)?);
        Ok(Self { allowance: allowance.into(), used, peak, moved: 0.into(), resident_limit, spill })
    }

    /// The most bytes that have been held in memory, and on disk.
    pub fn peaks(&self) -> (u64, u64) {
        (self.peak.load(Relaxed), self.spill.peak())
    }

    /// Counts bytes of working state that a thread has written or read.
    pub fn note_moved(&self, bytes: u64) {
        self.moved.fetch_add(bytes, Relaxed);
    }

    pub fn moved(&self) -> u64 {
        self.moved.load(Relaxed)
    }

    /// Asks for memory, for something that every pass needs.
    pub fn reserve(&self, bytes: u64) -> bool {
        self.reserve_within(bytes, self.allowance.load(Relaxed))
    }

    fn reserve_within(&self, bytes: u64, limit: u64) -> bool {
        let grown = |used: u64| Some(used + bytes).filter(|&grown| grown <= limit);
        let Ok(before) = self.used.fetch_update(Relaxed, Relaxed, grown) else { return false };
        self.peak.fetch_max(before + bytes, Relaxed);
        true
    }

    pub fn allow_more(&self, bytes: u64) {
        self.allowance.fetch_add(bytes, Relaxed);
    }

    pub fn release(&self, bytes: u64) {
        self.used.fetch_sub(bytes, Relaxed);
    }

    /// Holds the cap against what no estimate sees, such as the allocator's holes.
    pub fn hold_cap(&self) {
        let excess = || machine::resident().unwrap_or(0).saturating_sub(self.resident_limit);
        // The peak decides, since memory that was freed may well be resident still.
        if self.peak.load(Relaxed) >= self.allowance.load(Relaxed) / 2 && excess() > 0 {
            machine::return_free_memory();
            let excess = excess();
            if excess > 0 {
                self.allowance.fetch_min(self.used.load(Relaxed).saturating_sub(excess), Relaxed);
            }
        }
    }

    /// Adds a record. It is read only once, so it leaves the last of the memory to others.
    pub fn push(&self, records: &mut Records, record: &[u8]) -> Result<()> {
        // It is written now, and will be read.
        self.note_moved(2 * record.len() as u64);
        let limit = self.allowance.load(Relaxed) / 4 * 3;
        if self.reserve_within(record.len() as u64 + RECORD_OVERHEAD, limit) {
            records.memory.push(record.into());
            return Ok(());
        }
        self.spill.push(&mut records.disk, record)
    }

    /// Reads every record, and keeps them.
    pub fn read(&self, records: &Records, mut each: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        records.memory.iter().try_for_each(|record| each(record))?;
        let (mut head, mut buffer) = (records.disk, Vec::new());
        while !head.is_end() {
            let (record, rest) = self.spill.read(head, &mut buffer)?;
            each(record)?;
            head = rest;
        }
        Ok(())
    }

    /// Reads every record, and frees them.
    pub fn drain(&self, records: Records, mut each: impl FnMut(&[u8])) -> Result<()> {
        for record in records.memory {
            each(&record);
            self.release(record.len() as u64 + RECORD_OVERHEAD);
        }
        let (mut head, mut buffer) = (records.disk, Vec::new());
        while !head.is_end() {
            let (record, rest) = self.spill.read(head, &mut buffer)?;
            self.spill.free(head);
            each(record);
            head = rest;
        }
        Ok(())
    }
}
