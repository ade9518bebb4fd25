//! What a Huffman code says of a token: its kind, and roughly its length.

use crate::base::Code;

/// The most symbols that a model may have.
pub const MOST_SYMBOLS: usize = 4096;

/// A range of lengths. Lengths 1 to 4 each have a class, and then each doubling has two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LengthClass(pub u8);

impl LengthClass {
    /// The number of classes, which reach to the length of the longest page.
    pub const COUNT: usize = 30;

    #[inline(always)]
    pub fn of(slots: u32) -> Self {
        let extra_bits = ((slots - 1) | 2).ilog2() - 1;
        Self((2 * extra_bits + ((slots - 1) >> extra_bits)) as u8)
    }

    /// The plain bits that tell the lengths of this class apart.
    #[inline(always)]
    pub const fn extra_bits(self) -> u32 {
        (self.0 as u32 / 2).saturating_sub(1)
    }

    /// The least length of this class.
    #[inline(always)]
    pub const fn shortest(self) -> u32 {
        ((self.0 as u32 - 2 * self.extra_bits()) << self.extra_bits()) + 1
    }
}

/// What a token stands for, whatever its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind(pub u32);

impl Kind {
    /// A copy that gives its distance.
    pub const COPY: Self = Self(0);
    /// A copy from the same distance as the strip's last.
    pub const COPY_AGAIN: Self = Self(1);
    pub const LAST: Self = Self::run(Code(u16::MAX));

    #[inline(always)]
    pub const fn run(code: Code) -> Self {
        Self(code.0 as u32 + 2)
    }

    /// The value of a run.
    pub fn code(self) -> Option<Code> {
        self.0.checked_sub(2).map(|code| Code(code as u16))
    }
}

/// What one Huffman code stands for. A model lists its symbols in rising order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol {
    pub kind: Kind,
    pub class: LengthClass,
}
