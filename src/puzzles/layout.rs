//! The men on their cells, read from the kind of FEN that every family writes.

use crate::catalog::Position;

/// A board: its levels from the lowest, their ranks from the top, and each cell's letter.
pub struct Layout(pub Vec<Vec<Vec<Option<char>>>>);

impl Layout {
    pub fn of(position: &Position) -> Self {
        let cells = |letter: char| match letter.to_digit(10) {
            Some(empty) => vec![None; empty as usize],
            None => vec![Some(letter)],
        };
        let rank = |rank: &str| rank.chars().flat_map(cells).collect();
        let text = position.to_string();
        let board = text.split(' ').next().unwrap_or_default();
        Self(board.split('|').map(|level| level.split('/').map(rank).collect()).collect())
    }

    /// The men of both sides.
    pub fn men(&self) -> u32 {
        self.0.iter().flatten().flatten().flatten().count() as u32
    }

    /// The letter of the man on a cell such as `c2` or `1a4`.
    pub fn man_at(&self, cell: &str) -> Option<char> {
        let (level, file, rank) = match *cell.as_bytes() {
            [file, rank] => (b'1', file, rank),
            [level, file, rank] => (level, file, rank),
            _ => return None,
        };
        let mut ranks = self.0.get(usize::from(level - b'1'))?.iter().rev();
        *ranks.nth(usize::from(rank - b'1'))?.get(usize::from(file - b'a'))?
    }
}
