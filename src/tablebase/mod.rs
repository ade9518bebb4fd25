//! Probing: a position goes in, its value and moves come out.

mod folder;
mod prober;

pub use folder::{OpenTable, Tablebase};
pub use prober::Prober;
