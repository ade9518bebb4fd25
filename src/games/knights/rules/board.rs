//! A board of some size, and the threats on it.
//!
//! Wherever two sets are called `me` and `you`, `me` starts from rank 0 and aims at the top rank.

use std::ops::RangeInclusive;

use crate::base::{Error, Result};
use crate::games::knights::Squares;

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
    pub fn home(self) -> Squares {
        Squares((1 << self.width) - 1)
    }

    /// Every set on rank 0, in rising order.
    pub fn homes(self) -> impl Iterator<Item = Squares> {
        (0..=self.home().0).map(Squares)
    }

    /// The top rank.
    #[inline(always)]
    pub fn far(self) -> Squares {
        self.home().up(self.height() - 1)
    }

    /// Every square.
    #[inline(always)]
    pub fn all(self) -> Squares {
        Squares(self.home().0 * 0x0101_0101_0101_0101).down(8 - self.height())
    }

    /// The squares on neither end rank.
    #[inline(always)]
    pub fn middle(self) -> Squares {
        self.all() & !self.home() & !self.far()
    }

    /// The set turned top to bottom, as the other side sees it.
    #[inline(always)]
    pub fn flip(self, set: Squares) -> Squares {
        set.upside_down().down(8 - self.height())
    }

    /// The set turned left to right.
    #[inline(always)]
    pub fn mirror(self, set: Squares) -> Squares {
        Squares(set.0.reverse_bits().swap_bytes() >> (8 - self.width))
    }

    /// Both sets as they are, or both mirrored if that makes yours the smaller number.
    #[inline(always)]
    pub fn unmirrored(self, me: Squares, you: Squares) -> (Squares, Squares) {
        let image = self.mirror(you);
        (std::hint::select_unpredictable(image < you, self.mirror(me), me), you.min(image))
    }

    /// The squares from which I would attack an empty far square.
    #[inline(always)]
    pub fn hot(self, you: Squares) -> Squares {
        self.facing(self.far() & !you)
    }

    /// My home squares that you attack. I must keep a guard on each, or you win.
    #[inline(always)]
    pub fn besieged(self, you: Squares) -> Squares {
        downward(you) & self.home()
    }

    /// The far squares that my knights attack at least once, twice and three times.
    #[inline(always)]
    pub fn far_attacks(self, me: Squares) -> [Squares; 3] {
        let ([left, right], [far_left, far_right]) = (me.aside::<1>(), me.aside::<2>());
        let (a, b, c, d) = (left.up(2), right.up(2), far_left.up(1), far_right.up(1));
        let (twice, thrice) =
            (a & b | c & d | (a | b) & (c | d), a & b & (c | d) | c & d & (a | b));
        [(a | b | c | d) & self.far(), twice & self.far(), thrice & self.far()]
    }

    /// The squares that are a knight's move from some far squares.
    #[inline(always)]
    pub fn facing(self, far_squares: Squares) -> Squares {
        downward(far_squares) & self.all()
    }

    /// Whether no knight attacks an empty square of its far rank.
    #[inline(always)]
    pub fn is_calm(self, me: Squares, you: Squares) -> bool {
        (me & self.hot(you) | self.besieged(you) & !me).is_empty()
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

/// The half of [`leaps`](super::squares::leaps) that leads to lower ranks.
#[inline(always)]
fn downward(set: Squares) -> Squares {
    let ([left, right], [far_left, far_right]) = (set.aside::<1>(), set.aside::<2>());
    (left | right).down(2) | (far_left | far_right).down(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::knights::{leaps, leaps_twice};

    fn attackers(set: Squares, target: u32) -> usize {
        let apart = |a: u32, b: u32| (a / 8).abs_diff(b / 8) * (a % 8).abs_diff(b % 8);
        (0..64).filter(|&square| set.has(square) && apart(square, target) == 2).count()
    }

    #[test]
    fn shifts_agree_with_counting_attackers() {
        let mut random = fastrand::Rng::with_seed(2);
        for board in Board::every() {
            for _ in 0..30 {
                let set = Squares(random.u64(..) & random.u64(..)) & board.all();
                let attacked = |times| -> Squares {
                    (0..64).filter(|&s| attackers(set, s) >= times).map(Squares::at).sum()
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
