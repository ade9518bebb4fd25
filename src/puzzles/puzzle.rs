//! A puzzle, and its JSON.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::catalog::{Game, Move, Position};

/// The start of a turn, from which White wins in exactly so many turns by just one first turn.
///
/// It serialises as a line of `knightbreak puzzles --json`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Puzzle {
    /// The game that it was found in.
    pub game: Game,
    /// The position.
    pub position: Position,
    /// The winner's turns, the last included.
    pub turns: u32,
    /// The moves of the first turn. Any order of them that reaches the same position is as good.
    pub key: Vec<Move>,
    /// Best play by both sides to the end, starting with the key.
    pub solution: Vec<Move>,
    /// The men of both sides.
    pub men: u32,
    /// Whether the key neither captures, nor gives check, nor answers one. In Knight Break, check is
    /// an attack on an empty square of the far rank.
    pub quiet: bool,
    /// Whether the key threatens nothing in time, so that the defender loses by having to move.
    pub waiting: bool,
    /// The later turns of the solution for which the winner has another that serves as well.
    pub duals: u32,
    /// The first turns that fail to one defence alone, other than a win on the spot.
    pub tries: Vec<Try>,
}

/// A first turn that nearly solves a [`Puzzle`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Try {
    /// Its moves.
    pub moves: Vec<Move>,
    /// The moves of the only reply that holds out long enough.
    pub defence: Vec<Move>,
}

impl Puzzle {
    /// What `--game` takes to read the position.
    pub(crate) fn game_name(&self) -> String {
        self.position.family().map_or_else(|| self.game.to_string(), String::from)
    }
}

fn texts(moves: &[Move]) -> Vec<&str> {
    moves.iter().map(Move::as_str).collect()
}

impl Serialize for Puzzle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("game", &self.game_name())?;
        map.serialize_entry("position", &format_args!("{}", self.position))?;
        map.serialize_entry("turns", &self.turns)?;
        map.serialize_entry("key", &texts(&self.key))?;
        map.serialize_entry("solution", &texts(&self.solution))?;
        map.serialize_entry("distance", &self.solution.len())?;
        map.serialize_entry("men", &self.men)?;
        map.serialize_entry("quiet", &self.quiet)?;
        map.serialize_entry("waiting", &self.waiting)?;
        map.serialize_entry("duals", &self.duals)?;
        map.serialize_entry("tries", &self.tries)?;
        map.end()
    }
}

impl Serialize for Try {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("moves", &texts(&self.moves))?;
        map.serialize_entry("defence", &texts(&self.defence))?;
        map.end()
    }
}
