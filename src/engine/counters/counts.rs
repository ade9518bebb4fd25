//! For each unsettled node of a shard, the number of its moves that may yet save it.
//!
//! Most nodes need no counter, so counters are packed, and a bitmap tells whose they are.

use super::ordered_set::OrderedSet;
use crate::base::{Bits, CpuPath, Outcome, Task};
use crate::engine::gaps::{self, GapList};
use crate::engine::parked::Spillable;

/// The count of a node that has a move that does not lose. A settled node has 0.
pub const NEVER_LOST: u8 = u8::MAX;

const BITMAP: u8 = 0;
const GAPS: u8 = 1;

#[derive(Default)]
pub struct Counters {
    held: Vec<u64>,
    /// The counters before each word of `held`.
    before: Vec<u32>,
    counts: Vec<u8>,
    unsettled: usize,
    /// How many there were at first, to measure progress by.
    seeded: u32,
}

impl Counters {
    /// No counters yet, for a shard of this many nodes.
    pub fn new(nodes: u32) -> Self {
        Self { held: vec![0; nodes.div_ceil(64) as usize], ..Self::default() }
    }

    /// Adds a counter, for a node above all earlier ones.
    #[inline(always)]
    pub fn push(&mut self, node: u32, count: u8) {
        self.held[node as usize / 64] |= 1 << (node % 64);
        self.counts.push(count);
    }

    /// Readies the counters for hits, once all are there.
    pub fn seal(&mut self) {
        let mut total = 0;
        self.before.clear();
        self.before.extend(self.held.iter().map(|word| {
            total += word.count_ones();
            total - word.count_ones()
        }));
        self.counts.shrink_to_fit();
        self.unsettled = self.counts.iter().filter(|&&count| count != 0).count();
        self.seeded = self.seeded.max(self.unsettled as u32);
    }

    /// Whether a saved record is for a shard of this many nodes, and so asks for no more memory.
    pub fn is_record_for(record: &[u8], nodes: u32) -> bool {
        record.get(5..9) == Some(&nodes.div_ceil(64).to_le_bytes())
    }

    pub fn seeded(&self) -> u32 {
        self.seeded
    }

    pub fn unsettled(&self) -> usize {
        self.unsettled
    }

    /// Uses up hits, which it writes over. Each node that they settle is added to `settled` as
    /// `2 * node + outcome`.
    pub fn hit(
        &mut self,
        cpu: CpuPath,
        hits: &mut [u32],
        outcome: Outcome,
        settled: &mut OrderedSet,
    ) {
        cpu.run(Hit { counters: self, hits, outcome, settled });
    }

    /// Drops the counters of settled nodes, if they are most. Hits on them then cost one bit test.
    pub fn tidy(&mut self, cpu: CpuPath) {
        if self.unsettled <= self.counts.len() / 2 {
            cpu.run(Repack(self));
            self.seal();
        }
    }
}

impl Spillable for Counters {
    fn bytes(&self) -> u64 {
        (12 * self.held.len() + self.counts.len()) as u64
    }

    /// The form of the owners, three sizes, the counters, then whose they are.
    fn to_bytes(&self) -> Vec<u8> {
        let sparse = self.counts.len() < 4 * self.held.len();
        let mut bytes = Vec::with_capacity(13 + self.counts.len() + 8 * self.held.len());
        bytes.push(if sparse { GAPS } else { BITMAP });
        let sizes = [self.counts.len() as u32, self.held.len() as u32, self.seeded];
        bytes.extend(sizes.map(u32::to_le_bytes).as_flattened());
        bytes.extend_from_slice(&self.counts);
        if sparse {
            let mut list = GapList::default();
            for (at, &(mut word)) in (0..).zip(&self.held) {
                while word != 0 {
                    list.push(64 * at + word.trailing_zeros());
                    word &= word - 1;
                }
            }
            bytes.extend_from_slice(list.bytes());
        } else {
            bytes.extend(self.held.iter().flat_map(|word| word.to_le_bytes()));
        }
        bytes
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        let [len, words, seeded] =
            [0, 1, 2].map(|nth| u32::from_le_bytes(bytes[1..].as_chunks().0[nth]));
        let (counts, owners) = bytes[13..].split_at(len as usize);
        let mut counters = Self { counts: counts.to_vec(), seeded, ..Self::new(64 * words) };
        if bytes[0] == GAPS {
            gaps::numbers(owners)
                .for_each(|node| counters.held[node as usize / 64] |= 1 << (node % 64));
        } else {
            for (word, bytes) in counters.held.iter_mut().zip(owners.as_chunks().0) {
                *word = u64::from_le_bytes(*bytes);
            }
        }
        counters.seal();
        counters
    }
}

