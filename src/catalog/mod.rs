//! The games on offer, behind types that are the same for all of them.
//!
//! A [`Game`], a [`TableId`] or a [`Position`] holds a value of any one family, and passes each
//! question on to it. So the folders that come after this one need not know which families exist.

mod analysis;
pub(crate) mod any;
mod bitboards;
#[cfg(feature = "program")]
mod boards;
#[cfg(feature = "building")]
mod building;
#[cfg(feature = "building")]
mod built;
mod encoding;
pub(crate) mod folder;
mod game;
#[cfg(feature = "building")]
mod move_values;
mod perft;
#[cfg(feature = "building")]
pub(crate) mod pipeline;
#[cfg(feature = "building")]
pub(crate) mod population;
mod position;
#[cfg(feature = "building")]
mod reachable;
mod reading;
pub(crate) mod search;
mod solving;
mod tablebase;
#[cfg(feature = "building")]
pub mod verifying;
#[cfg(feature = "building")]
mod zugzwangs;

pub use analysis::{Analysis, Line, LineEnd, RatedMove, Verdict};
pub use any::{AnyGame, AnyPosition, Game, Position, TableId};
pub(crate) use any::{with_game, with_position, with_tier};
pub use bitboards::{ChessSets, KnightSets};
#[cfg(feature = "program")]
pub use boards::Boards;
#[cfg(feature = "building")]
pub use building::Build;
pub use encoding::Encoding;
pub use perft::perft;
pub use position::Move;
pub(crate) use reading::without_move_number;
pub use solving::{Found, Proved, Search};
pub use tablebase::Tablebase;
#[cfg(feature = "building")]
pub use zugzwangs::Zugzwang;

pub use crate::games::Label;
