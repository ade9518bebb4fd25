//! Parting a list of numbers in two without branches, since each goes either way by a coin's toss.

use crate::base::Outcome;

/// Room for both parts, which is kept from one list to the next.
#[derive(Default)]
pub struct Partition([Vec<u32>; 2]);

impl Partition {
    /// The ids of each outcome, from numbers of the form `2 * id + outcome`.
    pub fn by_outcome(&mut self, numbers: &[u32]) -> [(&mut [u32], Outcome); 2] {
        let [losses, wins] = self.part(numbers, |number| ([number / 2; 2], number % 2 == 1));
        [(losses, Outcome::Loss), (wins, Outcome::Win)]
    }

    /// The numbers below a bound, and the others less the bound.
    pub fn at(&mut self, numbers: &[u32], bound: u32) -> [&mut [u32]; 2] {
        self.part(numbers, |number| ([number, number.wrapping_sub(bound)], number >= bound))
    }

    /// `sort` gives what a number would be in each part, and whether it goes to the second.
    #[inline(always)]
    fn part(&mut self, numbers: &[u32], sort: impl Fn(u32) -> ([u32; 2], bool)) -> [&mut [u32]; 2] {
        let [first, second] = self.0.each_mut().map(|room| {
            room.resize(room.len().max(numbers.len()), 0);
            &mut room[..numbers.len()]
        });
        let mut seconds = 0;
        for (seen, &number) in numbers.iter().enumerate() {
            let (forms, is_second) = sort(number);
            [first[seen - seconds], second[seconds]] = forms;
            seconds += usize::from(is_second);
        }
        [&mut first[..numbers.len() - seconds], &mut second[..seconds]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_are_those_that_a_filter_finds() {
        let (mut random, mut partition) = (fastrand::Rng::with_seed(1), Partition::default());
        for len in [300, 0, 7] {
            let numbers: Vec<u32> = (0..len).map(|_| random.u32(..100)).collect();
            for (ids, outcome) in partition.by_outcome(&numbers) {
                let plain = numbers.iter().filter(|&it| it % 2 == outcome as u32).map(|it| it / 2);
                assert!(plain.eq(ids.iter().copied()));
            }
            let [low, high] = partition.at(&numbers, 40);
            assert!(numbers.iter().filter(|&&it| it < 40).eq(low.iter()));
            assert!(numbers.iter().filter_map(|it| it.checked_sub(40)).eq(high.iter().copied()));
        }
    }
}
