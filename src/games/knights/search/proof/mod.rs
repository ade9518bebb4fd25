//! Proofs, and checkers that use none of the search.
//!
//! A proof is one side's strategy: its **answer** in each position that needs one. A checker plays
//! the answers against every turn of the other side, so a mistake of the search cannot pass.
//!
//! - A [`WinProof`] must end every line with a win, so no position may come round again.
//! - A [`NoWinProof`] has a strategy for each side, which must only not lose, for some turns or
//!   for ever.
//!
//! The checkers' rules are the referee's, and the two shortcuts of `plain_turns`. These are twins
//! of the search's on purpose: they must share no code with it.

mod draft;
mod ledger;
mod no_win_checker;
mod no_win_file;
mod plain_turns;
mod records;
mod verdict;
mod win_checker;
mod win_file;

use std::path::Path;

pub use draft::Draft;
pub use no_win_file::{Hold, Horizon, NoWinProof};
pub use records::{Answer, Header, SEAL, ZSTD_WINDOW_LOG};
use verdict::Halt;
pub use verdict::{Checked, Fault, Shown};
pub use win_file::{MOST_ANSWERS, WinProof};

use super::sealed::Sealed;
use crate::base::{Error, Progress, Result};
use crate::game::Tier;
use crate::games::knights::{KnightTier, Position};
use crate::tablebase::{Shelf, digest_by_probing, held_in};

/// A proof of either kind. Reading one checks its form, but not that it is sound.
#[derive(Debug)]
pub enum Proof {
    /// Version 1 of the file.
    Win(WinProof),
    /// Version 2.
    NoWin(NoWinProof),
}

impl Proof {
    /// Opens a file, and refuses one that is damaged or past a limit.
    pub fn read(path: &Path) -> Result<Self> {
        Self::unseal(SEAL.open(path)?, path)
    }

    /// The same for a file's bytes.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        let name = Path::new("the data");
        Self::unseal(SEAL.open_bytes(bytes, name)?, name)
    }

    fn unseal(file: Sealed, path: &Path) -> Result<Self> {
        match file.version {
            win_file::VERSION => WinProof::read(&file, path).map(Self::Win),
            _ => NoWinProof::read(file, path).map(Self::NoWin),
        }
    }

    /// Where it starts.
    pub fn position(&self) -> Position {
        match self {
            Self::Win(proof) => proof.position,
            Self::NoWin(proof) => proof.position,
        }
    }

    /// The digests of the tables that it rests on, from one knight a side upward.
    pub fn tables(&self) -> &[u64] {
        match self {
            Self::Win(proof) => &proof.tables,
            Self::NoWin(proof) => &proof.tables,
        }
    }

    /// The number of its answers.
    pub fn answers(&self) -> u64 {
        match self {
            Self::Win(proof) => proof.answers.len() as u64,
            Self::NoWin(proof) => proof.answers.into(),
        }
    }

    /// Checks it. An error means that it could not be checked, and a fault that it is wrong.
    ///
    /// A [`NoWinProof`] is checked on the current pool of threads, with `memory` bytes for the
    /// positions that wait for their answers.
    pub fn check(
        &self,
        shelf: &Shelf,
        memory: u64,
        progress: &dyn Progress,
    ) -> Result<Result<Checked, Fault>> {
        self.expect_its_tables(shelf, progress)?;
        progress.begin("Checking the proof", Some(self.answers()));
        let outcome = match self {
            Self::Win(proof) => win_checker::check(proof, shelf, progress),
            Self::NoWin(proof) => no_win_checker::check(proof, shelf, memory, progress),
        };
        match outcome {
            Ok(checked) => Ok(Ok(checked)),
            Err(Halt::Wrong(fault)) => Ok(Err(*fault)),
            Err(Halt::Failed(error)) => Err(error),
        }
    }

    fn expect_its_tables(&self, shelf: &Shelf, progress: &dyn Progress) -> Result<()> {
        for (knights, &digest) in (1..).zip(self.tables()) {
            let tier = KnightTier { knights, ..self.position().tier() };
            let tier = held_in(shelf.folder(), tier).unwrap_or(tier);
            let open = shelf.table(tier)?;
            // The proof may have been written beside the other kind of table.
            let of_other = || tier.in_other_kind().map(|it| digest_by_probing(shelf, it, progress));
            if open.table.summary().digest != digest && of_other().transpose()? != Some(digest) {
                return Err(Error::Resources(format!(
                    "the proof rests on a table {} with the digest {digest:016x}, but {} has \
                     another; run `knightbreak verify {}` to see whether yours is right",
                    tier.name(),
                    open.table.path().display(),
                    tier.game()
                )));
            }
        }
        Ok(())
    }
}
