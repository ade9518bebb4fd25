//! Lanes that are settled at one distance, or due then, and their form in a shard's records.

use std::collections::BTreeMap;

use crate::base::Result;
use crate::engine::parts::{RecordStore, Records, Saver, ShardState, Step, Tag};
use crate::games::cube::cells::{Set, members, only};

const LOG: u32 = 1;
const TIMERS: u32 = 2;
/// Fewer lanes than this are listed by their cells, and more go as a set.
const AS_SET: u8 = 16;

/// Some lanes of one setting. It is packed, since there are millions.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct Item {
    pub setting: u16,
    pub lanes: Set,
}

/// Which items a record has.
#[derive(Clone, Copy)]
pub struct Heading {
    pub distance: u32,
    pub row: usize,
    pub plane: usize,
}

impl Heading {
    /// The record of these items.
    #[inline(always)]
    pub fn record(self, items: &[Item]) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(8 + 8 * items.len());
        bytes.extend(
            [self.distance, (2 * self.row + self.plane) as u32]
                .map(u32::to_le_bytes)
                .as_flattened(),
        );
        for &Item { setting, lanes } in items {
            let ([low, high], count) =
                (setting.to_le_bytes(), AS_SET.min(lanes.count_ones() as u8));
            bytes.extend([low, high, count]);
            match count {
                AS_SET => bytes.extend(lanes.to_le_bytes()),
                _ => members(lanes).for_each(|cell| bytes.push(cell)),
            }
        }
        bytes
    }

    /// The heading and the items of a record.
    #[inline(always)]
    pub fn read(record: &[u8]) -> (Self, impl Iterator<Item = Item>) {
        let [distance, place] = [0, 1].map(|nth| u32::from_le_bytes(record.as_chunks().0[nth]));
        let mut rest = &record[8..];
        let items = std::iter::from_fn(move || {
            let (&[low, high, count], after) = rest.split_first_chunk()?;
            let cells;
            (cells, rest) = after.split_at(count.into());
            let lanes = match cells.try_into() {
                Ok(set) => Set::from_le_bytes(set),
                Err(_) => cells.iter().map(|&cell| only(cell)).sum(),
            };
            Some(Item { setting: u16::from_le_bytes([low, high]), lanes })
        });
        (Self { distance, row: place as usize / 2, plane: place as usize % 2 }, items)
    }
}

/// What a shard keeps. The rows are made again from it.
#[derive(Default)]
pub struct State {
    /// All that has been settled.
    pub log: Records,
    /// By step: the lanes in which a capture then counts.
    pub timers: BTreeMap<Step, Records>,
}

impl ShardState for State {
    fn save(&self, store: &RecordStore, saver: &mut Saver) -> Result<()> {
        store.read(&self.log, |record| saver(Tag { kind: LOG, step: 0 }, record))?;
        self.timers.iter().try_for_each(|(&step, timers)| {
            store.read(timers, |record| saver(Tag { kind: TIMERS, step }, record))
        })
    }

    fn records(&mut self, tag: Tag) -> &mut Records {
        if tag.kind == LOG { &mut self.log } else { self.timers.entry(tag.step).or_default() }
    }
}
