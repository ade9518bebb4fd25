//! The messages of the counters, gathered into a batch for each shard.
//!
//! A message is `2 * id + outcome`. The ids below a shard's number of entries are its entries, and
//! the rest are its nodes. Messages are most of the working state, so they take 3 bytes where all fit.

use super::kernel::{Post, Shard};
use crate::base::Outcome;
use crate::engine::exchange::Port;
use crate::engine::shard::Step;

#[derive(Clone, Copy)]
struct Bucket {
    /// In bytes.
    filled: u32,
    entries: u32,
}

/// One thread's batches, one for each shard.
pub struct Batches {
    buckets: Vec<Bucket>,
    bytes: Vec<u8>,
    message_bytes: usize,
    /// The bytes of each bucket.
    capacity: usize,
}

impl Batches {
    /// Each batch gets `room` bytes, or a little less.
    pub fn new(shards: &[Shard], planes: usize, room: usize) -> Self {
        // With an odd number of cache lines each, buckets do not crowd into the same cache sets.
        let capacity = 64 * (((room / 64).max(1) - 1) | 1);
        let bucket = |shard: &Shard| Bucket { filled: 0, entries: shard.len * planes as u32 };
        let ids = shards.iter().map(|shard| bucket(shard).entries + shard.nodes).max();
        let message_bytes = if ids.unwrap_or(0) <= 1 << 23 { 3 } else { 4 };
        let (buckets, bytes) =
            (shards.iter().map(bucket).collect(), vec![0; shards.len() * capacity]);
        Self { buckets, bytes, message_bytes, capacity }
    }

    /// The messages of a batch that any thread has sent in this tier.
    pub fn read(&self, batch: &[u8], messages: &mut Vec<u32>) {
        messages.clear();
        if self.message_bytes == 3 {
            let widen = |&[low, middle, high]: &[u8; 3]| u32::from_le_bytes([low, middle, high, 0]);
            messages.extend(batch.as_chunks().0.iter().map(widen));
        } else {
            messages.extend(batch.as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes)));
        }
    }
}

/// Batches in use: each is sent when it is full.
pub struct Outbox<'a> {
    pub batches: &'a mut Batches,
    pub port: &'a Port<'a>,
    /// The step at which the messages are read.
    pub due: Step,
}

impl Outbox<'_> {
    #[inline(always)]
    fn push(&mut self, shard: usize, id: u32, outcome: Outcome) {
        let batches = &mut *self.batches;
        let filled = &mut batches.buckets[shard].filled;
        let (message, at) = (2 * id + outcome as u32, shard * batches.capacity + *filled as usize);
        // A fourth byte that is not needed is written over by the next message.
        batches.bytes[at..at + 4].copy_from_slice(&message.to_le_bytes());
        *filled += batches.message_bytes as u32;
        if *filled as usize + 4 > batches.capacity {
            self.send(shard);
        }
    }

    #[cold]
    fn send(&mut self, shard: usize) {
        let batches = &mut *self.batches;
        let filled = std::mem::take(&mut batches.buckets[shard].filled) as usize;
        let batch = &batches.bytes[shard * batches.capacity..][..filled];
        self.port.post(shard, self.due, batch, filled / batches.message_bytes);
    }

    /// Sends all that is left.
    pub fn flush(&mut self) {
        for shard in 0..self.batches.buckets.len() {
            if self.batches.buckets[shard].filled > 0 {
                self.send(shard);
            }
        }
    }
}

impl Post for Outbox<'_> {
    #[inline(always)]
    fn entry(&mut self, shard: usize, entry: u32, outcome: Outcome) {
        self.push(shard, entry, outcome);
    }

    #[inline(always)]
    fn hit(&mut self, shard: usize, node: u32, outcome: Outcome) {
        self.push(shard, self.batches.buckets[shard].entries + node, outcome);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::cluster::Alone;
    use crate::engine::exchange::Exchange;
    use crate::engine::records::RecordStore;

    #[test]
    fn messages_come_back_whole_on_both_sides_of_three_bytes() {
        let folder = tempfile::tempdir().unwrap();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        for ids in [1 << 23, (1 << 23) + 1] {
            let store = RecordStore::new(folder.path(), 1 << 20, 0).unwrap();
            let exchange = Exchange::new(store, 1, &Alone);
            let batches = || Batches::new(&[Shard { first: 0, len: 5, nodes: ids - 10 }], 2, 64);
            let send = |_, port: &Port| {
                let mut outbox = Outbox { batches: &mut batches(), port, due: 7 };
                (ids - 110..ids - 10).for_each(|node| outbox.hit(0, node, Outcome::Win));
                outbox.flush();
                Ok(())
            };
            exchange.round((&Alone, &pool), 1, &send, &mut |_| Ok(())).unwrap();
            let (mut messages, mut all) = (Vec::new(), Vec::new());
            let take_in = |batch: &[u8]| {
                batches().read(batch, &mut messages);
                all.extend_from_slice(&messages);
            };
            exchange.store.drain(exchange.collect(0, 7), take_in).unwrap();
            assert!(all.into_iter().eq((ids - 100..ids).map(|id| 2 * id + 1)));
        }
    }
}
