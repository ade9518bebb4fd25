//! Probing: a position goes in, its value and moves come out.

mod analysis;
mod folder;
mod prober;

pub use analysis::{Analysis, Line, LineEnd, RatedMove, Verdict};
pub use folder::{OpenTable, Tablebase};
pub use prober::Prober;
