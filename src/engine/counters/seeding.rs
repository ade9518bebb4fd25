//! The first step of a shard: its nodes become counters and timers.

use super::counts::{Counters, NEVER_LOST};
use super::gaps::GapList;
use super::kernel::Seeds;
use super::state::State;
use crate::base::{Outcome, Result, Score};
use crate::engine::records::RecordStore;

/// Turns what a kernel says of its nodes into counters and timers.
pub struct Seeding {
    counters: Counters,
    /// By distance.
    timers: Vec<GapList>,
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
                if self.timers.len() <= distance as usize {
                    self.timers.resize_with(distance as usize + 1, GapList::default);
                }
                self.timers[distance as usize].push(2 * node + outcome as u32);
            }
        }
    }
}

impl Seeding {
    /// For a shard of so many nodes.
    pub fn new(nodes: u32) -> Self {
        Self { counters: Counters::new(nodes), timers: Vec::new() }
    }

    /// Hands it all to the shard, once every node has been added.
    pub fn finish(mut self, store: &RecordStore, state: &mut State) -> Result<()> {
        self.counters.seal();
        for (step, list) in (1..).zip(self.timers).filter(|(_, list)| !list.bytes().is_empty()) {
            store.push(state.timers.entry(step).or_default(), list.bytes())?;
        }
        state.keep(store, self.counters)
    }
}
