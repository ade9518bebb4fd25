//! Files of claims as people save them: CSV in its dialects, JSON, EPD and PGN.
//!
//! Every format comes down to the same [`Cells`] of text, so nothing here knows a position or a
//! move. A file is a stream: memory does not grow with it, a row that cannot be read hides no other,
//! and a row that comes down a pipe is handed on before the next is waited for.

mod columns;
mod delimited;
mod dialect;
mod epd;
mod json;
mod layout;
mod pgn;
mod rows;
mod text;

use std::io::Read;

use columns::Unchecked;
use layout::{Layout, Title};
pub use rows::WrittenClaim;
use rows::{Step, is_fence, is_remark};
use text::{Line, Text, too_long};

use super::Cells;
use crate::base::{Error, Result};

/// A batch ends at so many rows, or once its cells have so many bytes.
const BATCH_ROWS: usize = 256;
const BATCH_BYTES: usize = 1 << 16;

/// What a file holds beside its claims.
#[derive(Clone, Copy, Default)]
pub struct PassedOver<'a> {
    /// The lines of text above the header or the first claim.
    pub title_lines: u64,
    /// The names of columns, or of JSON's keys.
    pub columns: &'a [String],
    /// The names of EPD's operations.
    pub operations: &'a [String],
}

/// An open file of claims.
pub struct Sheet<R> {
    text: Text<R>,
    layout: Layout,
    title: Title,
    unchecked: Unchecked,
    /// What ended the reading. It is told after the rows that came before it.
    failure: Option<Error>,
    ended: bool,
}

impl<R: Read> Sheet<R> {
    /// Reads up to the first claim. Messages call the file by `name`.
    pub fn open(name: &str, source: R) -> Result<Self> {
        let (mut text, mut unchecked) = (Text::open(name, source)?, Unchecked::default());
        let (layout, title) = layout::find(&mut text, &mut unchecked)?;
        Ok(Self { text, layout, title, unchecked, failure: None, ended: false })
    }

    /// What has been passed over so far.
    pub fn passed_over(&self) -> PassedOver<'_> {
        let title = PassedOver { title_lines: self.title.lines, ..PassedOver::default() };
        match self.layout {
            Layout::Epd => PassedOver { operations: &self.unchecked.0, ..title },
            _ => PassedOver { columns: &self.unchecked.0, ..title },
        }
    }

    /// The next claims. It waits for input only while it has none, so a pipe is answered at once.
    pub fn batch(&mut self) -> Result<Option<Vec<WrittenClaim>>> {
        let (mut claims, mut bytes) = (std::mem::take(&mut self.title.claims), 0);
        while !self.ended && claims.len() < BATCH_ROWS && bytes < BATCH_BYTES {
            if !claims.is_empty() && self.text.would_wait() {
                break;
            }
            match self.step() {
                Ok(Step::Claim(claim)) => {
                    bytes += claim.cells.as_ref().map_or(0, Cells::bytes);
                    claims.push(claim);
                }
                Ok(Step::Nothing) => {}
                Ok(Step::End) => self.ended = true,
                Err(error) => (self.failure, self.ended) = (Some(error), true),
            }
        }
        if claims.is_empty() {
            return self.failure.take().map_or(Ok(None), Err);
        }
        Ok(Some(claims))
    }

    fn step(&mut self) -> Result<Step> {
        let Self { text, layout, unchecked, .. } = self;
        if let Layout::JsonArray(array) = layout {
            return array.step(text, unchecked);
        }
        let Some(Line { number, text: line }) = text.line()? else { return Ok(Step::End) };
        // DOS programs end a file with Ctrl-Z.
        let cells = match (line.as_deref().map(|line| line.trim_end_matches('\u{1a}')), layout) {
            (None, _) => Some(Err(too_long())),
            (Some(line), _) if is_fence(line) => None,
            (Some(line), Layout::Delimited(rows)) => rows.row((number, line), text, unchecked)?,
            (Some(line), _) if line.trim().is_empty() || is_remark(line) => None,
            (Some(line), Layout::Pgn) => pgn::game(line, text)?,
            (Some(line), Layout::Epd) => Some(epd::cells(line, unchecked)),
            (Some(line), _) => Some(json::cells(line, unchecked)),
        };
        Ok(cells.map_or(Step::Nothing, |cells| Step::Claim(WrittenClaim { row: number, cells })))
    }
}
