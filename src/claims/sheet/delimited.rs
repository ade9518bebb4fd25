//! Rows under a header: CSV and TSV.

use std::io::Read;

use super::columns::{Columns, Unchecked};
use super::dialect::{BadQuote, Dialect};
use super::rows::is_remark;
use super::text::{LONGEST_ROW, Text};
use crate::base::{Error, Result};
use crate::claims::{Cells, looks};

/// Quoted cells may spread a row over so many lines.
const TALLEST_ROW: usize = 200;

/// The rows of a file that has a header.
pub struct Delimited {
    dialect: Dialect,
    /// The columns of the latest header.
    columns: Columns,
    /// Whether headers stand behind a `#`, as `numpy.savetxt` writes them.
    has_marked_headers: bool,
    /// No line before this one can start a row of several lines.
    searched_to: u64,
}

impl Delimited {
    pub fn new(dialect: Dialect, columns: Columns, has_marked_headers: bool) -> Self {
        Self { dialect, columns, has_marked_headers, searched_to: 0 }
    }

    /// Whether a line has this file's delimiter.
    pub fn parts(&self, line: &str) -> bool {
        line.contains(self.dialect.delimiter)
    }

    pub fn columns(&self) -> &Columns {
        &self.columns
    }

    /// Reads the row that starts with this line. An empty row, a remark or a header gives `None`.
    pub fn row(
        &mut self,
        (number, line): (u64, &str),
        text: &mut Text<impl Read>,
        unchecked: &mut Unchecked,
    ) -> Result<Option<Result<Cells>>> {
        let row = match self.dialect.cells(line) {
            Err(BadQuote::Open) if number >= self.searched_to => {
                self.with_next_lines(line, text)?
            }
            row => row.ok(),
        };
        let Some(row) = row else { return Ok(Some(Err(unpaired_quotes()))) };
        if row.iter().all(String::is_empty) || declared_delimiter(line).is_some() {
            return Ok(None);
        }
        Ok(match if self.may_be_header(&row) { header(&row) } else { Ok(None) } {
            Err(error) => Some(Err(error)),
            Ok(Some(columns)) => {
                unchecked.add_columns(&columns);
                self.columns = columns;
                None
            }
            Ok(None) => (!self.is_remark(&row)).then(|| self.cells(row, unchecked)),
        })
    }

    /// Goes on with a row whose line ends inside quotes. Unless the next lines complete it
    /// properly, they stay rows of their own.
    ///
    /// Each of them starts inside quotes, so it is parsed by itself. And a later row that opens a
    /// quote among them would run into the same end, so they are searched only once.
    fn with_next_lines(
        &mut self,
        first: &str,
        text: &mut Text<impl Read>,
    ) -> Result<Option<Vec<String>>> {
        let (mut joined, mut taken, mut end) = (first.to_owned(), Vec::new(), Err(BadQuote::Open));
        while end == Err(BadQuote::Open) && taken.len() < TALLEST_ROW {
            let Some(line) = text.line()? else { break };
            end = match line.text.as_deref() {
                Some(more) if joined.len() + more.len() < LONGEST_ROW && !self.is_row(more) => {
                    joined = joined + "\n" + more;
                    self.dialect.cells(&format!("\"{more}"))
                }
                _ => Err(BadQuote::Stray),
            };
            self.searched_to = line.number;
            taken.push(line);
        }
        let row = end.and_then(|_| self.dialect.cells(&joined)).ok().filter(|row| self.covers(row));
        if row.is_none() {
            taken.into_iter().rev().for_each(|line| text.put_back(line));
        }
        Ok(row)
    }

    /// Whether a line has a position in its place. Two stray quotes must not make a note of it.
    fn is_row(&self, line: &str) -> bool {
        let mut unquoted =
            line.split(self.dialect.delimiter).take_while(|cell| !cell.contains('"'));
        let cell = self.columns.position().and_then(|column| unquoted.nth(column));
        self.parts(line) && cell.is_some_and(looks::like_a_position)
    }

    /// Files get joined, so any row may be the header of those below it. But notes may happen to
    /// be `fen` and `value`, so a row with a position is none.
    fn may_be_header(&self, row: &[String]) -> bool {
        Columns::have_position(row)
            && (self.has_marked_headers || !is_marked(row))
            && !row.iter().any(|cell| looks::like_a_position(cell))
    }

    /// Whether a row is a remark, such as `# from my solver`, and not a claim such as `#7,4x4,win`.
    fn is_remark(&self, row: &[String]) -> bool {
        row[0].starts_with('#')
            && (self.columns.reads(0) || row[1..].iter().all(String::is_empty))
            && is_remark(&row.join(","))
    }

    /// Whether a row has no text beyond the columns.
    fn covers(&self, row: &[String]) -> bool {
        row.iter().skip(self.columns.count()).all(String::is_empty)
    }

    fn cells(&self, row: Vec<String>, unchecked: &mut Unchecked) -> Result<Cells> {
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
        Ok(self.columns.cells(row, unchecked))
    }
}

/// The columns, if these cells name the position and something that makes a claim.
pub fn header(names: &[String]) -> Result<Option<Columns>> {
    if !Columns::have_position(names) {
        return Ok(None);
    }
    let named = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
    Ok(Some(Columns::named(names[..named].to_vec())?).filter(Columns::make_a_claim))
}

/// Whether a header stands behind a `#`, which is not the name of its first column.
pub fn is_marked(names: &[String]) -> bool {
    names[0].starts_with('#') && names[0].len() > 1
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
