//! Ranking of sets among those with as many members, in the order of their values as numbers.
//!
//! That order does not depend on how many places there are, so one set of tables serves all.

use once_cell::race::OnceBox;

use crate::base::ones;

static BINOMIALS: [[u64; 65]; 65] = {
    let mut table = [[0; 65]; 65];
    let mut n = 0;
    while n <= 64 {
        table[n][0] = 1;
        let mut k = 1;
        while k <= n {
            table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    table
};

/// The ways to choose `k` of `n` places. A `k` that has wrapped below zero gives 0.
#[inline(always)]
pub fn choose(n: u32, k: u32) -> u64 {
    BINOMIALS[n.min(64) as usize].get(k as usize).copied().unwrap_or(0)
}

/// The rank of a set whose members are preceded by `lower` others.
fn rank_above(set: u64, lower: u32) -> u64 {
    ones(set).zip(lower + 1..).map(|(place, nth)| choose(place as u32, nth)).sum()
}

/// The set of `members` bits that has this rank.
pub fn unrank(mut rank: u64, mut members: u32) -> u64 {
    // The sets within the lowest 16 places are listed, by their members and rank.
    static LOW: OnceBox<[Vec<u16>; 17]> = OnceBox::new();
    let list = |members| in_order(members, choose(16, members)).map(|set| set as u16).collect();
    let low = LOW.get_or_init(|| Box::new(std::array::from_fn(|members| list(members as u32))));
    let mut high = 0;
    while members > 0 && rank >= choose(16, members) {
        let raise =
            |place, step| if choose(place + step, members) <= rank { place + step } else { place };
        let place = [32, 16, 8, 4, 2, 1].into_iter().fold(0, raise);
        rank -= choose(place, members);
        high |= 1 << place;
        members -= 1;
    }
    high | low[members as usize].get(rank as usize).map_or(0, |&set| set.into())
}

/// The first `count` sets of `members` bits.
#[inline(always)]
pub fn in_order(members: u32, count: u64) -> impl Iterator<Item = u64> {
    let mut next = !u64::MAX.unbounded_shl(members);
    (0..count).map(move |_| {
        let set = next;
        let carried = set + (set & set.wrapping_neg());
        next = carried | ((set ^ carried) >> 2).unbounded_shr(set.trailing_zeros());
        set
    })
}

/// Tables that rank a set of up to 56 bits in a few look-ups.
pub struct Ranker {
    /// Bits 0 to 11.
    low: [u16; 4096],
    /// Bits 12 to 23, by the number of members below them. The padding keeps the starts of the
    /// rows, which are read most, out of each other's cache sets.
    middle: Box<[[u32; 4096 + 80]; 13]>,
    /// Each further byte, by the number of members below it.
    high: Vec<[[u64; 256]; 49]>,
}

impl Ranker {
    /// The shared tables.
    pub fn get() -> &'static Self {
        // It takes no lock, which a fork could leave held for ever.
        static RANKER: OnceBox<Ranker> = OnceBox::new();
        RANKER.get_or_init(|| {
            let mut middle = Box::new([[0; _]; 13]);
            for (lower, ranks) in (0..).zip(middle.iter_mut()) {
                *ranks = std::array::from_fn(|set| rank_above((set as u64) << 12, lower) as u32);
            }
            let mut high = vec![[[0; 256]; 49]; 4];
            for (byte, table) in (3..).zip(&mut high) {
                for (lower, ranks) in (0..=8 * byte).zip(table) {
                    *ranks =
                        std::array::from_fn(|set| rank_above((set as u64) << (8 * byte), lower));
                }
            }
            let low = std::array::from_fn(|set| rank_above(set as u64, 0) as u16);
            Box::new(Ranker { low, middle, high })
        })
    }

    /// The number of smaller sets with as many members.
    #[inline(always)]
    pub fn rank(&self, set: u64) -> u64 {
        self.rank_within(set, set)
    }

    /// The same for a set that is at most `bound`. A fixed bound makes the steps predictable.
    #[inline(always)]
    pub fn rank_within(&self, set: u64, bound: u64) -> u64 {
        let low = (set & 0xfff) as usize;
        let mut rank = u64::from(self.low[low])
            + u64::from(self.middle[low.count_ones() as usize][(set >> 12 & 0xfff) as usize]);
        let mut shift = 24;
        while bound >> shift != 0 {
            let lower = (set << (64 - shift)).count_ones() as usize;
            rank += self.high[shift / 8 - 3][lower][(set >> shift & 0xff) as usize];
            shift += 8;
        }
        rank
    }
}

/// Tables that give the set of a rank in one look-up, and in a few more for very high ranks.
pub struct Unranker {
    places: u32,
    /// The first sets with each number of members.
    sets: Vec<Vec<u64>>,
}

impl Unranker {
    const MOST_LISTED: u64 = 1 << 15;

    /// For sets of up to `members` among up to `places`.
    pub fn new(places: u32, members: u32) -> Self {
        let list = |members| in_order(members, Self::listed(places, members)).collect();
        Self { places, sets: (0..=members.max(2)).map(list).collect() }
    }

    /// The memory that it takes.
    pub fn bytes(places: u32, members: u32) -> u64 {
        (0..=members.max(2)).map(|members| 8 * Self::listed(places, members)).sum()
    }

    fn listed(places: u32, members: u32) -> u64 {
        choose(places, members).min(Self::MOST_LISTED)
    }

    /// The set of `members` bits that has this rank.
    #[inline(always)]
    pub fn set(&self, mut members: u32, mut rank: u64) -> u64 {
        let (mut high, mut place) = (0, self.places);
        while rank >= Self::MOST_LISTED {
            while choose(place, members) > rank {
                place -= 1;
            }
            rank -= choose(place, members);
            high |= 1 << place;
            members -= 1;
        }
        high | self.sets[members as usize][rank as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_agree_with_the_formula_and_unrank_inverts_them() {
        let (mut random, unranker) = (fastrand::Rng::with_seed(3), Unranker::new(56, 56));
        for _ in 0..5000 {
            let set = random.u64(..) >> random.u32(8..64);
            assert_eq!(Ranker::get().rank(set), rank_above(set, 0));
            assert_eq!(unrank(rank_above(set, 0), set.count_ones()), set);
            assert_eq!(unranker.set(set.count_ones(), rank_above(set, 0)), set);
        }
    }

    #[test]
    fn sets_come_in_the_order_of_their_ranks() {
        for members in 0..=9 {
            let plain = (0..512u64).filter(|set| set.count_ones() == members);
            assert!(in_order(members, choose(9, members)).eq(plain));
        }
    }
}
