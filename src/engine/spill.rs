//! A nameless scratch file that holds records in chains, and reuses the room of those freed.
//!
//! It is read and written, not mapped, since mapped pages would count against the memory cap.

use std::collections::HashMap;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::base::{Error, Result, hash, lock};

/// Each record is preceded by the extent of the one before it, so that a chain takes no memory.
const LINK_BYTES: usize = 24;

/// Where a record lies. The default stands for the end of a chain.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Extent {
    offset: u64,
    len: u64,
    checksum: u64,
}

impl Extent {
    pub fn is_end(self) -> bool {
        self.len == 0
    }

    /// Room comes in four sizes for each power of two, so that freed room soon fits again.
    fn room(self) -> u64 {
        self.len.next_multiple_of((self.len.next_power_of_two() / 8).max(256))
    }
}

#[derive(Default)]
struct Space {
    end: u64,
    free: HashMap<u64, Vec<u64>>,
}

pub struct SpillFile {
    file: File,
    folder: PathBuf,
    space: Mutex<Space>,
}

impl SpillFile {
    pub fn new(folder: &Path) -> Result<Self> {
        let file = tempfile::tempfile_in(folder).map_err(Error::io(folder))?;
        Ok(Self { file, folder: folder.to_owned(), space: Mutex::default() })
    }

    /// The most bytes that the file has held.
    pub fn peak(&self) -> u64 {
        lock(&self.space).end
    }

    /// Puts a record at the head of a chain.
    pub fn push(&self, chain: &mut Extent, record: &[u8]) -> Result<()> {
        let link = [chain.offset, chain.len, chain.checksum].map(u64::to_le_bytes);
        let bytes = [link.as_flattened(), record].concat();
        let mut head = Extent { offset: 0, len: bytes.len() as u64, checksum: hash(&bytes) };
        head.offset = {
            let space = &mut *lock(&self.space);
            space.free.get_mut(&head.room()).and_then(Vec::pop).unwrap_or_else(|| {
                space.end += head.room();
                space.end - head.room()
            })
        };
        self.file.write_all_at(&bytes, head.offset).map_err(Error::io(&self.folder))?;
        *chain = head;
        Ok(())
    }

    /// Reads the record at the head of a chain, and gives the rest of the chain.
    pub fn read<'a>(&self, head: Extent, buffer: &'a mut Vec<u8>) -> Result<(&'a [u8], Extent)> {
        buffer.resize(head.len as usize, 0);
        self.file.read_exact_at(buffer, head.offset).map_err(Error::io(&self.folder))?;
        if hash(buffer) != head.checksum {
            return Err(Error::Resources(format!(
                "the disk under {} gave back other bytes than were written; check it, and run the \
                 same command again",
                self.folder.display()
            )));
        }
        let (link, record) = buffer.split_at(LINK_BYTES);
        let field = |nth: usize| u64::from_le_bytes(link.as_chunks().0[nth]);
        Ok((record, Extent { offset: field(0), len: field(1), checksum: field(2) }))
    }

    /// Gives up one record's room.
    pub fn free(&self, extent: Extent) {
        lock(&self.space).free.entry(extent.room()).or_default().push(extent.offset);
    }
}
