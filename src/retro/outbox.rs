//! Notes on their way to shards. Only here does it matter where a shard lives.
//!
//! A note is `2 * id + outcome`. The ids below a shard's number of entries are its entries, and the
//! rest are its nodes.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crossbeam::channel::Sender;

use super::cluster::{Parcel, owner};
use super::depot::{Depot, Pile};
use super::lock;
use crate::game::{Error, Outcome, Post, Shard};

/// The inboxes of this rank's shards, and its first failure.
pub struct Exchange {
    pub depot: Depot,
    /// Each shard's notes for the next step.
    pub inboxes: Vec<Mutex<Pile>>,
    pub rank: usize,
    pub ranks: usize,
    pub failure: Mutex<Option<Error>>,
    pub notes: AtomicU64,
    pub bytes_sent: AtomicU64,
}

impl Exchange {
    pub fn new(depot: Depot, shards: usize, rank: usize, ranks: usize) -> Self {
        let inboxes = (0..shards).map(|_| Mutex::default()).collect();
        let (failure, notes, bytes_sent) = Default::default();
        Self { depot, inboxes, rank, ranks, failure, notes, bytes_sent }
    }

    pub fn fail(&self, error: Error) {
        lock(&self.failure).get_or_insert(error);
    }

    pub fn has_failed(&self) -> bool {
        lock(&self.failure).is_some()
    }

    /// Takes in the bytes of another rank's [`Parcel`].
    pub fn receive(&self, parcel: &[u8]) {
        if let Some((notes, shard)) = parcel.split_last_chunk() {
            self.deliver(u32::from_le_bytes(*shard) as usize, notes);
        }
    }

    fn deliver(&self, shard: usize, notes: &[u8]) {
        if let Err(error) = self.depot.push(&mut lock(&self.inboxes[shard]), notes) {
            self.fail(error);
        }
    }
}

#[derive(Clone, Copy)]
struct Bucket {
    filled: u32,
    entries: u32,
}

/// One thread's batches, one for each shard.
pub struct Outbox<'a> {
    exchange: &'a Exchange,
    buckets: Vec<Bucket>,
    notes: Vec<[u8; 4]>,
    capacity: usize,
    /// The way to other ranks, while a round is open.
    pub wire: Option<Sender<Parcel>>,
}

impl<'a> Outbox<'a> {
    pub fn new(exchange: &'a Exchange, shards: &[Shard], planes: usize, capacity: usize) -> Self {
        // With an odd number of cache lines each, buckets do not crowd into the same cache sets.
        let capacity = 16 * (((capacity / 16).max(1) - 1) | 1);
        let bucket = |shard: &Shard| Bucket { filled: 0, entries: shard.len * planes as u32 };
        let (buckets, notes) =
            (shards.iter().map(bucket).collect(), vec![[0; 4]; shards.len() * capacity]);
        Self { exchange, buckets, notes, capacity, wire: None }
    }

    #[inline(always)]
    fn push(&mut self, shard: usize, id: u32, outcome: Outcome) {
        let filled = &mut self.buckets[shard].filled;
        let note = 2 * id + outcome as u32;
        self.notes[shard * self.capacity + *filled as usize] = note.to_le_bytes();
        *filled += 1;
        if *filled as usize == self.capacity {
            self.send(shard);
        }
    }

    #[cold]
    fn send(&mut self, shard: usize) {
        let filled = std::mem::take(&mut self.buckets[shard].filled) as usize;
        let notes = self.notes[shard * self.capacity..][..filled].as_flattened();
        let (exchange, rank) = (self.exchange, owner(shard, self.exchange.ranks));
        exchange.notes.fetch_add(filled as u64, Relaxed);
        if rank == exchange.rank {
            return exchange.deliver(shard, notes);
        }
        let bytes = [notes, &(shard as u32).to_le_bytes()].concat();
        exchange.bytes_sent.fetch_add(bytes.len() as u64, Relaxed);
        if self.wire.as_ref().is_none_or(|wire| wire.send(Parcel { rank, bytes }).is_err()) {
            exchange
                .fail(Error::Resources("the exchange between the ranks has broken down".into()));
        }
    }

    /// Sends all that is left, and lets go of the wire.
    pub fn close(&mut self) {
        for shard in 0..self.buckets.len() {
            if self.buckets[shard].filled > 0 {
                self.send(shard);
            }
        }
        self.wire = None;
    }
}

impl Post for Outbox<'_> {
    #[inline(always)]
    fn entry(&mut self, shard: usize, entry: u32, outcome: Outcome) {
        self.push(shard, entry, outcome);
    }

    #[inline(always)]
    fn hit(&mut self, shard: usize, node: u32, outcome: Outcome) {
        self.push(shard, self.buckets[shard].entries + node, outcome);
    }
}
