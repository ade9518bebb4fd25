//! The games on offer, behind types that are the same for all of them.

mod analysis;
mod game;
mod perft;
pub(crate) mod pipeline;
pub(crate) mod population;
mod position;
pub(crate) mod search;
mod tablebase;

pub use analysis::{Analysis, Line, LineEnd, RatedMove, Verdict};
pub use game::{AnyGame, Game, TableId};
pub use perft::perft;
pub(crate) use position::without_move_number;
pub use position::{AnyPosition, Move, Position};
pub use tablebase::Tablebase;

/// Runs generic code on the position of whichever family a [`Position`] holds.
macro_rules! with_position {
    ($any:expr, $position:ident => $body:expr) => {
        match $any.0 {
            $crate::catalog::AnyPosition::Knights($position) => $body,
            $crate::catalog::AnyPosition::Cube($position) => $body,
        }
    };
}

/// Runs generic code on the tier of whichever family a [`TableId`] names.
macro_rules! with_tier {
    ($id:expr, $tier:ident => $body:expr) => {
        match $id {
            $crate::catalog::TableId::Knights($tier) => $body,
            $crate::catalog::TableId::Cube($tier) => $body,
        }
    };
}

pub(crate) use {with_position, with_tier};
