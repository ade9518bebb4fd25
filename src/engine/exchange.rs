//! Batches of messages on their way to shards. Only here does it matter where a shard lives.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crossbeam::channel::{Sender, bounded};
use rayon::ThreadPool;

use super::cluster::{Cluster, Packet, gather, owner};
use super::job::Effort;
use super::records::{RecordStore, Records};
use super::shard::Step;
use crate::base::{Error, Result, lock};

/// A shard's batches, by the step at which it is to read them.
pub type Inbox = BTreeMap<Step, Records>;

/// The inboxes of this rank's shards, and its first failure.
pub struct Exchange {
    pub store: RecordStore,
    pub inboxes: Vec<Mutex<Inbox>>,
    pub rank: usize,
    pub ranks: usize,
    failure: Mutex<Option<Error>>,
    messages: AtomicU64,
    bytes_sent: AtomicU64,
}

impl Exchange {
    pub fn new(store: RecordStore, shards: usize, cluster: &dyn Cluster) -> Self {
        let inboxes = (0..shards).map(|_| Mutex::default()).collect();
        let (failure, messages, bytes_sent) = Default::default();
        let (rank, ranks) = (cluster.rank(), cluster.ranks());
        Self { store, inboxes, rank, ranks, failure, messages, bytes_sent }
    }

    /// This rank's shards among so many.
    pub fn own_shards(&self, shards: usize) -> impl Iterator<Item = usize> + Send + use<> {
        let (rank, ranks) = (self.rank, self.ranks);
        (0..shards).filter(move |&shard| owner(shard, ranks) == rank)
    }

    /// Ends the round soon, with this error unless another came first.
    pub fn fail(&self, error: Error) {
        lock(&self.failure).get_or_insert(error);
    }

    pub fn has_failed(&self) -> bool {
        lock(&self.failure).is_some()
    }

    /// The first step for which a shard has batches.
    pub fn first_due(&self, shard: usize) -> Option<Step> {
        lock(&self.inboxes[shard]).keys().next().copied()
    }

    /// Takes a shard's batches for one step.
    pub fn collect(&self, shard: usize, step: Step) -> Records {
        lock(&self.inboxes[shard]).remove(&step).unwrap_or_default()
    }

    /// Reads a shard's batches for one step, and keeps them.
    pub fn read(
        &self,
        shard: usize,
        step: Step,
        each: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        lock(&self.inboxes[shard])
            .get(&step)
            .map_or(Ok(()), |batches| self.store.read(batches, each))
    }

    /// What this rank has used so far.
    pub fn effort(&self) -> Effort {
        let (state_bytes, spilled_bytes) = self.store.peaks();
        let (messages, bytes_sent) = (self.messages.load(Relaxed), self.bytes_sent.load(Relaxed));
        Effort { messages, bytes_sent, state_bytes, spilled_bytes, moved_bytes: self.store.moved() }
    }

    /// A **round**: each thread of the pool does `work`, while this one carries their packets and
    /// hands those of other ranks to `receive`. Afterwards no packet is under way on any rank.
    /// Threads wait for the network once `backlog` packets do.
    pub fn round(
        &self,
        (cluster, pool): (&dyn Cluster, &ThreadPool),
        backlog: usize,
        work: &(dyn Fn(usize, &Port) -> Result<()> + Sync),
        receive: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let (wire, outgoing) = bounded(backlog);
        let note = |result: Result<()>| result.unwrap_or_else(|error| self.fail(error));
        pool.in_place_scope(|scope| {
            for thread in 0..pool.current_num_threads() {
                let port = Port { exchange: self, wire: wire.clone() };
                scope.spawn(move |_| note(work(thread, &port)));
            }
            drop(wire);
            cluster.exchange(outgoing, &mut |packet| note(receive(packet)), &|| self.has_failed());
        });
        lock(&self.failure).take().map_or(Ok(()), Err)?;
        // A packet does not say which round it is of, so no rank may start the next one early.
        gather(cluster, &()).map(drop)
    }

    /// Takes in a packet that [`Port::post`] made on another rank.
    pub fn receive(&self, packet: &[u8]) -> Result<()> {
        let (batch, [shard, step]) = split_address(packet);
        self.deliver(shard as usize, step, batch)
    }

    fn deliver(&self, shard: usize, step: Step, batch: &[u8]) -> Result<()> {
        self.store.push(lock(&self.inboxes[shard]).entry(step).or_default(), batch)
    }
}

/// The body of a packet, and the two numbers that [`Port::send`] gave it.
pub fn split_address(packet: &[u8]) -> (&[u8], [u32; 2]) {
    let (body, address) = packet.split_at(packet.len() - 8);
    (body, [0, 1].map(|nth| u32::from_le_bytes(address.as_chunks().0[nth])))
}

/// One thread's way to other shards and ranks, for one round. A failure to send ends the round.
pub struct Port<'a> {
    pub exchange: &'a Exchange,
    wire: Sender<Packet>,
}

impl Port<'_> {
    /// Sends a batch of so many messages, which the shard will read at a later step.
    pub fn post(&self, shard: usize, step: Step, batch: &[u8], messages: usize) {
        let (exchange, rank) = (self.exchange, owner(shard, self.exchange.ranks));
        exchange.messages.fetch_add(messages as u64, Relaxed);
        if rank != exchange.rank {
            self.send(rank, [shard as u32, step], batch);
        } else if let Err(error) = exchange.deliver(shard, step, batch) {
            exchange.fail(error);
        }
    }

    /// Sends bytes to the `receive` of another rank, with two numbers that say what they are.
    pub fn send(&self, rank: usize, address: [u32; 2], body: &[u8]) {
        let bytes = [body, address.map(u32::to_le_bytes).as_flattened()].concat();
        self.exchange.bytes_sent.fetch_add(bytes.len() as u64, Relaxed);
        if self.wire.send(Packet { rank, bytes }).is_err() {
            let broken = "the exchange between the ranks has broken down";
            self.exchange.fail(Error::Resources(broken.into()));
        }
    }
}

#[cfg(test)]
mod tests {
    use crossbeam::channel::Receiver;

    use super::*;

    /// Notes what it is asked to do.
    struct Witness(Mutex<Vec<&'static str>>);

    impl Cluster for Witness {
        fn rank(&self) -> usize {
            0
        }

        fn ranks(&self) -> usize {
            1
        }

        fn all_gather(&self, mine: &[u8]) -> Vec<Vec<u8>> {
            lock(&self.0).push("wait for all");
            vec![mine.to_vec()]
        }

        fn exchange(&self, _: Receiver<Packet>, _: &mut dyn FnMut(&[u8]), _: &dyn Fn() -> bool) {
            lock(&self.0).push("exchange");
        }
    }

    #[test]
    fn no_round_starts_before_all_ranks_have_left_the_last() {
        let (folder, cluster) = (tempfile::tempdir().unwrap(), Witness(Mutex::default()));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let exchange = Exchange::new(RecordStore::new(folder.path(), 0, 0).unwrap(), 0, &cluster);
        for _ in 0..2 {
            exchange.round((&cluster, &pool), 1, &|_, _| Ok(()), &mut |_| Ok(())).unwrap();
        }
        assert_eq!(*lock(&cluster.0), ["exchange", "wait for all"].repeat(2));
    }
}
