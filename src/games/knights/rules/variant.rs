//! A game's name, such as `5x5r2` or `8x8k4`.

use std::fmt;
use std::str::FromStr;

use crate::base::{Error, Result};
use crate::game::Side;
use crate::games::knights::{Board, Position, Squares};

/// The most jumps that a turn may have.
pub const MOST_JUMPS: u32 = 3;

/// One game of Knight Break.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub(in crate::games::knights) board: Board,
    pub(in crate::games::knights) jumps: u32,
    pub(in crate::games::knights) knights: u32,
    pub(in crate::games::knights) has_start: bool,
}

impl Variant {
    /// The start position, unless the game is named by its number of knights.
    pub fn start(self) -> Option<Position> {
        let ranks = self.knights / self.board.width();
        let white = self.board.all() & Squares((1 << (8 * ranks).min(63)) - 1);
        self.has_start.then(|| Position {
            board: self.board,
            jumps: self.jumps,
            jumps_left: self.jumps,
            side: Side::White,
            white,
            black: self.board.flip(white),
        })
    }
}

impl FromStr for Variant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(text).map_err(|mistake| mistake.in_text(text, "is not a game"))
    }
}

impl Variant {
    fn read(text: &str) -> Result<Self> {
        let name: String = text.to_lowercase().split_whitespace().collect();
        // The second is the Cyrillic letter, which Russian keyboards give.
        let name = name.replace(['×', 'х'], "x");
        let malformed =
            || Error::coded("not_a_game", "write it like 4x4, 5x5r2, 4x6j3, 8x8k4 or km1:KQvKR");
        let mut numbers = name.split(['x', 'r', 'j', 'k']).map(|digits| {
            let plain = digits.bytes().all(|byte| byte.is_ascii_digit());
            digits.parse::<u32>().ok().filter(|_| plain).ok_or_else(malformed)
        });
        let width = numbers.next().ok_or_else(malformed)??;
        let mut letters = name.matches(['x', 'r', 'j', 'k']);
        if letters.next() != Some("x") {
            return Err(malformed());
        }
        let height = numbers.next().ok_or_else(malformed)??;
        let (mut ranks, mut jumps, mut knights) = (None, None, None);
        for (letter, number) in letters.zip(numbers) {
            let field = match letter {
                "r" => &mut ranks,
                "j" => &mut jumps,
                "k" => &mut knights,
                _ => return Err(malformed()),
            };
            if field.replace(number?).is_some() {
                return Err(Error::coded("not_a_game", format!("give `{letter}` only once")));
            }
        }

        let board = Board::of_size(width, height)?;
        let jumps = jumps.unwrap_or(1);
        if !(1..=MOST_JUMPS).contains(&jumps) {
            return Err(
                Error::coded("jump_count", "a turn has 1 to 3 jumps").with("most", MOST_JUMPS)
            );
        }
        let (most_ranks, most_knights) = (height / 2, board.most_knights());
        match (ranks, knights) {
            (Some(_), Some(_)) => {
                Err(Error::coded("not_a_game", "give starting ranks (r) or knights (k), not both"))
            }
            (Some(ranks), _) if !(1..=most_ranks).contains(&ranks) => {
                let message = format!("this board holds 1 to {most_ranks} starting ranks a side");
                Err(Error::coded("starting_ranks", message).with("most", most_ranks))
            }
            (_, Some(knights)) if !(1..=most_knights).contains(&knights) => {
                let message = format!("this board holds 1 to {most_knights} knights a side");
                Err(Error::coded("knight_count", message).with("most", most_knights))
            }
            (_, Some(knights)) => Ok(Self { board, jumps, knights, has_start: false }),
            _ => Ok(Self { board, jumps, knights: width * ranks.unwrap_or(1), has_start: true }),
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.board.width(), self.board.height())?;
        if !self.has_start {
            write!(f, "k{}", self.knights)?;
        } else if self.knights > self.board.width() {
            write!(f, "r{}", self.knights / self.board.width())?;
        }
        if self.jumps > 1 {
            write!(f, "j{}", self.jumps)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_as_people_type_them() {
        for (typed, name) in [
            ("4X4", "4x4"),
            (" 4 × 4 ", "4x4"),
            ("4х4r1j1", "4x4"),
            ("8x8J3R4", "8x8r4j3"),
            ("4x4j2k6", "4x4k6j2"),
        ] {
            assert_eq!(typed.parse::<Variant>().unwrap().to_string(), name);
        }
    }

    #[test]
    fn impossible_names_give_their_cause() {
        for (typed, cause) in [
            ("9x9", "3 to 8 files"),
            ("4x4r3", "1 to 2 starting ranks"),
            ("4x4r0", "1 to 2 starting ranks"),
            ("4x4j4", "1 to 3 jumps"),
            ("4x4k9", "1 to 8 knights"),
            ("4x4r1k2", "not both"),
            ("4x4j2j2", "only once"),
            ("4x4x4", "write it like"),
            ("4x+4", "write it like"),
            ("4x99999999999", "write it like"),
            ("", "write it like"),
        ] {
            let message = typed.parse::<Variant>().unwrap_err().to_string();
            assert!(message.contains(cause), "{typed}: {message}");
        }
    }
}
