//! Rows under a header: CSV and TSV.

use std::io::Read;

use super::columns::{Columns, Unchecked};
use super::dialect::{BadQuote, Dialect};
use super::text::{LONGEST_ROW, Text};
use crate::base::{Error, Result};
use crate::claims::Cells;

/// Quoted cells may spread a row over so many lines.
const TALLEST_ROW: usize = 200;

/// The rows of a file that has a header.
pub struct Delimited {
    pub dialect: Dialect,
    /// The columns of the latest header.
    pub columns: Columns,
}

impl Delimited {
    /// Reads the row that starts with this line. An empty row, a remark or a header gives `None`.
    pub fn row(
        &mut self,
        line: &str,
        text: &mut Text<impl Read>,
        unchecked: &mut Unchecked,
    ) -> Result<Option<Result<Cells>>> {
        let row = match self.dialect.cells(line) {
            Err(BadQuote::Open) => self.with_next_lines(line, text)?,
            row => row.ok(),
        };
        let Some(row) = row else { return Ok(Some(Err(unpaired_quotes()))) };
        if row.iter().all(String::is_empty) || declared_delimiter(line).is_some() {
            return Ok(None);
        }
        // Files get joined, so any row may be the header of those below it.
        Ok(match if self.may_be_header(&row) { header(&row) } else { Ok(None) } {
            Err(error) => Some(Err(error)),
            Ok(Some(columns)) => {
                unchecked.add_columns(&row, &columns);
                self.columns = columns;
                None
            }
            Ok(None) => (!self.is_remark(&row)).then(|| self.cells(row)),
        })
    }

    /// Goes on with a row whose line ends inside quotes. Unless the next lines complete it
    /// properly, they stay rows of their own.
    fn with_next_lines(
        &mut self,
        first: &str,
        text: &mut Text<impl Read>,
    ) -> Result<Option<Vec<String>>> {
        let (mut joined, mut taken, mut row) = (first.to_owned(), Vec::new(), Err(BadQuote::Open));
        while row == Err(BadQuote::Open) && taken.len() < TALLEST_ROW {
            let Some(line) = text.line()? else { break };
            match line.text.as_deref().filter(|more| joined.len() + more.len() < LONGEST_ROW) {
                Some(more) => {
                    joined = joined + "\n" + more;
                    if more.replace("\"\"", "").contains('"') {
                        row = self.dialect.cells(&joined);
                    }
                }
                None => row = Err(BadQuote::Stray),
            }
            taken.push(line);
        }
        let row = row.ok().filter(|row| self.covers(row));
        if row.is_none() {
            taken.into_iter().rev().for_each(|line| text.put_back(line));
        }
        Ok(row)
    }

    /// Notes may happen to be `fen` and `wdl`. So those words make a new header only in a file that
    /// uses them, and only in a row that has no board in the position's column.
    fn may_be_header(&self, row: &[String]) -> bool {
        let lacks_board = |column| row.get(column).is_none_or(|cell: &String| !cell.contains('/'));
        row.iter().any(|cell| cell.eq_ignore_ascii_case("position"))
            || self.columns.fen().is_some_and(lacks_board)
    }

    /// Whether a row is a remark, such as `# from my solver`, and not a claim such as `#7,4x4,win`.
    fn is_remark(&self, row: &[String]) -> bool {
        row[0].starts_with('#') && (self.columns.reads(0) || row[1..].iter().all(String::is_empty))
    }

    /// Whether a row has no text beyond the columns.
    fn covers(&self, row: &[String]) -> bool {
        row.iter().skip(self.columns.count()).all(String::is_empty)
    }

    fn cells(&self, row: Vec<String>) -> Result<Cells> {
        let columns = self.columns.count();
        // A note in the last column may hold delimiters and do no harm.
        if !self.covers(&row) && self.columns.reads(columns - 1) {
            return Err(Error::input(format!(
                "it has {} cells, but the header has {columns}; put quotes around a cell that \
                 holds {:?}",
                row.len(),
                self.dialect.delimiter
            )));
        }
        Ok(self.columns.cells(row))
    }
}

/// The columns, if these cells name the position and something that makes a claim.
pub fn header(names: &[String]) -> Result<Option<Columns>> {
    if !Columns::have_position(names) {
        return Ok(None);
    }
    let named = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
    Ok(Some(Columns::named(&names[..named])?).filter(Columns::make_a_claim))
}

/// The delimiter of a line such as `sep=;`.
pub fn declared_delimiter(line: &str) -> Option<char> {
    let (key, rest) = line.trim_start_matches('"').split_at_checked(4)?;
    rest.chars().next().filter(|_| key.eq_ignore_ascii_case("sep="))
}

/// What is wrong with a row that has a quote too many or too few.
pub fn unpaired_quotes() -> Error {
    Error::input("its quotes do not pair up; add or remove a `\"`")
}
