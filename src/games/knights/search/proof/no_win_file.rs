//! The proof of a draw or of a bound, which is version 2 of the file. It is never in memory whole.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::num::NonZeroU8;
use std::path::{Path, PathBuf};

use zstd::stream::raw::CParameter;

use super::records::{Answer, Header, SEAL, ZSTD_WINDOW_LOG, unpack};
use crate::base::{Error, Result};
use crate::games::knights::Position;
use crate::games::knights::search::sealed::{Sealed, folder_of, read_from};

const VERSION: u32 = 2;
/// Higher levels would take longer than finding the answers does.
const ZSTD_LEVEL: i32 = 12;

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
        let Header { position, claim, tables, answers } = Header::read(&mut file.body(), path)?;
        let horizon = Horizon::from_byte(claim).ok_or_else(|| Header::impossible(path))?;
        Ok(Self { position, horizon, tables, answers, file, path: path.to_owned() })
    }

    /// One pass over the file. The holds come in no set order, and a position may have several.
    pub fn holds(&self) -> Result<impl Iterator<Item = Result<Hold>> + Send> {
        let mut body = self.file.body();
        Header::read(&mut body, &self.path)?;
        Ok(unpack(body, self.answers, &self.path)?.map(|record| {
            let (answer, [byte]) = record?;
            let no_turns = || SEAL.damaged(&self.path, "an answer holds for no turns");
            Ok(Hold { answer, horizon: Horizon::from_byte(byte).ok_or_else(no_turns)? })
        }))
    }
}

/// Packs holds as they come. Dropped, it leaves nothing behind.
pub struct NoWinWriter {
    path: PathBuf,
    /// It fills a file without a name, since the header and the checksum are known only at the end.
    packer: BufWriter<zstd::Encoder<'static, File>>,
    previous: Answer,
    answers: u32,
}

impl NoWinWriter {
    /// Starts a proof that will have this path.
    pub fn create(path: &Path) -> Result<Self> {
        let start = || -> io::Result<_> {
            let mut packer =
                zstd::Encoder::new(tempfile::tempfile_in(folder_of(path))?, ZSTD_LEVEL)?;
            for log in [CParameter::WindowLog, CParameter::HashLog, CParameter::ChainLog] {
                packer.set_parameter(log(ZSTD_WINDOW_LOG))?;
            }
            Ok(BufWriter::new(packer))
        };
        let packer = start().map_err(Error::io(path))?;
        Ok(Self { path: path.to_owned(), packer, previous: Answer::default(), answers: 0 })
    }

    /// The number of holds so far.
    pub fn answers(&self) -> u32 {
        self.answers
    }

    /// Adds a hold. The file is smallest if similar positions come together.
    pub fn add(&mut self, Hold { answer, horizon }: Hold) -> Result<()> {
        self.answers = self.answers.checked_add(1).ok_or_else(|| {
            Error::Resources(format!("the proof needs over {} answers; lower --turns", u32::MAX))
        })?;
        let bytes = answer.to_bytes(&std::mem::replace(&mut self.previous, answer));
        (self.packer.write_all(&bytes).and_then(|()| self.packer.write_all(&[horizon.0.get()])))
            .map_err(Error::io(&self.path))
    }

    /// Writes the file with this claim, whole or not at all.
    pub fn finish(self, position: Position, horizon: Horizon, tables: Vec<u64>) -> Result<()> {
        let header = Header { position, claim: horizon.0.get(), tables, answers: self.answers };
        let (header, packer) = (header.to_bytes(), self.packer.into_inner());
        let packed = packer.map_err(io::Error::from).and_then(zstd::Encoder::finish);
        let packed = packed.map_err(Error::io(&self.path))?;
        SEAL.write(&self.path, VERSION, || header[..].chain(read_from(&packed, 0)))
    }
}
