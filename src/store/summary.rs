//! What a table says of its values as a whole: a digest, and a count of each value.

use bincode::{Decode, Encode};

use crate::base::Code;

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
        let term = |(offset, code): (usize, &Code)| {
            let place = (first + offset as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let mut mixed = place ^ ((plane as u64) << 16 | u64::from(code.0));
            mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            mixed ^ mixed >> 31
        };
        codes.iter().enumerate().map(term).fold(0, u64::wrapping_add)
    }

    /// Adds a run of slots, each of which stands for as many positions as its weight.
    pub fn add(&mut self, plane: usize, first: u64, codes: &[Code], weights: &[u8]) {
        self.digest = self.digest.wrapping_add(Self::digest_of(plane, first, codes));
        let highest = codes.iter().map(|code| code.0).max().unwrap_or(0);
        let mut counts = vec![(0, 0); usize::from(highest) + 1];
        for ((index, code), &weight) in (first..).zip(codes).zip(weights) {
            let (positions, example) = &mut counts[usize::from(code.0)];
            if *positions == 0 {
                *example = index;
            }
            *positions += u64::from(weight);
        }
        let tallies = (0..=highest).zip(counts).filter(|(_, (positions, _))| *positions > 0);
        self.merge_plane(
            plane,
            tallies.map(|(code, (positions, example))| Tally { code, positions, example }),
        );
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_summary_ignores_cuts_but_not_order() {
        let (codes, weights) = ([4, 0, 4, 7, 0].map(Code), [0, 2, 1, 2, 2]);
        let (mut whole, mut parts) = (Summary::default(), Summary::default());
        whole.add(0, 10, &codes, &weights);
        parts.add(0, 13, &codes[3..], &weights[3..]);
        parts.add(0, 10, &codes[..3], &weights[..3]);
        assert_eq!(whole, parts);
        let tallies: Vec<_> =
            whole.planes[0].iter().map(|t| (t.code, t.positions, t.example)).collect();
        assert_eq!(tallies, [(0, 4, 11), (4, 1, 12), (7, 2, 13)]);
        assert_ne!(whole.digest, Summary::digest_of(0, 10, &[0, 4, 4, 7, 0].map(Code)));
    }
}
