//! Telling a file's format by its first lines, and passing over the title above them.

use std::io::Read;

use super::columns::{Columns, Unchecked};
use super::delimited::{Delimited, declared_delimiter, header, is_marked};
use super::dialect::Dialect;
use super::rows::{WrittenClaim, is_fence, is_remark};
use super::text::{Text, decoded, too_long};
use super::{epd, json, pgn};
use crate::base::{Error, Result, quoted};
use crate::claims::looks;

const DELIMITERS: [char; 3] = [',', ';', '\t'];
/// The header or the first claim must be among so many lines.
const LONGEST_TITLE: u64 = 1000;

/// How the claims of a file are written.
pub enum Layout {
    Delimited(Delimited),
    JsonLines,
    JsonArray(json::Array),
    Epd,
    Pgn,
}

/// What stands above the header or the first claim.
#[derive(Default)]
pub struct Title {
    /// The lines of text that are passed over.
    pub lines: u64,
    /// The lines that look like claims, which are invalid rows.
    pub claims: Vec<WrittenClaim>,
}

/// Reads up to the first claim.
pub fn find(text: &mut Text<impl Read>, unchecked: &mut Unchecked) -> Result<(Layout, Title)> {
    let mut dialects = Vec::from(DELIMITERS.map(Dialect::new));
    let (mut title, mut remarks, mut cause) = (Title::default(), 0, None);
    // A header behind a `#` is only a remark, until a row follows it.
    let mut marked = None::<Delimited>;
    for _ in 0..LONGEST_TITLE {
        if json::opens_array(text)? && !header_has_arrived(text, &mut dialects) {
            return Ok((Layout::JsonArray(json::Array::default()), title));
        }
        let Some(line) = text.line()? else { break };
        let (name, number) = (&text.name, line.number);
        let refuse = |error| Error::input(format!("line {number} of {name}: {error}"));
        let words = line.text.as_deref().ok_or_else(|| refuse(too_long()))?;
        if json::opens_object(words) {
            text.put_back(line);
            return Ok((Layout::JsonLines, title));
        }
        if let Some(declared) = declared_delimiter(words) {
            dialects.retain(|dialect| dialect.delimiter != declared);
            dialects.push(Dialect::new(declared));
        }
        for nth in (0..dialects.len()).rev() {
            let names = dialects[nth].cells(words).unwrap_or_default();
            if let Some(columns) = header(&names).map_err(refuse)? {
                let dialect = Dialect::new(dialects[nth].delimiter);
                let rows = Delimited::new(dialect, columns, is_marked(&names));
                if !is_marked(&names) {
                    unchecked.add_columns(rows.columns());
                    return Ok((Layout::Delimited(rows), title));
                }
                marked = Some(rows);
                cause =
                    Some(format!("no row with its delimiter follows the header on line {number}"));
                break;
            } else if Columns::have_position(&names) {
                cause = Some(format!(
                    "its header, on line {number}, has none of the columns `value`, `wdl`, \
                     `distance`, `move` and `score`"
                ));
            }
        }
        let is_remark = is_remark(words.trim_start_matches('"'));
        let layout = match marked.take_if(|rows| !is_remark && is_row(words) && rows.parts(words)) {
            Some(rows) => {
                unchecked.add_columns(rows.columns());
                Some(Layout::Delimited(rows))
            }
            None => without_header(words).filter(|_| !header_has_arrived(text, &mut dialects)),
        };
        if let Some(layout) = layout {
            text.put_back(line);
            return Ok((layout, Title { lines: title.lines - remarks, ..title }));
        }
        cause = cause.or_else(|| why_no_header(words));
        if !is_remark && (looks::like_a_claim(words) || epd::is_record(words)) {
            title.claims.push(WrittenClaim { row: number, cells: Err(claim_in_title(words)) });
        } else if is_row(words) {
            title.lines += 1;
            remarks += u64::from(is_remark);
        }
    }
    let cause = cause.as_deref().unwrap_or("it is empty");
    Err(Error::input(format!("{} holds no claims: {cause}", text.name)))
}

/// Whether a line has any text of its own.
fn is_row(line: &str) -> bool {
    line.contains(char::is_alphanumeric) && declared_delimiter(line).is_none() && !is_fence(line)
}

/// The format with no header that this line starts, if any.
fn without_header(line: &str) -> Option<Layout> {
    let pgn = || pgn::tag(line).map(|_| Layout::Pgn);
    epd::is_record(line).then_some(Layout::Epd).or_else(pgn)
}

fn claim_in_title(line: &str) -> Error {
    Error::input(format!(
        "{} looks like a claim, but is not read as one; write it as the rows below, under their \
         header if they have one, or start a title with `# `",
        quoted(line.trim())
    ))
}

/// A header settles the format, whatever the lines above it look like. A pipe must be answered at
/// once, so the header is not waited for.
fn header_has_arrived(text: &Text<impl Read>, dialects: &mut [Dialect]) -> bool {
    let lines = text.arrived().split(|byte| matches!(byte, b'\n' | b'\r')).map(decoded);
    lines.take(LONGEST_TITLE as usize).any(|line| {
        let mut names = dialects.iter_mut().filter_map(|dialect| dialect.cells(&line).ok());
        names.any(|names| matches!(header(&names), Ok(Some(_))))
    })
}

/// What a file with no header seems to be, by its first line that is not empty.
fn why_no_header(line: &str) -> Option<String> {
    Some(match line.trim() {
        "" => return None,
        text if text.starts_with("PK\u{3}") || text.contains('\0') => {
            "it is not text in UTF-8, UTF-16 or Windows-1251; save it as CSV".into()
        }
        text if text.starts_with(['[', '{']) => {
            "JSON must be an array of objects, or have one whole object a line".into()
        }
        text if matches!(
            header(&Vec::from_iter(text.split(' ').map(String::from))),
            Ok(Some(_))
        ) =>
        {
            "spaces part its columns, but a position has spaces too; part them with commas".into()
        }
        text => format!(
            "it starts with {}, and no header such as `position,value`, line of EPD with its \
             operations or tag of PGN follows within {LONGEST_TITLE} lines",
            quoted(text)
        ),
    })
}
