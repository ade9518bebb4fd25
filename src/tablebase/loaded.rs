//! Tables that are unpacked into memory, where a probe is one look-up and takes no lock.

use std::any::Any;
use std::hash::BuildHasher;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use foldhash::fast::FixedState;

use super::OpenTable;
use super::values::Values;
use crate::base::{Code, Error, Progress, Result, Value};
use crate::game::{Index, Slot, Tabulated, Tier};

const CHAINS: usize = 512;

/// A hash table of tables, to which more can be added while threads read it.
pub struct Loaded {
    chains: [Link; CHAINS],
    is_used: AtomicBool,
}

type Link = OnceLock<Box<Entry>>;

struct Entry {
    table: Box<dyn Any + Send + Sync>,
    next: Link,
}

/// One table in memory.
pub struct LoadedTable<T: Tier> {
    tier: T,
    index: Arc<T::Index>,
    slots: u64,
    values: Values,
}

impl<T: Tier> LoadedTable<T> {
    /// Its perfect hash.
    pub fn index(&self) -> &T::Index {
        &self.index
    }

    /// The value in a slot, which must be within the table.
    #[inline(always)]
    pub fn get(&self, slot: Slot) -> Code {
        self.values.get(slot.plane as u64 * self.slots + slot.index)
    }

    /// Starts to fetch that value.
    #[inline(always)]
    pub fn prefetch(&self, slot: Slot) {
        self.values.prefetch(slot.plane as u64 * self.slots + slot.index);
    }
}

impl Default for Loaded {
    fn default() -> Self {
        Self { chains: [const { OnceLock::new() }; _], is_used: AtomicBool::new(false) }
    }
}

impl Loaded {
    /// The value of a position, unless it needs a table that is not loaded.
    #[inline(always)]
    pub fn value<P: Tabulated>(&self, position: &P) -> Option<Value> {
        if !self.is_used.load(Relaxed) {
            return None;
        }
        // No game takes this error for an answer, and it costs nothing to make.
        let stored = &mut |tier, stored: &P| match self.entry(tier, stored) {
            Some(code) => Ok(code),
            None => Err(Error::Interrupted),
        };
        match position.other_table() {
            Some(other) if self.has(other) => position.value_by_other_kind(stored).ok(),
            Some(other) if !self.has(other.in_other_kind()?) => None,
            _ => position.value(stored).ok(),
        }
    }

    /// Whether a tier's table is loaded.
    pub fn has<T: Tier>(&self, tier: T) -> bool {
        self.find(tier).is_ok()
    }

    /// A tier's table, if it is loaded.
    pub fn table<T: Tier>(&self, tier: T) -> Option<&LoadedTable<T>> {
        self.find(tier).ok()
    }

    /// Unpacks a table and checks each of its pages.
    pub fn add<T: Tier>(&self, open: &OpenTable<T>, progress: &dyn Progress) -> Result<()> {
        let values = Values::of(&open.table, progress)?;
        let OpenTable { tier, ref index, ref table } = *open;
        let table = LoadedTable { tier, index: index.clone(), slots: table.slots(), values };
        let mut entry = Box::new(Entry { table: Box::new(table), next: Link::new() });
        // Another thread may take the end of the chain first, even for the same table.
        while let Err(Err(refused)) = self.find(tier).map_err(|end| end.set(entry)) {
            entry = refused;
        }
        self.is_used.store(true, Relaxed);
        Ok(())
    }

    #[inline(always)]
    fn entry<T: Tier>(&self, tier: T, position: &T::Position) -> Option<Code> {
        let table = self.find(tier).ok()?;
        // A false directory is left to the probe of the file, which names it.
        let slot = Some(table.index.slot(position)).filter(|slot| slot.index < table.slots)?;
        Some(table.get(slot))
    }

    /// The table, or else the end of its chain.
    #[inline(always)]
    fn find<T: Tier>(&self, tier: T) -> Result<&LoadedTable<T>, &Link> {
        let mut link = &self.chains[FixedState::default().hash_one(tier) as usize % CHAINS];
        loop {
            let entry = link.get().ok_or(link)?;
            match entry.table.downcast_ref::<LoadedTable<T>>() {
                Some(table) if table.tier == tier => return Ok(table),
                _ => link = &entry.next,
            }
        }
    }
}
