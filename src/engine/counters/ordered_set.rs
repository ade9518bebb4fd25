//! A set of numbers that sorts and merges them in linear time, however full or empty it is.

/// A bitmap, with a second one that tells which of its words are in use.
pub struct OrderedSet {
    words: Vec<u64>,
    used: Vec<u64>,
    /// No word of `used` before this one has a bit.
    cursor: usize,
}

impl OrderedSet {
    /// An empty set for numbers below `limit`.
    pub fn new(limit: usize) -> Self {
        let words = limit.div_ceil(64);
        Self { words: vec![0; words], used: vec![0; words.div_ceil(64)], cursor: 0 }
    }

    /// Adds a number. It may not be called between the calls of one draining.
    #[inline(always)]
    pub fn insert(&mut self, number: u32) {
        let word = number as usize / 64;
        self.words[word] |= 1 << (number % 64);
        self.used[word / 64] |= 1 << (word % 64);
    }

    /// Moves about `enough` of the lowest numbers into `chunk`. False means that the set is drained.
    pub fn drain_some(&mut self, enough: usize, chunk: &mut Vec<u32>) -> bool {
        chunk.clear();
        while chunk.len() < enough && self.cursor < self.used.len() {
            let used = &mut self.used[self.cursor];
            if *used == 0 {
                self.cursor += 1;
                continue;
            }
            let at = self.cursor * 64 + used.trailing_zeros() as usize;
            *used &= *used - 1;
            let mut word = std::mem::take(&mut self.words[at]);
            while word != 0 {
                chunk.push(at as u32 * 64 + word.trailing_zeros());
                word &= word - 1;
            }
        }
        if chunk.is_empty() {
            self.cursor = 0;
        }
        !chunk.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn it_agrees_with_a_plain_set_each_time_it_is_used() {
        let (mut random, mut set) = (fastrand::Rng::with_seed(1), super::OrderedSet::new(50_000));
        for count in [0, 3, 90_000, 700] {
            let numbers: Vec<u32> = (0..count).map(|_| random.u32(..50_000)).collect();
            numbers.iter().for_each(|&number| set.insert(number));
            let (mut chunk, mut drained) = (Vec::new(), Vec::new());
            while set.drain_some(100, &mut chunk) {
                drained.extend_from_slice(&chunk);
            }
            assert!(drained.into_iter().eq(BTreeSet::from_iter(numbers)));
        }
    }
}
