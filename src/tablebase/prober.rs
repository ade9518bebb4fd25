//! One thread's view of a tablebase, which takes no locks once its tables are open.

use std::any::Any;
use std::sync::Arc;

use super::{OpenTable, Shelf};
use crate::base::{Code, Result, Value};
use crate::game::{Index, Rules, Tier};
use crate::store::Reader;

/// Answers probes for one thread.
pub struct Prober {
    shelf: Shelf,
    /// Open tables of any games. Those in use drift to the front.
    tables: Vec<Arc<dyn Any + Send + Sync>>,
    reader: Reader,
}

impl Prober {
    /// A prober with a cache of its own, of up to this size.
    pub(super) fn new(shelf: Shelf, cache_bytes: usize) -> Self {
        Self { shelf, tables: Vec::new(), reader: Reader::new(cache_bytes) }
    }

    /// The exact value of a position, for the side to move.
    pub fn value<P: Rules>(&mut self, position: &P) -> Result<Value> {
        position.value(&mut |tier, stored| self.entry(tier, stored))
    }

    /// The entry of a position that the tier stores.
    pub fn entry<T: Tier>(&mut self, tier: T, position: &T::Position) -> Result<Code> {
        for at in 0..self.tables.len() {
            let table = self.tables[at].downcast_ref::<OpenTable<T>>();
            if let Some(open) = table.filter(|open| open.tier == tier) {
                let code = self.reader.get(&open.table, open.index.slot(position));
                if code.is_err() {
                    // The file may be built again, and the next probe should see the new one.
                    self.tables.remove(at);
                    self.shelf.forget(&tier.name());
                } else {
                    self.tables.swap(at, at / 2);
                }
                return code;
            }
        }
        self.tables.push(self.shelf.table(tier)?);
        self.entry(tier, position)
    }
}
