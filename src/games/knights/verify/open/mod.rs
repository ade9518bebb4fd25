//! The proof of a table of open starts, against the referee's rules.
//!
//! It shares the index with the method that built the table, as any probe does, and nothing else.
//! Where the method finds threats by shifting sets, this lists every winning line square by square
//! (`lines`), and counts the knights that stand in the way of each (`defences`).

mod defences;
mod lines;
mod proof;

pub use proof::{prove, sample};
