//! Exact forward search of Knight Break, and proofs of what it finds. See `docs/solve.md`.
//!
//! Where no table reaches, one position can still be solved by looking ahead from it. The search
//! asks one kind of question: can the **attacker** force a win against the **defender** within so
//! many jumps? The answer depends on the position and that number alone, so repetitions cannot
//! spoil it. A yes gives a win, a no for both sides gives a bound, and a draw takes a fortress.
//! Its turns come from the [`generator`](super::generator).
//!
//! | Files | Their job |
//! | --- | --- |
//! | `order`, `shortlist` | Guesses, which decide only what is tried first |
//! | `worker`, `finale`, `team`, `memo`, `endings` | Answering one question, on several threads |
//! | `deepening`, `draws` | Choosing the questions, and building fortresses |
//! | `strategy`, `defence` | Drawing a proof out of the answers |
//! | `proof` | The form of proofs, and checkers that use nothing above |
//! | `files` | Writing proofs and stopped searches to disk |
//!
//! [`Solver`] is the way in. It reports a value only when that is proved, and stays within its
//! memory by forgetting.

mod budget;
mod deepening;
mod defence;
mod draws;
mod endings;
#[cfg(feature = "building")]
mod files;
mod finale;
mod memo;
mod order;
mod proof;
mod sealed;
mod shortlist;
mod solution;
mod solver;
mod strategy;
mod team;
mod worker;

#[cfg(feature = "building")]
pub use files::{Checkpoint, ProofWriter, Written, folder_of};
pub use proof::{Answer, Checked, Draft, Fault, Hold, Horizon, NoWinProof, Proof, Shown, WinProof};
pub use solution::Solution;
pub use solver::{MOST_TURNS, Options, Solver, solve};
