//! The planes and actions of one game.

use knightbreak::unstable::python as inside;
use knightbreak::{Error, Side};
use pyo3::prelude::*;

use crate::error::Raised;
use crate::position::Position;

#[derive(PartialEq, Eq)]
#[pyclass(frozen, eq, module = "knightbreak._native")]
pub struct Encoding(pub inside::Encoding);

impl Encoding {
    /// The bytes of each position's planes.
    pub fn split<'a>(
        &self,
        planes: &'a [u8],
        rows: usize,
    ) -> Result<impl Iterator<Item = &'a [u8]> + use<'a>, Error> {
        let bytes = self.0.shape().iter().product();
        if planes.len() != rows * bytes {
            return Err(Error::input(format!("the planes must have {bytes} bytes a position")));
        }
        Ok(planes.chunks(bytes))
    }
}

#[pymethods]
impl Encoding {
    #[staticmethod]
    fn of_game(game: &str) -> Result<Option<Self>, Raised> {
        Ok(inside::Encoding::of_game(game.parse::<knightbreak::Game>()?).map(Self))
    }

    #[staticmethod]
    fn of_size(ranks: usize, files: usize) -> Result<Self, Raised> {
        Ok(Self(inside::Encoding::of_size(ranks, files)?))
    }

    fn shape(&self) -> (usize, usize, usize) {
        self.0.shape().into()
    }

    fn actions(&self) -> usize {
        self.0.actions()
    }

    fn jumps(&self) -> u32 {
        self.0.turn()
    }

    fn read(&self, planes: &[u8], is_white: bool, jumps_left: u32) -> Result<Position, Raised> {
        let planes = self.split(planes, 1)?.next().unwrap_or_default();
        Ok(self.0.read(planes, side(is_white), jumps_left)?.into())
    }

    fn move_text(&self, is_white: bool, action: usize) -> Option<String> {
        self.0.move_text(side(is_white), action)
    }
}

fn side(is_white: bool) -> Side {
    if is_white { Side::White } else { Side::Black }
}
