//! One thread's means of reading values, with a cache of fixed size.
//!
//! Picking one value out of a page is quick, but a block that is read again and again is better
//! unpacked. So a block enters the cache once picking from it has cost about as much as unpacking.

use super::{BLOCK_SLOTS, Block, Place, Table, Unpacker};
use crate::base::{Code, Result};
use crate::game::Slot;

/// The values that are picked from a block before it is unpacked.
const MOST_PICKS: u32 = 16;
/// Only a table that keeps no models needs them in the cache. Each takes the room of a few lines.
const LINES_A_MODEL: usize = 8;

/// A table and one of its blocks.
type Key = (u64, usize);

#[derive(Default)]
struct Line {
    held: Option<Key>,
    block: Block,
    /// The block that has last been asked of this line in vain, and how many times in a row.
    wanted: Key,
    picks: u32,
}

/// Reads values from any tables. Each block has one line of the cache that it may occupy.
pub struct Reader {
    unpacker: Unpacker,
    lines: Vec<Line>,
}

impl Reader {
    /// A reader whose cache grows to about this many bytes, or twice that on tables with
    /// distances over 126. It always has room for one block.
    pub fn new(cache_bytes: usize) -> Self {
        let lines = 1 << (cache_bytes / (BLOCK_SLOTS + size_of::<Line>())).max(1).ilog2();
        let unpacker = Unpacker::remembering(lines / LINES_A_MODEL);
        Self { unpacker, lines: (0..lines).map(|_| Line::default()).collect() }
    }

    /// The value in a slot, which must be within the table.
    #[inline(always)]
    pub fn get(&mut self, table: &Table, slot: Slot) -> Result<Code> {
        self.get_at(table, table.place(slot))
    }

    /// The value in a place.
    #[inline(always)]
    pub fn get_at(&mut self, table: &Table, place: Place) -> Result<Code> {
        let (key, at) = self.line_of(table, place);
        let line = &mut self.lines[at];
        if line.held == Some(key) {
            line.picks = 0;
            return Ok(line.block.get(place.offset));
        }
        self.get_missing(table, place)
    }

    /// The value in a place that has been prefetched, as one of so many reads of its block in a row.
    pub fn get_among(&mut self, table: &Table, place: Place, reads: usize) -> Result<Code> {
        let (key, at) = self.line_of(table, place);
        let few = reads <= 2 * MOST_PICKS as usize && self.lines[at].held != Some(key);
        if few && table.can_pick(place) && !self.unpacker.holds(table, place) {
            return table.pick(place, true, &mut self.unpacker);
        }
        Ok(self.block(table, place)?.get(place.offset))
    }

    fn get_missing(&mut self, table: &Table, place: Place) -> Result<Code> {
        let (key, at) = self.line_of(table, place);
        let line = &mut self.lines[at];
        (line.picks, line.wanted) = (if line.wanted == key { line.picks + 1 } else { 1 }, key);
        if table.can_pick(place) && line.picks <= MOST_PICKS && !self.unpacker.holds(table, place) {
            return table.pick(place, false, &mut self.unpacker);
        }
        line.picks = 0;
        Ok(self.block(table, place)?.get(place.offset))
    }

    /// The block that holds a place.
    pub fn block(&mut self, table: &Table, place: Place) -> Result<&Block> {
        let (key, at) = self.line_of(table, place);
        let line = &mut self.lines[at];
        if line.held != Some(key) {
            // A failure leaves the line half filled, so it must name no block meanwhile.
            line.held = None;
            table.unpack(place, &mut self.unpacker, &mut line.block)?;
            line.held = Some(key);
        }
        Ok(&line.block)
    }

    #[inline(always)]
    fn line_of(&self, table: &Table, place: Place) -> (Key, usize) {
        let at = (table.identity() as usize).wrapping_add(place.block) & (self.lines.len() - 1);
        ((table.identity(), place.block), at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_has_no_room_to_grow_past_its_size() {
        for bytes in [10_000, 2 << 20, 64 << 20] {
            let most = Reader::new(bytes).lines.len() * (BLOCK_SLOTS + size_of::<Line>());
            assert!(bytes / 2 < most && most <= bytes);
        }
    }
}
