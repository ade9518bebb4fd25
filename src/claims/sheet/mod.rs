//! Files of claims as people save them: CSV in its dialects, or JSON Lines.

mod columns;
mod lines;
mod split;

use std::collections::VecDeque;
use std::io::{self, Read};

use super::Cells;
use crate::base::{Error, Result, quoted};
use columns::{Header, cells_of_json};
use lines::{LONGEST_ROW, Line, Lines};
use split::{BadQuote, closing_quote, split};

const DELIMITERS: [char; 3] = [',', ';', '\t'];
/// What surrounds a file that is copied from Markdown.
const FENCE: &str = "```";
/// The header must be among so many lines.
const LONGEST_TITLE: u64 = 1000;
/// Quoted cells may spread a row over so many lines.
const TALLEST_ROW: usize = 200;
/// A batch ends at so many rows, or once it has taken so many bytes.
const BATCH_ROWS: usize = 256;
const BATCH_BYTES: usize = 1 << 16;

/// One row that is not empty.
pub struct Row {
    /// The line on which it starts, from 1.
    pub line: u64,
    /// Its cells, or why they cannot be told apart.
    pub cells: Result<Cells>,
}

/// An open file of claims.
pub struct Sheet<R> {
    name: String,
    lines: Lines<R>,
    /// Lines that have been looked at but not used.
    ahead: VecDeque<Line>,
    /// `None` for JSON Lines.
    header: Option<Header>,
    /// The lines with text that came before the header or the first object.
    title_lines: u64,
    /// What ended the reading. It is told after the rows that came before it.
    failure: Option<Error>,
    ended: bool,
}

impl<R: Read> Sheet<R> {
    /// Reads as far as the header. Messages call the file by `name`.
    pub fn open(name: &str, source: R) -> Result<Self> {
        let lines = Lines::new(source).map_err(|error| unreadable(name, &error))?;
        let (name, ahead) = (name.to_owned(), VecDeque::new());
        let mut sheet =
            Self { name, lines, ahead, header: None, title_lines: 0, failure: None, ended: false };
        sheet.header = sheet.find_header()?;
        Ok(sheet)
    }

    /// The names of the columns that are passed over.
    pub fn ignored_columns(&self) -> &[String] {
        self.header.as_ref().map_or(&[], |header| &header.ignored)
    }

    /// How many lines were passed over as a title.
    pub fn title_lines(&self) -> u64 {
        self.title_lines
    }

    /// The next rows. It waits for input only while it has none, so a pipe is answered at once.
    pub fn batch(&mut self) -> Result<Option<Vec<Row>>> {
        let (mut rows, mut bytes) = (Vec::new(), 0);
        while !self.ended && rows.len() < BATCH_ROWS && bytes < BATCH_BYTES {
            if !rows.is_empty() && self.ahead.is_empty() && self.lines.would_wait() {
                break;
            }
            match self.next_row(&mut bytes) {
                Ok(row) => rows.extend(row),
                Err(error) => (self.failure, self.ended) = (Some(error), true),
            }
        }
        if rows.is_empty() && self.ended {
            return self.failure.take().map_or(Ok(None), Err);
        }
        Ok(Some(rows))
    }

    fn next_line(&mut self) -> Result<Option<Line>> {
        let line = self.ahead.pop_front().map_or_else(|| self.lines.next(), |line| Ok(Some(line)));
        line.map_err(|error| unreadable(&self.name, &error))
    }

    fn find_header(&mut self) -> Result<Option<Header>> {
        let (mut delimiters, mut cause) = (DELIMITERS.to_vec(), None);
        while let Some(line) = self.next_line()?.filter(|line| line.number <= LONGEST_TITLE) {
            let (name, number) = (&self.name, line.number);
            let refuse = |error| Error::input(format!("line {number} of {name}: {error}"));
            let text = line.text.as_deref().ok_or_else(|| refuse(too_long()))?;
            if opens_json_object(text) {
                self.ahead.push_back(line);
                return Ok(None);
            }
            delimiters.extend(declared_delimiter(text));
            for &delimiter in delimiters.iter().rev() {
                let names = split(text, delimiter).unwrap_or_default();
                if let Some(header) = Header::read(&names, delimiter).map_err(refuse)? {
                    return Ok(Some(header));
                } else if Header::has_position(&names) {
                    cause = Some(format!(
                        "its header, on line {number}, has none of the columns `value`, \
                         `distance`, `move` and `score`"
                    ));
                }
            }
            cause = cause.or_else(|| why_no_header(text));
            let is_title =
                text.contains(char::is_alphanumeric) && declared_delimiter(text).is_none();
            self.title_lines += u64::from(is_title && !text.starts_with(FENCE));
        }
        let cause = cause.as_deref().unwrap_or("it is empty");
        Err(Error::input(format!("{} holds no claims: {cause}", self.name)))
    }

