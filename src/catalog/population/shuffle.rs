//! A seeded order of a range of any size, in no memory.

use xxhash_rust::xxh3::xxh3_64_with_seed;

const ROUNDS: u64 = 6;

/// A permutation of `0..len`: a Feistel network, applied again until it lands within the range.
#[derive(Clone, Copy)]
pub struct Shuffle {
    len: u128,
    half_bits: u32,
    seed: u64,
}

impl Shuffle {
    pub fn new(len: u128, seed: u64) -> Self {
        Self { len, half_bits: len.max(1).ilog2() / 2 + 1, seed }
    }

    /// The number at this place, which must be within the range.
    pub fn at(self, mut place: u128) -> u128 {
        let mask = u64::MAX >> (64 - self.half_bits);
        loop {
            let (mut high, mut low) = ((place >> self.half_bits) as u64, place as u64 & mask);
            for round in 0..ROUNDS {
                let input = u128::from(round) << 64 | u128::from(low);
                (high, low) =
                    (low, high ^ xxh3_64_with_seed(&input.to_le_bytes(), self.seed) & mask);
            }
            place = u128::from(high) << self.half_bits | u128::from(low);
            if place < self.len {
                return place;
            }
        }
    }

    /// Every number, in this order.
    pub fn all(self) -> impl Iterator<Item = u128> {
        (0..self.len).map(move |place| self.at(place))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_a_permutation_of_any_range() {
        for len in (0..70).chain([255, 256, 257, 5000]) {
            let mut numbers: Vec<_> = Shuffle::new(len, 7).all().collect();
            numbers.sort_unstable();
            assert!(numbers.into_iter().eq(0..len));
        }
    }

    #[test]
    fn its_start_is_spread_evenly_and_depends_on_the_seed() {
        let len = 10 << 100;
        let mut tenths = [0; 10];
        Shuffle::new(len, 1).all().take(10_000).for_each(|n| tenths[(n >> 100) as usize] += 1);
        assert!(tenths.iter().all(|count| (880..1120).contains(count)), "{tenths:?}");
        assert_ne!(Shuffle::new(len, 1).at(0), Shuffle::new(len, 2).at(0));
    }
}
