//! The transposition table. It keeps whole positions as keys, so it can forget but never mislead.

use std::sync::{Mutex, MutexGuard};

use bincode::{Decode, Encode};

use crate::base::lock;
use crate::games::knights::Squares;
use crate::games::knights::generator::arena::{Node, Turn};

const SHARDS_A_THREAD: usize = 32;

/// A win for the attacker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Win {
    /// A search of this many jumps finds it.
    pub depth: u16,
    /// It takes at most this many jumps: as many, unless it ends in a table.
    pub distance: u16,
}

impl Win {
    /// A win by play alone, within this many jumps.
    pub fn at(jumps: u32) -> Self {
        Self::default().after(jumps)
    }

    /// This win, when so many jumps come before it.
    pub fn after(self, jumps: u32) -> Self {
        Self { depth: self.depth + jumps as u16, distance: self.distance + jumps as u16 }
    }

    /// What the attacker can count on if the defender chooses between two wins.
    pub fn slower(self, other: Self) -> Self {
        Self { depth: self.depth.max(other.depth), distance: self.distance.max(other.distance) }
    }
}

/// All that is known of one node.
#[derive(Clone, Copy, Debug, Default, Encode, Decode)]
pub struct Entry {
    me: Squares,
    you: Squares,
    /// The attacker's quickest known win. Its depth is 0 if there is none.
    win: Win,
    /// The attacker has no win within this many jumps.
    pub ruled_out: u16,
    /// The mover's turn that bears out the win, or the defence.
    turn: [[u8; 2]; 3],
    /// It is 0 in an unused entry.
    left: u8,
    attacking: bool,
    /// The logarithm of the work that it would take to learn this again.
    work: u8,
}

impl Entry {
    /// What one search of this depth has found.
    pub fn new(node: Node, depth: u32, win: Option<Win>, turn: Turn, work: u64) -> Self {
        Self {
            me: node.me,
            you: node.you,
            win: win.unwrap_or_default(),
            ruled_out: if win.is_some() { 0 } else { depth as u16 },
            turn: turn.0,
            left: node.left as u8,
            attacking: node.attacking,
            work: (work + 1).ilog2() as u8 + 1,
        }
    }

    #[inline(always)]
    pub fn node(&self) -> Node {
        Node { me: self.me, you: self.you, left: self.left.into(), attacking: self.attacking }
    }

    pub fn win(&self) -> Option<Win> {
        (self.win.depth > 0).then_some(self.win)
    }

    pub fn turn(&self) -> Turn {
        Turn(self.turn)
    }

    fn learn(&mut self, news: &Self) {
        let quicker =
            news.win().is_some_and(|new| self.win().is_none_or(|old| new.depth < old.depth));
        if quicker {
            self.win = news.win;
        }
        let better_turn = if self.attacking { quicker } else { news.ruled_out > self.ruled_out };
        if better_turn {
            self.turn = news.turn;
        }
        self.ruled_out = self.ruled_out.max(news.ruled_out);
        self.work = self.work.max(news.work);
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(128))]
struct Bucket([Entry; 4]);

/// Its buckets are a power of two. It doubles by adding a run as long as all before, so it asks
/// for memory only when that is needed, and never copies or frees any.
#[repr(align(128))]
struct Shard {
    /// Of 1, 1, 2, 4, 8, … buckets.
    runs: Vec<Vec<Bucket>>,
    buckets: usize,
    most_buckets: usize,
    used: usize,
}

impl Shard {
    fn bucket(&mut self, scatter: u64) -> &mut [Entry; 4] {
        let at = scatter as usize & (self.buckets - 1);
        let run = (2 * at + 1).ilog2() as usize;
        &mut self.runs[run][at - (1 << run) / 2].0
    }

