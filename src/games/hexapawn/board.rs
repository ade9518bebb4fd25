//! The board and its squares.

use crate::game::Side;

/// A board, which is also the name of a game, such as `hexapawn:3x4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub(super) files: u8,
    pub(super) ranks: u8,
}

/// A square, counted from White's left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub(super) file: u8,
    pub(super) rank: u8,
}

/// A set of squares, with four bits for each rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Squares(u32);

impl Board {
    /// The board of this size, if it is within 3×3 and 4×5.
    pub fn new(files: usize, ranks: usize) -> Option<Self> {
        let fits = (3..=4).contains(&files) && (3..=5).contains(&ranks);
        fits.then_some(Self { files: files as u8, ranks: ranks as u8 })
    }

    pub(super) fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.ranks).flat_map(move |rank| (0..self.files).map(move |file| Square { file, rank }))
    }

    /// The rank that a side's pawns make for, and that the other's start on.
    pub(super) fn goal(self, side: Side) -> Squares {
        let rank = if side == Side::White { self.ranks - 1 } else { 0 };
        Squares(((1 << self.files) - 1) << (4 * rank))
    }
}

impl Squares {
    fn only(square: Square) -> u32 {
        1 << (4 * square.rank + square.file)
    }

    pub(super) fn has(self, square: Square) -> bool {
        self.0 & Self::only(square) != 0
    }

    pub(super) fn with(self, square: Square) -> Self {
        Self(self.0 | Self::only(square))
    }

    pub(super) fn without(self, square: Square) -> Self {
        Self(self.0 & !Self::only(square))
    }

    pub(super) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(super) fn count(self) -> u8 {
        self.0.count_ones() as u8
    }
}
