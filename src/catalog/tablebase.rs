//! Probing a position of any game.

use std::path::Path;
use std::sync::Arc;

use super::{Analysis, Game, Line, Position, TableId, with_position, with_tier};
use crate::base::{Progress, Result, Silent, Value, default_folder};
use crate::game::Tier;
use crate::store::{Access, Folder, Storage};
use crate::tablebase::{MOST_FORESEEN, OpenTable, Pool, Prober, Shelf, expect_room};

/// A folder of finished tables. Any number of threads may probe it at once.
///
/// Tables are opened on first use. Each busy thread adds a cache of 2 MiB.
pub struct Tablebase {
    shelf: Shelf,
    pool: Pool,
}

impl Tablebase {
    /// Opens a folder. It need not exist yet: a probe names any table that it misses.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(folder.as_ref(), Access::Mapped)
    }

    /// Probes tables that are not in a folder.
    pub fn with_storage(storage: impl Storage + 'static) -> Self {
        let access = Access::Given(Arc::new(storage));
        Self::open_with(&default_folder(), access).expect("a storage is not looked for on disk")
    }

    /// Opens a folder, with a choice of how the tables' bytes are fetched.
    pub(crate) fn open_with(folder: &Path, access: Access) -> Result<Self> {
        Ok(Self { shelf: Shelf::open(folder, access)?, pool: Pool::default() })
    }

    /// The folder.
    pub fn folder(&self) -> &Path {
        &self.files().path
    }

    /// Unpacks a game's tables and all that they rest on, for those who probe inside a search.
    ///
    /// Probes of the game then read no file and take no lock. It costs a byte for each entry, or
    /// two in a table of more than 256 different values. Other threads may probe meanwhile.
    ///
    /// ```
    /// use knightbreak::{Tablebase, Value};
    ///
    /// let tablebase = Tablebase::open("tables")?;
    /// tablebase.load("4x4".parse()?)?;
    /// assert_eq!(tablebase.probe(&"4x4".parse()?)?, Value::Loss(10));
    /// # Ok::<(), knightbreak::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Resources`](crate::Error::Resources) at once if the memory is not free, and those
    /// of a probe if a table is missing or damaged.
    pub fn load(&self, game: Game) -> Result<()> {
        self.load_until(game, &Silent)
    }

    /// The same, unless it is interrupted.
    #[doc(hidden)]
    pub fn load_until(&self, game: Game, progress: &dyn Progress) -> Result<()> {
        let (loaded, (tables, entries)) = (self.shelf.loaded(), self.unloaded(game)?);
        expect_room(entries)?;
        let (folder, access) = (self.folder(), || self.files().unmapped());
        tables.into_iter().try_for_each(|table| {
            with_tier!(table, tier => loaded.add(&OpenTable::open(folder, tier, access())?, progress))
        })
    }

    /// The tables that [`Tablebase::load`] would unpack, and their entries.
    pub(crate) fn unloaded(&self, game: Game) -> Result<(Vec<TableId>, u64)> {
        let mut tables = TableId::with_all_below(game.tables_in(self.files()));
        tables.retain(|&table| !with_tier!(table, tier => self.shelf.loaded().has(tier)));
        // The largest first, so that a missing one is named with the command that builds them all.
        let entries = tables.iter().rev().map(|it| Ok(it.open_file(self.files())?.entries()));
        let entries = entries.sum::<Result<u64>>()?;
        Ok((tables, entries))
    }

    /// The exact value of a position, for the side to move.
    #[inline(always)]
    pub fn probe(&self, position: &Position) -> Result<Value> {
        let loaded = with_position!(position, position => self.shelf.loaded().value(&position));
        loaded.map_or_else(|| self.probe_files(*position), Ok)
    }

    #[inline(never)]
    fn probe_files(&self, position: Position) -> Result<Value> {
        self.with_prober(|prober| prober.probe(&position))
    }

    /// The value of each position, in order. It is faster than [`Tablebase::probe`] in a loop, the
    /// more so the longer the list. It works on the calling thread, with up to 20 MiB of its own.
    ///
    /// ```
    /// use knightbreak::{Position, Tablebase, Value};
    ///
    /// let positions: [Position; 2] = ["4x4".parse()?, "n3/4/4/N3 w".parse()?];
    /// let values = Tablebase::open("tables")?.probe_many(&positions)?;
    /// assert_eq!(values, [Value::Loss(10), Value::Win(3)]);
    /// # Ok::<(), knightbreak::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// That of the first position for which [`Tablebase::probe`] fails.
    pub fn probe_many(&self, positions: &[Position]) -> Result<Vec<Value>> {
        let mut values = Vec::with_capacity(positions.len());
        self.with_prober(|prober| prober.probe_many(positions, &mut values))?;
        Ok(values)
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

    /// Where its tables are, in a folder or in a storage.
    #[doc(hidden)]
    pub fn files(&self) -> &Folder {
        self.shelf.folder()
    }

    /// A prober for one thread, with a cache of its own of up to this size.
    pub(crate) fn prober(&self, cache_bytes: usize) -> Prober {
        self.shelf.prober(cache_bytes)
    }

    /// One table, for reading it directly.
    pub(crate) fn table<T: Tier>(&self, tier: T) -> Result<Arc<OpenTable<T>>> {
        self.shelf.table(tier)
    }

    /// Does some work with one of the probers that the tablebase keeps.
    pub(crate) fn with_prober<R>(&self, work: impl FnOnce(&mut Prober) -> Result<R>) -> Result<R> {
        self.pool.lend(&self.shelf, work)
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

    /// Appends the value of each position. After a failure, those before it have been appended.
    pub fn probe_many(&mut self, positions: &[Position], values: &mut Vec<Value>) -> Result<()> {
        for positions in positions.chunks(MOST_FORESEEN) {
            let foresee = |position: &Position| with_position!(position, it => self.foresee(&it));
            let mut foresights: Vec<_> = positions.iter().map(foresee).collect();
            self.read_ahead(&mut foresights);
            for (position, foresight) in positions.iter().zip(foresights) {
                values.push(with_position!(position, it => self.foreseen_value(&it, foresight))?);
            }
        }
        Ok(())
    }
}
