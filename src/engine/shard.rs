//! The working state of one shard.

use std::collections::BTreeMap;

use super::counters::counts::Counters;
use super::depot::{Depot, Pile};
use crate::base::Result;

/// A shard's work goes in steps. Step 0 seeds it, and step `d + 1` settles its nodes of distance `d`.
pub type Step = u32;

/// All but the inbox, which other threads fill while the shard is being worked on.
#[derive(Default)]
pub struct ShardState {
    /// The first step that has not been done or skipped.
    pub next_step: Step,
    /// The counters that it started with, to measure progress by.
    pub seeded: u32,
    /// The counters, if they are in memory.
    pub counters: Option<Counters>,
    /// The counters as one record, if they are not. With every node settled, neither holds any.
    pub stowed: Pile,
    /// Notes for the step in hand, in batches as outboxes sent them.
    pub notes: Pile,
    /// The hits that exits will make at each step, as gap lists of `2 * node + outcome`.
    pub timers: BTreeMap<Step, Pile>,
    /// The entries decided so far. A record is a distance, then a gap list of `2 * entry + outcome`.
    pub log: Pile,
}

impl ShardState {
    /// The next step at which it has work, leaving aside its inbox.
    pub fn due(&self) -> Option<Step> {
        if self.next_step == 0 || !self.notes.is_empty() {
            return Some(self.next_step);
        }
        self.timers.keys().next().copied()
    }

    /// Frees the counters if they are in memory. Those on disk go with the scratch file.
    pub fn drop_counters(&mut self, depot: &Depot) {
        depot.release(self.counters.take().as_ref().map_or(0, Counters::bytes));
    }

    pub fn take_counters(&mut self, depot: &Depot, nodes: u32) -> Result<Option<Counters>> {
        let mut counters = self.counters.take();
        depot.release(counters.as_ref().map_or(0, Counters::bytes));
        let stowed = std::mem::take(&mut self.stowed);
        depot.drain(stowed, |bytes| counters = Some(Counters::from_bytes(nodes, bytes)))?;
        Ok(counters)
    }

    pub fn keep_counters(&mut self, depot: &Depot, counters: Counters) -> Result<()> {
        if counters.unsettled() == 0 {
            Ok(())
        } else if depot.reserve(counters.bytes()) {
            self.counters = Some(counters);
            Ok(())
        } else {
            depot.push(&mut self.stowed, &counters.to_bytes())
        }
    }
}
