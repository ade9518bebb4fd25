//! Kubus Magikus and pawnless chess: one set of rules on three geometries.
//!
//! A [`Geometry`] gives the cells and the men's steps, and the rays, the symmetries, the index and
//! the kernel all follow from it. A tier is an [`Ending`]: the men that are left. `referee` states
//! the rules a second time, for `verify`.

mod board;
#[cfg(feature = "building")]
mod building;
mod cells;
mod ending;
mod estimate;
mod family;
mod geometry;
mod index;
#[cfg(feature = "building")]
mod kernel;
mod kings;
#[cfg(feature = "building")]
mod lanes;
mod material;
mod notation;
mod piece;
mod placement;
mod position;
#[cfg(feature = "building")]
mod referee;
mod selection;
#[cfg(feature = "building")]
mod setting;
mod tabulated;
#[cfg(feature = "building")]
mod verify;

pub use cells::Cell;
pub use ending::{Ending, MOST_MEN};
pub use geometry::{Geometry, Symmetry};
pub use index::{EndingIndex, EndingPositions};
#[cfg(feature = "building")]
pub use kernel::EndingKernel;
pub use material::Material;
pub use piece::{Man, Piece};
pub use position::{Move, Position};
#[cfg(feature = "building")]
pub use referee::{CubeReferee, Scene};
pub use selection::Selection;
