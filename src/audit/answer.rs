//! The forms of a solver's line.

use super::breakdown::Breakdown;
use crate::base::{Error, Result};
use crate::catalog::{Move, Position};
use crate::claims::{Cells, Stated};

/// What engines write where there is no legal move.
const NO_MOVE: [&str; 4] = ["none", "(none)", "0000", "-"];

/// A line that keeps to the protocol. It may still be false or impossible.
#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    /// A value, then perhaps a distance, then perhaps a move.
    Value(Box<Cells>),
    /// A move alone.
    Move(String),
    /// The solver has no move to give.
    NoMove,
    /// `unknown`, then perhaps a distance within which nobody wins, then perhaps a move.
    Unknown { horizon: Option<u32>, played: Option<String> },
    /// `unknown`, then words that claim nothing, such as `out of time`.
    Excuse,
    /// A chess engine's mate in at most so many moves, against it if they are not above 0, and its
    /// move if it has one.
    Mate { moves: i32, played: Option<String> },
}

impl Answer {
    /// The answer that a line is, if it is one.
    pub fn read(line: &str) -> Option<Self> {
        let mut words =
            line.split_whitespace().filter(|word| !word.eq_ignore_ascii_case("in")).peekable();
        let first = words.next()?;
        if first.eq_ignore_ascii_case("unknown") {
            let horizon = words.next_if(|word| word.parse::<u32>().is_ok());
            let horizon = horizon.and_then(|word| word.parse().ok());
            let rest = words.collect::<Vec<_>>().join(" ");
            return Some(match rest.is_empty() || is_no_move(&rest) {
                true => Self::Unknown { horizon, played: None },
                false if looks_like_a_move(&rest) => Self::Unknown { horizon, played: Some(rest) },
                false => Self::Excuse,
            });
        }
        if is_no_move(line.trim()) {
            return Some(Self::NoMove);
        }
        if Stated::read(first).is_err() {
            return looks_like_a_move(line).then(|| Self::Move(line.trim().to_owned()));
        }
        // Every move has a letter and a digit, and no distance has both.
        let is_move =
            |word: &str| word.contains(char::is_alphabetic) && word.contains(char::is_numeric);
        let distance = words.next_if(|word| !is_move(word)).unwrap_or_default().to_owned();
        let (value, played) = (first.to_owned(), vec![words.collect::<Vec<_>>().join(" ")]);
        Some(Self::Value(Box::new(Cells { value, distance, played, ..Cells::default() })))
    }

    /// Its move, or why that cannot be played in a position that is not finished.
    pub fn move_in(&self, position: &Position) -> Result<Move> {
        let no_move = || Error::coded("no_move", "it gives no move, but the game goes on");
        position.parse_move(self.played().ok_or_else(no_move)?)
    }

    /// Whether it is what an engine that only plays would say.
    pub fn only_plays(&self) -> bool {
        matches!(self, Self::Move(_) | Self::NoMove | Self::Mate { .. })
    }

    /// The text of its move, if it has one.
    fn played(&self) -> Option<&str> {
        match self {
            Self::Value(cells) => {
                cells.played.first().map(String::as_str).filter(|it| !it.is_empty())
            }
            Self::Move(text) => Some(text),
            Self::Unknown { played, .. } | Self::Mate { played, .. } => played.as_deref(),
            Self::NoMove | Self::Excuse => None,
        }
    }
}

/// What a solver has said to one position.
pub struct Reply {
    /// Its words, as the log keeps them.
    pub line: String,
    /// What they mean, unless they are no answer.
    pub answer: Option<Answer>,
}

impl Reply {
    /// The answer with its words.
    pub fn read(self) -> Result<(Answer, String), Breakdown> {
        match self.answer {
            Some(answer) => Ok((answer, self.line)),
            None => Err(Breakdown::Garbled(self.line)),
        }
    }
}

/// Whether a text says that there is no legal move.
pub fn is_no_move(text: &str) -> bool {
    NO_MOVE.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// Tells a move, legal or not, from other words. A move ends in a square, and before that has
/// another square or the capital letter of a man.
fn looks_like_a_move(text: &str) -> bool {
    let is_mark = |letter: &char| " -–—xXхХ×:+#!?".contains(*letter);
    let letters: Vec<_> = text.trim().chars().filter(|letter| !is_mark(letter)).collect();
    let is_square = |pair: &[char]| pair[0].is_alphabetic() && pair[1].is_ascii_digit();
    let Some((before, to)) = letters.split_last_chunk::<2>() else { return false };
    let names_a_man = matches!(before, [man] | [man, _] if man.is_uppercase());
    let names_a_man = names_a_man && !text.trim().contains(' ');
    is_square(to)
        && before.len() <= 6
        && before.iter().all(|letter| letter.is_alphanumeric())
        && (names_a_man || before.windows(2).any(is_square))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_are_told_from_other_words() {
        for text in
            ["a1c2", "a1 c2", "z9z9", "1a21a3", "Кр1b1:2b2", "Qa4+", "Raxd1#", "R1a3", "а1Хс2"]
        {
            assert_eq!(Answer::read(text), Some(Answer::Move(text.into())));
        }
        for text in ["Welcome", "nnnn/4/4/NNNN w", "depth 5", "Ply 5", "12ms", "12 nodes", "-1"] {
            assert_eq!(Answer::read(&format!("unknown {text}")), Some(Answer::Excuse), "{text}");
        }
        let both = Answer::Unknown { horizon: Some(12), played: Some("a1c2".into()) };
        assert_eq!(Answer::read("Unknown 12 a1c2"), Some(both));
    }
}
