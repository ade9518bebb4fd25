//! The rules of a game, which know of no table.

use std::fmt::{self, Debug, Display};
use std::hash::Hash;

use crate::base::Value;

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

/// A legal or finished position. It prints in its game's notation, on one line.
pub trait Rules: Copy + Eq + Hash + Debug + Display + Send + Sync + 'static {
    /// A move, which prints in its game's notation.
    type Move: Copy + Eq + Debug + Display;

    /// The side to move.
    fn side(&self) -> Side;

    /// The value for the side to move, if the game is over.
    fn ending(&self) -> Option<Value>;

    /// Every legal move. A finished position has none.
    fn moves(&self) -> Vec<Self::Move>;

    /// The position after one of [`Rules::moves`].
    fn play(&self, chosen: Self::Move) -> Self;

    /// The same board with the turn handed over, unless that would be illegal. It shows zugzwangs.
    fn passed(&self) -> Option<Self>;

    /// The positions from which a pass leads to this start of a turn.
    fn passers(&self) -> impl Iterator<Item = Self> {
        self.passed().into_iter()
    }

    /// Whether one of [`Rules::moves`] captures.
    fn captures(&self, _chosen: Self::Move) -> bool {
        false
    }

    /// The moves that remain of this turn, and the moves of a whole turn.
    fn turn(&self) -> (u32, u32) {
        (1, 1)
    }

    /// The position with the colours swapped, which has the same value for its mover.
    /// A game that makes no use of this symmetry gives the position itself.
    fn colours_swapped(&self) -> Self {
        *self
    }

    /// What each symmetry that the index uses makes of the position, the identity included.
    fn images(&self) -> Vec<Self> {
        vec![*self]
    }
}

/// The number of sequences of exactly `depth` moves.
pub fn perft<P: Rules>(position: &P, depth: u32) -> u128 {
    match depth {
        0 => 1,
        1 => position.moves().len() as u128,
        _ => position.moves().into_iter().map(|m| perft(&position.play(m), depth - 1)).sum(),
    }
}
