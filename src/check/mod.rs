//! Checking and counting: proofs of tables, their statistics, and judging what others claim.

mod counter;
mod perft;
mod reachable;
mod referee;
mod stats;
mod subsets;
pub mod verify;
mod workers;

pub use perft::perft;
pub use reachable::Reachable;
pub use referee::{KnightReferee, KnightState};
pub use stats::{Label, Row, Scope, Stats};
