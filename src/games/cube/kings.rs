//! The legal pairs of kings, with those that a symmetry relates counted as one.

use once_cell::race::OnceBox;

use super::board::Board;
use super::cells::{ByCell, has};
use super::{Cell, Geometry, Piece, Symmetry};

/// The positions of an ending whose kings stand on the same two cells.
pub struct KingPair {
    /// White's king and Black's: the least pair among all its images.
    pub kings: [Cell; 2],
    /// The symmetries besides the identity that leave both kings where they are.
    pub mirrors: Vec<Symmetry>,
}

/// The rows of one geometry, in the order of their kings. Every ending has the same.
pub struct KingPairs {
    /// The rows.
    pub rows: Vec<KingPair>,
    /// The board's symmetries, the identity first.
    pub symmetries: Vec<Symmetry>,
    /// For each legal pair, its row and the first symmetry that takes it there.
    places: ByCell<ByCell<(u16, u8)>>,
}

impl KingPairs {
    /// The shared rows of a geometry.
    pub fn of(geometry: Geometry) -> &'static Self {
        // It takes no lock, which a fork could leave held for ever.
        static PAIRS: [OnceBox<KingPairs>; Geometry::ALL.len()] = [const { OnceBox::new() }; _];
        PAIRS[geometry as usize].get_or_init(|| Box::new(Self::new(geometry)))
    }

    fn new(geometry: Geometry) -> Self {
        let (board, symmetries) = (Board::of(geometry), geometry.symmetries());
        let (mut rows, mut places) = (Vec::new(), ByCell::new(|_| ByCell::new(|_| (0, 0))));
        for white in 0..geometry.cells() {
            let apart =
                |&black: &Cell| black != white && !has(board.reach(Piece::King, white), black);
            for black in (0..geometry.cells()).filter(apart) {
                let kings = [white, black];
                let image = |symmetry: &Symmetry| (symmetry.of(white), symmetry.of(black));
                let images = symmetries.iter().map(image).zip(0..);
                let (least, turn) = images.fold(((white, black), 0), Ord::min);
                places[white][black] = if least == (white, black) {
                    let mirrors = symmetries[1..].iter().filter(|mirror| image(mirror) == least);
                    rows.push(KingPair { kings, mirrors: mirrors.cloned().collect() });
                    (rows.len() as u16 - 1, 0)
                } else {
                    (places[least.0][least.1].0, turn)
                };
            }
        }
        Self { rows, symmetries, places }
    }

    /// The row of a legal pair, and the symmetry that takes the pair to that row's kings.
    #[inline(always)]
    pub fn place(&self, [white, black]: [Cell; 2]) -> (usize, &Symmetry) {
        let (row, turn) = self.places[white][black];
        (row.into(), &self.symmetries[usize::from(turn)])
    }
}