struct Hit<'a> {
    counters: &'a mut Counters,
    hits: &'a mut [u32],
    outcome: Outcome,
    settled: &'a mut OrderedSet,
}

impl Task for Hit<'_> {
    /// Whether a hit matters is a coin's toss, so each step filters in place and never branches.
    #[inline(always)]
    fn run(self, _: impl Bits) {
        let Self { counters, hits, outcome, settled } = self;
        let (held, before) = (&counters.held[..], &counters.before[..]);
        let counts = &mut counters.counts[..];
        let mut on_counters = 0;
        for at in 0..hits.len() {
            let node = hits[at];
            hits[on_counters] = node;
            on_counters += (held[node as usize / 64] >> (node % 64) & 1) as usize;
        }
        let (mut settling, kept) = (0, if outcome == Outcome::Win { 0 } else { u8::MAX });
        for at in 0..on_counters {
            let node = hits[at];
            let lower = held[node as usize / 64] & !(u64::MAX << (node % 64));
            let count = &mut counts[(before[node as usize / 64] + lower.count_ones()) as usize];
            let was = *count;
            *count = (was - u8::from(was.wrapping_sub(1) < NEVER_LOST - 1)) & kept;
            hits[settling] = node;
            settling += usize::from((was != 0) & (*count == 0));
        }
        counters.unsettled -= settling;
        for &node in &hits[..settling] {
            settled.insert(2 * node + outcome as u32);
        }
    }
}

struct Repack<'a>(&'a mut Counters);

impl Task for Repack<'_> {
    #[inline(always)]
    fn run(self, bits: impl Bits) {
        let Counters { held, before, counts, .. } = self.0;
        let mut unsettled = vec![0u64; counts.len() / 64 + 2];
        let mut kept = 0;
        for (word, first) in unsettled.iter_mut().zip((0..counts.len()).step_by(64)) {
            for at in first..counts.len().min(first + 64) {
                let count = counts[at];
                *word |= u64::from(count != 0) << (at % 64);
                counts[kept] = count;
                kept += usize::from(count != 0);
            }
        }
        counts.truncate(kept);
        for (word, &first) in held.iter_mut().zip(&*before) {
            let at = first as usize / 64;
            let window =
                (u128::from(unsettled[at + 1]) << 64 | u128::from(unsettled[at])) >> (first % 64);
            *word = bits.deposit(window as u64, *word);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_counters_settle_the_same_nodes_as_a_plain_array() {
        const NODES: u32 = 3000;
        for cpu in CpuPath::available() {
            let mut random = fastrand::Rng::with_seed(1);
            let mut plain: Vec<u8> =
                (0..NODES).map(|_| [0, 0, 1, 2, 5, NEVER_LOST][random.usize(..6)]).collect();
            let mut counters = Counters::new(NODES);
            (0..).zip(&plain).filter(|(_, c)| **c != 0).for_each(|(n, &c)| counters.push(n, c));
            counters.seal();
            let (mut settled, mut found) = (OrderedSet::new(2 * NODES as usize), Vec::new());
            for outcome in Outcome::BOTH.repeat(20) {
                let mut hits: Vec<u32> = (0..700).map(|_| random.u32(..NODES)).collect();
                let mut expected = Vec::new();
                for &node in &hits {
                    let count = &mut plain[node as usize];
                    if *count == 1 || *count != 0 && outcome == Outcome::Win {
                        expected.push(2 * node + outcome as u32);
                        *count = 0;
                    } else if ![0, NEVER_LOST].contains(count) {
                        *count -= 1;
                    }
                }
                expected.sort_unstable();
                counters.hit(cpu, &mut hits, outcome, &mut settled);
                settled.drain_some(usize::MAX, &mut found);
                assert_eq!(found, expected);
                settled.drain_some(usize::MAX, &mut found);
                counters.tidy(cpu);
                counters = Counters::from_bytes(&counters.to_bytes());
                assert_eq!(counters.unsettled(), plain.iter().filter(|&&c| c != 0).count());
            }
        }
    }
}
