//! What a table says of its values as a whole: a digest, and a count of each value.

use bincode::{Decode, Encode};

use crate::base::{Code, CpuPath};

/// The slots that are counted at a time, while they are in the nearest cache.
const BATCH: usize = 8192;
/// Neighbours add to different counters, or each would wait for the one before it in a run.
const LANES: usize = 8;

/// How often one value occurs in a plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Tally {
    /// The value's code.
    pub code: u16,
    /// The positions that have it, with no symmetry removed.
    pub positions: u64,
    /// The first slot that holds it and counts.
    pub example: u64,
}

/// The digest and counts of some slots. Summaries of parts add up to that of the whole, in any order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Summary {
    /// A sum over slots, so it depends on neither compression nor the cuts between shards.
    pub digest: u64,
    /// For each plane, its values in the order of their codes.
    pub planes: Vec<Vec<Tally>>,
}

impl Summary {
    /// The share of the digest that comes from a run of slots of one plane.
    #[inline(always)]
    pub fn digest_of(plane: usize, first: u64, codes: &[Code]) -> u64 {
        const STEP: u64 = 0x9e37_79b9_7f4a_7c15;
        let (mut place, mut digest) = (first.wrapping_mul(STEP), 0u64);
        for code in codes {
            place = place.wrapping_add(STEP);
            let mut mixed = place ^ ((plane as u64) << 16 | u64::from(code.0));
            mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            digest = digest.wrapping_add(mixed ^ mixed >> 31);
        }
        digest
    }

    /// Adds a run of slots, each of which stands for as many positions as its weight.
    pub fn add(&mut self, cpu: CpuPath, plane: usize, first: u64, codes: &[Code], weights: &[u8]) {
        let (mut tallies, mut counters) = (Vec::new(), Vec::new());
        let batches = codes.chunks(BATCH).zip(weights.chunks(BATCH));
        for (first, (codes, weights)) in (first..).step_by(BATCH).zip(batches) {
            let digest = cpu.call(
                #[inline(always)]
                |_| {
                    count(first, codes, weights, &mut counters, &mut tallies);
                    Self::digest_of(plane, first, codes)
                },
            );
            self.digest = self.digest.wrapping_add(digest);
        }
        self.merge_plane(plane, tallies.into_iter().filter(|tally| tally.positions > 0));
    }

    /// Adds the summary of other slots.
    pub fn merge(&mut self, other: &Self) {
        self.digest = self.digest.wrapping_add(other.digest);
        for (plane, tallies) in other.planes.iter().enumerate() {
            self.merge_plane(plane, tallies.iter().copied());
        }
    }

    fn merge_plane(&mut self, plane: usize, tallies: impl Iterator<Item = Tally>) {
        if self.planes.len() <= plane {
            self.planes.resize(plane + 1, Vec::new());
        }
        let known = &mut self.planes[plane];
        for tally in tallies {
            match known.binary_search_by_key(&tally.code, |known| known.code) {
                Ok(at) => {
                    known[at].positions += tally.positions;
                    known[at].example = known[at].example.min(tally.example);
                }
                Err(at) => known.insert(at, tally),
            }
        }
    }
}

/// Adds a batch to the tallies, which are indexed by their codes.
#[inline(always)]
fn count(
    first: u64,
    codes: &[Code],
    weights: &[u8],
    counters: &mut Vec<[u32; LANES]>,
    tallies: &mut Vec<Tally>,
) {
    let mut highest = 0;
    for code in codes {
        highest = highest.max(code.0);
    }
    counters.clear();
    counters.resize(usize::from(highest) + 1, [0; LANES]);
    let ((whole, rest), (whole_weights, rest_weights)) =
        (codes.as_chunks::<LANES>(), weights.as_chunks::<LANES>());
    let counters = &mut counters[..];
    for (codes, weights) in whole.iter().zip(whole_weights) {
        for lane in 0..LANES {
            counters[usize::from(codes[lane].0)][lane] += u32::from(weights[lane]);
        }
    }
    for (code, &weight) in rest.iter().zip(rest_weights) {
        counters[usize::from(code.0)][0] += u32::from(weight);
    }

    let unseen = (tallies.len()..counters.len()).map(|code| Tally {
        code: code as u16,
        positions: 0,
        example: 0,
    });
    tallies.extend(unseen);
    for (tally, lanes) in tallies.iter_mut().zip(counters) {
        let positions: u32 = lanes.iter().sum();
        if tally.positions == 0 && positions > 0 {
            tally.example = first + first_counted(Code(tally.code), codes, weights) as u64;
        }
        tally.positions += u64::from(positions);
    }
}

/// The first place that has this code and some weight.
#[inline(always)]
fn first_counted(wanted: Code, codes: &[Code], weights: &[u8]) -> usize {
    const STEP: usize = 128;
    let mut passed = 0;
    for codes in codes.as_chunks::<STEP>().0 {
        if codes.iter().fold(false, |found, &code| found | (code == wanted)) {
            break;
        }
        passed += STEP;
    }
    let rest = codes[passed..].iter().zip(&weights[passed..]);
    passed + rest.take_while(|&(&code, &weight)| code != wanted || weight == 0).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_counts_like_a_plain_loop() {
        let mut random = fastrand::Rng::with_seed(3);
        let codes: Vec<_> = (0..3 * BATCH + 5).map(|_| Code(4000 / random.u16(1..9000))).collect();
        let weights: Vec<_> = codes.iter().map(|_| random.u8(..3) * 127).collect();
        let mut plain = Summary::default();
        for ((example, &code), &weight) in (7..).zip(&codes).zip(&weights) {
            plain.digest = plain.digest.wrapping_add(Summary::digest_of(1, example, &[code]));
            let tally = Tally { code: code.0, positions: weight.into(), example };
            plain.merge_plane(1, (weight > 0).then_some(tally).into_iter());
        }
        for cpu in CpuPath::available() {
            let mut fast = Summary::default();
            fast.add(cpu, 1, 7, &codes, &weights);
            assert_eq!(fast, plain);
        }
    }

    #[test]
    fn the_summary_ignores_cuts_but_not_order() {
        let (codes, weights) = ([4, 0, 4, 7, 0].map(Code), [0, 2, 1, 2, 2]);
        let cpu = CpuPath::chosen().unwrap();
        let (mut whole, mut parts) = (Summary::default(), Summary::default());
        whole.add(cpu, 0, 10, &codes, &weights);
        parts.add(cpu, 0, 13, &codes[3..], &weights[3..]);
        parts.add(cpu, 0, 10, &codes[..3], &weights[..3]);
        assert_eq!(whole, parts);
        let tallies: Vec<_> =
            whole.planes[0].iter().map(|t| (t.code, t.positions, t.example)).collect();
        assert_eq!(tallies, [(0, 4, 11), (4, 1, 12), (7, 2, 13)]);
        assert_ne!(whole.digest, Summary::digest_of(0, 10, &[0, 4, 4, 7, 0].map(Code)));
    }
}
