//! Positions and moves of any game.

use std::fmt;

use super::{Position, TableId, with_position};
use crate::base::{Result, Value};
use crate::game::{self, Notation, Rules, Side, Tabulated};
use crate::games::Family;

/// A legal move, with the position that it leads to. It prints as from-square then to-square.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    text: String,
    captures: bool,
    after: Position,
}

impl Move {
    pub(crate) fn new<P: Rules + Into<Position>>(position: &P, chosen: P::Move) -> Self {
        let (captures, after) = (position.captures(chosen), position.play(chosen).into());
        Self { text: chosen.to_string(), captures, after }
    }

    /// The move's text, such as `a1c2`.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether it captures.
    pub fn is_capture(&self) -> bool {
        self.captures
    }

    /// The position that it leads to.
    pub fn after(&self) -> Position {
        self.after
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl Position {
    /// The side to move.
    pub fn side(&self) -> Side {
        with_position!(self, position => position.side())
    }

    /// The value for the side to move, if the game is over.
    pub fn ending(&self) -> Option<Value> {
        with_position!(self, position => position.ending())
    }

    /// Every legal move. A finished position has none.
    pub fn moves(&self) -> Vec<Move> {
        with_position!(self, position => {
            position.moves().into_iter().map(|chosen| Move::new(&position, chosen)).collect()
        })
    }

    /// Reads a move as people type it, and says why if it is not legal here.
    pub fn parse_move(&self, text: &str) -> Result<Move> {
        with_position!(self, position => Ok(Move::new(&position, position.read_move(text)?)))
    }

    /// The board, drawn for a terminal.
    pub fn diagram(&self) -> String {
        with_position!(self, position => position.diagram())
    }

    /// The number of sequences of exactly `depth` moves.
    pub(crate) fn perft(&self, depth: u32) -> u128 {
        with_position!(self, position => game::perft(&position, depth))
    }

    /// What `game` must be to read this position's text again, if it needs one.
    pub(crate) fn family(&self) -> Option<&'static str> {
        with_position!(self, position: F => F::needed_name(&position))
    }

    /// The moves that remain of this turn, and the moves of a whole turn.
    pub(crate) fn turn(&self) -> (u32, u32) {
        with_position!(self, position => position.turn())
    }

    /// The same board with the turn handed over, unless the game is over or that would be illegal.
    pub(crate) fn passed(&self) -> Option<Self> {
        let passed = with_position!(self, position => position.passed().map(Self::from));
        passed.filter(|_| self.ending().is_none())
    }

    /// The table that an unfinished position belongs to. With all below it, it answers any probe.
    /// A position with more men than any table has none.
    pub(crate) fn table(&self) -> Option<TableId> {
        let table = with_position!(self, position => position.table().map(TableId::from));
        table.filter(|_| self.ending().is_none())
    }

    /// See [`Family::is_calm`].
    pub(crate) fn is_calm(&self) -> bool {
        with_position!(self, position: F => F::is_calm(&position))
    }

    /// See [`Family::parents`].
    pub(crate) fn parents(&self) -> Vec<Self> {
        with_position!(self, position: F => F::parents(&position).into_iter().map(Self::from).collect())
    }

    /// See [`Family::can_capture_far`].
    pub(crate) fn can_capture_far(&self) -> bool {
        with_position!(self, position: F => F::can_capture_far(&position))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_position!(self, position => position.fmt(f))
    }
}
