//! Positions and moves as text: `ppp/.../PPP w` and `b1b2`.

use std::fmt;

use super::{Board, Move, Position, Square, Squares};
use crate::game::{Notation, Side};

impl Position {
    /// Reads the ranks from the top, and then the side to move. A digit is so many empty squares.
    pub(super) fn read(text: &str) -> Result<Self, &'static str> {
        let (ranks, side) =
            match text.split([' ', '_']).filter(|it| !it.is_empty()).collect::<Vec<_>>()[..] {
                [ranks, "w" | "W"] => (ranks, Side::White),
                [ranks, "b" | "B"] => (ranks, Side::Black),
                _ => return Err("write the board and the side to move, as in `ppp/3/PPP w`"),
            };
        let spelt =
            |letter: char| letter.to_digit(10).map_or(letter.into(), |n| ".".repeat(n as usize));
        let ranks: Vec<String> =
            ranks.rsplit('/').map(|rank| rank.chars().map(spelt).collect()).collect();
        let board = Board::new(ranks[0].len(), ranks.len())
            .filter(|_| ranks.iter().all(|rank| rank.len() == ranks[0].len()))
            .ok_or("a board has 3 to 5 ranks, all of 3 squares or all of 4")?;
        let mut pawns = [Squares::default(); 2];
        for square in board.squares() {
            match ranks[usize::from(square.rank)].as_bytes()[usize::from(square.file)] {
                b'P' => pawns[0] = pawns[0].with(square),
                b'p' => pawns[1] = pawns[1].with(square),
                b'.' => {}
                _ => return Err("a rank has only P, p, digits and dots"),
            }
        }
        let position = Self { board, side, pawns };
        if pawns.iter().any(|set| set.count() > board.files) {
            Err("a side has at most one pawn for each file")
        } else if position.has_won(Side::White) && position.has_won(Side::Black) {
            Err("both sides have won, but the first to win ends the game")
        } else {
            Ok(position)
        }
    }

    /// The ranks from the top, with a dot for each empty square.
    pub(super) fn rank_texts(&self) -> impl Iterator<Item = String> {
        let letter = |square| match self.pawns.map(|set| set.has(square)) {
            [true, _] => 'P',
            [_, true] => 'p',
            _ => '.',
        };
        let text =
            move |rank| (0..self.board.files).map(|file| letter(Square { file, rank })).collect();
        (0..self.board.ranks).rev().map(text)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.rank_texts().collect::<Vec<_>>().join("/"), self.side.letter())
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |Square { file, rank }| write!(f, "{}{}", char::from(b'a' + file), rank + 1);
        [self.from, self.to].into_iter().try_for_each(name)
    }
}

impl Notation for Position {
    fn diagram(&self) -> String {
        self.rank_texts().collect::<Vec<_>>().join("\n") + "\n"
    }
}
