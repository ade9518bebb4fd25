//! The ranks that share a build. The engine knows nothing of how their bytes travel.

use bincode::{Decode, Encode};
use crossbeam::channel::Receiver;

use crate::base::{Error, Result};
use crate::store::{decode, encode};

/// Bytes on their way to another rank.
pub struct Packet {
    /// Where they go.
    pub rank: usize,
    /// What the exchange made of them.
    pub bytes: Vec<u8>,
}

/// All ranks make the same calls in the same order, each from one thread.
pub trait Cluster {
    /// This rank's number. Rank 0 holds the locks and finishes the files.
    fn rank(&self) -> usize;

    /// The number of ranks.
    fn ranks(&self) -> usize;

    /// Every rank's bytes, in the order of the ranks.
    fn all_gather(&self, mine: &[u8]) -> Vec<Vec<u8>>;

    /// Sends packets until the channel closes, and delivers packets until all ranks have sent all.
    /// It gives up once `abandoned` is true, after which the whole job must be ended.
    fn exchange(
        &self,
        outgoing: Receiver<Packet>,
        deliver: &mut dyn FnMut(&[u8]),
        abandoned: &dyn Fn() -> bool,
    );
}

/// [`Cluster::all_gather`] for records.
pub fn gather<T: Encode + Decode<()>>(cluster: &dyn Cluster, mine: &T) -> Result<Vec<T>> {
    let all: Option<_> = cluster.all_gather(&encode(mine)).iter().map(|one| decode(one)).collect();
    all.ok_or_else(|| Error::input("the ranks do not agree; give them all one binary and command"))
}

/// Rank 0's record. No rank returns before all have called it.
pub fn from_leader<T: Encode + Decode<()>>(cluster: &dyn Cluster, mine: &T) -> Result<T> {
    Ok(gather(cluster, mine)?.swap_remove(0))
}

/// The rank that owns a shard. Neighbours are alike in their work, so they are dealt out in turn.
pub fn owner(shard: usize, ranks: usize) -> usize {
    shard % ranks
}

/// One process with no others.
pub struct Alone;

impl Cluster for Alone {
    fn rank(&self) -> usize {
        0
    }

    fn ranks(&self) -> usize {
        1
    }

    fn all_gather(&self, mine: &[u8]) -> Vec<Vec<u8>> {
        vec![mine.to_vec()]
    }

    fn exchange(&self, _: Receiver<Packet>, _: &mut dyn FnMut(&[u8]), _: &dyn Fn() -> bool) {}
}
