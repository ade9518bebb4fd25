//! Hexapawn: the worked example of `docs/adding-a-game.md`, which leaves all that it can to defaults.
//!
//! Each side starts with a rank of pawns. A pawn steps forward to an empty square, or captures one
//! square diagonally forward. A side wins by reaching the far rank, or by leaving the other no move.

mod board;
mod family;
mod notation;
mod position;
mod tier;

pub use board::{Board, Square, Squares};
pub use position::{Move, Position};
pub use tier::{PawnIndex, PawnTier};
