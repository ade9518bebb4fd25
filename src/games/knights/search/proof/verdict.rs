//! What comes of checking a proof.

use crate::base::{Error, Value};
use crate::games::knights::{Jump, Position};

/// What a sound proof shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    /// The value for the side to move. A distance is that of the strategy's longest line.
    Value(Value),
    /// Neither side can force a win within this many turns of its own.
    NoWinWithin(u32),
}

/// The outcome of checking a sound proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Checked {
    /// What it shows.
    pub shown: Shown,
    /// The turns that were played against its answers.
    pub replies: u64,
}

/// A wrong step of a proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The jumps that lead to it. A proof of no win is not checked by lines, so it has none.
    pub line: Option<Vec<Jump>>,
    /// Where it is.
    pub position: Position,
    /// What is wrong there.
    pub cause: String,
}

/// Why a check ends early.
pub enum Halt {
    Wrong(Box<Fault>),
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}
