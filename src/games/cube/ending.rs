//! A tier of this family: all positions of one geometry with the same men.

use super::kernel::EndingKernel;
use super::{EndingIndex, EndingPositions, Geometry, Material, Piece, estimate};
use crate::base::{Error, Result};
use crate::engine::counters::{AnyKernel, ByCounters};
use crate::engine::{Solvable, Solver};
use crate::game::{Numbering, Side, Tier, TierSize};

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

    /// The ending that a table's name stands for.
    pub fn from_name(name: &str) -> Option<Self> {
        let ending =
            name.replacen('-', ":", 1).parse::<super::Selection>().ok()?.endings().pop()?;
        (ending.name() == name).then_some(ending)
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

impl Tier for Ending {
    type Position = super::Position;
    type Index = EndingIndex;

    fn name(&self) -> String {
        format!("{}-{}", self.geometry, self.material)
    }

    fn game(&self) -> String {
        format!("{}:{}", self.geometry, self.material)
    }

    fn planes(&self) -> usize {
        2
    }

    fn below(&self) -> Vec<Self> {
        let mut below = Vec::new();
        for smaller in self.material.others().map(|(side, piece)| self.without(side, piece)) {
            if !below.contains(&smaller) {
                below.push(smaller);
            }
        }
        below
    }

    fn size(&self) -> TierSize {
        estimate::size(*self)
    }

    fn index(&self) -> Result<EndingIndex> {
        Ok(EndingIndex::new(*self))
    }

    fn numbering(&self) -> impl Numbering<Position = super::Position> + use<> {
        EndingPositions::new(*self)
    }
}

impl Solvable for Ending {
    fn solvers(&self) -> Vec<Box<dyn Solver>> {
        let ending = *self;
        vec![ByCounters::with_kernel(ending, estimate::counter_costs, move |below, cpu| {
            Ok(AnyKernel::new(EndingKernel::new(ending, &below, cpu)))
        })]
    }
}
