//! One thread's count of positions by value.

use crate::base::Code;
use crate::store::{Summary, Tally};

/// For each plane and code: the positions, and the least example, which no order of work changes.
pub struct Counter<Example> {
    planes: Vec<Vec<Option<(u64, Example)>>>,
}

impl<Example: Copy + Ord> Counter<Example> {
    /// Starts with nothing counted.
    pub fn new(planes: usize) -> Self {
        Self { planes: vec![Vec::new(); planes] }
    }

    /// Counts some positions of one value.
    #[inline(always)]
    pub fn add(&mut self, plane: usize, code: Code, positions: u64, example: Example) {
        let (counts, code) = (&mut self.planes[plane], usize::from(code.0));
        if counts.len() <= code {
            counts.resize(code + 1, None);
        }
        let (count, least) = counts[code].get_or_insert((0, example));
        *count += positions;
        *least = example.min(*least);
    }

    /// The sum of all threads' counts, with each example turned into a number.
    pub fn total(
        counters: impl IntoIterator<Item = Self>,
        number: impl Fn(Example) -> u64,
    ) -> Summary {
        let mut total = Self::new(0);
        for counter in counters {
            total.planes.resize(counter.planes.len(), Vec::new());
            for (plane, counts) in counter.planes.into_iter().enumerate() {
                for (code, (positions, example)) in occurring(counts) {
                    total.add(plane, Code(code), positions, example);
                }
            }
        }
        let tally = |(code, (positions, least))| Tally { code, positions, example: number(least) };
        let planes = total.planes.into_iter().map(|counts| occurring(counts).map(tally).collect());
        Summary { digest: 0, planes: planes.collect() }
    }
}

fn occurring<T>(by_code: Vec<Option<T>>) -> impl Iterator<Item = (u16, T)> {
    (0..=u16::MAX).zip(by_code).filter_map(|(code, count)| Some((code, count?)))
}
