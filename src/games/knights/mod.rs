//! Knight Break: rules, notation, perfect hashes and the kernel that solves it.

mod board;
mod calm;
pub(crate) mod census;
mod combinations;
mod counts;
mod evaluate;
mod kernel;
mod legal;
mod methods;
mod notation;
mod position;
pub(crate) mod reachable;
mod referee;
pub mod search;
mod subsets;
mod tactics;
mod tier;
mod variant;
pub(crate) mod verify;

pub use board::{Board, leaps, leaps_twice, squares};
pub use calm::{CalmIndex, KeptRow};
pub use kernel::KnightKernel;
pub use legal::LegalIndex;
pub use position::{Jump, Position};
pub use reachable::Reachable;
pub use referee::{KnightReferee, KnightState};
pub use tier::{KnightTier, LegalPositions};
pub use variant::Variant;
