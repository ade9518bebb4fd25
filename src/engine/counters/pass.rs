//! One step of one shard: the back-propagation itself.

use super::any_kernel::Graph;
use super::counts::Counters;
use super::kernel::Hits;
use super::log;
use super::ordered_set::OrderedSet;
use super::outbox::{Batches, Outbox};
use super::partition::Partition;
use super::state::State;
use crate::base::{Outcome, Result};
use crate::engine::exchange::Port;
use crate::engine::gaps::{self, GapList};
use crate::engine::job::Job;
use crate::engine::shard::Step;

/// Numbers go to the kernel in chunks whose hits fit the second-level cache.
const CHUNK: usize = 2048;

/// What one thread needs for the passes.
pub struct Worker<'a> {
    job: &'a Job<'a>,
    graph: &'a dyn Graph,
    batches: Batches,
    entries: OrderedSet,
    settled: OrderedSet,
    hits: Hits,
    chunk: Vec<u32>,
    partition: Partition,
    log: GapList,
}

impl<'a> Worker<'a> {
    pub fn new(job: &'a Job<'a>, graph: &'a dyn Graph, batch_bytes: usize) -> Self {
        let shards = graph.shards();
        let most_entries = shards.iter().map(|shard| shard.len as usize * job.planes).max();
        let most_nodes = shards.iter().map(|shard| shard.nodes as usize).max();
        Self {
            job,
            graph,
            batches: Batches::new(shards, job.planes, batch_bytes),
            entries: OrderedSet::new(2 * most_entries.unwrap_or(0)),
            settled: OrderedSet::new(2 * most_nodes.unwrap_or(0)),
            hits: Hits::default(),
            chunk: Vec::new(),
            partition: Partition::default(),
            log: GapList::default(),
        }
    }

    /// Settles and announces the shard's nodes of one distance, and gives their share of all.
    pub fn pass(
        &mut self,
        port: &Port,
        step: Step,
        shard: usize,
        state: &mut State,
    ) -> Result<f64> {
        let (store, distance) = (&port.exchange.store, step - 1);
        let size = self.graph.shards()[shard];
        let entry_messages = 2 * size.len * self.job.planes as u32;
        let mut counters = state.counters.take(store)?;
        let before = counters.as_ref().map_or(0, Counters::unsettled);

        store.drain(port.exchange.collect(shard, step), |batch| {
            self.batches.read(batch, &mut self.chunk);
            let [entries, hits] = self.partition.at(&self.chunk, entry_messages);
            entries.iter().for_each(|&message| self.entries.insert(message));
            self.chunk.clear();
            self.chunk.extend_from_slice(hits);
            self.hit_chunk(&mut counters);
        })?;
        store.drain(state.timers.remove(&step).unwrap_or_default(), |list| {
            let mut numbers = gaps::numbers(list).peekable();
            while numbers.peek().is_some() {
                self.chunk.clear();
                self.chunk.extend(numbers.by_ref().take(CHUNK));
                self.hit_chunk(&mut counters);
            }
        })?;

        self.log.clear();
        while self.entries.drain_some(CHUNK, &mut self.chunk) {
            self.chunk.iter().for_each(|&message| self.log.push(message));
            let Some(counters) = &mut counters else { continue };
            for (entries, outcome) in self.partition.by_outcome(&self.chunk) {
                self.graph.absorb(shard, entries, outcome, &mut self.hits);
            }
            for (hits, outcome) in self.hits.iter_mut().zip(Outcome::BOTH) {
                counters.hit(self.job.cpu, hits, outcome, &mut self.settled);
                hits.clear();
            }
        }
        log::add(store, &mut state.log, distance.saturating_sub(1), &self.log)?;

        let mut outbox = Outbox { batches: &mut self.batches, port, due: step + 1 };
        while self.settled.drain_some(CHUNK, &mut self.chunk) {
            self.job.expect_storable(distance)?;
            for (nodes, outcome) in self.partition.by_outcome(&self.chunk) {
                self.graph.announce(shard, nodes, outcome, &mut outbox);
            }
        }
        let Some(mut counters) = counters else { return Ok(0.0) };
        let settled = (before - counters.unsettled()) as f64 / f64::from(counters.seeded().max(1));
        counters.tidy(self.job.cpu);
        state.keep(store, counters)?;
        Ok(settled)
    }

    /// Sends what is left of the batches of this step.
    pub fn flush(&mut self, port: &Port, step: Step) {
        Outbox { batches: &mut self.batches, port, due: step + 1 }.flush();
    }

    /// Uses the chunk as hits of the form `2 * node + outcome`.
    fn hit_chunk(&mut self, counters: &mut Option<Counters>) {
        let Some(counters) = counters else { return };
        for (hits, outcome) in self.partition.by_outcome(&self.chunk) {
            counters.hit(self.job.cpu, hits, outcome, &mut self.settled);
        }
    }
}
