//! What the counters keep in a shard.

use std::collections::BTreeMap;

use super::counts::Counters;
use crate::base::Result;
use crate::engine::parked::Parked;
use crate::engine::records::{RecordStore, Records};
use crate::engine::shard::{Saver, ShardState, Step, Tag};

const COUNTERS: u32 = 1;
const LOG: u32 = 2;
const TIMERS: u32 = 3;

/// Step 0 seeds a shard, and step `d + 1` settles its nodes of distance `d`.
#[derive(Default)]
pub struct State {
    /// Empty once every node has settled.
    pub counters: Parked<Counters>,
    /// The hits that exits will make at each step, as gap lists of `2 * node + outcome`.
    pub timers: BTreeMap<Step, Records>,
    /// The entries decided so far. See [`super::log`].
    pub log: Records,
}

impl State {
    pub fn keep(&mut self, store: &RecordStore, counters: Counters) -> Result<()> {
        if counters.unsettled() == 0 { Ok(()) } else { self.counters.put(store, counters) }
    }
}

impl ShardState for State {
    fn save(&self, store: &RecordStore, saver: &mut Saver) -> Result<()> {
        self.counters.read(store, |record| saver(Tag { kind: COUNTERS, step: 0 }, record))?;
        store.read(&self.log, |record| saver(Tag { kind: LOG, step: 0 }, record))?;
        self.timers.iter().try_for_each(|(&step, lists)| {
            store.read(lists, |record| saver(Tag { kind: TIMERS, step }, record))
        })
    }

    fn records(&mut self, tag: Tag) -> &mut Records {
        match tag.kind {
            COUNTERS => &mut self.counters.spilled,
            LOG => &mut self.log,
            _ => self.timers.entry(tag.step).or_default(),
        }
    }
}
