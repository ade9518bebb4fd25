//! What a game's positions offer.

use std::fmt::{self, Debug, Display};
use std::hash::Hash;

use super::{Tier, bare_move};
use crate::base::{Code, Error, Result, Value, quoted};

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

    /// The same board with the turn handed over, unless that would be illegal. It shows zugzwangs.
    fn passed(&self) -> Option<Self>;

    /// The table of an unfinished position, unless it is beyond all tables.
    fn table(&self) -> Option<Self::Tier>;

    /// Its table in [the other kind](Tier::in_other_kind), in a game that has two.
    fn other_table(&self) -> Option<Self::Tier> {
        None
    }

    /// Whether one of [`Rules::moves`] captures.
    fn captures(&self, _chosen: Self::Move) -> bool {
        false
    }

    /// The moves that remain of this turn, and the moves of a whole turn.
    fn turn(&self) -> (u32, u32) {
        (1, 1)
    }

    /// Reads a move as people type it, and says why if it is not legal here.
    fn read_move(&self, text: &str) -> Result<Self::Move> {
        let bare = bare_move(text).map_err(|it| it.in_text(text, "cannot be played"))?;
        let is_meant = |name: String| name == bare || name.eq_ignore_ascii_case(text.trim());
        self.moves().into_iter().find(|chosen| is_meant(chosen.to_string())).ok_or_else(|| {
            let advice = self.moves().first().map_or("the game is over".into(), |example| {
                format!("give a legal one, such as `{example}`")
            });
            Error::input(format!("{} is not a move here: {advice}", quoted(text)))
        })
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

    /// The board, drawn for a terminal. Commands print the position's text in any case.
    fn diagram(&self) -> String {
        String::new()
    }

    /// The exact value. `stored` reads the entry of a position that the given tier's index holds.
    ///
    /// Only a game whose tables leave unfinished positions out needs to say more than this.
    fn value(&self, stored: &mut impl FnMut(Self::Tier, &Self) -> Result<Code>) -> Result<Value> {
        match (self.ending(), self.table()) {
            (Some(value), _) => Ok(value),
            (None, Some(tier)) => stored(tier, self).map(Code::value),
            (None, None) => Err(Error::input(format!("no table holds `{self}`"))),
        }
    }

    /// The same from the tables of [the other kind](Tier::in_other_kind).
    fn value_by_other_kind(
        &self,
        stored: &mut impl FnMut(Self::Tier, &Self) -> Result<Code>,
    ) -> Result<Value> {
        self.value(stored)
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
