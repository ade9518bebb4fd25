//! A folder of tables, opened as they are needed and shared by all threads.

use std::any::Any;
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::Prober;
use crate::base::{Error, Result, lock};
use crate::game::{Index, Rules, Slot, Tier};
use crate::store::{Access, Table, table_path};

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
        let index = Arc::new(tier.index()?);
        table.expect_shape(tier.planes(), index.slots())?;
        Ok(Self { tier, index, table })
    }

    /// The `nth` symmetric image of a slot's position. Each stored position is given just once, so
    /// an image that repeats an earlier one, or has a slot of its own, is left out.
    pub fn image(&self, slot: Slot, nth: usize) -> Option<T::Position> {
        let position = self.index.position(slot)?;
        let images = position.images();
        let is_here = |image: &T::Position| *image == position || self.index.slot(image) == slot;
        Some(images[nth]).filter(|image| !images[..nth].contains(image) && is_here(image))
    }

    /// How many images each position has, as the first used one of these slots shows.
    pub fn symmetries(&self, mut slots: impl Iterator<Item = Slot>) -> usize {
        slots.find_map(|slot| self.index.position(slot)).map_or(0, |it| it.images().len())
    }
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
