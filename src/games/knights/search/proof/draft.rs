//! A proof in the making: its answers go out as they come, and its header is known only at the end.

use std::io::Write;
use std::path::{Path, PathBuf};

use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::records::{Answer, Header, SEAL};
use super::{Hold, Horizon, WinProof, no_win_file, win_file};
use crate::base::{Error, Result};
use crate::games::knights::Position;
use crate::store::Preamble;

/// Turns answers into records. Whoever takes those packs them.
pub struct Draft<W: ?Sized> {
    /// What messages call the proof.
    pub(crate) path: PathBuf,
    previous: Answer,
    answers: u32,
    most_answers: u32,
    pub(crate) records: W,
}

impl<W: Write + ?Sized> Draft<W> {
    pub(crate) fn new(path: &Path, records: W) -> Self
    where
        W: Sized,
    {
        let (path, previous) = (path.to_owned(), Answer::default());
        Self { path, previous, answers: 0, most_answers: u32::MAX, records }
    }

    /// The number of answers so far.
    pub fn answers(&self) -> u32 {
        self.answers
    }

    /// Adds a hold. The file is smallest if similar positions come together.
    pub fn add(&mut self, Hold { answer, horizon }: Hold) -> Result<()> {
        self.record(answer, &[horizon.to_byte()])
    }

    /// The header for the holds that have been added.
    pub(crate) fn header_of_no_win(
        &self,
        position: Position,
        horizon: Horizon,
        tables: Vec<u64>,
    ) -> Header {
        let (version, claim) = (no_win_file::VERSION, horizon.to_byte());
        Header { version, position, claim, tables, answers: self.answers }
    }

    /// Adds all of a win, and gives its header.
    pub(crate) fn add_win(&mut self, proof: &WinProof) -> Result<Header> {
        proof.answers.iter().try_for_each(|&answer| self.record(answer, &[]))?;
        let (version, claim, tables) =
            (win_file::VERSION, proof.winner as u8, proof.tables.clone());
        Ok(Header { version, position: proof.position, claim, tables, answers: self.answers })
    }

    fn record(&mut self, answer: Answer, more: &[u8]) -> Result<()> {
        if self.answers == self.most_answers {
            let cause =
                format!("the proof needs over {} answers; search fewer turns", self.answers);
            return Err(Error::Resources(cause));
        }
        self.answers += 1;
        let bytes = answer.to_bytes(&std::mem::replace(&mut self.previous, answer));
        let written = self.records.write_all(&bytes).and_then(|()| self.records.write_all(more));
        written.map_err(Error::io(&self.path))
    }
}

impl Draft<Vec<u8>> {
    /// A proof whose records take at most about this much memory.
    pub(crate) fn in_memory(bytes: u64) -> Self {
        let most_answers =
            (bytes.min(SEAL.most_bytes as u64 / 2) / (Answer::BYTES as u64 + 1)) as u32;
        Self { most_answers, ..Self::new(Path::new("the proof"), Vec::new()) }
    }

    /// The whole file. It needs no C, and so is packed less tightly than by the command.
    pub(crate) fn into_bytes(self, header: &Header) -> Vec<u8> {
        let packed = compress_to_vec(&self.records[..], CompressionLevel::Fastest);
        let body = [header.to_bytes(), packed].concat();
        [Preamble::of(header.version, &body).to_bytes(SEAL.magic), body].concat()
    }
}
