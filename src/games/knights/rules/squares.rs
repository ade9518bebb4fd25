//! Sets of squares, and the knight's leaps between them.

use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use bincode::{Decode, Encode};

use crate::base::Bits;

/// A set of squares. Bit `8 * rank + file` is a square, whatever the board's size. One square is a
/// set too. Sets are ordered as their numbers are, which the indexes rest on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
#[repr(transparent)]
pub struct Squares(pub u64);

impl Squares {
    /// No square.
    pub const NONE: Self = Self(0);
    /// Every square of the largest board.
    pub const ALL: Self = Self(!0);

    /// The square that has this number.
    #[inline(always)]
    pub fn at(number: impl Into<u32>) -> Self {
        Self(1 << number.into())
    }

    /// Whether it has the square of this number.
    #[inline(always)]
    pub fn has(self, number: impl Into<u32>) -> bool {
        self.0 >> number.into() & 1 == 1
    }

    /// The number of its lowest square, which it must have.
    #[inline(always)]
    pub fn first(self) -> usize {
        self.0.trailing_zeros() as usize % 64
    }

    /// How many squares it has.
    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether it has a square.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0 != 0
    }

    /// Whether it has none.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it has more than one.
    #[inline(always)]
    pub fn several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// Its lowest square, if it has one.
    #[inline(always)]
    pub fn lowest(self) -> Self {
        Self(self.0 & self.0.wrapping_neg())
    }

    /// Its files on one rank, as bits.
    #[inline(always)]
    pub fn on_rank(self, rank: u32) -> u8 {
        self.down(rank).0 as u8
    }

    /// The set moved up by so many ranks.
    #[inline(always)]
    pub const fn up(self, ranks: u32) -> Self {
        Self(self.0 << (8 * ranks))
    }

    /// The set moved down by so many ranks.
    #[inline(always)]
    pub const fn down(self, ranks: u32) -> Self {
        Self(self.0 >> (8 * ranks))
    }

    /// The set moved so many files to the left, and as many to the right.
    #[inline(always)]
    pub const fn aside<const FILES: u32>(self) -> [Self; 2] {
        let (left, right) = const { ([0xff >> FILES; 8], [0xff << FILES; 8]) };
        let (left, right) = (u64::from_le_bytes(left), u64::from_le_bytes(right));
        [Self(self.0 >> FILES & left), Self(self.0 << FILES & right)]
    }

    /// The set with the ranks of the largest board in reverse.
    #[inline(always)]
    pub fn upside_down(self) -> Self {
        Self(self.0.swap_bytes())
    }

    /// A bit for each of `places`, from the lowest, that tells whether the set has it.
    #[inline(always)]
    pub fn among(self, bits: impl Bits, places: Self) -> u64 {
        bits.extract(self.0, places.0)
    }

    /// The inverse: those of its squares that have a bit in `combination`.
    #[inline(always)]
    pub fn chosen(self, bits: impl Bits, combination: u64) -> Self {
        Self(bits.deposit(combination, self.0))
    }
}

macro_rules! by_words {
    ($($operator:ident $name:ident $($assigning:ident $assign:ident)?,)*) => {$(
        impl $operator for Squares {
            type Output = Self;

            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                Self(self.0.$name(other.0))
            }
        }

        $(impl $assigning for Squares {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                self.0.$assign(other.0);
            }
        })?
    )*};
}
by_words!(BitAnd bitand, BitOr bitor BitOrAssign bitor_assign, BitXor bitxor BitXorAssign bitxor_assign,);

impl Not for Squares {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl From<u64> for Squares {
    #[inline(always)]
    fn from(bits: u64) -> Self {
        Self(bits)
    }
}

impl From<Squares> for u64 {
    #[inline(always)]
    fn from(set: Squares) -> Self {
        set.0
    }
}

/// The sum of sets is their union.
impl std::iter::Sum for Squares {
    #[inline(always)]
    fn sum<I: Iterator<Item = Self>>(sets: I) -> Self {
        sets.fold(Self::NONE, BitOr::bitor)
    }
}

/// Each square of the set, from the lowest.
#[inline(always)]
pub fn squares(mut set: Squares) -> impl Iterator<Item = Squares> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let lowest = set.any().then_some(set.lowest())?;
            set ^= lowest;
            Some(lowest)
        },
    )
}

/// The squares of an 8×8 board that are a knight's move from the set.
#[inline(always)]
pub const fn leaps(set: Squares) -> Squares {
    let ([left, right], [far_left, far_right]) = (set.aside::<1>(), set.aside::<2>());
    let (one, two) = (left.0 | right.0, far_left.0 | far_right.0);
    Squares(one << 16 | one >> 16 | two << 8 | two >> 8)
}

/// The same for one square, by a look-up.
#[inline(always)]
pub fn around(square: Squares) -> Squares {
    static AROUND: [Squares; 64] = {
        let (mut table, mut square) = ([Squares::NONE; 64], 0);
        while square < 64 {
            table[square] = leaps(Squares(1 << square));
            square += 1;
        }
        table
    };
    AROUND[square.first()]
}

/// The squares of an 8×8 board that are a knight's move from at least two squares of the set.
#[inline(always)]
pub fn leaps_twice(set: Squares) -> Squares {
    let ([left, right], [far_left, far_right]) = (set.aside::<1>(), set.aside::<2>());
    let (one, both_one) = (left | right, left & right);
    let (two, both_two) = (far_left | far_right, far_left & far_right);
    let same_rank = both_one.up(2) | both_one.down(2) | both_two.up(1) | both_two.down(1);
    let (a, b, c, d) = (one.up(2), one.down(2), two.up(1), two.down(1));
    same_rank | a & b | c & d | (a | b) & (c | d)
}

/// The sets after my jump between two squares. A capture removes both knights.
#[inline(always)]
pub fn jump(me: Squares, you: Squares, from: Squares, to: Squares) -> (Squares, Squares) {
    (me ^ from | to & !you, you & !to)
}
