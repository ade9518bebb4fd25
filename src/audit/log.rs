//! The record of an audit's questions and answers, and reading it back for a replay.
//!
//! It is JSON Lines with no header, so any of its lines make a log too. That lets a user cut one
//! down to the few questions that set off a fault.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;
use serde::{Deserialize, Serialize};

use crate::base::{Error, Result, quoted};
use crate::catalog::{Position, TableId};

/// The longest answer fits, even if each of its bytes is escaped.
const LONGEST_LINE: u64 = 1 << 16;

/// One line of a log.
#[derive(Serialize, Deserialize)]
struct Exchange {
    position: String,
    /// `None` if the audit ended before one came.
    answer: Option<String>,
    /// A finished position does not tell which table it was drawn from.
    table: Option<String>,
}

/// A log that is being written.
pub struct Log {
    path: PathBuf,
    file: File,
}

impl Log {
    /// Fails if a log at this path would destroy anything but an earlier log.
    pub fn check_path(path: &Path, replayed: Option<&Path>) -> Result<()> {
        let Some(old) = path.metadata().ok().filter(|it| it.is_file() && it.len() > 0) else {
            return Ok(());
        };
        let replayed = replayed.and_then(|path| path.metadata().ok());
        let why = if replayed.is_some_and(|it| (it.dev(), it.ino()) == (old.dev(), old.ino())) {
            "is the log that is replayed"
        } else if Replay::open(path)?.is_an_audits() {
            return Ok(());
        } else {
            "exists and is no log of an audit"
        };
        let message = format!("{} {why}; give `--log` another path", path.display());
        Err(Error::coded("log_in_the_way", message).with("path", path.to_string_lossy()))
    }

    /// Starts a log, in place of any earlier one.
    pub fn create(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), file: File::create(path).map_err(Error::io(path))? })
    }

    /// Writes one line at once, so that the log is whole however the audit ends.
    pub fn add(&mut self, table: TableId, position: &Position, answer: Option<&str>) -> Result<()> {
        let (answer, table) = (answer.map(String::from), Some(table.name()));
        let exchange = Exchange { position: position.to_string(), answer, table };
        let line = serde_json::json!(exchange).to_string() + "\n";
        self.file.write_all(line.as_bytes()).map_err(Error::io(&self.path))
    }
}

/// A question of a log.
pub struct Logged {
    /// Its table's place among those of the game.
    pub part: usize,
    /// The position.
    pub position: Position,
    /// What the solver answered then.
    pub answer: Option<String>,
}

/// A log that is being read.
pub struct Replay {
    path: PathBuf,
    reader: BufReader<DecodeReaderBytes<File, Vec<u8>>>,
    lines: u64,
    questions: u64,
}

impl Replay {
    /// Opens a log.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| {
            Error::input(format!("cannot read {}: {error}; check the path", path.display()))
        })?;
        let reader = BufReader::new(DecodeReaderBytes::new(file));
        Ok(Self { path: path.to_owned(), reader, lines: 0, questions: 0 })
    }

    /// The next question, which must be about one of the game's tables.
    pub fn question(&mut self, game: &str, tables: &[TableId]) -> Result<Option<Logged>> {
        let Some(Exchange { position: text, answer, table }) = self.exchange()? else {
            let is_empty = self.questions == 0;
            return if is_empty { Err(self.bad("it holds no question")) } else { Ok(None) };
        };
        let position = Position::parse(&text, Some(game)).map_err(|error| self.bad(error))?;
        let table = position.table().or_else(|| TableId::from_name(&table?));
        let part = tables.iter().position(|&known| Some(known) == table).ok_or_else(|| {
            self.bad(format!("{} is in no table of {game}; name the log's game", quoted(&text)))
        })?;
        self.questions += 1;
        Ok(Some(Logged { part, position, answer }))
    }

    /// Files of claims and exports have a `position` too, but no `table`.
    fn is_an_audits(&mut self) -> bool {
        matches!(self.exchange(), Ok(Some(Exchange { table: Some(_), .. })))
    }

    fn exchange(&mut self) -> Result<Option<Exchange>> {
        let mut line = String::new();
        while line.trim().is_empty() {
            line.clear();
            let read = self.reader.by_ref().take(LONGEST_LINE).read_line(&mut line);
            if read.map_err(|error| self.bad(error))? == 0 {
                return Ok(None);
            }
            self.lines += 1;
        }
        let refused = |_| self.bad("it is not a line that `audit --log` writes");
        serde_json::from_str(&line).map(Some).map_err(refused)
    }

    fn bad(&self, why: impl std::fmt::Display) -> Error {
        let (path, line) = (self.path.to_string_lossy(), self.lines.max(1));
        let message = format!("cannot replay line {line} of {path}: {why}");
        Error::coded("bad_log", message).with("path", path).with("line", line)
    }
}
