//! Compositions: the mover wins in exactly so many turns, and just one first turn does so.
//!
//! `stock` walks the positions that have the right value in a seeded order, `judge` keeps those with
//! one key and measures them, `search` puts the better ones first, and `composer` joins the three.
//! `sheet` sets puzzles out for printing. Nothing here needs a thread, a file or a clock.

mod composer;
mod judge;
mod layout;
mod puzzle;
mod search;
pub(crate) mod sheet;
mod stock;
mod turns;

pub use composer::Composer;
pub use puzzle::{Puzzle, Try};
