//! Probing, for any one game: a position goes through its tier's index to a slot of a table.
//!
//! A [`Shelf`] opens each table of a folder once, for all threads. A [`Prober`] belongs to one
//! thread, and remembers its tables so that it takes no lock. A [`Pool`] lends probers out.

mod pool;
mod prober;
mod shelf;

pub use pool::Pool;
pub use prober::{MOST_FORESEEN, Prober};
pub use shelf::{OpenTable, Shelf, false_directory, held_in, open_table};
