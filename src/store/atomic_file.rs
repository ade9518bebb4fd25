//! Files that appear whole or not at all.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::base::{Error, Listed, Result, create_draft, sync_and_close};

/// A file that gets its name only when it is complete and on the disk. Dropped, it leaves nothing.
pub struct AtomicFile {
    path: PathBuf,
    draft: BufWriter<NamedTempFile>,
    /// Last, so that the draft is listed for as long as it exists.
    _listed: Listed,
}

impl AtomicFile {
    /// Starts the file as a draft in `drafts`, a folder on the same file system.
    pub fn create(path: &Path, drafts: &Path) -> Result<Self> {
        // Unlike the usual temporary file, this one is for sharing, so the umask sets its mode.
        let draft = tempfile::Builder::new()
            .prefix(".draft-")
            .make_in(drafts, create_draft)
            .map_err(Error::io(drafts))?;
        let ((file, _listed), name) = draft.into_parts();
        let draft = BufWriter::with_capacity(1 << 16, NamedTempFile::from_parts(file, name));
        Ok(Self { path: path.to_owned(), draft, _listed })
    }

    /// Appends bytes.
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.draft.write_all(bytes).map_err(Error::io(&self.path))
    }

    /// Where the draft is, with all that has been appended, so that it can be checked.
    pub fn draft(&mut self) -> Result<&Path> {
        self.draft.flush().map_err(Error::io(&self.path))?;
        Ok(self.draft.get_ref().path())
    }

    /// Writes bytes at an offset, from any thread, in a file that is not also appended to.
    pub fn write_at(&self, bytes: &[u8], offset: u64) -> Result<()> {
        self.draft.get_ref().as_file().write_all_at(bytes, offset).map_err(Error::io(&self.path))
    }

    /// Gives the file its name, in place of any other of that name.
    pub fn commit(self) -> Result<()> {
        let failed = Error::io(&self.path);
        let draft = self.draft.into_inner().map_err(|error| failed(error.into_error()))?;
        let (file, draft) = draft.into_parts();
        sync_and_close(file).map_err(&failed)?;
        draft.persist(&self.path).map_err(|error| failed(error.error))?;
        // Some systems cannot sync a folder. At worst the name is then lost, never the content.
        if let Some(Ok(folder)) = self.path.parent().map(File::open) {
            folder.sync_all().ok();
        }
        Ok(())
    }
}
