//! Writing the frame of proofs and saved searches.

use std::fs::File;
use std::io::{BufRead, Read};
use std::path::Path;

use crate::base::{Error, Result};
use crate::games::knights::search::sealed::{Seal, preamble_of};
use crate::store::AtomicFile;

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
}

/// The folder that holds a file.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
