//! The method of counters, which serves every game.
//!
//! Each position counts its moves that may yet save it. When a position settles, it sends a hit to
//! each of its parents: one winning hit settles a parent, and so does the losing hit that takes its
//! counter to zero. So each move is looked at twice in all, however long the game lasts.
//!
//! A game shows its tier through a [`Kernel`]: its own, or the [`GenericKernel`].

mod any_kernel;
mod budget;
mod counts;
mod generic;
mod kernel;
mod log;
mod ordered_set;
mod outbox;
mod partition;
mod pass;
mod seeding;
mod solve;
mod solver;
mod state;
#[cfg(test)]
mod tests;

pub use any_kernel::AnyKernel;
pub use generic::{GenericKernel, Unmoves};
pub use kernel::{Costs, Hits, Kernel, Post, Seeds, Shard, shard_target};
pub use solver::ByCounters;

pub use super::lower::Lookup;
