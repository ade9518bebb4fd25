//! The counts that no header holds: of all legal positions, and of those that play can reach.

pub mod census;
pub mod reachable;
