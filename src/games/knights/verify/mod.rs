//! The proof of a tier's table, against the referee's rules.

pub mod open;
mod proof;
pub mod search;
mod sweep;

pub use proof::{prove, sample};
