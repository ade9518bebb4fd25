//! Cells, sets of cells, and arrays with an element for each cell.

use std::ops::{Index, IndexMut};

/// A cell's number. Files count fastest, then ranks, then levels, each from 0.
pub type Cell = u8;

/// A set of cells, with one bit for each.
pub type Set = u128;

/// The set of this cell alone.
#[inline(always)]
pub fn only(cell: Cell) -> Set {
    1 << (cell & 127)
}

/// Whether the set has this cell.
#[inline(always)]
pub fn has(set: Set, cell: Cell) -> bool {
    set & only(cell) != 0
}

/// The cells of a set, in rising order.
#[inline(always)]
pub fn members(set: Set) -> impl Iterator<Item = Cell> {
    // Half a set at a time, since processors count and clear the bits of one word.
    let (mut word, mut upper, mut first) = (set as u64, (set >> 64) as u64, 0);
    std::iter::from_fn(move || {
        if word == 0 {
            (word, upper, first) = (upper, 0, 64);
        }
        let cell = (word != 0).then(|| first + word.trailing_zeros() as Cell);
        word &= word.wrapping_sub(1);
        cell
    })
}

/// An array that any cell can index without a check of bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ByCell<T>([T; 128]);

impl<T> ByCell<T> {
    /// Asks for the element of every number under 128, whether or not a board has that cell.
    pub fn new(mut element: impl FnMut(Cell) -> T) -> Self {
        Self(std::array::from_fn(|cell| element(cell as Cell)))
    }
}

impl<T> Index<Cell> for ByCell<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, cell: Cell) -> &T {
        &self.0[usize::from(cell & 127)]
    }
}

impl<T> IndexMut<Cell> for ByCell<T> {
    #[inline(always)]
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[usize::from(cell & 127)]
    }
}
