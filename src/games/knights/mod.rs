//! Knight Break: knights race to the far rank, and a capture removes both knights.
//!
//! Most positions are decided within a turn, since one side threatens to arrive. So tables hold
//! the **calm** positions alone (`calm`), and a short search gives the rest (`evaluate`). With
//! several jumps a turn there is a second and far smaller kind of table, of `open` starts. A tier
//! is a number of knights a side. `referee` states the rules a second time, for `verify`.

mod board;
mod calm;
mod census;
mod combinations;
mod counts;
mod encoding;
mod evaluate;
mod family;
mod generator;
mod index;
mod kernel;
mod lanes;
mod legal;
mod methods;
mod notation;
mod open;
mod position;
mod reachable;
mod referee;
pub mod search;
mod subsets;
mod tactics;
mod tier;
mod turns;
mod variant;
mod verify;

pub use board::{Board, leaps, leaps_twice, squares};
pub use calm::{CalmIndex, KeptRow};
pub use encoding::Encoding;
pub use index::KnightIndex;
pub use kernel::KnightKernel;
pub use legal::LegalIndex;
pub use open::index::OpenIndex;
pub use position::{Jump, Position};
pub use referee::{KnightReferee, KnightState};
pub use tier::{Kind, KnightTier};
pub use variant::Variant;
