//! The games on offer, behind types that are the same for all of them.
//!
//! A [`Game`], a [`TableId`] or a [`Position`] holds a value of any one family, and passes each
//! question on to it. So the folders that come after this one need not know which families exist.

mod analysis;
pub(crate) mod any;
mod building;
mod encoding;
pub(crate) mod folder;
mod game;
mod perft;
pub(crate) mod pipeline;
pub(crate) mod population;
mod position;
mod reachable;
mod reading;
pub(crate) mod search;
mod tablebase;
pub mod verifying;

pub use crate::games::Label;
pub use analysis::{Analysis, Line, LineEnd, RatedMove, Verdict};
pub use any::{AnyGame, AnyPosition, TableId};
pub(crate) use any::{with_game, with_position, with_tier};
pub use building::Build;
pub use encoding::Encoding;
pub use game::Game;
pub use perft::perft;
pub use position::{Move, Position};
pub(crate) use reading::without_move_number;
pub use tablebase::Tablebase;
