//! What every command shares: the folder of tables, and the way to print.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Exit;
use crate::base::{Error, Result, default_folder};
use crate::catalog::Tablebase;

/// The common options.
pub struct Context {
    /// The folder of the tables.
    pub folder: PathBuf,
    /// Whether results are JSON.
    pub json: bool,
    /// The memory of the program that runs the command in its own process, as Python does.
    pub held: u64,
}

impl Context {
    pub(super) fn new(folder: Option<PathBuf>, json: bool, held: u64) -> Self {
        Self { folder: folder.unwrap_or_else(default_folder), json, held }
    }

    /// Opens the folder of tables.
    pub fn tablebase(&self) -> Result<Tablebase> {
        Tablebase::open(&self.folder)
    }

    /// Prints one result at once: as a line of JSON, or as the text for people.
    pub fn print<T: Display>(&self, json: &impl Serialize, text: impl FnOnce() -> T) -> Result<()> {
        let mut out = io::stdout().lock();
        let written = if self.json {
            let line = serde_json::to_string(json).map_err(|error| output_error(error.into()))?;
            writeln!(out, "{line}")
        } else {
            writeln!(out, "{}", text())
        };
        written.and_then(|()| out.flush()).map_err(output_error)
    }

    /// The exit code of a verdict. A report that could not be printed does not hide it.
    pub fn conclude(&self, verdict: Exit, printed: Result<()>) -> Exit {
        verdict.and(printed.map_or_else(|error| self.report(&error), |()| Exit::Done))
    }

    /// Tells of an error, and gives its exit code. A reader that has gone is no error.
    pub fn report(&self, error: &Error) -> Exit {
        self.report_from("", error)
    }

    /// The same, after a word on where it arose. Each line is one write, since ranks share a terminal.
    pub fn report_from(&self, origin: &str, error: &Error) -> Exit {
        if reader_has_gone(error) {
            return Exit::Done;
        }
        if self.json {
            io::stdout()
                .write_all(format!("{}\n", serde_json::json!(error.data())).as_bytes())
                .ok();
        }
        io::stderr().write_all(format!("error: {origin}{error}\n").as_bytes()).ok();
        error.into()
    }
}

/// Whether the output's pipe was closed.
pub fn reader_has_gone(error: &Error) -> bool {
    matches!(error, Error::Io { source, .. } if source.kind() == io::ErrorKind::BrokenPipe)
}

/// For `map_err` on writes to standard output.
pub fn output_error(error: io::Error) -> Error {
    Error::io(Path::new("standard output"))(error)
}
