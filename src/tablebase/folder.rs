//! A folder of tables, opened as they are needed and shared by all threads.

use std::any::Any;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crossbeam::queue::ArrayQueue;

use super::Prober;
use crate::base::{Error, Result, Value, lock};
use crate::catalog::Position;
use crate::catalog::{Analysis, Line};
use crate::game::{Index, Tier};
use crate::store::{Access, Table, table_path};

/// The cache of each prober that [`Tablebase`] lends to its callers.
const CACHE_BYTES: usize = 2 << 20;
const MOST_IDLE_PROBERS: usize = 256;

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
        let (name, path) = (tier.name(), table_path(folder, &tier.name()));
        let table = Table::open(&path, &name, access)?
            .ok_or_else(|| Error::MissingTable { path, game: tier.game() })?;
        let index = Arc::new(tier.index()?);
        table.expect_shape(tier.planes(), index.slots())?;
        Ok(Self { tier, index, table })
    }
}

/// The tables of a folder that have been opened so far.
pub(super) struct Shelf {
    folder: PathBuf,
    access: Access,
    open: Mutex<HashMap<String, Arc<dyn Any + Send + Sync>>>,
}

impl Shelf {
    /// A failure is not remembered, so a table that is built or mended later is picked up.
    pub fn table<T: Tier>(&self, tier: T) -> Result<Arc<OpenTable<T>>> {
        let open = || lock(&self.open);
        let known = open().get(&tier.name()).cloned();
        if let Some(table) = known.and_then(|table| table.downcast().ok()) {
            return Ok(table);
        }
        let table = Arc::new(OpenTable::open(&self.folder, tier, self.access)?);
        open().insert(tier.name(), table.clone());
        Ok(table)
    }

    /// Lets go of a table, so that the next probe opens its file anew.
    pub fn forget(&self, name: &str) {
        lock(&self.open).remove(name);
    }
}

/// A folder of finished tables. Any number of threads may probe it at once.
///
/// Tables are mapped on first use. Each busy thread adds a cache of 2 MiB.
pub struct Tablebase {
    pub(super) shelf: Arc<Shelf>,
    idle: ArrayQueue<Box<Prober>>,
}

impl Tablebase {
    /// Opens a folder. It need not exist yet: a probe names any table that it misses.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(folder.as_ref(), Access::Mapped)
    }

    /// The same, with a choice of how the tables' bytes are fetched.
    pub(crate) fn open_with(folder: &Path, access: Access) -> Result<Self> {
        let folder = folder.to_owned();
        if folder.exists() && !folder.is_dir() {
            let folder = folder.display();
            return Err(Error::input(format!("{folder} is a file; name the folder of the tables")));
        }
        let shelf = Arc::new(Shelf { folder, access, open: Mutex::default() });
        Ok(Self { shelf, idle: ArrayQueue::new(MOST_IDLE_PROBERS) })
    }

    /// The folder.
    pub fn folder(&self) -> &Path {
        &self.shelf.folder
    }

    /// The exact value of a position, for the side to move.
    pub fn probe(&self, position: &Position) -> Result<Value> {
        self.with_prober(|prober| prober.probe(position))
    }

    /// The value of a position and of each of its moves, best first.
    pub fn analyse(&self, position: &Position) -> Result<Analysis> {
        self.with_prober(|prober| prober.analyse(position))
    }

    /// Best play to the end of the game, or to the first repetition.
    pub fn line(&self, position: &Position) -> Result<Line> {
        self.with_prober(|prober| prober.line(position))
    }

    /// A prober for one thread, with a cache of its own of up to this size.
    pub(crate) fn prober(&self, cache_bytes: usize) -> Prober {
        Prober::new(self, cache_bytes)
    }

    /// One table, for reading it directly.
    pub(crate) fn table<T: Tier>(&self, tier: T) -> Result<Arc<OpenTable<T>>> {
        self.shelf.table(tier)
    }

    fn with_prober<R>(&self, work: impl FnOnce(&mut Prober) -> Result<R>) -> Result<R> {
        let mut prober = self.idle.pop().unwrap_or_else(|| Box::new(self.prober(CACHE_BYTES)));
        let result = work(&mut prober);
        self.idle.force_push(prober);
        result
    }
}

impl std::fmt::Debug for Tablebase {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tablebase").field("folder", &self.folder()).finish_non_exhaustive()
    }
}
