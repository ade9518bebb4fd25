//! How to get the tables that a position lacks.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Mutex;

use crate::api::Build;
use crate::base::{folder_option, lock};
use crate::catalog::TableId;
use crate::engine::{Options, in_best_kind};
use crate::store::{Folder, table_path};

/// A game with so large a table cannot be built in either kind, and weighing the two is slow.
const HOPELESS_BYTES: f64 = 1e16;

/// The `--tables` of a command that must work from any folder, whatever `$KNIGHTBREAK_TABLES` is.
pub fn absolute_option(folder: &Path) -> String {
    folder_option(&std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned()))
}

/// The sizes of tables, kept because counting one tier of 8×8 takes as long as a hundred probes.
#[derive(Default)]
pub struct Estimates {
    bytes: Mutex<HashMap<TableId, f64>>,
    kinds: Mutex<HashMap<TableId, TableId>>,
}

impl Estimates {
    /// What is missing of this table and those below it, if anything is.
    pub fn build(&self, table: TableId, folder: &Path) -> Option<Build> {
        let table =
            table.held_in(&Folder::at(folder)).unwrap_or_else(|| self.built_as(table, folder));
        let needed = TableId::with_all_below([table]).into_iter();
        let missing = needed.filter(|id| !table_path(folder, &id.name()).exists());
        let bytes = missing.map(|id| self.bytes(id)).reduce(|sum, bytes| sum + bytes)?.ceil();
        let command = format!("knightbreak build {} {}", table.game(), absolute_option(folder));
        Some(Build { command, bytes })
    }

    /// The kind that a build would make.
    fn built_as(&self, table: TableId, folder: &Path) -> TableId {
        if TableId::with_all_below([table]).into_iter().any(|id| self.bytes(id) > HOPELESS_BYTES) {
            return table;
        }
        let known = lock(&self.kinds).get(&table).copied();
        let kind = known
            .unwrap_or_else(|| in_best_kind(folder, &[table], Options::default().means(1, &[]))[0]);
        lock(&self.kinds).insert(table, kind);
        kind
    }

    fn bytes(&self, table: TableId) -> f64 {
        let known = || lock(&self.bytes);
        if let Some(&bytes) = known().get(&table) {
            return bytes;
        }
        let size = table.size();
        let bytes = size.entries() as f64 * size.disk_per_slot;
        known().insert(table, bytes);
        bytes
    }
}
