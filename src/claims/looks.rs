//! Text that looks like a claim where none is read: in a title, a remark or an unknown column.
//!
//! Exit code 0 says that nothing went unjudged. So such text makes its row invalid, and the
//! message says how to have it judged and how to have it passed over.

use super::stated::whole_number;
use super::{Stated, score};
use crate::base::{Error, Result, quoted};
use crate::catalog::Position;

/// No value, move or game's name has more bytes.
const LONGEST_WORD: usize = 32;
/// Under these names a number may be a value or a distance, on a scale that cannot be told.
const VAGUE_NAMES: [&str; 6] = ["result", "outcome", "mate", "matein", "plies", "dist"];
/// So may one under a name with any of these in it, such as `my_value`.
const VAGUE_PARTS: [&str; 4] = ["value", "wdl", "distance", "dtm"];

/// Whether a line has a board, or a game's name with a value, a distance or a move.
pub fn like_a_claim(line: &str) -> bool {
    let cells = || line.split([',', ';', ':', '|', '\t', '"', '}']).map(str::trim);
    let claims = |cell| like_a_value(cell) || like_a_move(cell) || cell.parse::<i8>().is_ok();
    has_board(line)
        || cells().any(like_a_position) && cells().any(|it| !like_a_position(it) && claims(it))
}

/// Whether a cell has a board, even a faulty one, or names a game's start.
pub fn like_a_position(cell: &str) -> bool {
    has_board(cell) || cell.len() <= LONGEST_WORD && Position::parse(cell.trim(), None).is_ok()
}

/// The smallest board has two ranks between its first and its last.
fn has_board(text: &str) -> bool {
    let is_rank = |part: &str| {
        let is_square = |letter| "kqrbnpKQRBNP12345678.| ".contains(letter);
        !part.trim().is_empty() && part.chars().all(is_square)
    };
    let parts: Vec<_> = text.split('/').collect();
    parts.windows(4).any(|parts| is_rank(parts[1]) && is_rank(parts[2]))
}

/// Whether a text starts with a word that has a square in it.
pub fn like_a_move(text: &str) -> bool {
    score::words(text).next().is_some_and(|word| {
        let mut pairs = word.chars().zip(word.chars().skip(1));
        word.len() <= LONGEST_WORD
            && !word.starts_with('{')
            && pairs.any(|(file, rank)| file.is_alphabetic() && rank.is_ascii_digit())
    })
}

/// A lone letter, a number or a colour is no sign of a value: sides and counts are written so too.
pub fn like_a_value(text: &str) -> bool {
    if text.len() > LONGEST_WORD {
        return false;
    }
    let text = text.to_lowercase();
    let word = text.split(" in ").next().unwrap_or_default();
    text.starts_with("mate in ")
        || !matches!(word, "white" | "black")
            && (score::is_result(word) || word.chars().filter(|it| it.is_alphabetic()).count() > 1)
            && Stated::read(word).is_ok()
}

/// A name in lower case, without what parts its words, and without the `#` that marks a header.
pub fn plain_name(name: &str) -> String {
    let is_idle = |letter: char| letter.is_whitespace() || matches!(letter, '_' | '-' | '#');
    name.to_lowercase().replace(is_idle, "")
}

/// Refuses a cell that is not read, if it has a value or a legal move and is not called a note.
pub fn expect_no_claim(name: &str, cell: &str, position: &Position, has_score: bool) -> Result<()> {
    let plain = plain_name(name);
    let is_vague =
        VAGUE_NAMES.contains(&&*plain) || VAGUE_PARTS.iter().any(|it| plain.contains(it));
    let is_number = || whole_number(cell).parse::<i32>().is_ok() || Stated::read(cell).is_ok();
    let is_legal = || score::words(cell).next().is_some_and(|it| position.parse_move(it).is_ok());
    let is_claim = match &*plain {
        "id" => false,
        _ if plain.starts_with("note") || plain.starts_with("comment") => false,
        // It tells how the game ended, and not what its start is worth.
        "result" | "outcome" if has_score => false,
        _ if is_vague && is_number() => true,
        _ if plain.starts_with("eval") && cell.starts_with(['#', 'M']) => true,
        _ => like_a_value(cell) || like_a_move(cell) && is_legal(),
    };
    if !is_claim {
        return Ok(());
    }
    let place = if name.is_empty() { "a cell with no name".into() } else { quoted(name) };
    Err(Error::input(format!(
        "{place} holds {}, which looks like a claim; give it a name that is judged, such as \
         `value`, `dm` or `move`, or call it `note`",
        quoted(cell)
    )))
}
