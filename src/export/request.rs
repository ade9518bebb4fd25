//! What is to be listed, and the rows that come of it.

use super::Filter;
use crate::base::Value;
use crate::catalog::{Game, Move, Position};

/// A position and what it is worth.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RatedPosition {
    /// The position.
    pub position: Position,
    /// Its value for the side to move.
    pub value: Value,
    /// If moves were asked for, those that keep its win, draw or loss, the best first.
    pub best: Vec<Move>,
    /// If they were asked for, what each of [`Position::moves`] is worth to the player who makes it.
    pub move_values: Vec<Value>,
}

/// How a sample is drawn. No position comes twice.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// The most positions.
    pub size: u64,
    /// What the choice depends on.
    pub seed: u64,
    /// Whether it is spread over tables, values and distances. If not, each is equally likely.
    pub balanced: bool,
}

/// What to export.
pub struct Export {
    /// The game.
    pub game: Game,
    /// The conditions.
    pub filter: Filter,
    /// Whether to keep to what play can reach.
    pub reachable: bool,
    /// Some positions, in place of all.
    pub sample: Option<Sample>,
    /// Whether each position comes with its best moves.
    pub moves: bool,
    /// Whether it comes with the value of each move.
    pub move_values: bool,
}
