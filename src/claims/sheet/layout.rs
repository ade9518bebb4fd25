//! Telling a file's format by its first lines, and passing over the title above them.

use std::io::Read;

use super::columns::{Columns, Unchecked};
use super::delimited::{Delimited, declared_delimiter, header};
use super::dialect::Dialect;
use super::text::{Text, decoded, too_long};
use super::{FENCE, epd, json};
use crate::base::{Error, Result, quoted};

const DELIMITERS: [char; 3] = [',', ';', '\t'];
/// The header or the first claim must be among so many lines.
const LONGEST_TITLE: u64 = 1000;

/// How the claims of a file are written.
pub enum Layout {
    Delimited(Delimited),
    JsonLines,
    JsonArray(json::Array),
    Epd,
}

/// Reads up to the first claim. It gives the layout, and how many lines were a title.
pub fn find(text: &mut Text<impl Read>, unchecked: &mut Unchecked) -> Result<(Layout, u64)> {
    let mut dialects = Vec::from(DELIMITERS.map(Dialect::new));
    let (mut title_lines, mut remarks, mut cause) = (0, 0, None);
    for _ in 0..LONGEST_TITLE {
        if json::opens_array(text)? && !header_has_arrived(text, &mut dialects) {
            return Ok((Layout::JsonArray(json::Array::default()), title_lines));
        }
        let Some(line) = text.line()? else { break };
        let (name, number) = (&text.name, line.number);
        let refuse = |error| Error::input(format!("line {number} of {name}: {error}"));
        let words = line.text.as_deref().ok_or_else(|| refuse(too_long()))?;
        if json::opens_object(words) {
            text.put_back(line);
            return Ok((Layout::JsonLines, title_lines));
        }
        if epd::is_record(words) && !header_has_arrived(text, &mut dialects) {
            text.put_back(line);
            return Ok((Layout::Epd, title_lines - remarks));
        }
        if let Some(declared) = declared_delimiter(words) {
            dialects.retain(|dialect| dialect.delimiter != declared);
            dialects.push(Dialect::new(declared));
        }
        for nth in (0..dialects.len()).rev() {
            let names = dialects[nth].cells(words).unwrap_or_default();
            if let Some(columns) = header(&names).map_err(refuse)? {
                unchecked.add_columns(&names, &columns);
                let dialect = dialects.swap_remove(nth);
                return Ok((Layout::Delimited(Delimited { dialect, columns }), title_lines));
            } else if Columns::have_position(&names) {
                cause = Some(format!(
                    "its header, on line {number}, has none of the columns `value`, `wdl`, \
                     `distance`, `move` and `score`"
                ));
            }
        }
        cause = cause.or_else(|| why_no_header(words));
        if words.contains(char::is_alphanumeric)
            && declared_delimiter(words).is_none()
            && !words.starts_with(FENCE)
        {
            title_lines += 1;
            remarks += u64::from(words.trim_start().starts_with('#'));
        }
    }
    let cause = cause.as_deref().unwrap_or("it is empty");
    Err(Error::input(format!("{} holds no claims: {cause}", text.name)))
}

/// Whatever stands above a header is a title, even if it looks like a claim. A pipe must be
/// answered at once, so the header is not waited for.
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
        text => format!(
            "it starts with {}, and no header such as `position,value`, nor a line of EPD with \
             its operations, follows within {LONGEST_TITLE} lines",
            quoted(text)
        ),
    })
}
