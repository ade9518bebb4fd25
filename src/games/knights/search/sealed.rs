//! The frame of proofs and saved searches: a magic word, a version, a length and a checksum.
//!
//! A body is read and written piece by piece, so it may be larger than memory.

use std::fs::File;
use std::hash::Hasher as _;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use crate::base::{Error, Hasher, Result, open_plain, read_from};
use crate::store::Preamble;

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
    content: Content,
}

#[derive(Debug)]
enum Content {
    File(File),
    Bytes(Vec<u8>),
}

impl Content {
    fn after(&self, offset: usize) -> Box<dyn BufRead + Send + '_> {
        match self {
            Self::File(file) => Box::new(BufReader::new(read_from(file, offset as u64))),
            Self::Bytes(bytes) => Box::new(&bytes[offset..]),
        }
    }
}

impl Sealed {
    /// The body from its start. Any number of threads may each read one.
    pub fn body(&self) -> impl BufRead + Send {
        self.content.after(Preamble::BYTES)
    }
}

impl Seal {
    /// Opens a file, and holds all of it against its checksum.
    pub fn open(&self, path: &Path) -> Result<Sealed> {
        let (shown, noun) = (path.display(), self.noun);
        let Some(file) = open_plain(path).map_err(unreadable(path))? else {
            return Err(Error::input(format!("{shown} is not a file; name the file of a {noun}")));
        };
        self.check(Content::File(file), path)
    }

    /// The same for a file's bytes. Messages call them by `path`.
    pub fn open_bytes(&self, bytes: Vec<u8>, path: &Path) -> Result<Sealed> {
        self.check(Content::Bytes(bytes), path)
    }

    fn check(&self, content: Content, path: &Path) -> Result<Sealed> {
        let (shown, noun, mut start) = (path.display(), self.noun, Vec::new());
        content
            .after(0)
            .take(Preamble::BYTES as u64)
            .read_to_end(&mut start)
            .map_err(unreadable(path))?;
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
        let sealed = Sealed { version, content };
        let body = sealed.body().take(length as u64 + 1);
        let found = preamble_of(version, body).map_err(unreadable(path))?;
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

/// The preamble of a body that comes piece by piece.
pub fn preamble_of(version: u32, mut body: impl BufRead) -> io::Result<Preamble> {
    let (mut hasher, mut length) = (Hasher::with_seed(version.into()), 0);
    while let piece @ [_, ..] = body.fill_buf()? {
        hasher.write(piece);
        let read = piece.len();
        body.consume(read);
        length += read;
    }
    Ok(Preamble { version, length, checksum: hasher.finish() })
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::input(Error::io(path)(error).to_string())
}
