//! The frame of proofs and saved searches: a magic word, a version, a length and a checksum.
//!
//! A body is read and written piece by piece, so it may be larger than memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

use crate::base::{Error, Result, open_plain};
use crate::store::{AtomicFile, Preamble};

/// One kind of file.
pub struct Seal {
    pub magic: &'static [u8; 8],
    /// The versions from 1 to this are read.
    pub latest: u32,
    /// The longest body that is read or written.
    pub most_bytes: usize,
    /// What messages call such a file.
    pub noun: &'static str,
    /// What to do about a damaged one.
    pub mend: &'static str,
}

/// An open file that has passed its checksum.
#[derive(Debug)]
pub struct Sealed {
    pub version: u32,
    file: File,
}

impl Sealed {
    /// The body from its start. Any number of threads may each read one.
    pub fn body(&self) -> impl BufRead + Send {
        read_from(&self.file, Preamble::BYTES as u64)
    }
}

impl Seal {
    /// Writes the file whole, or not at all. The body is read twice, first for its checksum.
    pub fn write<R: BufRead>(&self, path: &Path, version: u32, body: impl Fn() -> R) -> Result<()> {
        let preamble = preamble_of(version, body()).map_err(Error::io(path))?;
        if preamble.length > self.most_bytes {
            let (noun, most) = (self.noun, self.most_bytes);
            let cause = format!("the {noun} is over the limit of {most} bytes; lower --turns");
            return Err(Error::Resources(cause));
        }
        let mut file = AtomicFile::create(path, folder_of(path))?;
        file.append(&preamble.to_bytes(self.magic))?;
        let mut body = body();
        while let piece @ [_, ..] = body.fill_buf().map_err(Error::io(path))? {
            file.append(piece)?;
            let length = piece.len();
            body.consume(length);
        }
        file.commit()
    }

    /// Whether a file can be read, and is empty or starts as this kind does.
    pub fn is_empty_or_own(&self, path: &Path) -> bool {
        let mut start = Vec::new();
        let most = self.magic.len() as u64;
        let read = File::open(path).and_then(|file| file.take(most).read_to_end(&mut start));
        read.is_ok() && (start.is_empty() || start == self.magic)
    }

    /// Opens a file, and holds all of it against its checksum.
    pub fn open(&self, path: &Path) -> Result<Sealed> {
        let (shown, noun) = (path.display(), self.noun);
        let unreadable = |error| Error::input(Error::io(path)(error).to_string());
        let Some(file) = open_plain(path).map_err(unreadable)? else {
            return Err(Error::input(format!("{shown} is not a file; name the file of a {noun}")));
        };
        let mut start = Vec::new();
        (&file).take(Preamble::BYTES as u64).read_to_end(&mut start).map_err(unreadable)?;
        if !start.starts_with(self.magic) {
            let cause = format!("{shown} is not a {noun} that `knightbreak solve` wrote");
            return Err(Error::input(cause + "; check the path"));
        }
        let Some(claimed) = start.first_chunk().map(Preamble::read) else {
            return Err(self.damaged(path, "it is cut short"));
        };
        let Preamble { version, length, .. } = claimed;
        if length > self.most_bytes {
            let most = self.most_bytes;
            return Err(
                self.damaged(path, &format!("it claims {length} bytes, over the limit of {most}"))
            );
        }
        let sealed = Sealed { version, file };
        let body = sealed.body().take(length as u64 + 1);
        let found = preamble_of(version, body).map_err(unreadable)?;
        if found.length != length {
            let fault = if found.length < length { "it is cut short" } else { "it is too long" };
            return Err(self.damaged(path, fault));
        }
        if found != claimed {
            return Err(self.damaged(path, "it fails its checksum"));
        }
        if !(1..=self.latest).contains(&version) {
            return Err(Error::input(format!(
                "{shown} is a {noun} of version {version}, which this release cannot read; \
                 use the release that wrote it, or a later one"
            )));
        }
        Ok(sealed)
    }

    /// The error for a file of this kind that cannot be right.
    pub fn damaged(&self, path: &Path, cause: &str) -> Error {
        Error::input(format!("{} is damaged: {cause}; {}", path.display(), self.mend))
    }
}

fn preamble_of(version: u32, mut body: impl BufRead) -> io::Result<Preamble> {
    let (mut hash, mut length) = (Xxh3::with_seed(version.into()), 0);
    while let piece @ [_, ..] = body.fill_buf()? {
        hash.update(piece);
        let read = piece.len();
        body.consume(read);
        length += read;
    }
    Ok(Preamble { version, length, checksum: hash.digest() })
}

/// Reads a file from an offset, and leaves the file's own cursor alone.
pub fn read_from(file: &File, offset: u64) -> impl BufRead + Send {
    struct Cursor<'a>(&'a File, u64);
    impl Read for Cursor<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read_at(buffer, self.1).inspect(|&read| self.1 += read as u64)
        }
    }
    BufReader::new(Cursor(file, offset))
}

/// The folder that holds a file.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
