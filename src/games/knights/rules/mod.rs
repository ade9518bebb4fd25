//! The game itself, which knows of no table: boards, positions, jumps and their text.

pub mod board;
pub mod notation;
pub mod position;
pub mod squares;
pub mod variant;
