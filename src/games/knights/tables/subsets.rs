//! Walking through sets of squares. The checkers keep theirs as bare words, so either form will do.

use std::marker::PhantomData;

/// The number of subsets of `places` that have this size.
pub fn count_subsets(places: impl Into<u64>, size: u32) -> u64 {
    let places = u128::from(places.into().count_ones());
    (0..u128::from(size)).fold(1, |ways, nth| ways * places.saturating_sub(nth) / (nth + 1)) as u64
}

/// Every subset of `places` that has this size, in rising order.
#[inline(always)]
pub fn subsets<S: Into<u64>>(places: S, size: u32) -> Subsets<S> {
    let places: u64 = places.into();
    let next = (size <= places.count_ones()).then(|| lowest(places, size));
    Subsets { places, size, next, form: PhantomData }
}

/// The subsets of `places` that are as large as `first`, in rising order from it.
#[inline(always)]
pub fn subsets_from<S: Into<u64>>(places: S, first: S) -> Subsets<S> {
    let first: u64 = first.into();
    Subsets {
        places: places.into(),
        size: first.count_ones(),
        next: Some(first),
        form: PhantomData,
    }
}

/// See [`subsets`].
pub struct Subsets<S> {
    places: u64,
    size: u32,
    next: Option<u64>,
    form: PhantomData<S>,
}

impl<S: From<u64>> Iterator for Subsets<S> {
    type Item = S;

    /// Carries the lowest run of members one place up, and puts the rest of it back at the bottom.
    #[inline(always)]
    fn next(&mut self) -> Option<S> {
        let set = self.next?;
        let carried = (set | !self.places).checked_add(set & set.wrapping_neg());
        self.next = carried.filter(|_| set != 0).map(|carried| {
            let kept = carried & self.places;
            kept | lowest(self.places, self.size - kept.count_ones())
        });
        Some(set.into())
    }
}

#[inline(always)]
fn lowest(places: u64, count: u32) -> u64 {
    places ^ (0..count).fold(places, |rest, _| rest & (rest - 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subsets_are_those_that_a_filter_finds() {
        for (places, shift) in [(0, 0), (0b1011_0110_1101, 0), (0b1110_0101_1010, 52)] {
            for size in 0..10 {
                let plain =
                    (0..4096u64).filter(|set| set & !places == 0 && set.count_ones() == size);
                let plain: Vec<_> = plain.map(|set| set << shift).collect();
                assert_eq!(subsets(places << shift, size).collect::<Vec<_>>(), plain);
                assert_eq!(count_subsets(places, size), plain.len() as u64);
            }
        }
    }
}
