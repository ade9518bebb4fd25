//! The proof of a win, which is version 1 of the file. It is held in memory whole.

use std::path::Path;

use super::records::{Answer, Header, SEAL, colour, unpack};
use crate::base::{Error, Result};
use crate::game::Side;
use crate::games::knights::Position;
use crate::games::knights::search::sealed::Sealed;

pub const VERSION: u32 = 1;
/// The most answers that the proof of a win may have.
pub const MOST_ANSWERS: usize = 1 << 25;
/// A strategy that is claimed to win.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WinProof {
    /// Where it starts.
    pub position: Position,
    /// Who wins.
    pub winner: Side,
    /// The digests of the tables that it rests on, from one knight a side upward.
    pub tables: Vec<u64>,
    /// The winner's, in rising order, with one for each position. Wins within the turn are left out.
    pub answers: Vec<Answer>,
}

impl WinProof {
    pub(super) fn read(file: &Sealed, path: &Path) -> Result<Self> {
        let mut body = file.body();
        let Header { position, claim, tables, answers: count, .. } =
            Header::read(VERSION, &mut body, path)?;
        let winner = colour(claim).ok_or_else(|| Header::impossible(path))?;
        if count as usize > MOST_ANSWERS {
            let cause = format!("it claims {count} answers, over the limit of {MOST_ANSWERS}");
            return Err(SEAL.damaged(path, &cause));
        }
        let mut answers = Vec::<Answer>::new();
        for record in unpack(body, count, path)? {
            let (answer, []) = record?;
            if answers.last().is_some_and(|previous| previous.key() >= answer.key()) {
                return Err(SEAL.damaged(path, "its answers are out of order"));
            }
            answers.try_reserve(1).map_err(|_| {
                let mib = (count as usize * size_of::<Answer>()) >> 20;
                Error::Resources(format!("the proof needs over {mib} MiB; allow more memory"))
            })?;
            answers.push(answer);
        }
        Ok(Self { position, winner, tables, answers })
    }
}