    /// Takes a line, or the lines of one row, and adds their length to `bytes`.
    fn next_row(&mut self, bytes: &mut usize) -> Result<Option<Row>> {
        let Some(Line { number, text }) = self.next_line()? else {
            self.ended = true;
            return Ok(None);
        };
        let row = |cells| Ok(Some(Row { line: number, cells }));
        let Some(text) = text else { return row(Err(too_long())) };
        *bytes += text.len();
        // DOS programs end a file with Ctrl-Z.
        let text = text.trim_end_matches('\u{1a}');
        if text.starts_with(FENCE) {
            return Ok(None);
        }
        let Some(delimiter) = self.header.as_ref().map(|header| header.delimiter) else {
            let blank = text.trim().is_empty() || text.starts_with('#');
            return if blank { Ok(None) } else { row(cells_of_json(text)) };
        };
        let cells = match split(text, delimiter) {
            Err(BadQuote::Open) => self.split_with_next_lines(text, delimiter)?,
            cells => cells.ok(),
        };
        let Some(cells) = cells else {
            return row(Err(Error::input("its quotes do not pair up; add or remove a `\"`")));
        };
        *bytes += cells.iter().map(String::len).sum::<usize>();
        if cells.iter().all(String::is_empty) || declared_delimiter(text).is_some() {
            return Ok(None);
        }
        // Files get joined, so any row may be the header of those below it.
        match (Header::read(&cells, delimiter), &self.header) {
            (Err(error), _) => return row(Err(error)),
            (Ok(Some(header)), _) => self.header = Some(header),
            (_, Some(header)) if !header.is_remark(&cells) => return row(header.cells(cells)),
            _ => {}
        }
        Ok(None)
    }

    /// Goes on with a row whose line ends inside quotes. Unless the next lines complete it
    /// properly, they stay rows of their own.
    fn split_with_next_lines(
        &mut self,
        first: &str,
        delimiter: char,
    ) -> Result<Option<Vec<String>>> {
        let (mut text, mut taken, mut cells) = (first.to_owned(), Vec::new(), Err(BadQuote::Open));
        while cells == Err(BadQuote::Open) && taken.len() < TALLEST_ROW {
            let Some(line) = self.next_line()? else { break };
            match line.text.as_deref().filter(|more| text.len() + more.len() < LONGEST_ROW) {
                Some(more) => {
                    text = text + "\n" + more;
                    if closing_quote(more).is_some() {
                        cells = split(&text, delimiter);
                    }
                }
                None => cells = Err(BadQuote::Stray),
            }
            taken.push(line);
        }
        let fits = |cells: &Vec<_>| self.header.as_ref().is_some_and(|header| header.covers(cells));
        let cells = cells.ok().filter(fits);
        if cells.is_none() {
            taken.into_iter().rev().for_each(|line| self.ahead.push_front(line));
        }
        Ok(cells)
    }
}

fn unreadable(name: &str, error: &io::Error) -> Error {
    Error::input(format!("cannot read {name}: {error}"))
}

fn too_long() -> Error {
    Error::input("it is longer than the 1 MiB that a row may have; give one claim a line")
}

fn opens_json_object(line: &str) -> bool {
    line.trim().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

/// The delimiter of a line such as `sep=;`.
fn declared_delimiter(line: &str) -> Option<char> {
    let (key, rest) = line.trim_start_matches('"').split_at_checked(4)?;
    rest.chars().next().filter(|_| key.eq_ignore_ascii_case("sep="))
}

/// What a file with no header seems to be, by its first line that is not empty.
fn why_no_header(line: &str) -> Option<String> {
    Some(match line.trim() {
        "" => return None,
        text if text.starts_with("PK\u{3}") || text.contains('\0') => {
            "it is not text in UTF-8, UTF-16 or Windows-1251; save it as CSV".into()
        }
        text if text.starts_with(['[', '{']) => {
            "JSON must have one whole object a line; `jq -c '.[]'` makes that of a list".into()
        }
        text => format!(
            "it starts with {}, and no header such as `position,value` follows within \
             {LONGEST_TITLE} lines",
            quoted(text)
        ),
    })
}
