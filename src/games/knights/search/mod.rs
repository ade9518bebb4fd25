//! Exact forward search of Knight Break, and proofs of what it finds. See `docs/solve.md`.
//!
//! The search asks one kind of question: can the **attacker** force a win within so many jumps?
//! The answer depends on the position and that number alone, so repetitions cannot spoil it.

mod arena;
mod budget;
mod checkpoint;
mod deepening;
mod draws;
mod endings;
mod fan;
mod finale;
mod memo;
mod order;
mod proof;
#[cfg(test)]
mod samples;
mod sealed;
mod shortlist;
mod solver;
mod strategy;
mod team;
mod threats;
mod turns;
mod worker;

pub use proof::{Answer, Checked, Fault, Proof, check_proof};
pub use sealed::folder_of;
pub use solver::{MOST_TURNS, Options, Solution, Solver, solve};
