//! Small scratch files: a checksum of 8 bytes, then one record. One that fails is made again.

use std::io::Read;
use std::path::Path;

use bincode::{Decode, Encode};

use super::{AtomicFile, decode, encode};
use crate::base::{Result, open_plain, seeded_hash};

/// Writes the file whole, or not at all, as `name` in a folder.
pub fn write_record(folder: &Path, name: &str, seed: u64, record: &impl Encode) -> Result<()> {
    let (mut file, record) = (AtomicFile::create(&folder.join(name), folder)?, encode(record));
    file.append(&seeded_hash(&record, seed).to_le_bytes())?;
    file.append(&record)?;
    file.commit()
}

/// The record, if the file is there, was written whole with this seed and is within `most_bytes`.
pub fn read_record<T: Decode<()>>(
    folder: &Path,
    name: &str,
    seed: u64,
    most_bytes: u64,
) -> Option<T> {
    let (mut file, mut bytes) = (open_plain(&folder.join(name)).ok()??, Vec::new());
    file.metadata().ok().filter(|found| found.len() <= most_bytes)?;
    file.read_to_end(&mut bytes).ok()?;
    let (checksum, record) = bytes.split_first_chunk()?;
    (*checksum == seeded_hash(record, seed).to_le_bytes()).then(|| decode(record))?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sound_file_past_the_limit_is_not_read() {
        let (folder, record) = (tempfile::tempdir().unwrap(), vec![7u8; 91]);
        write_record(folder.path(), "record", 1, &record).unwrap();
        assert_eq!(read_record(folder.path(), "record", 1, 100), Some(record));
        assert_eq!(read_record::<Vec<u8>>(folder.path(), "record", 1, 99), None);
    }
}
