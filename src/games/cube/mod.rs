//! Kubus Magikus and pawnless chess: one set of rules, one index and one kernel on three geometries.

mod board;
mod cells;
mod ending;
mod estimate;
mod geometry;
mod index;
mod kernel;
mod kings;
mod material;
mod notation;
mod piece;
mod placement;
mod position;
mod referee;
mod selection;
pub(crate) mod verify;

pub use cells::Cell;
pub use ending::{Ending, MOST_MEN};
pub use geometry::{Geometry, Symmetry};
pub use index::{EndingIndex, EndingPositions};
pub use kernel::EndingKernel;
pub use material::Material;
pub use piece::{Man, Piece};
pub use position::{Move, Position};
pub use selection::Selection;
