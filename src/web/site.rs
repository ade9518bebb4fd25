//! The data of a static site: some games' tables, and the answers that it has ready.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::counting::is_small;
use super::listing::Listing;
use crate::api::json;
use crate::api::written::Written;
use crate::base::{Error, Progress, Result, Silent, hash};
use crate::catalog::{Game, TableId, Tablebase};
use crate::stats::{Scope, Stats};

/// Where a site has a file, and its length.
#[derive(Serialize)]
pub struct Published {
    path: String,
    bytes: usize,
}

/// Writes them and some other files into a folder, and lists them by the names that probes ask for.
///
/// Each path has the hash of its content, so that no cache can give an older file for it.
pub fn write_site_data(
    tablebase: &Tablebase,
    games: &[Game],
    others: &[PathBuf],
    folder: &Path,
    progress: &dyn Progress,
) -> Result<BTreeMap<String, Published>> {
    let mut files = BTreeMap::new();
    let mut publish = |name: String, bytes: Vec<u8>| {
        let path = format!("{:016x}-{name}", hash(&bytes));
        fs::write(folder.join(&path), &bytes).map_err(Error::io(folder))?;
        files.insert(name, Published { path, bytes: bytes.len() });
        progress.go_on()
    };

    let tables = games.iter().flat_map(|game| game.tables_in(tablebase.files()));
    let tables = TableId::with_all_below(tables);
    let (mut copied, mut counted) = (others.to_vec(), games.to_vec());
    for table in &tables {
        copied.push(table.open_file(tablebase.files())?.path().into());
        counted.push(table.game().parse()?);
    }
    for path in &copied {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        publish(name.into(), fs::read(path).map_err(Error::io(path))?)?;
    }
    let listing = Listing::closed(tables, tablebase.folder(), progress)?;
    publish(Written::Listing.file(), Written::sealed(&json(&listing)))?;
    for game in counted {
        let stats = match is_small(&game) {
            // It takes seconds at most, and its notes speak of the flags of `stats`.
            true => Stats::kept(tablebase, &game, Scope::Legal, &Silent)?,
            false => Stats::at_hand(tablebase, &game)?,
        };
        publish(Written::Counts(game).file(), Written::sealed(&json(&stats)))?;
    }
    Ok(files)
}
