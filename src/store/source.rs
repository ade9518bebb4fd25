//! A table's bytes, mapped or read. Either way, any number of tables need only a few descriptors.

use std::collections::VecDeque;
use std::fs::File;
use std::io::ErrorKind;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use memmap2::Mmap;

use super::Preamble;
use crate::base::{Error, Result, lock, open_plain, prefetch};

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
    map: Option<Mmap>,
    file: Mutex<Weak<File>>,
}

impl Source {
    pub fn new(
        path: &Path,
        file: File,
        preamble: [u8; Preamble::BYTES],
        access: Access,
    ) -> Result<Self> {
        let (map, file) = match access {
            Access::Mapped => {
                // SAFETY: a table is replaced by renaming and never changed in place, so the mapped
                // bytes stay as they are. The manual tells users to do likewise.
                let map = unsafe { Mmap::map(&file) };
                (Some(map.map_err(Error::io(path))?), Weak::new())
            }
            Access::Read => (None, Arc::downgrade(&keep_open(file))),
        };
        Ok(Self { path: path.to_owned(), preamble, map, file: Mutex::new(file) })
    }

    /// All the bytes, if they are mapped.
    #[inline(always)]
    pub fn mapped(&self) -> Option<&[u8]> {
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
        match self.mapped() {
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
        if let Some(map) = self.mapped() {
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
