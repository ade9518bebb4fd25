//! One thread's view of a tablebase, which takes no locks once its tables are open.

use std::any::Any;
use std::sync::Arc;

use super::{OpenTable, Shelf, held_in};
use crate::base::{Code, Result, Value, prefetch};
use crate::game::{Tabulated, Tier};
use crate::store::{Place, Reader, Table};

/// The most probes that [`Prober::read_ahead`] takes at once. More share more pages.
pub const MOST_FORESEEN: usize = 1 << 18;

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
    /// Its first read gives this.
    Starts(Code),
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
    /// The tiers that have two kinds of table, each in the kind that the folder was found to have.
    kinds: Vec<Box<dyn Any + Send>>,
    reader: Reader,
}

impl Shelf {
    /// A prober for one thread, with a cache of its own of up to this size.
    pub fn prober(&self, cache_bytes: usize) -> Prober {
        let (tables, order, kinds) = Default::default();
        Prober { shelf: self.clone(), tables, order, kinds, reader: Reader::new(cache_bytes) }
    }
}

impl Prober {
    /// The exact value of a position of one family, for the side to move.
    pub fn value<P: Tabulated>(&mut self, position: &P) -> Result<Value> {
        if let Some(value) = self.shelf.loaded().value(position) {
            return Ok(value);
        }
        // The table may have been replaced by the other kind, so a failure looks for both anew.
        self.evaluate(position, Self::entry).inspect_err(|_| self.kinds.clear())
    }

    /// The value by the kind of table that the folder has. `stored` reads an entry.
    #[inline(always)]
    fn evaluate<P: Tabulated>(
        &mut self,
        position: &P,
        mut stored: impl FnMut(&mut Self, P::Tier, &P) -> Result<Code>,
    ) -> Result<Value> {
        let is_other = position.other_table().is_some_and(|other| self.holds(other));
        let stored = &mut |tier, position: &P| stored(self, tier, position);
        if is_other { position.value_by_other_kind(stored) } else { position.value(stored) }
    }

    /// Whether the folder has a tier in this kind, which is not the usual one.
    fn holds<T: Tier>(&mut self, other: T) -> bool {
        let Some(usual) = other.in_other_kind() else { return false };
        for (nth, known) in self.kinds.iter().enumerate() {
            if let Some(&held) = known.downcast_ref().filter(|it| [usual, other].contains(it)) {
                self.kinds.swap(nth, nth / 2);
                return held == other;
            }
        }
        let held = held_in(self.shelf.folder(), usual);
        self.kinds.extend(held.map(|held| Box::new(held) as _));
        held == Some(other)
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

    /// Finds the first place that a probe will read.
    ///
    /// A lone probe waits much for memory. So foresee many, [`Prober::read_ahead`] for them all, and
    /// then take each [`Prober::foreseen_value`].
    pub fn foresee<P: Tabulated>(&mut self, position: &P) -> Foresight {
        if let Some(value) = self.shelf.loaded().value(position) {
            return Foresight::Known(value);
        }
        let mut first = None;
        let guess = self.evaluate(position, |prober, tier, stored| {
            if first.is_none() {
                first = Some(prober.locate(tier, stored).ok());
            }
            Ok(Code::DRAW)
        });
        match (first, guess) {
            (None, Ok(value)) => Foresight::Known(value),
            (Some(Some(read)), _) => Foresight::Reads(read),
            _ => Foresight::Unknown,
        }
    }

    /// Does the first read of each probe, in the order of the files, and fetches ahead as it goes.
    pub fn read_ahead(&mut self, foresights: &mut [Foresight]) {
        assert!(foresights.len() <= MOST_FORESEEN);
        // A key is a table, a block and a place in `foresights`. Only the last must be exact.
        let key = |(nth, foresight): (usize, &Foresight)| match foresight {
            Foresight::Reads(read) => {
                let block = read.at << (usize::BITS / 2) ^ read.place.block;
                Some(block.wrapping_mul(MOST_FORESEEN) + nth)
            }
            _ => None,
        };
        let mut keys: Vec<_> = foresights.iter().enumerate().filter_map(key).collect();
        keys.sort_unstable();
        let read_at =
            |foresights: &[Foresight], at: usize| match foresights[keys.get(at)? % MOST_FORESEEN] {
                Foresight::Reads(read) => Some((read.table(&self.tables)?, read.place)),
                _ => None,
            };
        let mut at = 0;
        for together in keys.chunk_by(|a, b| a / MOST_FORESEEN == b / MOST_FORESEEN) {
            // Each fetch needs the one before it, so they start at different distances.
            let next = at + together.len();
            read_at(foresights, next + 1)
                .inspect(|(table, place)| table.prefetch_directory(*place));
            read_at(foresights, next).inspect(|(table, place)| table.prefetch_page(*place));
            for key in together {
                keys.get(at + 4).inspect(|&key| prefetch(foresights, key % MOST_FORESEEN));
                let read =
                    |(table, place)| self.reader.get_among(table, place, together.len()).ok();
                let code = read_at(foresights, at).and_then(read);
                foresights[key % MOST_FORESEEN] =
                    code.map_or(Foresight::Unknown, Foresight::Starts);
                at += 1;
            }
        }
    }

    /// [`Prober::value`], given what this prober has foreseen of the position.
    pub fn foreseen_value<P: Tabulated>(
        &mut self,
        position: &P,
        foresight: Foresight,
    ) -> Result<Value> {
        let mut first = match foresight {
            Foresight::Known(value) => return Ok(value),
            Foresight::Starts(code) => Some(code),
            Foresight::Reads(_) | Foresight::Unknown => return self.value(position),
        };
        // Only the first read is sure to be the same, since no value can have led to it.
        self.evaluate(position, |prober, tier, stored| {
            first.take().map_or_else(|| prober.entry(tier, stored), Ok)
        })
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
                    let place = open.place(position)?;
                    return Ok(Read { at, identity: open.table.identity(), place });
                }
            }
            self.tables.push(self.shelf.table(tier)?);
            self.order.push(self.tables.len() - 1);
        }
    }
}
