//! The frame of proofs and saved searches: a magic word, a version, a length and a checksum.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::base::{Error, Result};
use crate::store::{AtomicFile, Preamble};

/// One kind of file.
pub struct Seal {
    pub magic: &'static [u8; 8],
    pub version: u32,
    /// The longest body that is read.
    pub most_bytes: usize,
    /// What messages call such a file.
    pub noun: &'static str,
    /// What to do about a damaged one.
    pub mend: &'static str,
}

impl Seal {
    /// Writes the file whole, or not at all.
    pub fn write(&self, path: &Path, body: &[u8]) -> Result<()> {
        let mut file = AtomicFile::create(path, folder_of(path))?;
        file.append(&Preamble::of(self.version, body).to_bytes(self.magic))?;
        file.append(body)?;
        file.commit()
    }

    /// Whether a file can be read, and is empty or starts as this kind does.
    pub fn is_empty_or_own(&self, path: &Path) -> bool {
        let mut start = Vec::new();
        let most = self.magic.len() as u64;
        let read = File::open(path).and_then(|file| file.take(most).read_to_end(&mut start));
        read.is_ok() && (start.is_empty() || start == self.magic)
    }

    /// Reads the body of a file that passes its checksum.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let (shown, noun) = (path.display(), self.noun);
        let unreadable = |error| Error::input(Error::io(path)(error).to_string());
        // Opening a pipe would wait for ever, so look first.
        if !path.metadata().map_err(unreadable)?.is_file() {
            return Err(Error::input(format!("{shown} is not a file; name the file of a {noun}")));
        }
        let file = File::open(path).map_err(unreadable)?;
        let read = |most: usize| {
            let mut bytes = Vec::new();
            (&file).take(most as u64).read_to_end(&mut bytes).map_err(unreadable).map(|_| bytes)
        };
        let start = read(Preamble::BYTES)?;
        if !start.starts_with(self.magic) {
            let cause = format!("{shown} is not a {noun} that `knightbreak solve` wrote");
            return Err(Error::input(cause + "; check the path"));
        }
        let Some(preamble) = start.first_chunk().map(Preamble::read) else {
            return Err(self.damaged(path, "it is cut short"));
        };
        let Preamble { version, length, .. } = preamble;
        if length > self.most_bytes {
            let most = self.most_bytes;
            return Err(
                self.damaged(path, &format!("it claims {length} bytes, over the limit of {most}"))
            );
        }
        let body = read(length + 1)?;
        if body.len() != length {
            let fault = if body.len() < length { "it is cut short" } else { "it is too long" };
            return Err(self.damaged(path, fault));
        }
        if !preamble.fits(&body) {
            return Err(self.damaged(path, "it fails its checksum"));
        }
        if version != self.version {
            return Err(Error::input(format!(
                "{shown} is a {noun} of version {version}, which this release cannot read; \
                 use the release that wrote it, or a later one"
            )));
        }
        Ok(body)
    }

    /// The error for a file of this kind that cannot be right.
    pub fn damaged(&self, path: &Path, cause: &str) -> Error {
        Error::input(format!("{} is damaged: {cause}; {}", path.display(), self.mend))
    }
}

/// The folder that holds a file.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
