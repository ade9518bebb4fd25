//! Knight Break: rules, notation, perfect hashes and the kernel that solves it.

mod board;
mod calm;
mod combinations;
mod counts;
mod evaluate;
mod kernel;
mod legal;
mod notation;
mod position;
mod tactics;
mod tier;
mod variant;

pub use board::{Board, leaps, leaps_twice, squares};
pub use calm::{CalmIndex, KeptRow};
pub use kernel::KnightKernel;
pub use legal::LegalIndex;
pub use position::{Jump, Position};
pub use tier::{KnightTier, LegalPositions};
pub use variant::Variant;
