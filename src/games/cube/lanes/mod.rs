//! The lanes for endings: each cell of one man is a lane, so a set of cells is up to 125 positions.
//!
//! A pass un-moves the news of the pass before it, a whole [setting](super::setting) at a time. A
//! move to a loss wins. A move to a win makes a position doubtful, and it is lost if a look at all
//! its moves finds no way out. That look reads the rows that its king can step to, which belong to
//! other shards. So all rows stay in the memory of one process, and only the logs can spill.

mod moves;
mod news;
mod pass;
mod rows;
mod solve;

pub use solve::EndingLanes;
