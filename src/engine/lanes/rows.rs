//! Sparse sets of rows, and the way from a row's number to its place in a packed list.

use std::hint::select_unpredictable;

use super::sets::{EMPTY_ROWS, MIRROR, Sets};
use super::vector::Lanes;
use crate::base::ones;

/// A packed list starts with so many places that stand for all absent rows. With only one, each
/// write to an absent row would wait for the write before.
pub const ABSENT: usize = 16;

/// Rows come in runs, so the one this far ahead is likely to be wanted soon.
const AHEAD: u32 = 6;

/// Some rows, as those words of a bitmap that are not empty: each word's number, and its bits.
#[derive(Default)]
pub struct RowSet(pub Vec<[u64; 2]>);

impl RowSet {
    /// Adds a row above all others.
    #[inline(always)]
    pub fn push(&mut self, row: u32) {
        let (number, bit) = (u64::from(row / 64), 1 << (row % 64));
        match self.0.last_mut() {
            Some([last, bits]) if *last == number => *bits |= bit,
            _ => self.0.push([number, bit]),
        }
    }

    /// Calls `each` with every row and its place in a packed list.
    #[inline(always)]
    pub fn for_each(&self, mut each: impl FnMut(u32, usize)) {
        let mut place = ABSENT;
        for &[number, bits] in &self.0 {
            for bit in ones(bits) {
                each(64 * number as u32 + bit as u32, place);
                place += 1;
            }
        }
    }

    /// Drops the rows that have no lanes, here and in their packed list.
    #[inline(always)]
    pub fn drop_empty(&mut self, lanes: &mut Vec<Lanes>) {
        let (mut place, mut kept) = (ABSENT, ABSENT);
        for [_, bits] in &mut self.0 {
            let mut left = 0;
            for bit in ones(*bits) {
                let row = lanes[place];
                lanes[kept] = row;
                left |= u64::from(row.any()) << bit;
                (place, kept) = (place + 1, kept + usize::from(row.any()));
            }
            *bits = left;
        }
        self.0.retain(|&[_, bits]| bits != 0);
        lanes.truncate(kept);
    }
}

/// A way to the rows of a packed list.
pub trait Places {
    /// A row's place, or one that stands for the absent rows.
    fn place(&self, row: u32) -> usize;

    /// The lanes that any neighbour of a row has.
    #[inline(always)]
    fn gather(&self, sets: &Sets, row: u32, packed: &[Lanes]) -> Lanes {
        sets.prefetch_neighbours(row + AHEAD);
        let mut lanes = Lanes::NONE;
        for four in sets.neighbours(row) {
            lanes |= self.gather_four(four, row & MIRROR, packed);
        }
        lanes
    }

    /// Those of some lanes that no neighbour has. It stops as soon as none is left.
    #[inline(always)]
    fn unmatched(&self, sets: &Sets, row: u32, packed: &[Lanes], mut lanes: Lanes) -> Lanes {
        sets.prefetch_neighbours(row + AHEAD);
        for four in sets.neighbours(row).iter().rev() {
            lanes = lanes.without(self.gather_four(four, row & MIRROR, packed));
            if !lanes.any() {
                break;
            }
        }
        lanes
    }

    #[inline(always)]
    fn gather_four(&self, &[a, b, c, d]: &[u32; 4], mirror: u32, packed: &[Lanes]) -> Lanes {
        let (a, b) = (self.place(a ^ mirror), self.place(b ^ mirror));
        let (c, d) = (self.place(c ^ mirror), self.place(d ^ mirror));
        packed[a] | packed[b] | (packed[c] | packed[d])
    }
}

#[derive(Clone, Copy, Default)]
struct Word {
    members: u64,
    /// Members that have been written to.
    marked: u64,
    first_place: u32,
}

/// A [`RowSet`] spread out for look-ups, with a packed list of its own in which lanes collect.
pub struct Directory {
    words: Vec<Word>,
    /// All empty between uses.
    pub collected: Vec<Lanes>,
}

impl Directory {
    pub fn new(sets: &Sets) -> Self {
        Self { words: vec![Word::default(); sets.squares.len() / 64], collected: Vec::new() }
    }

    /// Takes in a set of rows. The last one must have been closed.
    #[inline(always)]
    pub fn open(&mut self, rows: &RowSet) {
        let mut place = ABSENT as u32;
        for &[number, members] in &rows.0 {
            self.words[number as usize] = Word { members, marked: 0, first_place: place };
            place += members.count_ones();
        }
        if self.collected.len() < place as usize {
            self.collected.resize(place as usize, Lanes::NONE);
        }
    }

