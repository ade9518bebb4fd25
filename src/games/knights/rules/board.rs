//! Sets of squares. Bit `8 * rank + file` is a square, whatever the board's size.
//!
//! Wherever two sets are called `me` and `you`, `me` starts from rank 0 and aims at the top rank.

use std::ops::RangeInclusive;

use crate::base::{Error, Result};

/// The size of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    width: u8,
    height: u8,
}

impl Board {
    /// The numbers of files that a board may have.
    pub const WIDTHS: RangeInclusive<u32> = 3..=8;
    /// The numbers of ranks that a board may have.
    pub const HEIGHTS: RangeInclusive<u32> = 4..=8;

    /// The board, if its size is allowed.
    #[inline]
    pub fn new(width: u32, height: u32) -> Option<Self> {
        (Self::WIDTHS.contains(&width) && Self::HEIGHTS.contains(&height))
            .then_some(Self { width: width as u8, height: height as u8 })
    }

    /// The same, or else an error that gives the limits.
    #[inline]
    pub fn of_size(width: u32, height: u32) -> Result<Self> {
        Self::new(width, height)
            .ok_or_else(|| Error::coded("board_size", "a board has 3 to 8 files and 4 to 8 ranks"))
    }

    /// Boards of every size.
    pub fn every() -> impl Iterator<Item = Self> {
        Self::WIDTHS.flat_map(|width| Self::HEIGHTS.flat_map(move |h| Self::new(width, h)))
    }

    /// The number of files.
    #[inline(always)]
    pub fn width(self) -> u32 {
        self.width.into()
    }

    /// The number of ranks.
    #[inline(always)]
    pub fn height(self) -> u32 {
        self.height.into()
    }

    /// The most knights that a side can have.
    pub fn most_knights(self) -> u32 {
        self.width() * self.height() / 2
    }

    /// Rank 0.
    #[inline(always)]
    pub fn home(self) -> u64 {
        (1 << self.width) - 1
    }

    /// The top rank.
    #[inline(always)]
    pub fn far(self) -> u64 {
        self.home() << (8 * self.height - 8)
    }

    /// Every square.
    #[inline(always)]
    pub fn all(self) -> u64 {
        (self.home() * 0x0101_0101_0101_0101) >> (64 - 8 * self.height)
    }

    /// The squares on neither end rank.
    #[inline(always)]
    pub fn middle(self) -> u64 {
        self.all() & !self.home() & !self.far()
    }

    /// The set turned top to bottom, as the other side sees it.
    #[inline(always)]
    pub fn flip(self, set: u64) -> u64 {
        set.swap_bytes() >> (64 - 8 * self.height)
    }

    /// The set turned left to right.
    #[inline(always)]
    pub fn mirror(self, set: u64) -> u64 {
        set.reverse_bits().swap_bytes() >> (8 - self.width)
    }

    /// Both sets as they are, or both mirrored if that makes yours the smaller number.
    #[inline(always)]
    pub fn unmirrored(self, me: u64, you: u64) -> (u64, u64) {
        let image = self.mirror(you);
        (std::hint::select_unpredictable(image < you, self.mirror(me), me), you.min(image))
    }

    /// The squares from which I would attack an empty far square.
    #[inline(always)]
    pub fn hot(self, you: u64) -> u64 {
        self.facing(self.far() & !you)
    }

    /// My home squares that you attack. I must keep a guard on each, or you win.
    #[inline(always)]
    pub fn besieged(self, you: u64) -> u64 {
        (one_aside(you) >> 16 | two_aside(you) >> 8) & self.home()
    }

    /// The far squares that my knights attack at least once, twice and three times.
    #[inline(always)]
    pub fn far_attacks(self, me: u64) -> [u64; 3] {
        let ([left, right], [far_left, far_right]) = (aside::<1>(me), aside::<2>(me));
        let (a, b, c, d) = (left << 16, right << 16, far_left << 8, far_right << 8);
        let (twice, thrice) =
            (a & b | c & d | (a | b) & (c | d), a & b & (c | d) | c & d & (a | b));
        [(a | b | c | d) & self.far(), twice & self.far(), thrice & self.far()]
    }

