//! Cutting a page into runs and copies.
//!
//! It is greedy LZ77 over runs, so its time goes by their number and not by that of the slots.

use crate::base::Code;

/// The runs that pay for a copy whose distance need not be given again.
const RUNS_AGAIN: usize = 3;
const HASH_BITS: u32 = 13;

/// A run as one number, its code above its length, so that several compare at once.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Run(u32);

impl Run {
    #[inline(always)]
    pub fn code(self) -> Code {
        Code((self.0 >> 16) as u16)
    }

    #[inline(always)]
    pub fn slots(self) -> u32 {
        self.0 & 0xffff
    }

    /// Whether a copy of this run's start or end gives all of the other.
    #[inline(always)]
    fn covers(self, other: Self) -> bool {
        self.code() == other.code() && self.0 >= other.0
    }
}

/// Takes the tokens of a page, in order.
pub trait Tokens {
    fn runs(&mut self, runs: &[Run]);
    fn copy(&mut self, slots: u16, distance: u16);
}

/// The buffers for parsing one page after another.
#[derive(Default)]
pub struct Parser {
    /// The first slot of each run, and then the page's length.
    starts: Vec<u16>,
    runs: Vec<Run>,
    /// For each hash of a key, the run at which it was last seen.
    seen: Vec<u16>,
}

impl Parser {
    /// Finds the tokens of a page. A copy is noticed where `KEY` runs recur, at least 4.
    /// With `TRY_AGAIN`, the last copy's distance is tried at every run, which takes time.
    #[inline(always)]
    pub fn parse<const KEY: usize, const TRY_AGAIN: bool>(
        &mut self,
        page: &[Code],
        tokens: &mut impl Tokens,
    ) {
        let count = self.find_runs(page);
        let (runs, starts) = (&self.runs[..count], &self.starts[..=count]);
        self.seen.clear();
        self.seen.resize(1 << HASH_BITS, 0);
        let seen = &mut self.seen[..1 << HASH_BITS];
        let (mut given, mut at, mut distance) = (0, 1, 0);
        while let Some(key) = runs[at..].first_chunk::<KEY>() {
            if TRY_AGAIN && distance > 0 {
                let slot = usize::from(starts[at]);
                let pairs = page[slot..].iter().zip(&page[slot - usize::from(distance)..]);
                let reach = (slot + pairs.take_while(|(a, b)| a == b).count()) as u16;
                if reach >= starts[at + RUNS_AGAIN] {
                    let end = at + starts[at + 1..].iter().take_while(|&&end| end <= reach).count();
                    tokens.runs(&runs[given..at]);
                    tokens.copy(starts[end] - starts[at], distance);
                    (given, at) = (end, end);
                    continue;
                }
            }
            let source = usize::from(std::mem::replace(&mut seen[hash(key)], at as u16));
            let pairs = key.iter().zip(&runs[source..source + KEY]);
            if pairs.fold(0, |differences, (a, b)| differences | a.0 ^ b.0) != 0 {
                at += 1;
                continue;
            }
            let back = at - source;
            let (mut first, mut end) = (at, at + KEY);
            while end < count && runs[end - back] == runs[end] {
                end += 1;
            }
            end += usize::from(end < count && runs[end - back].covers(runs[end]));
            let earliest = given.max(back);
            while first > earliest && runs[first - 1 - back] == runs[first - 1] {
                first -= 1;
            }
            first -=
                usize::from(first > earliest && runs[first - 1 - back].covers(runs[first - 1]));
            distance = starts[at] - starts[source];
            tokens.runs(&runs[given..first]);
            tokens.copy(starts[end] - starts[first], distance);
            // The runs inside a copy are not remembered, which keeps chains of copies short.
            (given, at) = (end, end);
        }
        tokens.runs(&runs[given..]);
    }

    /// Fills `starts` and `runs`, and gives the number of runs.
    #[inline(always)]
    fn find_runs(&mut self, page: &[Code]) -> usize {
        self.starts.resize(self.starts.len().max(page.len() + 65), 0);
        self.runs.resize(self.runs.len().max(page.len()), Run::default());
        let (starts, mut count) = (&mut self.starts[..], 1);
        let (whole, rest) = page[1..].as_chunks::<64>();
        for (nth, (codes, before)) in whole.iter().zip(page.as_chunks().0).enumerate() {
            let mut changes = changes(before, codes);
            let found = changes.count_ones() as usize;
            // Eight at a time, wanted or not, since a branch for each would be mispredicted.
            for eight in starts[count..count + found.next_multiple_of(8)].as_chunks_mut::<8>().0 {
                for start in eight {
                    *start = (64 * nth as u32 + 1 + changes.trailing_zeros()) as u16;
                    changes &= changes.wrapping_sub(1);
                }
            }
            count += found;
        }
        for slot in page.len() - rest.len()..page.len() {
            starts[count] = slot as u16;
            count += usize::from(page[slot] != page[slot - 1]);
        }
        starts[count] = page.len() as u16;
        for (run, ends) in self.runs.iter_mut().zip(starts[..=count].windows(2)) {
            *run =
                Run(u32::from(page[usize::from(ends[0])].0) << 16 | u32::from(ends[1] - ends[0]));
        }
        count
    }
}

/// A bit for each place at which the two differ.
#[inline(always)]
fn changes(before: &[Code; 64], after: &[Code; 64]) -> u64 {
    let mut differs = [0; 64];
    for at in 0..64 {
        differs[at] = u8::from(before[at] != after[at]);
    }
    let mut changes = 0;
    for (nth, &eight) in differs.as_chunks().0.iter().enumerate() {
        // The product gathers the lowest bit of each byte in its highest byte.
        changes |= u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * nth);
    }
    changes
}

#[inline(always)]
fn hash(key: &[Run]) -> usize {
    let mix = |hash: u64, [a, b]: &[Run; 2]| {
        (hash.rotate_left(23) ^ (u64::from(a.0) | u64::from(b.0) << 32))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    (key.as_chunks().0.iter().fold(0, mix) >> (64 - HASH_BITS)) as usize
}
