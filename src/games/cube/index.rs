//! The perfect hash of an ending, which is part of the file format, and its plain numbering.
//!
//! A position is turned so that its kings are those of a row. Its slot is then
//! `row * placements + placement`. Where mirrors leave the kings in place, the least of the
//! placement's images counts, so positions that any symmetry relates share one slot. The other
//! images are unused slots, as are placements that are not legal. Rows of one length keep the
//! arithmetic short, and unused slots come in runs that compress to almost nothing.

use super::cells::{members, only};
use super::kings::KingPairs;
use super::placement::{MOST_OTHERS, Placement, Placements, turned};
use super::{Cell, Ending, Geometry, Man, Piece, Position};
use crate::game::{Index, Numbering, Rules, Side, Slot};

/// The slots of one ending. It holds the positions in which White is the stronger side.
pub struct EndingIndex {
    pub(super) ending: Ending,
    pub(super) pairs: &'static KingPairs,
    pub(super) placements: Placements,
}

impl EndingIndex {
    pub(super) fn new(ending: Ending) -> Self {
        Self {
            ending,
            pairs: KingPairs::of(ending.geometry()),
            placements: Placements::new(ending),
        }
    }

    /// The place in either plane of the position with these men.
    #[inline(always)]
    pub(super) fn locate(&self, kings: [Cell; 2], placement: Placement) -> u64 {
        let (row, turn) = self.pairs.place(kings);
        let placement = turned(placement, turn);
        let mut least = self.placements.number(placement);
        for mirror in &self.pairs.rows[row].mirrors {
            least = least.min(self.placements.number(turned(placement, mirror)));
        }
        row as u64 * u64::from(self.placements.count()) + u64::from(least)
    }
}

impl Index for EndingIndex {
    type Position = Position;

    fn slots(&self) -> u64 {
        self.pairs.rows.len() as u64 * u64::from(self.placements.count())
    }

    #[inline]
    fn slot(&self, position: &Position) -> Slot {
        let (mut placement, mut placed) = ([0; MOST_OTHERS], 0);
        for (cell, &(side, piece)) in placement.iter_mut().zip(self.placements.men()) {
            *cell = members(position.set_of(side, piece) & !placed).next().unwrap_or(0);
            placed |= only(*cell);
        }
        Slot { plane: position.side() as usize, index: self.locate(position.kings(), placement) }
    }

    fn position(&self, slot: Slot) -> Option<Position> {
        let count = u64::from(self.placements.count());
        let kings = self.pairs.rows.get(usize::try_from(slot.index / count).ok()?)?.kings;
        let placement = self.placements.placement((slot.index % count) as u32);
        if self.locate(kings, placement) != slot.index {
            return None;
        }
        set_up(self.ending.geometry(), kings, self.placements.placed(placement), slot.plane)
    }
}

/// The legal positions of an ending in which White is the stronger side.
pub struct EndingPositions {
    geometry: Geometry,
    placements: Placements,
}

impl EndingPositions {
    pub(super) fn new(ending: Ending) -> Self {
        Self { geometry: ending.geometry(), placements: Placements::new(ending) }
    }
}

impl Numbering for EndingPositions {
    type Position = Position;

    fn numbers(&self) -> u128 {
        u128::from(self.geometry.cells()).pow(2) * u128::from(self.placements.count())
    }

    fn position(&self, plane: usize, number: u128) -> Option<Position> {
        let number = (number < self.numbers()).then_some(number as u64)?;
        let (cells, count) = (u64::from(self.geometry.cells()), u64::from(self.placements.count()));
        let kings = [number / count / cells, number / count % cells].map(|cell| cell as Cell);
        let placement = self.placements.placement((number % count) as u32);
        set_up(self.geometry, kings, self.placements.placed(placement), plane)
    }
}

/// The position with these men, if no two share a cell and it is legal.
fn set_up(
    geometry: Geometry,
    kings: [Cell; 2],
    others: impl Iterator<Item = Man>,
    plane: usize,
) -> Option<Position> {
    let king = |side: Side| Man { side, piece: Piece::King, cell: kings[side as usize] };
    let (mut occupied, mut clashes) = (0, 0);
    let men = [king(Side::White), king(Side::Black)].into_iter().chain(others).inspect(|man| {
        clashes |= occupied & only(man.cell);
        occupied |= only(man.cell);
    });
    let position = Position::from_men(geometry, men, Ending::side_to_move(plane));
    (clashes == 0 && position.is_legal()).then_some(position)
}
