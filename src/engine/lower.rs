//! Reading the finished tables that a tier rests on.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::squeezed::{self, Squeezed, UNKNOWN};
use crate::base::{Code, Error, Result, Score, prefetch};
use crate::game::{Slot, Tier};
use crate::store::{Access, Block, Reader, Table, Unpacker};
use crate::tablebase::{OpenTable, false_directory};

const RUN: usize = squeezed::MOST_BYTES;

/// Reads the finished tables that a tier rests on.
pub trait Lookup {
    /// An entry of the table at this place in [`Tier::below`].
    ///
    /// A failed read gives a draw, and the engine then discards the shard and reports the failure.
    fn get(&mut self, table: usize, slot: Slot) -> Score;

    /// The same for many entries of one plane.
    fn get_all(&mut self, table: usize, plane: usize, indexes: &[u64], scores: &mut [Score]) {
        for (score, &index) in scores.iter_mut().zip(indexes) {
            *score = self.get(table, Slot { plane, index });
        }
    }

    /// Tells that an entry will be asked for soon.
    fn prefetch(&self, _table: usize, _slot: Slot) {}
}

/// The index and the values of each table below a tier.
pub type Below<T> = (Vec<Arc<<T as Tier>::Index>>, Vec<Table>);

/// Opens the tables of [`Tier::below`], in order.
pub fn open_below<T: Tier>(folder: &Path, tier: T) -> Result<Below<T>> {
    let open = |lower| OpenTable::open(folder, lower, Access::Read).map(|it| (it.index, it.table));
    tier.below().into_iter().map(open).collect()
}

/// A table in memory, as far as memory allows. Look-ups fall all over it, and unpacking a block
/// for one takes a thousand times as long as reading a byte.
pub struct LowerTable<'a> {
    table: &'a Table,
    slots: usize,
    /// A byte for each slot of each plane, or else nothing.
    whole: Vec<u8>,
    /// Otherwise, for each plane, those of its runs of slots that there was room for.
    runs: Vec<Vec<Option<Squeezed>>>,
}

/// Unpacks the tables into up to `allowance` bytes, squeezed if they do not fit whole.
pub fn unpack(tables: &[Table], allowance: u64) -> Result<Vec<LowerTable<'_>>> {
    let fits = tables.iter().map(Table::entries).sum::<u64>() <= allowance;
    let empty = |table| LowerTable {
        table,
        slots: table.slots() as usize,
        whole: Vec::new(),
        runs: Vec::new(),
    };
    let mut unpacked: Vec<_> = tables.iter().map(empty).collect();
    // The first table is the most used, but a smaller one gives more for its room.
    let mut in_turn: Vec<_> = unpacked.iter_mut().collect();
    in_turn.sort_by_key(|one| one.table.entries().min(tables[0].entries()));
    let room = AtomicU64::new(allowance);
    for one in in_turn {
        if fits { one.unpack_whole() } else { one.squeeze(&room) }?;
    }
    Ok(unpacked)
}

impl LowerTable<'_> {
    fn unpack_whole(&mut self) -> Result<()> {
        self.whole = vec![0; self.slots * self.table.planes()];
        for (plane, codes) in self.whole.chunks_mut(self.slots.max(1)).enumerate() {
            codes.par_chunks_mut(RUN).enumerate().try_for_each(|(run, codes)| {
                fill(self.table, Slot { plane, index: (run * RUN) as u64 }, codes)
            })?;
        }
        Ok(())
    }

    fn squeeze(&mut self, room: &AtomicU64) -> Result<()> {
        for plane in 0..self.table.planes() {
            let squeeze_run = |run: usize| {
                if room.load(Relaxed) < RUN as u64 {
                    return Ok(None);
                }
                let mut codes = vec![0; RUN.min(self.slots - run * RUN)];
                fill(self.table, Slot { plane, index: (run * RUN) as u64 }, &mut codes)?;
                let run = Squeezed::new(&codes);
                let taken =
                    room.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(run.bytes()));
                Ok(taken.is_ok().then_some(run))
            };
            let runs = (0..self.slots.div_ceil(RUN)).into_par_iter().map(squeeze_run);
            self.runs.push(runs.collect::<Result<_>>()?);
        }
        Ok(())
    }
}

fn fill(table: &Table, mut next: Slot, mut codes: &mut [u8]) -> Result<()> {
    let (mut unpacker, mut block) = (Unpacker::default(), Block::default());
    while !codes.is_empty() {
        let place = table.place(next);
        table.unpack(place, &mut unpacker, &mut block)?;
        let copied = block.copy_saturated(place.offset, codes);
        codes = &mut codes[copied..];
        next.index += copied as u64;
    }
    Ok(())
}

/// One thread's means of looking values up.
pub struct LowerTables<'a> {
    tables: &'a [LowerTable<'a>],
    scores: [Score; 256],
    reader: Reader,
    failure: Option<Error>,
}

impl<'a> LowerTables<'a> {
    pub fn new(tables: &'a [LowerTable<'a>], cache_bytes: usize) -> Self {
        let scores = std::array::from_fn(|code| Code(code as u16).score());
        Self { tables, scores, reader: Reader::new(cache_bytes), failure: None }
    }

    /// Whether every look-up so far has worked.
    pub fn check(&mut self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }

    #[inline(never)]
    fn get_slowly(&mut self, one: &LowerTable, slot: Slot) -> Score {
        let at = slot.index as usize;
        if at >= one.slots {
            self.failure.get_or_insert_with(|| false_directory(one.table));
            return Score::DRAW;
        }
        let run = one.runs.get(slot.plane).and_then(|runs| runs[at / RUN].as_ref());
        if let Some(code) = run.map(|run| run.get(at % RUN)).filter(|&code| code != UNKNOWN) {
            return self.scores[usize::from(code)];
        }
        if self.failure.is_none() {
            match self.reader.get(one.table, slot) {
                Ok(code) => return code.score(),
                Err(error) => self.failure = Some(error),
            }
        }
        Score::DRAW
    }
}

impl Lookup for LowerTables<'_> {
    #[inline(always)]
    fn get(&mut self, table: usize, slot: Slot) -> Score {
        let mut score = [Score::DRAW];
        self.get_all(table, slot.plane, &[slot.index], &mut score);
        score[0]
    }

    #[inline(always)]
    fn get_all(&mut self, table: usize, plane: usize, indexes: &[u64], scores: &mut [Score]) {
        let one = &self.tables[table];
        let whole = one.whole.get(plane * one.slots..).unwrap_or_default();
        for (score, &index) in scores.iter_mut().zip(indexes) {
            *score = match whole.get(index as usize) {
                Some(&code) if code != UNKNOWN => self.scores[usize::from(code)],
                _ => self.get_slowly(one, Slot { plane, index }),
            };
        }
    }

    #[inline(always)]
    fn prefetch(&self, table: usize, slot: Slot) {
        if let Some(one) = self.tables.get(table).filter(|one| !one.whole.is_empty()) {
            prefetch(&one.whole, slot.plane * one.slots + slot.index as usize);
        }
    }
}
