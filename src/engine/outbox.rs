//! Notes on their way to shards. Only here does it matter where a shard lives.
//!
//! A note is `2 * id + outcome`. The ids below a shard's number of entries are its entries, and the
//! rest are its nodes. Notes are most of the working state, so they take 3 bytes where all fit.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crossbeam::channel::Sender;

use super::cluster::{Parcel, owner};
use super::depot::{Depot, Pile};
use crate::base::{Error, Outcome, lock};
use crate::engine::counters::{Post, Shard};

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
    /// In bytes.
    filled: u32,
    entries: u32,
}

/// One thread's batches, one for each shard.
pub struct Outbox<'a> {
    exchange: &'a Exchange,
    buckets: Vec<Bucket>,
    notes: Vec<u8>,
    note_bytes: usize,
    /// The bytes of each bucket.
    capacity: usize,
    /// The way to other ranks, while a round is open.
    pub wire: Option<Sender<Parcel>>,
}

impl<'a> Outbox<'a> {
    /// Each batch gets `room` bytes, or a little less.
    pub fn new(exchange: &'a Exchange, shards: &[Shard], planes: usize, room: usize) -> Self {
        // With an odd number of cache lines each, buckets do not crowd into the same cache sets.
        let capacity = 64 * (((room / 64).max(1) - 1) | 1);
        let bucket = |shard: &Shard| Bucket { filled: 0, entries: shard.len * planes as u32 };
        let ids = shards.iter().map(|shard| bucket(shard).entries + shard.nodes).max();
        let note_bytes = if ids.unwrap_or(0) <= 1 << 23 { 3 } else { 4 };
        let (buckets, notes) =
            (shards.iter().map(bucket).collect(), vec![0; shards.len() * capacity]);
        Self { exchange, buckets, notes, note_bytes, capacity, wire: None }
    }

    /// The notes of a batch that any outbox of this tier has sent.
    pub fn read(&self, batch: &[u8], notes: &mut Vec<u32>) {
        notes.clear();
        if self.note_bytes == 3 {
            let note = |&[low, middle, high]: &[u8; 3]| u32::from_le_bytes([low, middle, high, 0]);
            notes.extend(batch.as_chunks().0.iter().map(note));
        } else {
            notes.extend(batch.as_chunks().0.iter().map(|note| u32::from_le_bytes(*note)));
        }
    }

    #[inline(always)]
    fn push(&mut self, shard: usize, id: u32, outcome: Outcome) {
        let filled = &mut self.buckets[shard].filled;
        let (note, at) = (2 * id + outcome as u32, shard * self.capacity + *filled as usize);
        // A fourth byte that is not needed is written over by the next note.
        self.notes[at..at + 4].copy_from_slice(&note.to_le_bytes());
        *filled += self.note_bytes as u32;
        if *filled as usize + 4 > self.capacity {
            self.send(shard);
        }
    }

    #[cold]
    fn send(&mut self, shard: usize) {
        let filled = std::mem::take(&mut self.buckets[shard].filled) as usize;
        let notes = &self.notes[shard * self.capacity..][..filled];
        let (exchange, rank) = (self.exchange, owner(shard, self.exchange.ranks));
        exchange.notes.fetch_add((filled / self.note_bytes) as u64, Relaxed);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_come_back_whole_on_both_sides_of_three_bytes() {
        let folder = tempfile::tempdir().unwrap();
        for ids in [1 << 23, (1 << 23) + 1] {
            let exchange = Exchange::new(Depot::new(folder.path(), 1 << 20, 0).unwrap(), 1, 0, 1);
            let shards = [Shard { first: 0, len: 5, nodes: ids - 10 }];
            let mut outbox = Outbox::new(&exchange, &shards, 2, 64);
            (ids - 110..ids - 10).for_each(|node| outbox.hit(0, node, Outcome::Win));
            outbox.close();
            let (mut notes, mut all) = (Vec::new(), Vec::new());
            let inbox = std::mem::take(&mut *lock(&exchange.inboxes[0]));
            let take_in = |batch: &[u8]| {
                outbox.read(batch, &mut notes);
                all.extend_from_slice(&notes);
            };
            exchange.depot.drain(inbox, take_in).unwrap();
            assert!(all.into_iter().eq((ids - 100..ids).map(|id| 2 * id + 1)));
        }
    }
}
