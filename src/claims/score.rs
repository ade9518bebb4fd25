//! The moves of a game, among the numbers, comments and marks that PGN allows.

use super::Stated;
use crate::base::{Error, Result, Wdl, quoted};
use crate::catalog::{Move, Position, without_move_number};
use crate::game::Side;

const RESULTS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "½-½", "*"];

/// Whether a word of a score is its result.
pub fn is_result(word: &str) -> bool {
    RESULTS.contains(&&*word.replace(['–', '—', '−'], "-"))
}

/// Takes the comments out of a score, a line at a time.
#[derive(Default)]
pub struct Comments {
    /// Whether a `{` waits for its `}`.
    pub is_open: bool,
}

impl Comments {
    /// A line's text outside braces, and apart from it what follows its first `;` there.
    pub fn split<'a>(&mut self, line: &'a str) -> (String, &'a str) {
        let mut bare = String::new();
        for (at, letter) in line.char_indices() {
            match (self.is_open, letter) {
                (false, ';') => return (bare, &line[at + 1..]),
                (false, '{') | (true, '}') => {
                    self.is_open = !self.is_open;
                    bare.push(' ');
                }
                (false, _) => bare.push(letter),
                (true, _) => {}
            }
        }
        (bare, "")
    }
}

/// Reads the main line of a game that starts at this position.
pub fn read(mut position: Position, text: &str) -> Result<Vec<Move>> {
    // Only in chess does `;` start a comment. Elsewhere it parts the moves.
    let is_chess = position.family() == Some("chess");
    let text = if is_chess { text.into() } else { text.replace(';', " ") };
    let (mut comments, mut depth, mut score) = (Comments::default(), 0, Vec::new());
    let mut has_digit = false;
    for line in text.lines() {
        let (bare, comment) = comments.split(line);
        has_digit |= bare.contains(|letter: char| letter.is_ascii_digit());
        for word in words(&outside_variations(&bare, &mut depth)?) {
            if is_result(word) {
                expect_result(&position, word)?;
                continue;
            }
            let played = position.parse_move(word).map_err(|error| {
                error.reworded(|why| format!("move {} of the score: {why}", score.len() + 1))
            })?;
            position = played.after();
            score.push(played);
        }
        // To take a list such as `Kb6; Kb8; Rh8#` for a comment would pass its moves unjudged.
        let next = comment.split_once(';').and_then(|(next, _)| words(next).next());
        if next.is_some_and(|next| position.parse_move(next).is_ok()) {
            return Err(Error::input(
                "in a score of chess `;` starts a comment; part the moves with spaces",
            ));
        }
    }
    match (comments.is_open, depth) {
        (true, _) => Err(Error::input("a comment in the score is not closed; add `}`")),
        (_, 1..) => Err(Error::input("a variation in the score is not closed; add `)`")),
        // Engines call a value a score, and it must not pass for a move's number.
        _ if score.is_empty() && has_digit => Err(Error::input(format!(
            "the score {} has no move; a value belongs under `value`",
            quoted(text.trim())
        ))),
        _ => Ok(score),
    }
}

/// The moves and the result, without move numbers and glyphs such as `$1`, `!?` and `+-`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| letter.is_whitespace() || matches!(letter, ',' | '$'));
    let is_idle =
        |word: &str| word.chars().all(|it| it.is_ascii_digit() || "!?+-=/±∓∞".contains(it));
    words.map(without_move_number).filter(move |word| is_result(word) || !is_idle(word))
}

/// `depth` counts the variations that are open.
fn outside_variations(text: &str, depth: &mut usize) -> Result<String> {
    let unopened = || Error::input("a `)` in the score has no `(`; remove it");
    let mut main_line = String::new();
    for letter in text.chars() {
        match letter {
            '(' => *depth += 1,
            ')' => *depth = depth.checked_sub(1).ok_or_else(unopened)?,
            _ => {}
        }
        main_line.push(if *depth > 0 || letter == ')' { ' ' } else { letter });
    }
    Ok(main_line)
}

/// Players may resign or agree anywhere, so a result binds only where the rules have ended the game.
fn expect_result(position: &Position, result: &str) -> Result<()> {
    let (Some(ending), Ok(stated)) = (position.ending(), Stated::read(result)) else {
        return Ok(());
    };
    let for_mover = Wdl::from(ending);
    let for_white = if position.side() == Side::White { for_mover } else { for_mover.opposite() };
    if stated == Stated::ForWhite(for_white) {
        return Ok(());
    }
    let result = quoted(result);
    Err(Error::input(format!(
        "the score's moves end the game, but not as {result}; mend the result"
    )))
}
