//! One step of one shard: the back-propagation itself.

use std::mem::take;

use super::below::Below;
use super::counters::counts::{Counters, NEVER_LOST};
use super::depot::Depot;
use super::gaps::{self, GapList};
use super::ordered_set::OrderedSet;
use super::outbox::{Exchange, Outbox};
use super::parted::Parted;
use super::shard::{ShardState, Step};
use super::solver::Job;
use crate::base::{Error, MAX_DISTANCE, Outcome, Result, Score};
use crate::engine::counters::{Hits, Seeds};

/// Numbers go to the kernel in chunks whose hits fit the second-level cache.
const CHUNK: usize = 2048;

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

/// Gives a shard its counters and timers.
pub fn seed(
    job: &Job,
    depot: &Depot,
    below: &mut Below,
    shard: usize,
    state: &mut ShardState,
) -> Result<()> {
    let counters = Counters::new(job.graph.shards()[shard].nodes);
    let mut seeding = Seeding { counters, timers: Vec::new() };
    job.graph.seed(shard, below, &mut seeding);
    below.check()?;
    seeding.counters.seal();
    state.seeded = seeding.counters.unsettled() as u32;
    for (step, list) in (1..).zip(seeding.timers).filter(|(_, list)| !list.bytes().is_empty()) {
        depot.push(state.timers.entry(step).or_default(), list.bytes())?;
    }
    state.keep_counters(depot, seeding.counters)
}

/// What one thread needs for the passes.
pub struct Worker<'a> {
    job: &'a Job<'a>,
    depot: &'a Depot,
    pub outbox: Outbox<'a>,
    entries: OrderedSet,
    settled: OrderedSet,
    hits: Hits,
    chunk: Vec<u32>,
    parted: Parted,
    log: GapList,
}

impl<'a> Worker<'a> {
    pub fn new(job: &'a Job<'a>, exchange: &'a Exchange) -> Self {
        let shards = job.graph.shards();
        let most_entries = shards.iter().map(|shard| shard.len as usize * job.planes).max();
        let most_nodes = shards.iter().map(|shard| shard.nodes as usize).max();
        Self {
            job,
            depot: &exchange.depot,
            outbox: Outbox::new(exchange, shards, job.planes, job.budget.batch_bytes),
            entries: OrderedSet::new(2 * most_entries.unwrap_or(0)),
            settled: OrderedSet::new(2 * most_nodes.unwrap_or(0)),
            hits: Hits::default(),
            chunk: Vec::new(),
            parted: Parted::default(),
            log: GapList::default(),
        }
    }

    /// Settles and announces the shard's nodes of one distance, and gives their number.
    pub fn pass(&mut self, shard: usize, state: &mut ShardState, step: Step) -> Result<usize> {
        let (depot, distance) = (self.depot, step - 1);
        let size = self.job.graph.shards()[shard];
        let entry_notes = 2 * size.len * self.job.planes as u32;
        let mut counters = state.take_counters(depot, size.nodes)?;
        let before = counters.as_ref().map_or(0, Counters::unsettled);

        depot.drain(take(&mut state.notes), |notes| {
            self.outbox.read(notes, &mut self.chunk);
            let [entries, hits] = self.parted.at(&self.chunk, entry_notes);
            entries.iter().for_each(|&note| self.entries.insert(note));
            self.chunk.clear();
            self.chunk.extend_from_slice(hits);
            self.hit_chunk(&mut counters);
        })?;
        depot.drain(state.timers.remove(&step).unwrap_or_default(), |list| {
            let mut numbers = gaps::numbers(list).peekable();
            while numbers.peek().is_some() {
                self.chunk.clear();
                self.chunk.extend(numbers.by_ref().take(CHUNK));
                self.hit_chunk(&mut counters);
            }
        })?;

        let heading = distance.saturating_sub(1).to_le_bytes();
        self.log.restart(&heading);
        while self.entries.drain_some(CHUNK, &mut self.chunk) {
            self.chunk.iter().for_each(|&note| self.log.push(note));
            let Some(counters) = &mut counters else { continue };
            for (entries, outcome) in self.parted.by_outcome(&self.chunk) {
                self.job.graph.absorb(shard, entries, outcome, &mut self.hits);
            }
            for (hits, outcome) in self.hits.iter_mut().zip(Outcome::BOTH) {
                counters.hit(self.job.cpu, hits, outcome, &mut self.settled);
                hits.clear();
            }
        }
        if self.log.bytes().len() > heading.len() {
            depot.push(&mut state.log, self.log.bytes())?;
        }

        while self.settled.drain_some(CHUNK, &mut self.chunk) {
            if distance > MAX_DISTANCE {
                return Err(Error::Resources(format!(
                    "{} has a distance over {MAX_DISTANCE}, the longest that a table can hold",
                    self.job.name
                )));
            }
            for (nodes, outcome) in self.parted.by_outcome(&self.chunk) {
                self.job.graph.announce(shard, nodes, outcome, &mut self.outbox);
            }
        }
        let Some(mut counters) = counters else { return Ok(0) };
        let settled = before - counters.unsettled();
        counters.tidy(self.job.cpu);
        state.keep_counters(depot, counters)?;
        Ok(settled)
    }

    /// Uses the chunk as hits of the form `2 * node + outcome`.
    fn hit_chunk(&mut self, counters: &mut Option<Counters>) {
        let Some(counters) = counters else { return };
        for (hits, outcome) in self.parted.by_outcome(&self.chunk) {
            counters.hit(self.job.cpu, hits, outcome, &mut self.settled);
        }
    }
}
