//! Positions and moves as text.

mod fen;
mod legality;
mod moves;
mod read;
mod san;
mod write;

use super::{Move, Position};
use crate::base::Result;
use crate::game::Notation;

impl Notation for Position {
    fn read_move(&self, text: &str) -> Result<Move> {
        moves::read_move(self, text)
    }

    fn diagram(&self) -> String {
        write::diagram(self)
    }
}
