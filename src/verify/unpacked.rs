//! A table's values at one byte each, since a proof reads all over it.
//!
//! The engine unpacks the tables below a tier with code of its own. The two stay apart on purpose:
//! an entry that both misread alike would be built on, and then pass the proof.

use std::cmp::Reverse;
use std::sync::Arc;

use memmap2::MmapMut;

use crate::base::share;
use crate::base::{Code, Error, Progress, Result, prefetch};
use crate::game::{Slot, Tier};
use crate::store::Reader;
use crate::tablebase::{OpenTable, Shelf};

/// Stands for any value that is too rare for the palette, and so must be read from the file.
const RARE: u8 = u8::MAX;
const SLOTS_A_JOB: usize = 1 << 18;

/// An open table, with as many of its first entries in memory as were allowed.
pub struct Unpacked<T: Tier> {
    pub open: Arc<OpenTable<T>>,
    slots: u64,
    /// Places in the palette, for one plane after another.
    bytes: MmapMut,
    palette: Vec<Code>,
}

impl<T: Tier> Unpacked<T> {
    /// A tier's table and those of [`Tier::below`], with memory for the first ones first.
    pub fn with_below(
        shelf: &Shelf,
        tier: T,
        mut memory: u64,
        progress: &dyn Progress,
    ) -> Result<Vec<Self>> {
        let tiers = std::iter::once(tier).chain(tier.below());
        tiers.map(|tier| Self::new(shelf.table(tier)?, &mut memory, progress)).collect()
    }

    /// Unpacks what fits in `memory`, and takes that from it.
    fn new(open: Arc<OpenTable<T>>, memory: &mut u64, progress: &dyn Progress) -> Result<Self> {
        let table = &open.table;
        let (slots, length) = (table.slots(), table.entries().min(*memory));
        *memory -= length;
        let mut bytes = scattered_memory(length)?;

        let mut tallies = table.summary().planes.concat();
        tallies.sort_by_key(|tally| Reverse(tally.positions));
        let (mut palette, mut byte_of) = (Vec::new(), vec![RARE; 1 << 16]);
        for tally in tallies {
            if byte_of[usize::from(tally.code)] == RARE && palette.len() < RARE.into() {
                byte_of[usize::from(tally.code)] = palette.len() as u8;
                palette.push(Code(tally.code));
            }
        }

        let fill = |reader: &mut Reader, (first, run): (u64, &mut [u8])| {
            let mut done = 0;
            while done < run.len() {
                let at = first + done as u64;
                let place = table.place(Slot { plane: (at / slots) as usize, index: at % slots });
                let codes = reader.block(table, place)?.codes().skip(place.offset);
                let pairs = run[done..].iter_mut().zip(codes);
                done += pairs.map(|(byte, code)| *byte = byte_of[usize::from(code.0)]).count();
            }
            Ok(done as u64)
        };
        progress.begin(&format!("unpacking {}", open.tier.name()), Some(length));
        let runs = (0..).step_by(SLOTS_A_JOB).zip(bytes.chunks_mut(SLOTS_A_JOB));
        share(runs, 1, progress, || Reader::new(0), fill)?;
        Ok(Self { open, slots, bytes, palette })
    }

    /// Tells that a slot will be read soon.
    #[inline(always)]
    pub fn prefetch(&self, slot: Slot) {
        prefetch(&self.bytes, self.place(slot));
    }

    /// The value in a slot, if it is in memory.
    #[inline(always)]
    pub fn get(&self, slot: Slot) -> Option<Code> {
        let byte = self.bytes.get(self.place(slot))?;
        self.palette.get(usize::from(*byte)).copied()
    }

    #[inline(always)]
    fn place(&self, slot: Slot) -> usize {
        (slot.plane as u64 * self.slots + slot.index) as usize
    }
}

/// Zeroed memory that will be read in no order, so that large pages pay.
fn scattered_memory(bytes: u64) -> Result<MmapMut> {
    let memory = MmapMut::map_anon(bytes as usize).map_err(|error| {
        let size = bytes >> 20;
        Error::Resources(format!("cannot get {size} MiB of memory: {error}; lower --memory"))
    })?;
    #[cfg(target_os = "linux")]
    memory.advise(memmap2::Advice::HugePage).ok();
    Ok(memory)
}
