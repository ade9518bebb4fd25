//! A table's bytes, mapped or read. Either way, any number of tables need only a few descriptors.
//!
//! Another program may write into the file at any time. So bytes are copied to the caller before
//! they are checked, and all that the rest of the store asks of a file is to fill a buffer.

use std::collections::VecDeque;
use std::fs::File;
use std::io::ErrorKind;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use super::Preamble;
use super::guarded_map::GuardedMap;
use crate::base::{Error, Result, lock, open_plain};

/// The files that stay open between reads. Any other is opened again when it is needed.
const MOST_KEPT_OPEN: usize = 8;
static KEPT_OPEN: Mutex<VecDeque<Arc<File>>> = Mutex::new(VecDeque::new());

/// How a table's bytes are fetched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Through a memory map, which is fastest.
    Mapped,
    /// By reading, since mapped pages would count against a memory cap.
    Read,
}

/// The bytes of one file.
pub struct Source {
    pub path: PathBuf,
    /// What the file started with, by which another of the same name is told from it.
    preamble: [u8; Preamble::BYTES],
    map: Option<GuardedMap>,
    file: Mutex<Weak<File>>,
}

impl Source {
    pub fn new(
        path: &Path,
        (file, length): (File, u64),
        preamble: [u8; Preamble::BYTES],
        access: Access,
    ) -> Result<Self> {
        let (map, file) = match access {
            Access::Mapped => {
                let map = GuardedMap::new(&file, length as usize).map_err(Error::io(path))?;
                (Some(map), Weak::new())
            }
            Access::Read => (None, Arc::downgrade(&keep_open(file))),
        };
        Ok(Self { path: path.to_owned(), preamble, map, file: Mutex::new(file) })
    }

    #[inline(always)]
    pub fn is_mapped(&self) -> bool {
        self.map.is_some()
    }

    /// Fills `bytes` with whatever the file has at this offset now.
    #[inline(always)]
    pub fn read(&self, at: u64, bytes: &mut [u8]) -> Result<()> {
        match &self.map {
            Some(map) => map.copy(at as usize, bytes).ok_or_else(|| self.cut_short()),
            None => self.read_file(at, bytes),
        }
    }

    /// Some bytes of the very file that was opened. A page of another coding of the same table
    /// would pass its checksum, and then be decoded with a model of this one.
    #[inline(always)]
    pub fn fetch<'a>(&self, at: u64, length: usize, buffer: &'a mut Vec<u8>) -> Result<&'a [u8]> {
        if buffer.len() < length {
            buffer.resize(length, 0);
        }
        self.read(at, &mut buffer[..length])?;
        // Afterwards, since a file is overwritten from its start.
        self.expect_unchanged().map(|()| &buffer[..length])
    }

    /// Fails if the file no longer starts as it did.
    #[inline(always)]
    pub fn expect_unchanged(&self) -> Result<()> {
        let mut preamble = [0; Preamble::BYTES];
        self.read(0, &mut preamble)?;
        if preamble == self.preamble { Ok(()) } else { Err(self.replaced()) }
    }

    /// Starts to bring mapped bytes into the processor's cache.
    #[inline(always)]
    pub fn prefetch(&self, at: u64, length: usize) {
        if let Some(map) = &self.map {
            map.prefetch(at as usize, length);
        }
    }

    fn read_file(&self, at: u64, bytes: &mut [u8]) -> Result<()> {
        self.file()?.read_exact_at(bytes, at).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => self.cut_short(),
            _ => Error::io(&self.path)(error),
        })
    }

    fn file(&self) -> Result<Arc<File>> {
        let mut known = lock(&self.file);
        if let Some(file) = known.upgrade() {
            return Ok(file);
        }
        let file = keep_open(open_file(&self.path)?);
        *known = Arc::downgrade(&file);
        Ok(file)
    }

    #[cold]
    fn cut_short(&self) -> Error {
        Error::damaged(&self.path, "it was cut short")
    }

    #[cold]
    fn replaced(&self) -> Error {
        let path = self.path.display();
        Error::Resources(format!("{path} was replaced or lost while in use; try again"))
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
