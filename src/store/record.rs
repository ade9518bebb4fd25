//! Small scratch files: a checksum of 8 bytes, then one record. One that fails is made again.

use std::path::Path;

use bincode::{Decode, Encode};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::bytes::RECORD_LIMIT;
use super::{AtomicFile, decode, encode};
use crate::game::Result;

/// Writes the file whole, or not at all, as `name` in a folder.
pub fn write_record(folder: &Path, name: &str, seed: u64, record: &impl Encode) -> Result<()> {
    let (mut file, record) = (AtomicFile::create(&folder.join(name), folder)?, encode(record));
    file.append(&xxh3_64_with_seed(&record, seed).to_le_bytes())?;
    file.append(&record)?;
    file.commit()
}

/// The record, if the file is there and was written whole with this seed.
pub fn read_record<T: Decode<()>>(folder: &Path, name: &str, seed: u64) -> Option<T> {
    let path = folder.join(name);
    path.metadata().ok().filter(|found| found.is_file() && found.len() <= RECORD_LIMIT as u64)?;
    let bytes = std::fs::read(path).ok()?;
    let (checksum, record) = bytes.split_first_chunk()?;
    (*checksum == xxh3_64_with_seed(record, seed).to_le_bytes()).then(|| decode(record))?
}
