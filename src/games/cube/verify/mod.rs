//! The proof of an ending's table, against the referee's rules.

mod grid;
mod moves;
mod proof;
mod rows;

pub use proof::{prove, sample};
