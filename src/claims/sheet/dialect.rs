//! One row of CSV to its cells.
//!
//! `csv_core` does the parsing. It is given a cell at a time, because it allows no space before an
//! opening quote, and finds some reading of a misplaced quote instead of reporting it.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

/// ASCII's own delimiter. It stands in for one of several bytes, which the parser cannot take.
const STAND_IN: char = '\u{1f}';

/// What is wrong with a row's quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadQuote {
    /// The text ends inside a quoted cell, which may go on in the next line.
    Open,
    /// Something other than a delimiter follows a closing quote.
    Stray,
}

/// CSV with one delimiter.
pub struct Dialect {
    /// What stands between cells.
    pub delimiter: char,
    parser: Box<Reader>,
}

impl Dialect {
    pub fn new(delimiter: char) -> Self {
        let byte = if delimiter.is_ascii() { delimiter } else { STAND_IN } as u8;
        Self { delimiter, parser: Box::new(ReaderBuilder::new().delimiter(byte).build()) }
    }

    /// The cells, without their quotes and the space around them.
    pub fn cells(&mut self, row: &str) -> Result<Vec<String>, BadQuote> {
        let delimiter = self.delimiter;
        if delimiter.is_ascii() {
            return self.parse(row, delimiter);
        }
        let cells = self.parse(&row.replace(delimiter, &STAND_IN.to_string()), STAND_IN)?;
        Ok(cells.iter().map(|cell| cell.replace(STAND_IN, &delimiter.to_string())).collect())
    }

    fn parse(&mut self, row: &str, delimiter: char) -> Result<Vec<String>, BadQuote> {
        // With a delimiter after the last cell too, only an open quote leaves a cell unfinished.
        let row = [row, delimiter.encode_utf8(&mut [0; 4])].concat();
        let (mut rest, mut cells, mut output) = (&*row, Vec::new(), vec![0; row.len()]);
        self.parser.reset();
        while !rest.is_empty() {
            rest = rest.trim_start_matches(|it: char| it.is_whitespace() && it != delimiter);
            // `="1-0"` is how programs keep a spreadsheet from making a date of a cell.
            rest = rest.strip_prefix('=').filter(|it| it.starts_with('"')).unwrap_or(rest);
            let (result, read, written) = self.parser.read_field(rest.as_bytes(), &mut output);
            let ReadFieldResult::Field { .. } = result else { return Err(BadQuote::Open) };
            let (source, cell) = (&rest[..read - 1], String::from_utf8_lossy(&output[..written]));
            if source.starts_with('"') && !is_quoted_form(source.trim_end(), &cell) {
                return Err(BadQuote::Stray);
            }
            cells.push(cell.trim().to_owned());
            rest = &rest[read..];
        }
        Ok(cells)
    }
}

/// Whether the source has a quote at each end, and two for each quote of the cell.
fn is_quoted_form(source: &str, cell: &str) -> bool {
    source.ends_with('"') && source.matches('"').count() == 2 + 2 * cell.matches('"').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_is_passed_over_and_misplaced_quotes_are_reported() {
        let mut commas = Dialect::new(',');
        assert_eq!(commas.cells("a,\"b,c"), Err(BadQuote::Open));
        assert_eq!(commas.cells("a,\"b\"c"), Err(BadQuote::Stray));
        assert_eq!(commas.cells("a,\"b\"c\""), Err(BadQuote::Stray));
        assert_eq!(commas.cells("").unwrap(), [""]);
        let cells = commas.cells("5\" board, \"b,\"\"\" ,=\"1-0\",").unwrap();
        assert_eq!(cells, ["5\" board", "b,\"", "1-0", ""]);
        assert_eq!(Dialect::new('§').cells("Ф§\"a§b\"").unwrap(), ["Ф", "a§b"]);
    }
}
