//! Cutting a row into cells.
//!
//! The `csv` crate never reports a misplaced quote, and would let one swallow the rows after it.

/// What is wrong with a row's quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadQuote {
    /// The text ends inside a quoted cell, which may go on in the next line.
    Open,
    /// Something other than a delimiter follows a closing quote.
    Stray,
}

/// The cells, without their quotes and the space around them.
pub fn split(mut rest: &str, delimiter: char) -> Result<Vec<String>, BadQuote> {
    let is_padding = |letter: char| letter.is_whitespace() && letter != delimiter;
    let mut cells = Vec::with_capacity(8);
    loop {
        rest = rest.trim_start_matches(is_padding);
        // `="1-0"` is how programs keep a spreadsheet from making a date of a cell.
        if let Some(inside) = rest.strip_prefix('"').or_else(|| rest.strip_prefix("=\"")) {
            let end = closing_quote(inside).ok_or(BadQuote::Open)?;
            cells.push(inside[..end].trim().replace("\"\"", "\""));
            rest = inside[end + 1..].trim_start_matches(is_padding);
        } else {
            let (cell, after) = rest.split_at(rest.find(delimiter).unwrap_or(rest.len()));
            cells.push(cell.trim_end().to_owned());
            rest = after;
        }
        if rest.is_empty() {
            return Ok(cells);
        }
        rest = rest.strip_prefix(delimiter).ok_or(BadQuote::Stray)?;
    }
}

/// Where a quoted cell ends, in text that starts inside it.
pub fn closing_quote(inside: &str) -> Option<usize> {
    let mut quotes = inside.match_indices('"').map(|(at, _)| at).peekable();
    loop {
        let at = quotes.next()?;
        if quotes.next_if_eq(&(at + 1)).is_none() {
            return Some(at);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_reads_back_whatever_the_csv_crate_writes() {
        let mut random = fastrand::Rng::with_seed(5);
        let letters = ['a', 'Ф', '"', ',', ';', '\t', '\n', ' '];
        for delimiter in [',', ';', '\t'].repeat(300) {
            let cell = |_| (0..random.usize(..6)).filter_map(|_| random.choice(letters)).collect();
            let cells: Vec<String> = (0..3).map(cell).collect();
            let mut writer =
                csv::WriterBuilder::new().delimiter(delimiter as u8).from_writer(vec![]);
            writer.write_record(&cells).unwrap();
            let row = String::from_utf8(writer.into_inner().unwrap()).unwrap();
            let trimmed: Vec<_> = cells.iter().map(|cell| cell.trim()).collect();
            assert_eq!(split(&row[..row.len() - 1], delimiter).unwrap(), trimmed, "{row:?}");
        }
    }

    #[test]
    fn misplaced_quotes_are_reported() {
        assert_eq!(split("a,\"b,c", ','), Err(BadQuote::Open));
        assert_eq!(split("a,\"b\"c", ','), Err(BadQuote::Stray));
        assert_eq!(split("5\" board, \"b\" ", ',').unwrap(), ["5\" board", "b"]);
    }
}
