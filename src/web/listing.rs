//! The tables that a folder holds now.

use std::path::Path;

use serde::Serialize;

use super::building::absolute_option;
use crate::api::routes::{Work, work};
use crate::base::{ErrorData, Progress, Result};
use crate::catalog::TableId;
use crate::catalog::folder::tables_in;
use crate::store::{Access, Table, table_path};

/// The JSON of `/api/tables`.
#[derive(Serialize)]
pub struct Listing {
    tables: Vec<Entry>,
    folder_option: Option<String>,
}

#[derive(Serialize)]
struct Entry {
    name: String,
    game: String,
    family: &'static str,
    #[serde(flatten)]
    condition: Condition,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Condition {
    Sound { bytes: u64, digest: String },
    Unreadable(ErrorData),
}

/// The route `tables`. A folder that does not exist yet has none.
pub fn tables() -> Result<Work> {
    work(|host, progress| {
        let folder = host.tablebase().folder();
        let listing = Listing::closed(tables_in(folder, progress)?, folder, progress)?;
        Ok(Listing { folder_option: Some(absolute_option(folder)), ..listing })
    })
}

impl Listing {
    /// Reads the header of each of these tables, and offers no way to build more.
    pub fn closed(ids: Vec<TableId>, folder: &Path, progress: &dyn Progress) -> Result<Self> {
        let mut tables = Vec::new();
        for id in ids {
            progress.go_on()?;
            tables.extend(Entry::of(id, folder));
        }
        tables.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self { tables, folder_option: None })
    }
}

impl Entry {
    fn of(id: TableId, folder: &Path) -> Option<Self> {
        let path = table_path(folder, &id.name());
        let condition = match Table::open(&path, &id.name(), Access::Read).transpose()? {
            Ok(table) => {
                let digest = format!("{:016x}", table.summary().digest);
                Condition::Sound { bytes: table.bytes(), digest }
            }
            Err(error) => Condition::Unreadable(error.data()),
        };
        Some(Self { name: id.name(), game: id.game(), family: id.family(), condition })
    }
}
