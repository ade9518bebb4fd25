//! One thread's view of a tablebase, which takes no locks once its tables are open.

use std::any::Any;
use std::sync::Arc;

use super::{OpenTable, Shelf};
use crate::base::{Code, Result, Value};
use crate::game::{Index, Rules, Tier};
use crate::store::{Place, Reader, Table};

/// An [`OpenTable`] of any game.
trait AnyTable: Any + Send + Sync {
    fn table(&self) -> &Table;
}

impl<T: Tier> AnyTable for OpenTable<T> {
    fn table(&self) -> &Table {
        &self.table
    }
}

/// What can be known of a probe before any table is read. See [`Prober::foresee`].
#[derive(Clone, Copy)]
pub enum Foresight {
    /// It needs no table.
    Known(Value),
    /// It starts by reading a table.
    Reads(Read),
    /// It will fail, or try again.
    Unknown,
}

/// A place of one of a prober's tables.
#[derive(Clone, Copy)]
pub struct Read {
    /// Where the table is in the prober's list, unless that has changed since.
    at: usize,
    identity: u64,
    place: Place,
}

impl Read {
    #[inline(always)]
    fn table(self, tables: &[Arc<dyn AnyTable>]) -> Option<&Table> {
        Some(tables.get(self.at)?.table()).filter(|table| table.identity() == self.identity)
    }
}

/// Answers probes for one thread.
pub struct Prober {
    shelf: Shelf,
    tables: Vec<Arc<dyn AnyTable>>,
    /// The order in which they are searched. The busy ones drift to the front.
    order: Vec<usize>,
    reader: Reader,
}

impl Prober {
    /// A prober with a cache of its own, of up to this size.
    pub(super) fn new(shelf: Shelf, cache_bytes: usize) -> Self {
        Self { shelf, tables: Vec::new(), order: Vec::new(), reader: Reader::new(cache_bytes) }
    }

    /// The exact value of a position of one family, for the side to move.
    pub fn value<P: Rules>(&mut self, position: &P) -> Result<Value> {
        position.value(&mut |tier, stored| self.entry(tier, stored))
    }

    /// The entry of a position that the tier stores.
    pub fn entry<T: Tier>(&mut self, tier: T, position: &T::Position) -> Result<Code> {
        // The file may have been built again or recoded, so a failed read opens it anew, once.
        let mut tries_left = 2;
        loop {
            let Read { at, place, .. } = self.locate(tier, position)?;
            let code = self.reader.get_at(self.tables[at].table(), place);
            if code.is_err() {
                self.tables.swap_remove(at);
                self.order = (0..self.tables.len()).collect();
                self.shelf.forget(&tier.name());
            }
            tries_left -= 1;
            if code.is_ok() || tries_left == 0 {
                return code;
            }
        }
    }

    /// Finds the first place that a probe will read, and starts to fetch its directory entry.
    ///
    /// A probe waits mostly for memory. To overlap the waits, foresee several probes, and then
    /// [`Prober::prefetch`] each a little before its [`Prober::foreseen_value`].
    pub fn foresee<P: Rules>(&mut self, position: &P) -> Foresight {
        let mut first = None;
        let guess = position.value(&mut |tier, stored| {
            if first.is_none() {
                first = Some(self.locate(tier, stored).ok());
            }
            Ok(Code::DRAW)
        });
        match (first, guess) {
            (None, Ok(value)) => Foresight::Known(value),
            (Some(Some(read)), _) => {
                self.tables[read.at].table().prefetch_directory(read.place);
                Foresight::Reads(read)
            }
            _ => Foresight::Unknown,
        }
    }

    /// Starts to fetch the page that a probe will read.
    pub fn prefetch(&self, foresight: Foresight) {
        if let Foresight::Reads(read) = foresight
            && let Some(table) = read.table(&self.tables)
        {
            table.prefetch_page(read.place);
        }
    }

    /// [`Prober::value`], given what this prober has foreseen of the position.
    pub fn foreseen_value<P: Rules>(
        &mut self,
        position: &P,
        foresight: Foresight,
    ) -> Result<Value> {
        let mut first = match foresight {
            Foresight::Known(value) => return Ok(value),
            Foresight::Reads(read) => read
                .table(&self.tables)
                .and_then(|table| self.reader.get_at(table, read.place).ok()),
            Foresight::Unknown => None,
        };
        // Only the first read is sure to be the same, since no value can have led to it.
        position
            .value(&mut |tier, stored| first.take().map_or_else(|| self.entry(tier, stored), Ok))
    }

    /// Finds a stored position, and opens its table if need be.
    #[inline(always)]
    fn locate<T: Tier>(&mut self, tier: T, position: &T::Position) -> Result<Read> {
        loop {
            for (nth, &at) in self.order.iter().enumerate() {
                let any: &dyn Any = &*self.tables[at];
                if let Some(open) = any.downcast_ref::<OpenTable<T>>().filter(|it| it.tier == tier)
                {
                    self.order.swap(nth, nth / 2);
                    let place = open.table.place(open.index.slot(position));
                    return Ok(Read { at, identity: open.table.identity(), place });
                }
            }
            self.tables.push(self.shelf.table(tier)?);
            self.order.push(self.tables.len() - 1);
        }
    }
}
