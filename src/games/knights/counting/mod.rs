//! The counts that no header holds: of all legal positions, and of those that play can reach.

pub mod census;
mod node;
mod node_set;
pub mod reachable;
mod unreached;
