//! The first step of a shard: its nodes become counters and timers.

use super::counts::{Counters, NEVER_LOST};
use super::kernel::Seeds;
use super::log;
use super::state::State;
use crate::base::{Outcome, Result, Score};
use crate::engine::gaps::GapList;
use crate::engine::job::Job;
use crate::engine::records::RecordStore;

/// Turns what a kernel says of its nodes into counters and timers.
pub struct Seeding {
    counters: Counters,
    /// By distance.
    timers: Vec<GapList>,
    /// By plane, and then by distance.
    foregone: Vec<Vec<GapList>>,
}

/// Adds a node or an entry, with its outcome, to the list of its distance.
#[inline(always)]
fn file(lists: &mut Vec<GapList>, number: u32, (outcome, distance): (Outcome, u32)) {
    if lists.len() <= distance as usize {
        lists.resize_with(distance as usize + 1, GapList::default);
    }
    lists[distance as usize].push(2 * number + outcome as u32);
}

impl Seeds for Seeding {
    /// An exit is one more move, which hits its node when the passes reach its distance.
    #[inline(always)]
    fn add(&mut self, node: u32, open_moves: u32, exit: Score) {
        debug_assert!(open_moves < NEVER_LOST.into());
        match exit.decided() {
            None if open_moves == 0 => {}
            None => self.counters.push(node, NEVER_LOST),
            Some(_) if exit == Score::WORST && open_moves > 0 => {
                self.counters.push(node, open_moves as u8);
            }
            Some((outcome, distance)) => {
                let lost = outcome == Outcome::Loss;
                assert!(open_moves + 1 < NEVER_LOST.into(), "a node has too many moves");
                self.counters.push(node, if lost { open_moves as u8 + 1 } else { NEVER_LOST });
                file(&mut self.timers, node, (outcome, distance));
            }
        }
    }

    #[inline(always)]
    fn foregone(&mut self, plane: usize, entry: u32, value: Score) {
        if let Some(decided) = value.decided() {
            file(&mut self.foregone[plane], entry, decided);
        }
    }
}

impl Seeding {
    /// For a shard of so many nodes and planes.
    pub fn new(nodes: u32, planes: usize) -> Self {
        let foregone = (0..planes).map(|_| Vec::new()).collect();
        Self { counters: Counters::new(nodes), timers: Vec::new(), foregone }
    }

    /// Hands it all to the shard, once every node has been added.
    pub fn finish(mut self, job: &Job, store: &RecordStore, state: &mut State) -> Result<()> {
        self.counters.seal();
        for (step, list) in (1..).zip(self.timers).filter(|(_, list)| !list.bytes().is_empty()) {
            store.push(state.timers.entry(step).or_default(), list.bytes())?;
        }
        for (distance, list) in self.foregone.iter().flat_map(|lists| (0..).zip(lists)) {
            job.expect_storable(distance)?;
            log::add(store, &mut state.log, distance, list)?;
        }
        state.keep(store, self.counters)
    }
}
