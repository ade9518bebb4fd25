//! What a row of any format comes to.

use crate::base::Result;
use crate::claims::{Cells, looks};

/// What follows the `#` in a cell whose formula has failed.
const SPREADSHEET_ERRORS: [&str; 6] = ["N/A", "NAME?", "REF!", "VALUE!", "NUM!", "DIV/0!"];

/// One claim as its file has it.
pub struct WrittenClaim {
    /// The line on which it starts, or its place in a JSON array, from 1.
    pub row: u64,
    /// Its cells, or why they cannot be told apart.
    pub cells: Result<Cells>,
}

/// What the next piece of a file is.
#[expect(clippy::large_enum_variant, reason = "nearly every piece is a claim")]
pub enum Step {
    Claim(WrittenClaim),
    /// An empty row, a remark, a header or punctuation.
    Nothing,
    End,
}

/// Whether a line is one of those around a file that is copied from Markdown.
pub fn is_fence(line: &str) -> bool {
    line.starts_with("```") && !looks::like_a_claim(line)
}

/// Whether a line starts with a `#` that makes a remark of it. The `#` of a claim's number does
/// not, nor that of a spreadsheet's `#REF!` where the position should be.
pub fn is_remark(line: &str) -> bool {
    let Some(rest) = line.trim_start().strip_prefix('#') else { return false };
    let after_number = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_numbered =
        after_number != rest && after_number.starts_with([' ', '.', ':', ')', ',', '\t']);
    let is_error = SPREADSHEET_ERRORS.iter().any(|error| rest.starts_with(error));
    !(is_error || is_numbered && looks::like_a_claim(after_number))
}
