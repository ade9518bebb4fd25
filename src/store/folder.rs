//! Where tables are kept: in a folder of files, or in whatever else the user can read from.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

/// The ending of a table's file name.
pub const EXTENSION: &str = "kbt";

/// Where the table of this name lives.
pub fn table_path(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.{EXTENSION}"))
}

/// The files of tables, where they are not in a folder: in memory, in an archive or on a server.
///
/// Names are those that a build gives, such as `4x4-k3.kbt`. A probe reads a few small pieces, and
/// the first 24 bytes again, which show whether the file was replaced. It checks all that it reads.
/// An error ends it as [`Error::Io`](crate::Error::Io) and is not remembered, so a storage that must
/// wait for its bytes can fail, fetch them, and probe again.
pub trait Storage: Send + Sync {
    /// The length of a file, or `None` if there is no such file.
    fn length(&self, file: &str) -> io::Result<Option<u64>>;

    /// Fills `bytes` from this offset of a file. They are within its length.
    fn read(&self, file: &str, offset: u64, bytes: &mut [u8]) -> io::Result<()>;
}

/// How a table's bytes are fetched.
#[derive(Clone)]
pub enum Access {
    /// Through a memory map, which is fastest. Probing alone has no maps, and reads the file.
    Mapped,
    /// By reading, and with nothing kept, since mapped pages would count against a memory cap.
    Read,
    /// From the user's storage.
    Given(Arc<dyn Storage>),
}

/// A folder of tables, and how they are fetched.
#[derive(Clone)]
pub struct Folder {
    /// Its path. With a given storage, only messages use it.
    pub path: Arc<Path>,
    /// How its tables are fetched.
    pub access: Access,
}

impl Folder {
    /// A folder whose files are read.
    pub fn at(path: &Path) -> Self {
        Self { path: path.into(), access: Access::Read }
    }

    /// Whether it has the table of this name. If it cannot tell, opening the table will say why.
    pub fn has(&self, name: &str) -> bool {
        match &self.access {
            Access::Given(storage) => {
                !matches!(storage.length(&format!("{name}.{EXTENSION}")), Ok(None))
            }
            _ => table_path(&self.path, name).exists(),
        }
    }

    /// Its access, for work that is under a memory cap or reads a table just once.
    pub fn unmapped(&self) -> Access {
        if let Access::Mapped = self.access { Access::Read } else { self.access.clone() }
    }
}

impl fmt::Debug for Folder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}
