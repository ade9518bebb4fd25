//! Proofs that a position is won: their files, and a checker that uses none of the search.

mod checker;
mod format;

pub use checker::{Checked, Fault, check_proof};
pub use format::{Answer, MOST_ANSWERS, Proof};
