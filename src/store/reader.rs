//! One thread's means of reading values, with a cache of fixed size.

use super::{BLOCK_SLOTS, Block, Place, Table, Unpacker};
use crate::base::{Code, Result};
use crate::game::Slot;

#[derive(Default)]
struct Line {
    /// The table and the block that it holds.
    key: Option<(u64, usize)>,
    block: Block,
}

/// Reads values from any tables. Each block has one line of the cache that it may occupy.
pub struct Reader {
    unpacker: Unpacker,
    lines: Vec<Line>,
}

impl Reader {
    /// A reader whose cache grows to at most this many bytes, or twice that on tables with
    /// distances over 126. It always remembers the last block.
    pub fn new(cache_bytes: usize) -> Self {
        let lines = 1 << (cache_bytes / (BLOCK_SLOTS + size_of::<Line>())).max(1).ilog2();
        Self { unpacker: Unpacker::default(), lines: (0..lines).map(|_| Line::default()).collect() }
    }

    /// The value in a slot, which must be within the table.
    #[inline(always)]
    pub fn get(&mut self, table: &Table, slot: Slot) -> Result<Code> {
        let place = table.place(slot);
        Ok(self.block(table, place)?.get(place.offset))
    }

    /// The block that holds a place.
    #[inline(always)]
    pub fn block(&mut self, table: &Table, place: Place) -> Result<&Block> {
        let key = Some((table.identity(), place.block));
        let at = (table.identity() as usize).wrapping_add(place.block) & (self.lines.len() - 1);
        let line = &mut self.lines[at];
        if line.key != key {
            // A failure leaves the line half filled, so it must name no block meanwhile.
            line.key = None;
            table.unpack(place, &mut self.unpacker, &mut line.block)?;
            line.key = key;
        }
        Ok(&line.block)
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
