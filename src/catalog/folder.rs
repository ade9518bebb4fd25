//! Looking after a folder of tables: what it holds.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::Path;

use super::{TableId, with_tier};
use crate::base::{Error, Progress, Result, quoted};
use crate::store::{EXTENSION, Folder, Table};
use crate::tablebase::open_table;

/// The tables that have a file in the folder, by name. A folder that does not exist yet has none.
pub fn tables_in(folder: &Path, progress: &dyn Progress) -> Result<Vec<TableId>> {
    let files = match folder.read_dir() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        found => found.map_err(Error::io(folder))?,
    };
    let mut tables = Vec::new();
    for file in files {
        progress.go_on()?;
        let name = file.map_err(Error::io(folder))?.file_name();
        let name = name.to_string_lossy();
        let Some((stem, EXTENSION)) = name.rsplit_once('.') else { continue };
        match TableId::from_name(stem) {
            Some(table) => tables.push(table),
            None => progress.notice(&format!(
                "note: {} is passed over, as no table has that name",
                quoted(&name)
            )),
        }
    }
    // With the number last, `k10` comes after `k9`.
    tables.sort_by_cached_key(|table| {
        let name = table.name();
        (name.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_owned(), name.len(), name)
    });
    Ok(tables)
}

/// Those of the tables on which none of the others rests. Their games account for them all.
pub fn topmost(tables: &[TableId]) -> Vec<TableId> {
    let below = TableId::with_all_below(tables.iter().flat_map(|table| table.below()));
    let below: HashSet<_> = below.into_iter().collect();
    tables.iter().copied().filter(|table| !below.contains(table)).collect()
}

impl TableId {
    /// Opens the table's file and checks its header, with no need of its index.
    pub fn open_file(self, folder: &Folder) -> Result<Table> {
        let table = with_tier!(self, tier => open_table(&folder.path, tier, folder.unmapped()))?;
        let counted = || self.size().slots.try_into().unwrap_or(u64::MAX);
        let slots = if self.holds_open_starts() { table.slots() } else { counted() };
        table.expect_shape(self.planes(), slots)?;
        Ok(table)
    }
}
