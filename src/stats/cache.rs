//! A tier's counts of legal positions, kept beside its table as `NAME.counts`. Those of calm
//! positions, which a table of open starts does not count, are kept as `NAME.calm.counts`.
//!
//! The file is a checksum of 8 bytes, then the record of a [`Summary`] whose examples are numbers
//! of legal positions. The checksum is seeded by the names and digests of all tables that the
//! counts rest on, so a file that is damaged, stale or of another version is simply made again.

use crate::base::{Result, hash};
use crate::catalog::{TableId, Tablebase, with_tier};
use crate::store::{Summary, encode, read_record, write_record};

const VERSION: u32 = 1;
/// Room for every code in each of three planes.
const MOST_BYTES: u64 = 1 << 22;

fn file_name(tier: TableId, only_calm: bool) -> String {
    format!("{}{}.counts", tier.name(), if only_calm { ".calm" } else { "" })
}

fn seed(tablebase: &Tablebase, tier: TableId) -> Result<u64> {
    let mut grounds = Vec::new();
    for tier in std::iter::once(tier).chain(tier.below()) {
        let digest = with_tier!(tier, tier => tablebase.table(tier)?.table.summary().digest);
        grounds.push((tier.name(), digest));
    }
    Ok(hash(&encode(&(VERSION, grounds))))
}

/// The counts, if sound ones have been kept for exactly these tables.
pub fn read(tablebase: &Tablebase, tier: TableId, only_calm: bool) -> Result<Option<Summary>> {
    Ok(read_record(
        tablebase.folder(),
        &file_name(tier, only_calm),
        seed(tablebase, tier)?,
        MOST_BYTES,
    ))
}

/// Keeps the counts.
pub fn write(
    tablebase: &Tablebase,
    tier: TableId,
    only_calm: bool,
    counts: &Summary,
) -> Result<()> {
    write_record(tablebase.folder(), &file_name(tier, only_calm), seed(tablebase, tier)?, counts)
}
