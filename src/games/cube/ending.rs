//! A tier of this family: all positions of one geometry with the same men.

use super::{Geometry, Material, Piece, Position};
use crate::base::{Error, Result};
use crate::game::Side;

/// The most men that a table may have, kings included.
pub const MOST_MEN: usize = 5;

/// One table. White is the stronger side. Plane 0 has White to move, and plane 1 Black.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ending {
    geometry: Geometry,
    material: Material,
}

impl Ending {
    /// The table that holds this material, whichever colour has the stronger side.
    #[inline]
    pub fn new(geometry: Geometry, material: Material) -> Result<Self> {
        match material.men() {
            ..=MOST_MEN => Ok(Self { geometry, material: material.stronger_first() }),
            men => Err(Error::input(format!(
                "no table holds a position of {men} men; give one of at most {MOST_MEN}, \
                 kings included"
            ))),
        }
    }

    /// The game.
    pub fn geometry(&self) -> Geometry {
        self.geometry
    }

    /// The men.
    pub fn material(&self) -> Material {
        self.material
    }

    /// The side to move in a plane.
    #[inline(always)]
    pub fn side_to_move(plane: usize) -> Side {
        if plane == 0 { Side::White } else { Side::Black }
    }

    /// The ending that the capture of one of its men leads to.
    pub(super) fn without(&self, side: Side, piece: Piece) -> Self {
        Self { material: self.material.without(side, piece).stronger_first(), ..*self }
    }
}

impl Position {
    /// The ending that the position belongs to, unless it has too many men for a table.
    pub fn tier(&self) -> Result<Ending> {
        Ending::new(self.geometry(), self.material())
    }
}
