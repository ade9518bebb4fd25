//! The tables that a folder holds now.

use std::io::ErrorKind;
use std::path::Path;

use serde::Serialize;

use crate::base::{Error, ErrorData, Progress, Result};
use crate::catalog::TableId;
use crate::store::{Access, EXTENSION, Table};

/// The JSON of `/api/tables`.
#[derive(Serialize)]
pub struct Listing {
    tables: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    name: String,
    game: String,
    #[serde(flatten)]
    condition: Condition,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Condition {
    Sound { bytes: u64, digest: String },
    Unreadable(ErrorData),
}

impl Listing {
    /// Reads the header of each table. A folder that does not exist yet has none.
    pub fn of(folder: &Path, progress: &dyn Progress) -> Result<Self> {
        let files = match folder.read_dir() {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found.map_err(Error::io(folder))?),
        };
        let mut tables = Vec::new();
        for file in files.into_iter().flatten() {
            progress.go_on()?;
            tables.extend(Entry::of(&file.map_err(Error::io(folder))?.path()));
        }
        tables.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self { tables })
    }
}

impl Entry {
    fn of(path: &Path) -> Option<Self> {
        let name = path.file_stem().filter(|_| path.extension() == Some(EXTENSION.as_ref()))?;
        let id = TableId::from_name(name.to_str()?)?;
        let condition = match Table::open(path, &id.name(), Access::Read).transpose()? {
            Ok(table) => {
                let digest = format!("{:016x}", table.summary().digest);
                Condition::Sound { bytes: table.bytes(), digest }
            }
            Err(error) => Condition::Unreadable(error.data()),
        };
        Some(Self { name: id.name(), game: id.game(), condition })
    }
}
