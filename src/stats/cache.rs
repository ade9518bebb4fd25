//! Counts that took a search, kept beside the tables in files that end with `.counts`.
//!
//! A file is a checksum of 8 bytes, then one record. The checksum is seeded by the names and digests
//! of all tables that the counts rest on, so a file that is damaged, stale or of another version is
//! simply made again.

use bincode::{Decode, Encode};

use crate::base::{Progress, Result, hash};
use crate::catalog::{TableId, Tablebase, with_tier};
use crate::store::{encode, read_record, write_record};

const VERSION: u32 = 1;
/// Room for every code in each of three planes.
const MOST_BYTES: u64 = 1 << 22;

/// The kept counts of one folder.
pub struct Cache<'a> {
    tablebase: &'a Tablebase,
    progress: &'a dyn Progress,
    has_failed: bool,
}

impl<'a> Cache<'a> {
    /// `progress` is told once if counts cannot be kept.
    pub fn new(tablebase: &'a Tablebase, progress: &'a dyn Progress) -> Self {
        Self { tablebase, progress, has_failed: false }
    }

    /// The counts of this name, if sound ones have been kept for exactly these tables.
    pub fn get<T: Decode<()>>(&self, name: &str, tables: &[TableId]) -> Result<Option<T>> {
        let (folder, seed) = (self.tablebase.folder(), self.seed(tables)?);
        Ok(read_record(folder, &format!("{name}.counts"), seed, MOST_BYTES))
    }

    /// The same, or else they are made and kept.
    pub fn get_or_make<T: Encode + Decode<()>>(
        &mut self,
        name: &str,
        tables: &[TableId],
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(kept) = self.get(name, tables)? {
            return Ok(kept);
        }
        let (seed, made) = (self.seed(tables)?, make()?);
        let written = write_record(self.tablebase.folder(), &format!("{name}.counts"), seed, &made);
        if let Err(error) = written
            && !std::mem::replace(&mut self.has_failed, true)
        {
            self.progress
                .notice(&format!("note: the counts could not be kept for next time: {error}"));
        }
        Ok(made)
    }

    fn seed(&self, tables: &[TableId]) -> Result<u64> {
        let mut grounds = Vec::new();
        for table in tables.iter().flat_map(|&table| std::iter::once(table).chain(table.below())) {
            let digest = with_tier!(table, it => self.tablebase.table(it)?.table.summary().digest);
            grounds.push((table.name(), digest));
        }
        Ok(hash(&encode(&(VERSION, grounds))))
    }
}
