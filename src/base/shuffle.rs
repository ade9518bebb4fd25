//! A seeded order of a range of any size, in no memory.

use crate::base::seeded_hash;

const ROUNDS: u64 = 6;

/// A number's high bits and its low ones.
type Halves = (u64, u64);

/// A permutation of `0..len`: a Feistel network, applied again until it lands within the range.
#[derive(Clone, Copy)]
pub struct Shuffle {
    len: u128,
    half_bits: u32,
    seed: u64,
}

impl Shuffle {
    /// The order of the numbers below `len` that this seed gives.
    pub fn new(len: u128, seed: u64) -> Self {
        Self { len, half_bits: len.max(1).ilog2() / 2 + 1, seed }
    }

    /// The number at this place, which must be within the range.
    pub fn at(self, place: u128) -> u128 {
        self.within_range(place, |halves| {
            (0..ROUNDS).fold(halves, |(high, low), round| (low, high ^ self.mix(round, low)))
        })
    }

    /// The place of this number, which must be within the range.
    pub fn place_of(self, number: u128) -> u128 {
        self.within_range(number, |halves| {
            (0..ROUNDS).rfold(halves, |(high, low), round| (low ^ self.mix(round, high), high))
        })
    }

    fn within_range(self, mut number: u128, network: impl Fn(Halves) -> Halves) -> u128 {
        loop {
            let halves = ((number >> self.half_bits) as u64, number as u64 & self.mask());
            let (high, low) = network(halves);
            number = u128::from(high) << self.half_bits | u128::from(low);
            if number < self.len {
                return number;
            }
        }
    }

    fn mix(self, round: u64, half: u64) -> u64 {
        let input = u128::from(round) << 64 | u128::from(half);
        seeded_hash(&input.to_le_bytes(), self.seed) & self.mask()
    }

    fn mask(self) -> u64 {
        u64::MAX >> (64 - self.half_bits)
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
            let shuffle = Shuffle::new(len, 7);
            assert!(shuffle.all().map(|number| shuffle.place_of(number)).eq(0..len));
            let mut numbers: Vec<_> = shuffle.all().collect();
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
