//! What a game's positions offer.

use std::fmt::{self, Debug, Display};
use std::hash::Hash;

use super::Tier;
use crate::base::{Code, Result, Value};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    /// The player who starts.
    White,
    /// The other player.
    Black,
}

impl Side {
    /// The other player.
    pub fn opponent(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }

    /// `w` or `b`, as in a position's text.
    pub(crate) fn letter(self) -> char {
        match self {
            Self::White => 'w',
            Self::Black => 'b',
        }
    }

    /// `white` or `black`, as JSON has it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::White => "white",
            Self::Black => "black",
        }
    }

    /// Who wins, if this side is to move in a position of that value.
    pub(crate) fn winner(self, value: Value) -> Option<Self> {
        match value {
            Value::Win(_) => Some(self),
            Value::Draw => None,
            Value::Loss(_) => Some(self.opponent()),
        }
    }
}

impl Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::White => "White",
            Self::Black => "Black",
        })
    }
}

/// A legal or finished position. It prints in its game's notation.
pub trait Rules: Copy + Eq + Hash + Debug + Display + Send + Sync + 'static {
    /// A move, which prints in its game's notation.
    type Move: Copy + Eq + Debug + Display;
    /// The tables of this game.
    type Tier: Tier<Position = Self>;

    /// The side to move.
    fn side(&self) -> Side;

    /// The value for the side to move, if the game is over.
    fn ending(&self) -> Option<Value>;

    /// Every legal move. A finished position has none.
    fn moves(&self) -> Vec<Self::Move>;

    /// The position after one of [`Rules::moves`].
    fn play(&self, chosen: Self::Move) -> Self;

    /// Whether one of [`Rules::moves`] captures.
    fn captures(&self, chosen: Self::Move) -> bool;

    /// Reads a move as people type it, and says why if it is not legal here.
    fn read_move(&self, text: &str) -> Result<Self::Move>;

    /// The position with the colours swapped, which has the same value for its mover.
    fn colours_swapped(&self) -> Self;

    /// The board, drawn for a terminal.
    fn diagram(&self) -> String;

    /// The exact value. `stored` reads the entry of a position that the given tier's index holds.
    fn value(&self, stored: &mut impl FnMut(Self::Tier, &Self) -> Result<Code>) -> Result<Value>;
}

/// The number of sequences of exactly `depth` moves.
pub fn perft<P: Rules>(position: &P, depth: u32) -> u128 {
    match depth {
        0 => 1,
        1 => position.moves().len() as u128,
        _ => position.moves().into_iter().map(|m| perft(&position.play(m), depth - 1)).sum(),
    }
}
