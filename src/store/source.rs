//! A table's bytes: mapped, copied or read. In each way, any number of tables need only a few descriptors.

use std::collections::VecDeque;
use std::fs::File;
use std::io::ErrorKind;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};

use memmap2::{Mmap, MmapMut};

use super::Preamble;
use crate::base::{Error, Result, lock, open_plain, prefetch};

/// The files that stay open between reads. Any other is opened again when it is needed.
const MOST_KEPT_OPEN: usize = 8;
static KEPT_OPEN: Mutex<VecDeque<Arc<File>>> = Mutex::new(VecDeque::new());

/// The bytes that further copies of tables may take in this process.
static ROOM_FOR_COPIES: AtomicU64 = AtomicU64::new(256 << 20);

/// How a table's bytes are fetched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Through a memory map, which is fastest.
    Mapped,
    /// By reading, since mapped pages would count against a memory cap.
    Read,
    /// From a copy in memory while there is room for one, and else by reading. Unlike a map, this
    /// cannot end the process if the file is cut short.
    Copied,
}

/// A share of [`ROOM_FOR_COPIES`].
struct Room(u64);

impl Room {
    fn take(bytes: u64) -> Option<Self> {
        let taken = ROOM_FOR_COPIES.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(bytes));
        taken.ok().map(|_| Self(bytes))
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        ROOM_FOR_COPIES.fetch_add(self.0, Relaxed);
    }
}

/// The bytes of one file.
pub struct Source {
    pub path: PathBuf,
    /// What the file started with, by which another of the same name is told from it.
    preamble: [u8; Preamble::BYTES],
    /// A map of the file, or a copy with the room that it takes.
    map: Option<Mmap>,
    room: Option<Room>,
    file: Mutex<Weak<File>>,
}

impl Source {
    pub fn new(
        path: &Path,
        (file, length): (File, u64),
        preamble: [u8; Preamble::BYTES],
        access: Access,
    ) -> Result<Self> {
        let (map, room) = (None, (access == Access::Copied).then(|| Room::take(length)).flatten());
        let mut source =
            Self { path: path.to_owned(), preamble, map, room, file: Mutex::default() };
        if access == Access::Mapped {
            // SAFETY: a table is replaced by renaming and never changed in place, so the mapped
            // bytes stay as they are. The manual tells users to do likewise.
            let map = unsafe { Mmap::map(&file) };
            source.map = Some(map.map_err(Error::io(path))?);
        } else if source.room.is_some() {
            source.map = Some(source.copy(&file, length)?);
        } else {
            source.file = Mutex::new(Arc::downgrade(&keep_open(file)));
        }
        Ok(source)
    }

    fn copy(&self, file: &File, length: u64) -> Result<Mmap> {
        let mut copy = MmapMut::map_anon(length as usize).map_err(Error::io(&self.path))?;
        self.read(file, 0, &mut copy)?;
        copy.make_read_only().map_err(Error::io(&self.path))
    }

    /// All the bytes, if they are mapped or copied.
    #[inline(always)]
    pub fn in_memory(&self) -> Option<&[u8]> {
        self.map.as_deref()
    }

    /// Some bytes, from the map or else read into the buffer.
    #[inline(always)]
    pub fn fetch<'a>(
        &'a self,
        at: u64,
        length: usize,
        buffer: &'a mut Vec<u8>,
    ) -> Result<&'a [u8]> {
        match self.in_memory() {
            Some(map) => map.get(at as usize..at as usize + length).ok_or_else(|| self.cut_short()),
            None => {
                buffer.resize(length, 0);
                self.read(&*self.file()?, at, buffer)?;
                Ok(buffer)
            }
        }
    }

    /// Starts to bring mapped bytes into the processor's cache.
    #[inline(always)]
    pub fn prefetch(&self, at: u64, length: usize) {
        const LINE: usize = 64;
        if let Some(map) = self.in_memory() {
            let at = at as usize;
            (at / LINE..(at + length).div_ceil(LINE)).for_each(|line| prefetch(map, line * LINE));
        }
    }

    fn read(&self, file: &File, at: u64, bytes: &mut [u8]) -> Result<()> {
        file.read_exact_at(bytes, at).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => self.cut_short(),
            _ => Error::io(&self.path)(error),
        })
    }

    fn file(&self) -> Result<Arc<File>> {
        let mut known = lock(&self.file);
        if let Some(file) = known.upgrade() {
            return Ok(file);
        }
        let (file, mut preamble) = (open_file(&self.path)?, [0; Preamble::BYTES]);
        self.read(&file, 0, &mut preamble)?;
        if preamble != self.preamble {
            let path = self.path.display();
            return Err(Error::Resources(format!("{path} was replaced while in use; try again")));
        }
        let file = keep_open(file);
        *known = Arc::downgrade(&file);
        Ok(file)
    }

    fn cut_short(&self) -> Error {
        Error::damaged(&self.path, "it was cut short")
    }
}

impl Drop for Source {
    fn drop(&mut self) {
        let own = lock(&self.file).as_ptr();
        lock(&KEPT_OPEN).retain(|file| Arc::as_ptr(file) != own);
    }
}

/// Keeps other threads off the list of open files until the result is dropped, as a fork must.
pub fn hold_open_files() -> impl Sized + 'static {
    lock(&KEPT_OPEN)
}

/// Opens what must be a plain file.
pub fn open_file(path: &Path) -> Result<File> {
    open_plain(path)
        .map_err(Error::io(path))?
        .ok_or_else(|| Error::damaged(path, "it is not a file"))
}

fn keep_open(file: File) -> Arc<File> {
    let (file, mut kept) = (Arc::new(file), lock(&KEPT_OPEN));
    kept.truncate(MOST_KEPT_OPEN - 1);
    kept.push_front(file.clone());
    file
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_cut_short_leaves_its_copy_whole_and_fails_a_read_of_a_larger_one() {
        for (length, is_copied) in [(1000, true), (1 << 30, false)] {
            let file = tempfile::NamedTempFile::new().unwrap();
            file.as_file().set_len(length).unwrap();
            file.as_file().write_all_at(b"kept", 500).unwrap();
            let opened = (file.reopen().unwrap(), length);
            let source = Source::new(file.path(), opened, [0; _], Access::Copied).unwrap();
            file.as_file().set_len(0).unwrap();
            match source.fetch(500, 4, &mut Vec::new()) {
                Ok(bytes) => assert!(is_copied && bytes == b"kept"),
                Err(error) => assert!(!is_copied && matches!(error, Error::Damaged { .. })),
            }
        }
    }
}
