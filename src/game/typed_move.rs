//! A move as it was typed, brought to the letters that a game's reader knows.

use crate::base::Mistake;

/// The Russian letters of the men that have no Latin twin in a move.
const RUSSIAN_MEN: [char; 4] = ['к', 'ф', 'л', 'п'];

/// A move in lower case, without its marks, and with Latin letters for the Cyrillic ones that look
/// the same. Any other Cyrillic letter is named, since the message would otherwise puzzle.
pub fn bare_move(text: &str) -> Result<String, Mistake> {
    let is_mark = |letter: &char| letter.is_whitespace() || "-–—x×:".contains(*letter);
    let letters = text.chars().flat_map(char::to_lowercase).map(latin_twin);
    let bare: String = letters.filter(|letter| !is_mark(letter)).collect();
    match bare.chars().find(|it| matches!(it, 'а'..='ё') && !RUSSIAN_MEN.contains(it)) {
        Some(letter) => Err(Mistake::new(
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
