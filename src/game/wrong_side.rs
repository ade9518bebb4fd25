//! Tells a mistyped side to move from a mistyped board, in any notation of the kind of FEN.

use crate::base::{Error, quoted};

/// The mistake in a text whose board is sound but is not followed by `w` or `b`, if it is such a text.
///
/// Spaces may stand inside a board, so a reader that finds no side takes the stray word for a
/// part of the last rank, and would blame that.
pub fn wrong_side(text: &str, is_board: impl Fn(&str) -> bool) -> Option<Error> {
    let words: Vec<_> = text.split_whitespace().collect();
    let board_words = (1..=words.len()).rev().find(|&end| is_board(&words[..end].concat()))?;
    let word = words.get(board_words).copied().unwrap_or_default();
    let letters = word.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
    match letters.to_lowercase().as_str() {
        "w" | "b" | "white" | "black" => None,
        "" => Some(missing_side()),
        _ => {
            let message = format!("{} is not a side to move; write `w` or `b`", quoted(word));
            Some(Error::coded("wrong_side", message).with("found", word))
        }
    }
}

/// The mistake of a text that names no side to move.
pub fn missing_side() -> Error {
    let message = "the side to move is missing; add a space and `w` or `b` after the board";
    Error::coded("missing_side", message)
}
