//! The index of a table of either kind.

use std::sync::Arc;

use super::open::index::OpenIndex;
use crate::game::{Index, Slot};
use crate::games::knights::{CalmIndex, Position};

/// The perfect hash of a [`KnightTier`](super::tier::KnightTier).
pub enum KnightIndex {
    /// That of a table of calm positions.
    Calm(Arc<CalmIndex>),
    /// That of a table of open starts.
    Open(OpenIndex),
}

impl KnightIndex {
    /// The index of a table that is known to hold calm positions.
    #[inline(always)]
    pub fn calm(&self) -> &Arc<CalmIndex> {
        let Self::Calm(index) = self else { panic!("the table holds open starts") };
        index
    }

    /// The index of a table that is known to hold open starts.
    #[inline(always)]
    pub fn open(&self) -> &OpenIndex {
        let Self::Open(index) = self else { panic!("the table holds calm positions") };
        index
    }
}

impl Index for KnightIndex {
    type Position = Position;

    fn slots(&self) -> u64 {
        match self {
            Self::Calm(index) => index.slots(),
            Self::Open(index) => index.slots(),
        }
    }

    #[inline]
    fn slot(&self, position: &Position) -> Slot {
        match self {
            Self::Calm(index) => index.slot(position),
            Self::Open(index) => index.slot(position),
        }
    }

    fn position(&self, slot: Slot) -> Option<Position> {
        match self {
            Self::Calm(index) => index.position(slot),
            Self::Open(index) => index.position(slot),
        }
    }
}
