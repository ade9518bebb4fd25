//! The proof of a draw or of a bound, which is version 2 of the file. It is never in memory whole.

use std::num::NonZeroU8;
use std::path::{Path, PathBuf};

use super::records::{Answer, Header, SEAL, unpack};
use crate::base::Result;
use crate::games::knights::Position;
use crate::games::knights::search::sealed::Sealed;

pub const VERSION: u32 = 2;
/// For how many of the attacker's turns a claim holds: 1 to 254, or for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Horizon(NonZeroU8);

impl Horizon {
    /// Longer than any number of turns.
    pub const FOREVER: Self = Self(NonZeroU8::MAX);

    /// So many turns, if they are 1 to 254.
    pub fn of(turns: u32) -> Option<Self> {
        Self::from_byte(turns.try_into().ok()?).filter(|&horizon| horizon != Self::FOREVER)
    }

    /// The number of turns, unless it is for ever.
    pub fn turns(self) -> Option<u32> {
        (self != Self::FOREVER).then_some(self.0.get().into())
    }

    /// What remains after a turn of the attacker, if anything does. For ever stays for ever.
    pub fn after_a_turn(self) -> Option<Self> {
        self.turns().map_or(Some(self), |turns| Self::of(turns - 1))
    }

    /// Its form in a file.
    pub(super) fn to_byte(self) -> u8 {
        self.0.get()
    }

    fn from_byte(byte: u8) -> Option<Self> {
        NonZeroU8::new(byte).map(Self)
    }
}

/// An answer of the defender, who is always given as White, and for how long it is said to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hold {
    /// The position, with White to move, and the turn.
    pub answer: Answer,
    /// After that turn, Black cannot force a win within this many of its own.
    pub horizon: Horizon,
}

/// An open file, which claims that neither side can force a win within a horizon.
#[derive(Debug)]
pub struct NoWinProof {
    /// Where it starts.
    pub position: Position,
    /// For ever, if it claims a draw.
    pub horizon: Horizon,
    /// The digests of the tables that it rests on, from one knight a side upward.
    pub tables: Vec<u64>,
    /// The number of its holds.
    pub answers: u32,
    file: Sealed,
    path: PathBuf,
}

impl NoWinProof {
    pub(super) fn read(file: Sealed, path: &Path) -> Result<Self> {
        let Header { position, claim, tables, answers, .. } =
            Header::read(VERSION, &mut file.body(), path)?;
        let horizon = Horizon::from_byte(claim).ok_or_else(|| Header::impossible(path))?;
        Ok(Self { position, horizon, tables, answers, file, path: path.to_owned() })
    }

    /// One pass over the file. The holds come in no set order, and a position may have several.
    pub fn holds(&self) -> Result<impl Iterator<Item = Result<Hold>> + Send> {
        let mut body = self.file.body();
        Header::read(VERSION, &mut body, &self.path)?;
        Ok(unpack(body, self.answers, &self.path)?.map(|record| {
            let (answer, [byte]) = record?;
            let no_turns = || SEAL.damaged(&self.path, "an answer holds for no turns");
            Ok(Hold { answer, horizon: Horizon::from_byte(byte).ok_or_else(no_turns)? })
        }))
    }
}
