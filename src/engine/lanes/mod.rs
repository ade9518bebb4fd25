//! The method of bit lanes, which solves 256 positions with each instruction.
//!
//! A position is a pair of sets of squares: the mover's and the waiting side's. A **panel** takes 256
//! waiting sets, one to each **lane** of a vector, and has a **row** for each set of the mover. A jump
//! leaves the waiting set alone, so it leads from a row to a row of the same panel, in every lane at
//! once. A parent is then won where any child is, and lost where all are: an OR of whole rows.
//!
//! When the turn passes the sides change places, which transposes the bits. When a man is captured
//! the result comes up from the tier below, transposed likewise. Each pass settles one distance, so
//! the log of the passes is the table. There are no counters and no scattered look-ups.
//!
//! The work goes with the rows and not with the positions. So lanes gain where few rows hold many
//! positions that matter, as on sparse boards. A game opts in through [`LaneGame`].

mod budget;
mod capture;
mod feed;
mod groups;
mod jump;
mod mailer;
mod opening;
mod panel;
mod pass;
mod rows;
mod rules;
mod sets;
mod slots;
mod solve;
mod solver;
mod stage;
mod state;
mod tile;
mod vector;

pub use panel::{Goals, Panel};
pub use rules::{Costs, LaneGame, Prospects, TableRows, Tactics};
pub use solver::ByLanes;
pub use vector::{LANES, Lanes};
