//! The kinds of men.

use super::Cell;
use crate::game::Side;

/// A kind of man. Those before the king stand in the order in which endings name them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Piece {
    /// Moves as a rook or a bishop.
    Queen,
    /// Slides through faces.
    Rook,
    /// Slides through edges, or in `km2` through vertices.
    Bishop,
    /// Leaps to the nearest cells that a queen cannot reach.
    Knight,
    /// Moves one step of a rook, and captures one step of a bishop.
    Pawn,
    /// Moves one step of a queen.
    King,
}

impl Piece {
    /// Every kind, in the order of their numbers.
    pub const ALL: [Self; 6] =
        [Self::Queen, Self::Rook, Self::Bishop, Self::Knight, Self::Pawn, Self::King];
    /// Every kind but the king.
    pub const CAPTURABLE: [Self; 5] =
        [Self::Queen, Self::Rook, Self::Bishop, Self::Knight, Self::Pawn];

    /// Its capital letter.
    pub fn letter(self) -> char {
        ['Q', 'R', 'B', 'N', 'P', 'K'][self as usize]
    }

    /// The kind that a letter of either case stands for.
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|piece| piece.letter() == letter.to_ascii_uppercase())
    }

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        ["queen", "rook", "bishop", "knight", "pawn", "king"][self as usize]
    }

    /// Whether it goes on along a line until it meets a man.
    pub fn slides(self) -> bool {
        self <= Self::Bishop
    }
}

/// One man on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Man {
    /// Its owner.
    pub side: Side,
    /// Its kind.
    pub piece: Piece,
    /// Where it stands.
    pub cell: Cell,
}

impl Man {
    /// Its letter in a position's text: a capital for White.
    pub fn letter(self) -> char {
        match self.side {
            Side::White => self.piece.letter(),
            Side::Black => self.piece.letter().to_ascii_lowercase(),
        }
    }
}

/// Text in lower case and without spaces, with the Russian letters of the men made English.
pub fn latin(text: &str) -> String {
    let text: String = text.to_lowercase().split_whitespace().collect();
    text.replace("кр", "k")
        .replace('ф', "q")
        .replace('л', "r")
        .replace('с', "b")
        .replace('к', "n")
        .replace('п', "p")
}
