//! A tier's counts of legal positions, kept beside its table as `NAME.counts`.
//!
//! The file is a checksum of 8 bytes, then the record of a [`Summary`] whose examples are numbers
//! of legal positions. The checksum is seeded by the names and digests of all tables that the
//! counts rest on, so a file that is damaged, stale or of another version is simply made again.

use std::path::PathBuf;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::game::{Result, Tier};
use crate::knights::KnightTier;
use crate::store::{AtomicFile, Summary, decode, encode};
use crate::tablebase::Tablebase;

const VERSION: u32 = 1;
/// More than the counts of every possible distance take.
const LONGEST_FILE: u64 = 1 << 22;

fn path(tablebase: &Tablebase, tier: KnightTier) -> PathBuf {
    tablebase.folder().join(format!("{}.counts", tier.name()))
}

fn seed(tablebase: &Tablebase, tier: KnightTier) -> Result<u64> {
    let mut grounds = Vec::new();
    for tier in std::iter::once(tier).chain(tier.below()) {
        grounds.push((tier.name(), tablebase.table(tier)?.table.summary().digest));
    }
    Ok(xxh3_64(&encode(&(VERSION, grounds))))
}

/// The counts, if sound ones have been kept for exactly these tables.
pub fn read(tablebase: &Tablebase, tier: KnightTier) -> Result<Option<Summary>> {
    let (path, seed) = (path(tablebase, tier), seed(tablebase, tier)?);
    let sound = || {
        path.metadata().ok().filter(|found| found.is_file() && found.len() <= LONGEST_FILE)?;
        let bytes = std::fs::read(&path).ok()?;
        let (checksum, record) = bytes.split_first_chunk()?;
        (*checksum == xxh3_64_with_seed(record, seed).to_le_bytes()).then(|| decode(record))?
    };
    Ok(sound())
}

/// Keeps the counts.
pub fn write(tablebase: &Tablebase, tier: KnightTier, counts: &Summary) -> Result<()> {
    let record = encode(counts);
    let checksum = xxh3_64_with_seed(&record, seed(tablebase, tier)?);
    let mut file = AtomicFile::create(&path(tablebase, tier), tablebase.folder())?;
    file.append(&checksum.to_le_bytes())?;
    file.append(&record)?;
    file.commit()
}
