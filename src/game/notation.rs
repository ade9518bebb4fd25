//! Moves as people type them, and boards as they see them.

use super::Rules;
use crate::base::{Error, Result, quoted};

/// The text of a game, beyond how its positions and moves print.
pub trait Notation: Rules {
    /// Reads a move as people type it, and says why if it is not legal here.
    fn read_move(&self, text: &str) -> Result<Self::Move> {
        let bare = bare_move(text).map_err(|it| it.in_text(text, "cannot be played"))?;
        let is_meant = |name: String| name == bare || name.eq_ignore_ascii_case(text.trim());
        self.moves().into_iter().find(|chosen| is_meant(chosen.to_string())).ok_or_else(|| {
            let advice = self.moves().first().map_or("the game is over".into(), |example| {
                format!("give a legal one, such as `{example}`")
            });
            Error::input(format!("{} is not a move here: {advice}", quoted(text)))
        })
    }

    /// The board, drawn for a terminal. Commands print the position's text in any case.
    fn diagram(&self) -> String {
        String::new()
    }
}

/// The Russian letters of the men that have no Latin twin in a move.
const RUSSIAN_MEN: [char; 4] = ['к', 'ф', 'л', 'п'];

/// A move in lower case, without its marks, and with Latin letters for the Cyrillic ones that look
/// the same. Any other Cyrillic letter is named, since the message would otherwise puzzle.
pub fn bare_move(text: &str) -> Result<String> {
    let is_mark = |letter: &char| letter.is_whitespace() || "-–—x×:".contains(*letter);
    let letters = text.chars().flat_map(char::to_lowercase).map(latin_twin);
    let bare: String = letters.filter(|letter| !is_mark(letter)).collect();
    match bare.chars().find(|it| matches!(it, 'а'..='ё') && !RUSSIAN_MEN.contains(it)) {
        Some(letter) => Err(Error::coded(
            "not_a_move",
            format!("`{letter}` is a Cyrillic letter; write the files in Latin ones"),
        )),
        None => Ok(bare.trim_end_matches(['+', '#', '!', '?']).into()),
    }
}

/// `в` and `н` are here for their capitals.
fn latin_twin(letter: char) -> char {
    match letter {
        'а' => 'a',
        'в' | 'ь' => 'b',
        'с' => 'c',
        'е' => 'e',
        'н' => 'h',
        'р' => 'p',
        'х' => 'x',
        _ => letter,
    }
}
