//! Sets of small numbers, as the bits of a word or of a vector.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign};

/// A set of numbers below 256. Each operation is one instruction on a processor with vectors of 256 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub struct BitVector(pub [u64; 4]);

impl BitVector {
    /// The empty set.
    pub const NONE: Self = Self([0; 4]);

    /// Combines the two, word by word.
    #[inline(always)]
    pub fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let (a, b) = (self.0, other.0);
        Self([combine(a[0], b[0]), combine(a[1], b[1]), combine(a[2], b[2]), combine(a[3], b[3])])
    }

    /// These, less those.
    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    /// These or none, without a branch.
    #[inline(always)]
    pub fn only_if(self, wanted: bool) -> Self {
        self & Self([u64::from(wanted).wrapping_neg(); 4])
    }

    /// The number of its members.
    #[inline(always)]
    pub fn count(self) -> u32 {
        let [a, b, c, d] = self.0;
        a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()
    }

    /// Whether it has a member.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] != 0
    }

    /// Whether it has this number.
    #[inline(always)]
    pub fn has(self, number: usize) -> bool {
        self.0[number / 64 % 4] >> (number % 64) & 1 == 1
    }

    /// Adds a number.
    #[inline(always)]
    pub fn insert(&mut self, number: usize) {
        self.0[number / 64 % 4] |= 1 << (number % 64);
    }
}

impl BitAnd for BitVector {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for BitVector {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl BitAndAssign for BitVector {
    #[inline(always)]
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl BitOrAssign for BitVector {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// The places of a word's ones, from the lowest.
#[inline(always)]
pub fn ones(word: u64) -> Ones {
    Ones(word)
}

/// See [`ones`].
pub struct Ones(u64);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let place = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(place % 64)
    }
}
