//! Knight Break: knights race to the far rank, and a capture removes both knights.
//!
//! | Room | Its job |
//! | --- | --- |
//! | `rules`, `generator` | Positions, jumps and their text; whole turns |
//! | `tables` | What a table stores and where, and the value of what it leaves out |
//! | `search` | Solving one position where no table reaches, with a proof |
//! | `building` | The three methods of making a table |
//! | `referee`, `verify` | The rules stated a second time, and tables held against them |
//! | `counting` | The counts that tables do not hold |

#[cfg(feature = "building")]
mod building;
#[cfg(feature = "building")]
mod counting;
mod encoding;
mod family;
mod generator;
mod referee;
mod rules;
pub mod search;
mod tables;
#[cfg(feature = "building")]
mod verify;

#[cfg(feature = "building")]
pub use building::KnightKernel;
pub use encoding::Encoding;
pub use referee::{KnightReferee, KnightState};
pub use rules::board::{Board, Ruleset};
pub use rules::position::{Jump, Position};
pub use rules::squares::{Squares, around, jump, leaps, leaps_twice, squares};
pub use rules::variant::Variant;
pub use tables::calm::{CalmIndex, KeptRow};
pub use tables::index::KnightIndex;
pub use tables::legal::LegalIndex;
#[cfg(feature = "building")]
pub use tables::moves::move_values;
pub use tables::open::index::OpenIndex;
pub use tables::tier::{Kind, KnightTier};
