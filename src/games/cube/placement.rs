//! The numbering of the ways to place an ending's men besides the kings.
//!
//! Identical men form a group. A group on the cells `a < b < c` has the number
//! `C(a, 1) + C(b, 2) + C(c, 3)`, so swapping them changes nothing. The groups' numbers are the
//! digits of the placement's number, in the order of the ending's name.

use super::cells::ByCell;
use super::{Cell, Ending, MOST_MEN, Man, Piece, Symmetry};
use crate::game::Side;

/// The most men that a placement has.
pub const MOST_OTHERS: usize = MOST_MEN - 2;

/// A cell for each man besides the kings. Those past the ending's last man mean nothing.
pub type Placement = [Cell; MOST_OTHERS];

/// The placement that a symmetry makes of another.
#[inline(always)]
pub fn turned(placement: Placement, symmetry: &Symmetry) -> Placement {
    let [a, b, c] = placement;
    [symmetry.of(a), symmetry.of(b), symmetry.of(c)]
}

/// The placements of one ending. Men of different groups may clash on one cell.
pub struct Placements {
    men: Vec<(Side, Piece)>,
    /// Whether each man is identical to the one before it.
    repeats: [bool; MOST_OTHERS],
    /// What each man adds to the number from each cell, once its group is sorted.
    terms: [ByCell<u32>; MOST_OTHERS],
    cells: u8,
    count: u32,
}

impl Placements {
    pub fn new(ending: Ending) -> Self {
        let men: Vec<_> = ending.material().others().collect();
        let cells = ending.geometry().cells();
        let (mut repeats, mut terms) = ([false; MOST_OTHERS], [ByCell::new(|_| 0); MOST_OTHERS]);
        let (mut count, mut first) = (1, men.len());
        for group in men.chunk_by(|a, b| a == b).rev() {
            first -= group.len();
            for nth in 0..group.len() {
                repeats[first + nth] = nth > 0;
                terms[first + nth] = ByCell::new(|cell| count * choose(cell, nth + 1));
            }
            count *= choose(cells, group.len());
        }
        Self { men, repeats, terms, cells, count }
    }

    /// How many placements there are.
    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The owner and kind of each man.
    #[inline(always)]
    pub fn men(&self) -> &[(Side, Piece)] {
        &self.men
    }

    /// The men as a placement sets them on the board.
    pub fn placed(&self, placement: Placement) -> impl Iterator<Item = Man> {
        self.men.iter().zip(placement).map(|(&(side, piece), cell)| Man { side, piece, cell })
    }

    /// The number of a placement, whose identical men may come in any order.
    #[inline(always)]
    pub fn number(&self, mut placement: Placement) -> u32 {
        let [_, second, third] = self.repeats;
        for (man, identical) in [(1, second), (2, third), (1, second && third)] {
            if identical {
                let (a, b) = (placement[man - 1], placement[man]);
                (placement[man - 1], placement[man]) = (a.min(b), a.max(b));
            }
        }
        (0..MOST_OTHERS).map(|man| self.terms[man][placement[man]]).sum()
    }

    /// What a man adds to the number from each cell, if no other man is identical to it.
    #[inline(always)]
    pub fn terms_if_alone(&self, man: usize) -> Option<&ByCell<u32>> {
        let grouped = self.repeats[man] || self.repeats.get(man + 1) == Some(&true);
        (!grouped).then_some(&self.terms[man])
    }

    /// The placement that has a number, with each group in rising order.
    pub fn placement(&self, mut number: u32) -> Placement {
        let (mut placement, mut first) = ([0; MOST_OTHERS], 0);
        for group in self.men.chunk_by(|a, b| a == b) {
            for man in (first..first + group.len()).rev() {
                // The last cell whose term fits, found bit by bit.
                for bit in (0..7).rev() {
                    let cell = placement[man] | 1 << bit;
                    if cell < self.cells && self.terms[man][cell] <= number {
                        placement[man] = cell;
                    }
                }
                number -= self.terms[man][placement[man]];
            }
            first += group.len();
        }
        placement
    }
}

fn choose(cells: u8, men: usize) -> u32 {
    (0..men as u32).fold(1, |ways, nth| ways * u32::from(cells).saturating_sub(nth) / (nth + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_of_groups_is_numbered_without_gaps() {
        for (name, count) in [
            ("km1-KvK", 1),
            ("km1-KQvK", 125),
            ("km1-KRRvK", 7750),
            ("km2-KRRRvK", 317_750),
            ("chess-KRRvKR", 2016 * 64),
            ("chess-KQRRvK", 64 * 2016),
            ("chess-KRBvKR", 64 * 64 * 64),
        ] {
            let placements = Placements::new(Ending::from_name(name).unwrap());
            assert_eq!(placements.count(), count, "{name}");
            for number in 0..count {
                let mut placement = placements.placement(number);
                assert_eq!(placements.number(placement), number, "{name}");
                for man in (1..MOST_OTHERS).filter(|&man| placements.repeats[man]) {
                    assert!(placement[man - 1] < placement[man], "{name}: {placement:?}");
                    placement.swap(man - 1, man);
                    assert_eq!(placements.number(placement), number, "{name}");
                }
            }
        }
    }
}
