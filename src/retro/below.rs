//! Reading the finished tables that a tier rests on.

use rayon::prelude::*;

use crate::game::{Code, Error, Lookup, Result, Score, Slot};
use crate::store::{Block, Reader, Table, Unpacker};

/// A byte that stands for any code that does not fit one.
const TOO_WIDE: u8 = u8::MAX;
const SLOTS_PER_TASK: usize = 1 << 19;

/// A table, with as many of each plane's first slots unpacked as memory allows.
pub struct Unpacked<'a> {
    table: &'a Table,
    slots: u64,
    codes: Vec<u8>,
}

/// Unpacks up to `allowance` bytes. Small tables come first, since they give most for their size.
pub fn unpack(tables: &[Table], mut allowance: u64) -> Result<Vec<Unpacked<'_>>> {
    let mut unpacked: Vec<_> =
        tables.iter().map(|table| Unpacked { table, slots: 0, codes: Vec::new() }).collect();
    let mut by_size: Vec<_> = unpacked.iter_mut().collect();
    let most_used = tables.first().map_or(0, Table::slots);
    by_size.sort_by_key(|one| one.table.slots().min(most_used));
    for one in by_size {
        let planes = one.table.planes() as u64;
        one.slots = one.table.slots().min(allowance / planes);
        one.codes = vec![0; (one.slots * planes) as usize];
        allowance -= one.slots * planes;
        for (plane, codes) in one.codes.chunks_mut(one.slots.max(1) as usize).enumerate() {
            codes.par_chunks_mut(SLOTS_PER_TASK).enumerate().try_for_each(|(task, codes)| {
                fill(one.table, Slot { plane, index: (task * SLOTS_PER_TASK) as u64 }, codes)
            })?;
        }
    }
    Ok(unpacked)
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
pub struct Below<'a> {
    tables: &'a [Unpacked<'a>],
    scores: [Score; 256],
    reader: Reader,
    failure: Option<Error>,
}

impl<'a> Below<'a> {
    pub fn new(tables: &'a [Unpacked<'a>], cache_bytes: usize) -> Self {
        let scores = std::array::from_fn(|code| Code(code as u16).score());
        Self { tables, scores, reader: Reader::new(cache_bytes), failure: None }
    }

    /// Whether every look-up so far has worked.
    pub fn check(&mut self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }

    #[cold]
    fn read(&mut self, table: &Table, slot: Slot) -> Score {
        if self.failure.is_none() {
            match self.reader.get(table, slot) {
                Ok(code) => return code.score(),
                Err(error) => self.failure = Some(error),
            }
        }
        Score::DRAW
    }
}

impl Lookup for Below<'_> {
    #[inline(always)]
    fn get(&mut self, table: usize, slot: Slot) -> Score {
        let one = &self.tables[table];
        if slot.index < one.slots {
            let code = one.codes[(slot.plane as u64 * one.slots + slot.index) as usize];
            if code != TOO_WIDE {
                return self.scores[usize::from(code)];
            }
        }
        self.read(one.table, slot)
    }
}