    pub fn close(&mut self, rows: &RowSet) {
        rows.0.iter().for_each(|&[number, _]| self.words[number as usize].members = 0);
    }

    /// Views it in a form whose parts stay in registers through a loop.
    #[inline(always)]
    pub fn collector(&mut self) -> Collector<'_> {
        Collector { words: &mut self.words, collected: &mut self.collected }
    }

    /// Calls `each` with every row that has collected, its place and its lanes, in order.
    #[inline(always)]
    pub fn for_each_marked(&mut self, rows: &RowSet, mut each: impl FnMut(u32, usize, &mut Lanes)) {
        self.collected[..ABSENT].fill(Lanes::NONE);
        for &[number, _] in &rows.0 {
            let word = &mut self.words[number as usize];
            for bit in ones(std::mem::take(&mut word.marked) & word.members) {
                let place = word.place_of_member(bit as u32);
                each(64 * number as u32 + bit as u32, place, &mut self.collected[place]);
            }
        }
    }

    /// The rows that are one jump from any of these. It must be closed.
    #[inline(always)]
    pub fn neighbours_of(&mut self, sets: &Sets, rows: &RowSet) -> RowSet {
        let words = &mut self.words[..];
        words.iter_mut().for_each(|word| word.marked = 0);
        rows.for_each(
            #[inline(always)]
            |row, _| {
                for &neighbour in sets.neighbours(row).as_flattened() {
                    words[(neighbour ^ row & MIRROR) as usize / 64].marked |= 1 << (neighbour % 64);
                }
            },
        );
        let marked = (0..)
            .zip(&words[..words.len() - EMPTY_ROWS / 64])
            .map(|(number, word)| [number, word.marked]);
        RowSet(marked.filter(|&[_, bits]| bits != 0).collect())
    }
}

impl Word {
    #[inline(always)]
    fn place_of_member(&self, bit: u32) -> usize {
        (self.first_place + (self.members & !(u64::MAX << bit)).count_ones()) as usize
    }

    #[inline(always)]
    fn place(&self, row: u32) -> usize {
        let up_to_row = self.members << (!row % 64);
        let place = self.first_place.wrapping_add(up_to_row.count_ones()).wrapping_sub(1);
        select_unpredictable(up_to_row >> 63 == 1, place, row % ABSENT as u32) as usize
    }
}

impl Places for Directory {
    #[inline(always)]
    fn place(&self, row: u32) -> usize {
        self.words[row as usize / 64].place(row)
    }
}

/// The place of each row, written out. A look-up takes half the instructions of a [`Directory`]'s,
/// but it is opened row by row. So it serves the passes that visit every row.
pub struct PlaceMap(Vec<u32>);

impl PlaceMap {
    pub fn new(sets: &Sets) -> Self {
        Self(vec![0; sets.squares.len()])
    }

    /// Takes in a set of rows. The last one must have been closed.
    #[inline(always)]
    pub fn open(&mut self, rows: &RowSet) {
        let places = &mut self.0[..];
        rows.for_each(|row, place| places[row as usize] = place as u32);
    }

    #[inline(always)]
    pub fn close(&mut self, rows: &RowSet) {
        let words = self.0.as_chunks_mut::<64>().0;
        for &[number, _] in &rows.0 {
            words[number as usize] = [0; 64];
        }
    }
}

impl Places for PlaceMap {
    #[inline(always)]
    fn place(&self, row: u32) -> usize {
        self.0[row as usize] as usize
    }
}

/// See [`Directory::collector`].
pub struct Collector<'a> {
    words: &'a mut [Word],
    collected: &'a mut [Lanes],
}

impl Collector<'_> {
    /// Adds lanes to a row. Those of an absent row are lost.
    #[inline(always)]
    pub fn add(&mut self, row: u32, lanes: Lanes) {
        let word = &mut self.words[row as usize / 64];
        word.marked |= 1 << (row % 64);
        self.collected[word.place(row)] |= lanes;
    }

    /// Adds lanes to each neighbour of a row.
    #[inline(always)]
    pub fn scatter(&mut self, sets: &Sets, row: u32, lanes: Lanes) {
        for four in sets.neighbours(row) {
            for &neighbour in four {
                self.add(neighbour ^ row & MIRROR, lanes);
            }
        }
    }
}
