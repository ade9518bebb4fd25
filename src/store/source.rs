//! A table's bytes: mapped, read or given. Any number of tables need only a few descriptors.
//!
//! Another program may write into the file at any time. So bytes are copied to the caller before
//! they are checked, and all that the rest of the store asks of a file is to fill a buffer.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

#[cfg(feature = "building")]
use super::guarded_map::GuardedMap;
use super::{Access, Preamble, Storage};
use crate::base::{Error, Result, lock, open_plain, read_from};

/// The files that stay open between reads. Any other is opened again when it is needed.
const MOST_KEPT_OPEN: usize = 8;
static KEPT_OPEN: Mutex<VecDeque<Arc<File>>> = Mutex::new(VecDeque::new());

/// The bytes of one file.
pub struct Source {
    pub path: PathBuf,
    pub length: u64,
    /// What the file started with, by which another of the same name is told from it.
    pub preamble: [u8; Preamble::BYTES],
    origin: Origin,
}

enum Origin {
    #[cfg(feature = "building")]
    Map(GuardedMap),
    File(Mutex<Weak<File>>),
    /// With the file's name.
    Given(Arc<dyn Storage>, String),
}

impl Source {
    /// Opens a file. `None` means that there is none.
    pub fn open(path: &Path, access: &Access) -> Result<Option<Self>> {
        let (origin, length) = if let Access::Given(storage) = access {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let Some(length) = storage.length(&name).map_err(Error::io(path))? else {
                return Ok(None);
            };
            (Origin::Given(storage.clone(), name.into()), length)
        } else {
            let file = match open_file(path) {
                Err(Error::Io { source, .. }) if source.kind() == ErrorKind::NotFound => {
                    return Ok(None);
                }
                other => other?,
            };
            let length = file.metadata().map_err(Error::io(path))?.len();
            let origin = match access {
                #[cfg(feature = "building")]
                Access::Mapped => {
                    Origin::Map(GuardedMap::new(&file, length as usize).map_err(Error::io(path))?)
                }
                _ => Origin::File(Mutex::new(Arc::downgrade(&keep_open(file)))),
            };
            (origin, length)
        };
        if length < Preamble::BYTES as u64 {
            return Err(Error::damaged(path, "it ends inside its header"));
        }
        let mut preamble = [0; Preamble::BYTES];
        let mut source = Self { path: path.to_owned(), length, preamble, origin };
        source.read(0, &mut preamble)?;
        source.preamble = preamble;
        Ok(Some(source))
    }

    #[inline(always)]
    pub fn is_mapped(&self) -> bool {
        !matches!(self.origin, Origin::File(_) | Origin::Given(..))
    }

    /// Fills `bytes` with whatever the file has at this offset now.
    #[inline(always)]
    pub fn read(&self, at: u64, bytes: &mut [u8]) -> Result<()> {
        match &self.origin {
            #[cfg(feature = "building")]
            Origin::Map(map) => map.copy(at as usize, bytes).ok_or_else(|| self.cut_short()),
            Origin::File(known) => self.read_file(known, at, bytes),
            Origin::Given(storage, name) => {
                storage.read(name, at, bytes).map_err(Error::io(&self.path))
            }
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
        #[cfg(feature = "building")]
        if let Origin::Map(map) = &self.origin {
            map.prefetch(at as usize, length);
        }
        #[cfg(not(feature = "building"))]
        let _ = (at, length);
    }

    fn read_file(&self, known: &Mutex<Weak<File>>, at: u64, bytes: &mut [u8]) -> Result<()> {
        read_from(&*self.file(known)?, at).read_exact(bytes).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => self.cut_short(),
            _ => Error::io(&self.path)(error),
        })
    }

    fn file(&self, known: &Mutex<Weak<File>>) -> Result<Arc<File>> {
        let mut known = lock(known);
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
        if let Origin::File(known) = &self.origin {
            let own = lock(known).as_ptr();
            lock(&KEPT_OPEN).retain(|file| Arc::as_ptr(file) != own);
        }
    }
}

/// Keeps other threads off the list of open files until the result is dropped, as a fork must.
pub fn hold_open_files() -> impl Sized + 'static {
    lock(&KEPT_OPEN)
}

/// Opens what must be a plain file.
fn open_file(path: &Path) -> Result<File> {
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
