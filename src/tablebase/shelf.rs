//! A folder of tables, opened as they are needed and shared by all threads.

use std::any::Any;
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::Prober;
use crate::base::{Error, Result, lock};
use crate::game::{Index, Tier};
use crate::store::{Access, Place, Table, table_path};

/// A table together with its index.
pub struct OpenTable<T: Tier> {
    /// The tier that it holds.
    pub tier: T,
    /// The perfect hash.
    pub index: Arc<T::Index>,
    /// The values.
    pub table: Table,
}

impl<T: Tier> OpenTable<T> {
    /// Opens a tier's table in a folder.
    pub fn open(folder: &Path, tier: T, access: Access) -> Result<Self> {
        let table = open_table(folder, tier, access)?;
        let index = tier.index_from(table.directory())?;
        let index = Arc::new(index.ok_or_else(|| false_directory(&table))?);
        table.expect_shape(tier.planes(), index.slots())?;
        Ok(Self { tier, index, table })
    }

    /// Where the entry of a position that the tier stores lies.
    #[inline(always)]
    pub fn place(&self, position: &T::Position) -> Result<Place> {
        let slot = self.index.slot(position);
        if slot.index >= self.table.slots() {
            return Err(false_directory(&self.table));
        }
        Ok(self.table.place(slot))
    }
}

/// The error for a table whose directory has led to no slot of its own.
#[cold]
pub fn false_directory(table: &Table) -> Error {
    Error::damaged(table.path(), "its directory is not that of its positions")
}

/// The tier in the kind of table that a folder has for it, or `None` if it has neither. A kind
/// with its tables below comes first, and then the usual kind, which is quicker to probe.
pub fn held_in<T: Tier>(folder: &Path, tier: T) -> Option<T> {
    let is_there = |tier: &T| table_path(folder, &tier.name()).exists();
    let present = || std::iter::once(tier).chain(tier.in_other_kind()).filter(is_there);
    present().find(|tier| tier.below().iter().all(is_there)).or_else(|| present().next())
}

/// Opens a tier's file alone, which saves preparing its index.
pub fn open_table<T: Tier>(folder: &Path, tier: T, access: Access) -> Result<Table> {
    let (name, path) = (tier.name(), table_path(folder, &tier.name()));
    Table::open(&path, &name, access)?.ok_or_else(|| Error::MissingTable {
        path,
        game: tier.game(),
        buildable: tier.is_buildable(),
    })
}

type AnyTable = Arc<dyn Any + Send + Sync>;

/// A folder, and those of its tables that have been opened so far. Clones share them.
#[derive(Clone)]
pub struct Shelf {
    folder: Arc<Path>,
    access: Access,
    open: Arc<Mutex<HashMap<String, AnyTable>>>,
}

impl Shelf {
    /// Opens a folder, which need not exist yet.
    pub fn open(folder: &Path, access: Access) -> Result<Self> {
        if folder.exists() && !folder.is_dir() {
            let folder = folder.display();
            return Err(Error::input(format!("{folder} is a file; name the folder of the tables")));
        }
        Ok(Self { folder: folder.into(), access, open: Arc::default() })
    }

    /// The folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// One table. A failure is not remembered, so one that is built or mended later is picked up.
    pub fn table<T: Tier>(&self, tier: T) -> Result<Arc<OpenTable<T>>> {
        let open = || lock(&self.open);
        let known = open().get(&tier.name()).cloned();
        let known = known.and_then(|table| table.downcast::<OpenTable<T>>().ok());
        if let Some(table) = known.filter(|known| known.table.is_unchanged()) {
            return Ok(table);
        }
        let table = Arc::new(OpenTable::open(&self.folder, tier, self.access)?);
        open().insert(tier.name(), table.clone());
        Ok(table)
    }

    /// A prober for one thread, with a cache of its own of up to this size.
    pub fn prober(&self, cache_bytes: usize) -> Prober {
        Prober::new(self.clone(), cache_bytes)
    }

    /// Lets go of a table, so that the next probe opens its file anew.
    pub(super) fn forget(&self, name: &str) {
        lock(&self.open).remove(name);
    }
}
