//! Making a table's bytes, and files that appear whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::block::{self, NARROW, WIDE};
use super::table::DIRECTORY_ENTRY_BYTES;
use super::{BLOCK_SLOTS, Packer, ShardRecord};
use crate::base::{Code, Error, Result};
use crate::game::Slot;

/// A shard as it stands in the file, and its line in the header.
pub struct PackedShard {
    /// The line for the header.
    pub record: ShardRecord,
    /// The directory and the blocks.
    pub bytes: Vec<u8>,
}

/// Packs the shard that starts at slot `first`. `codes` holds its planes one after another.
pub fn pack_shard(
    table_name: &str,
    first: u64,
    planes: usize,
    codes: &[Code],
    packer: &mut Packer,
) -> io::Result<PackedShard> {
    let slots = codes.len() / planes;
    let highest = codes.iter().map(|code| code.0).max().unwrap_or(0);
    let coding = if highest > 0xff { WIDE } else { NARROW };
    let length = |bytes: &[u8]| u32::try_from(bytes.len()).map_err(io::Error::other);
    let mut bytes = vec![0; planes * slots.div_ceil(BLOCK_SLOTS) * DIRECTORY_ENTRY_BYTES];
    let mut entry = 0;
    for plane in 0..planes {
        let blocks = codes[plane * slots..][..slots].chunks(BLOCK_SLOTS);
        for (index, codes) in (first..).step_by(BLOCK_SLOTS).zip(blocks) {
            let packed = packer.pack(codes, coding)?;
            let checksum = block::checksum(table_name, Slot { plane, index }, packed);
            bytes.extend_from_slice(packed);
            let end = length(&bytes)?;
            bytes[entry..][..4].copy_from_slice(&end.to_le_bytes());
            bytes[entry + 4..][..4].copy_from_slice(&checksum.to_le_bytes());
            entry += DIRECTORY_ENTRY_BYTES;
        }
    }
    let record = ShardRecord { slots: slots as u32, coding, bytes: length(&bytes)? };
    Ok(PackedShard { record, bytes })
}

/// A file that gets its name only when it is complete and on the disk. Dropped, it leaves nothing.
pub struct AtomicFile {
    path: PathBuf,
    draft: BufWriter<NamedTempFile>,
}

impl AtomicFile {
    /// Starts the file as a draft in `drafts`, a folder on the same file system.
    pub fn create(path: &Path, drafts: &Path) -> Result<Self> {
        // Unlike the usual temporary file, this one is for sharing, so the umask sets its mode.
        let draft = tempfile::Builder::new()
            .prefix(".draft-")
            .make_in(drafts, |name| File::create_new(name))
            .map_err(Error::io(drafts))?;
        Ok(Self { path: path.to_owned(), draft: BufWriter::with_capacity(1 << 16, draft) })
    }

    /// Appends bytes.
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.draft.write_all(bytes).map_err(Error::io(&self.path))
    }

    /// Gives the file its name, in place of any other of that name.
    pub fn commit(self) -> Result<()> {
        let failed = Error::io(&self.path);
        let draft = self.draft.into_inner().map_err(|error| failed(error.into_error()))?;
        draft.as_file().sync_all().map_err(&failed)?;
        draft.persist(&self.path).map_err(|error| failed(error.error))?;
        // Some systems cannot sync a folder. At worst the name is then lost, never the content.
        if let Some(Ok(folder)) = self.path.parent().map(File::open) {
            folder.sync_all().ok();
        }
        Ok(())
    }
}
