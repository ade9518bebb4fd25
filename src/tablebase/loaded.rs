//! Tables that are unpacked into memory, where a probe is one look-up and takes no lock.

use std::any::Any;
use std::hash::BuildHasher;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use foldhash::fast::FixedState;

use super::OpenTable;
use crate::base::memory::free_memory;
use crate::base::{Bytes, Code, Error, Progress, Result, Value};
use crate::game::{Index, Tabulated, Tier};
use crate::store::{Block, Table, Unpacker};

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

/// All the values of one table, for one plane after another.
struct LoadedTable<T: Tier> {
    tier: T,
    index: Arc<T::Index>,
    slots: u64,
    /// Each value's place in the palette, in one byte, or in two if the palette is longer.
    places: Vec<u8>,
    palette: Vec<Code>,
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
        let stored = &mut |tier, stored: &P| self.entry(tier, stored).ok_or(Error::Interrupted);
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

    /// Refuses at once to load so many entries if they would not fit.
    pub fn expect_room(entries: u64) -> Result<()> {
        let fits = free_memory().is_none_or(|free| entries <= free);
        fits.then_some(()).ok_or_else(|| too_large(entries))
    }

    /// Unpacks a table and checks each of its pages.
    pub fn add<T: Tier>(&self, open: &OpenTable<T>, progress: &dyn Progress) -> Result<()> {
        let (places, palette) = match unpack::<1>(&open.table, progress)? {
            Some(narrow) => narrow,
            None => unpack::<2>(&open.table, progress)?.expect("two bytes number all codes"),
        };
        let OpenTable { tier, ref index, ref table } = *open;
        let table =
            LoadedTable { tier, index: index.clone(), slots: table.slots(), places, palette };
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
        let at = (slot.plane as u64 * table.slots + slot.index) as usize;
        let place = match table.palette.len() {
            ..=256 => table.places[at].into(),
            _ => u16::from_le_bytes([table.places[2 * at], table.places[2 * at + 1]]),
        };
        Some(table.palette[usize::from(place)])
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

/// The places and the palette of a table, unless so many bytes are too few for a place.
fn unpack<const BYTES: usize>(
    table: &Table,
    progress: &dyn Progress,
) -> Result<Option<(Vec<u8>, Vec<Code>)>> {
    let (mut places, bytes) = (Vec::new(), table.entries() * BYTES as u64);
    Loaded::expect_room(bytes)?;
    let length = usize::try_from(bytes).ok().filter(|&it| places.try_reserve_exact(it).is_ok());
    places.resize(length.ok_or_else(|| too_large(bytes))?, 0);
    let (mut palette, mut place_of) = (Vec::new(), vec![None; 1 << 16]);
    let (mut unpacker, mut block) = (Unpacker::default(), Block::default());
    for first in table.block_starts() {
        progress.go_on()?;
        table.unpack(table.place(first), &mut unpacker, &mut block)?;
        let at = (first.plane as u64 * table.slots() + first.index) as usize;
        for (place, code) in places.as_chunks_mut::<BYTES>().0[at..].iter_mut().zip(block.codes()) {
            let known = place_of[usize::from(code.0)].get_or_insert_with(|| {
                palette.push(code);
                (palette.len() - 1) as u16
            });
            place.copy_from_slice(&known.to_le_bytes()[..BYTES]);
        }
        if palette.len() > 1 << (8 * BYTES) {
            return Ok(None);
        }
    }
    Ok(Some((places, palette)))
}

fn too_large(bytes: u64) -> Error {
    Error::Resources(format!(
        "loading needs {} of memory, which is more than is free; load a game with fewer men, \
         or probe without loading",
        Bytes(bytes as f64)
    ))
}