    fn double(&mut self) {
        let (half, mut high) = (self.buckets, Vec::new());
        if high.try_reserve_exact(half).is_err() {
            // The search can do with what it has: it forgets more.
            self.most_buckets = half;
            return;
        }
        high.resize(half, Bucket::default());
        let low = self.runs.iter_mut().flatten();
        for (stays, moves) in low.zip(&mut high).flat_map(|(a, b)| a.0.iter_mut().zip(&mut b.0)) {
            if stays.node().scatter() as usize & half != 0 {
                std::mem::swap(stays, moves);
            }
        }
        self.runs.push(high);
        self.buckets *= 2;
    }
}

/// What all threads have learnt. When it is full, the entries that cost least make way.
pub struct Memo {
    shards: Vec<Mutex<Shard>>,
}

impl Memo {
    /// A table that grows to at most this many bytes.
    pub fn new(bytes: u64, threads: usize) -> Self {
        let buckets = (bytes as usize / size_of::<Bucket>()).max(1);
        let most_buckets = 1 << (buckets / (SHARDS_A_THREAD * threads)).max(1).ilog2();
        let shard = |_| {
            let runs = vec![vec![Bucket::default()]];
            Mutex::new(Shard { runs, buckets: 1, most_buckets, used: 0 })
        };
        Self { shards: (0..buckets / most_buckets).map(shard).collect() }
    }

    fn shard(&self, scatter: u64) -> MutexGuard<'_, Shard> {
        lock(&self.shards[(((scatter >> 32) * self.shards.len() as u64) >> 32) as usize])
    }

    /// What is known of a node.
    pub fn get(&self, node: Node) -> Option<Entry> {
        let scatter = node.scatter();
        self.shard(scatter).bucket(scatter).iter().find(|entry| entry.node() == node).copied()
    }

    /// Adds to what is known of a node.
    pub fn put(&self, news: &Entry) {
        let (node, scatter) = (news.node(), news.node().scatter());
        let mut shard = self.shard(scatter);
        if shard.used > shard.buckets && shard.buckets < shard.most_buckets {
            shard.double();
        }
        let bucket = shard.bucket(scatter);
        if let Some(known) = bucket.iter_mut().find(|entry| entry.node() == node) {
            known.learn(news);
        } else if let Some(cheapest) = bucket.iter_mut().min_by_key(|entry| entry.work) {
            *cheapest = *news;
            shard.used += 1;
        }
    }

    /// The entries that cost most to learn, up to this number.
    pub fn dearest(&self, most: usize) -> Vec<Entry> {
        let each = |visit: &mut dyn FnMut(&Entry)| {
            for shard in &self.shards {
                let shard = lock(shard);
                let entries = shard.runs.iter().flatten().flat_map(|bucket| &bucket.0);
                entries.filter(|entry| entry.left > 0).for_each(&mut *visit);
            }
        };
        let mut quota = [0; 256];
        each(&mut |entry| quota[usize::from(entry.work)] += 1);
        let mut room = most;
        for count in quota.iter_mut().rev() {
            *count = room.min(*count);
            room -= *count;
        }
        let mut kept = Vec::with_capacity(most - room);
        each(&mut |entry| {
            if let count @ 1.. = &mut quota[usize::from(entry.work)] {
                *count -= 1;
                kept.push(*entry);
            }
        });
        kept
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_that_share_a_bucket_are_never_confused_and_the_dearest_stay() {
        let memo = Memo::new(1, 1);
        let node = |n: u32| Node {
            me: u64::from(n / 6).into(),
            you: 9.into(),
            left: n % 3 + 1,
            attacking: n % 6 < 3,
        };
        for n in 1..60 {
            memo.put(&Entry::new(node(n), n, None, Turn::default(), if n == 7 { 999 } else { 1 }));
            let known = (1..60).filter_map(|n| Some((n, memo.get(node(n))?.ruled_out.into())));
            assert!(known.clone().all(|(n, depth): (u32, u32)| n == depth));
            assert_eq!(known.count(), n.min(4) as usize);
        }
        assert_eq!(memo.dearest(1)[0].node(), node(7));
    }
}