    /// The squares that are a knight's move from some far squares.
    #[inline(always)]
    pub fn facing(self, far_squares: u64) -> u64 {
        (one_aside(far_squares) >> 16 | two_aside(far_squares) >> 8) & self.all()
    }

    /// Whether no knight attacks an empty square of its far rank.
    #[inline(always)]
    pub fn is_calm(self, me: u64, you: u64) -> bool {
        me & self.hot(you) | self.besieged(you) & !me == 0
    }
}

/// What tells one game of Knight Break from another: its board, and the jumps of a turn.
#[derive(Clone, Copy)]
pub struct Ruleset {
    /// The board.
    pub board: Board,
    /// The jumps of a turn.
    pub jumps: u32,
}

/// The sets after my jump between two squares. A capture removes both knights.
#[inline(always)]
pub fn jump(me: u64, you: u64, from: u64, to: u64) -> (u64, u64) {
    (me ^ from | to & !you, you & !to)
}

/// The set moved so many files to the left, and as many to the right.
#[inline(always)]
const fn aside<const FILES: u32>(set: u64) -> [u64; 2] {
    let (left, right) = const { ([0xff >> FILES; 8], [0xff << FILES; 8]) };
    [set >> FILES & u64::from_le_bytes(left), set << FILES & u64::from_le_bytes(right)]
}

#[inline(always)]
const fn one_aside(set: u64) -> u64 {
    let [left, right] = aside::<1>(set);
    left | right
}

#[inline(always)]
const fn two_aside(set: u64) -> u64 {
    let [left, right] = aside::<2>(set);
    left | right
}

/// The squares of an 8×8 board that are a knight's move from the set.
#[inline(always)]
pub const fn leaps(set: u64) -> u64 {
    let (one, two) = (one_aside(set), two_aside(set));
    one << 16 | one >> 16 | two << 8 | two >> 8
}

/// The squares of an 8×8 board that are a knight's move from at least two squares of the set.
#[inline(always)]
pub fn leaps_twice(set: u64) -> u64 {
    let ([left, right], [far_left, far_right]) = (aside::<1>(set), aside::<2>(set));
    let (one, both_one) = (left | right, left & right);
    let (two, both_two) = (far_left | far_right, far_left & far_right);
    let same_rank = both_one << 16 | both_one >> 16 | both_two << 8 | both_two >> 8;
    let (a, b, c, d) = (one << 16, one >> 16, two << 8, two >> 8);
    same_rank | a & b | c & d | (a | b) & (c | d)
}

/// Each square of the set, as a set of its own, from the lowest.
#[inline(always)]
pub fn squares(set: u64) -> Squares {
    Squares(set)
}

/// See [`squares`].
pub struct Squares(u64);

impl Iterator for Squares {
    type Item = u64;

    #[inline(always)]
    fn next(&mut self) -> Option<u64> {
        if self.0 == 0 {
            return None;
        }
        let lowest = self.0 & self.0.wrapping_neg();
        self.0 ^= lowest;
        Some(lowest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn attackers(set: u64, target: u32) -> usize {
        let apart = |a: u32, b: u32| (a / 8).abs_diff(b / 8) * (a % 8).abs_diff(b % 8);
        (0..64).filter(|&square| set >> square & 1 == 1 && apart(square, target) == 2).count()
    }

    #[test]
    fn shifts_agree_with_counting_attackers() {
        let mut random = fastrand::Rng::with_seed(2);
        for board in Board::every() {
            for _ in 0..30 {
                let set = random.u64(..) & random.u64(..) & board.all();
                let attacked = |times| -> u64 {
                    (0..64).filter(|&s| attackers(set, s) >= times).map(|s| 1 << s).sum()
                };
                assert_eq!(leaps(set), attacked(1));
                assert_eq!(leaps_twice(set), attacked(2));
                assert_eq!(board.far_attacks(set), [1, 2, 3].map(|n| attacked(n) & board.far()));
                assert_eq!(board.besieged(set), attacked(1) & board.home());
                assert_eq!(board.hot(set), leaps(board.far() & !set) & board.all());
            }
        }
    }
}
