//! Probing, for any one game: a position goes through its tier's index to a slot of a table.
//!
//! A [`Shelf`] opens each table of a folder once, for all threads. A [`Prober`] belongs to one
//! thread, and remembers its tables so that it takes no lock. A [`Pool`] lends probers out.
//! Tables that are [`Loaded`] need no prober.

mod digest;
mod loaded;
mod open_table;
mod pool;
mod prober;
mod shelf;
mod values;

pub use digest::digest_by_probing;
pub use loaded::{Loaded, LoadedTable};
pub use open_table::{OpenTable, false_directory, held_in, open_table};
pub use pool::Pool;
pub use prober::{MOST_FORESEEN, Prober};
pub use shelf::Shelf;
pub use values::expect_room;
