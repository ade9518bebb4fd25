//! Probing a position of any game.

use std::path::Path;
use std::sync::Arc;

use crossbeam::queue::ArrayQueue;

use super::{Analysis, Line, Position, with_position};
use crate::base::{Result, Value};
use crate::game::Tier;
use crate::store::Access;
use crate::tablebase::{OpenTable, Prober, Shelf};

/// The cache of each prober that [`Tablebase`] lends to its callers.
const CACHE_BYTES: usize = 2 << 20;
const MOST_IDLE_PROBERS: usize = 256;

/// A folder of finished tables. Any number of threads may probe it at once.
///
/// Tables are mapped on first use. Each busy thread adds a cache of 2 MiB.
pub struct Tablebase {
    shelf: Shelf,
    idle: ArrayQueue<Box<Prober>>,
}

impl Tablebase {
    /// Opens a folder. It need not exist yet: a probe names any table that it misses.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(folder.as_ref(), Access::Mapped)
    }

    /// The same, with a choice of how the tables' bytes are fetched.
    pub(crate) fn open_with(folder: &Path, access: Access) -> Result<Self> {
        Ok(Self { shelf: Shelf::open(folder, access)?, idle: ArrayQueue::new(MOST_IDLE_PROBERS) })
    }

    /// The folder.
    pub fn folder(&self) -> &Path {
        self.shelf.folder()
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

    /// The folder's tables, for code that knows its game.
    #[doc(hidden)]
    pub fn shelf(&self) -> &Shelf {
        &self.shelf
    }

    /// A prober for one thread, with a cache of its own of up to this size.
    pub(crate) fn prober(&self, cache_bytes: usize) -> Prober {
        self.shelf.prober(cache_bytes)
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

impl Prober {
    /// The exact value of a position, for the side to move.
    pub fn probe(&mut self, position: &Position) -> Result<Value> {
        with_position!(position, position => self.value(&position))
    }
}
