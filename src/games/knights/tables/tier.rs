//! A tier of Knight Break: all positions of one board and turn length with so many knights a side.

use std::hash::{Hash, Hasher};

use crate::games::knights::{Board, Position, Variant};

/// What a table stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The calm positions. Plane `p` holds those with `p + 1` jumps left.
    Calm,
    /// The open starts, in one plane.
    Open,
}

/// One table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnightTier {
    /// The board.
    pub board: Board,
    /// The jumps of a turn.
    pub jumps: u32,
    /// The knights of each side.
    pub knights: u32,
    /// What it stores.
    pub kind: Kind,
}

/// One word, since a probe of a loaded table hashes its tier.
impl Hash for KnightTier {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Self { board, jumps, knights, kind } = *self;
        let parts = [board.width(), board.height(), jumps, kind as u32];
        hasher.write_u32(parts.into_iter().fold(knights, |word, part| word << 4 | part));
    }
}

impl KnightTier {
    /// The table of calm positions.
    #[inline(always)]
    pub fn new(board: Board, jumps: u32, knights: u32) -> Self {
        Self { board, jumps, knights, kind: Kind::Calm }
    }

    /// The share of the squares that hold a knight, as far as estimates grow with it.
    pub(crate) fn crowding(&self) -> f64 {
        let squares = self.board.width() * self.board.height();
        (2.0 * f64::from(self.knights) / f64::from(squares)).min(0.65)
    }
}

impl Position {
    /// The tier that the position belongs to.
    #[inline]
    pub fn tier(&self) -> KnightTier {
        KnightTier::new(self.board, self.jumps, self.white.count())
    }
}

impl Variant {
    /// The game whose top tier this is, under its usual name.
    pub fn up_to(tier: KnightTier) -> Self {
        let KnightTier { board, jumps, knights, .. } = tier;
        Self { board, jumps, knights, has_start: knights % board.width() == 0 }
    }

    /// Its tiers, from one knight a side upward.
    pub fn tiers(self) -> impl DoubleEndedIterator<Item = KnightTier> {
        let Self { board, jumps, .. } = self;
        (1..=self.knights).map(move |knights| KnightTier::new(board, jumps, knights))
    }
}
