//! Tests for short wins, on many sets at a time, in loops that the compiler vectorises.

use crate::base::Bits;
use crate::games::knights::tables::calm::Row;
use crate::games::knights::tables::tactics::{short_win, threat_origins};
use crate::games::knights::{Ruleset, Squares};

/// The most sets in a batch, so that a byte can name one.
pub const BATCH: usize = 256;

/// Some of my sets in one row, with a mark on each. A short win is marked by its distance, and 0
/// is no mark.
pub struct Batch {
    sets: [Squares; BATCH],
    pub marks: [u8; BATCH],
    pub len: usize,
}

impl Batch {
    pub fn new() -> Self {
        Self { sets: [Squares::NONE; BATCH], marks: [0; BATCH], len: 0 }
    }

    /// Takes the next sets: the guards, and each choice of free squares. False means none is left.
    #[inline(always)]
    pub fn fill(
        &mut self,
        bits: impl Bits,
        row: &Row,
        choices: &mut impl Iterator<Item = u64>,
    ) -> bool {
        let mut len = 0;
        for (set, choice) in self.sets.iter_mut().zip(choices) {
            *set = row.set(bits, choice);
            len += 1;
        }
        self.len = len;
        len > 0
    }

    /// Marks the sets after whose last jump you have a short win.
    #[inline(always)]
    pub fn mark_short_replies(&mut self, ruleset: Ruleset, you: Squares) {
        let replier = ruleset.board.flip(you);
        for (mark, &me) in self.marks.iter_mut().zip(&self.sets[..self.len]) {
            *mark = short_win(ruleset, replier, ruleset.board.flip(me), ruleset.jumps);
        }
    }

    /// Marks the sets with which I have a short win. With one jump a turn, they must be calm.
    #[inline(always)]
    pub fn mark_short_wins(&mut self, ruleset: Ruleset, you: Squares, left: u32) {
        for (mark, &me) in self.marks.iter_mut().zip(&self.sets[..self.len]) {
            *mark = short_win(ruleset, me, you, left);
        }
    }

    /// Marks the sets that this threat meets only where you had a short win instead.
    #[inline(always)]
    pub fn mark_needless(&mut self, ruleset: Ruleset, you: Squares, attacker: Squares) {
        let (rest, attacker) = (ruleset.board.flip(you ^ attacker), ruleset.board.flip(attacker));
        for (mark, &me) in self.marks.iter_mut().zip(&self.sets[..self.len]) {
            *mark = u8::from(
                threat_origins(ruleset, rest, attacker, ruleset.board.flip(me)).is_empty(),
            );
        }
    }

    /// Keeps the sets that have no mark, and notes the node of each, given that of the first.
    #[inline(always)]
    pub fn drop_marked(&mut self, first: u32, nodes: &mut [u32; BATCH]) {
        let mut kept = 0;
        for place in 0..self.len.min(BATCH) {
            nodes[kept % BATCH] = first + place as u32;
            self.sets[kept % BATCH] = self.sets[place];
            kept += usize::from(self.marks[place] == 0);
        }
        self.len = kept;
    }

    /// Adds a set, for which there must be room.
    #[inline(always)]
    pub fn push(&mut self, set: Squares) {
        self.sets[self.len] = set;
        self.len += 1;
    }

    #[inline(always)]
    pub fn sets(&self) -> &[Squares] {
        &self.sets[..self.len]
    }
}

/// A list that is filled without branches: every item is written, and only some are kept.
pub struct Sieve<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> Sieve<T> {
    pub fn new() -> Self {
        Self { items: Vec::new(), len: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn offer(&mut self, item: T, keep: bool) {
        if self.len >= self.items.len() {
            self.grow();
        }
        self.items[self.len] = item;
        self.len += usize::from(keep);
    }

    #[cold]
    fn grow(&mut self) {
        self.items.resize(2 * self.len + 64, T::default());
    }

    #[inline(always)]
    pub fn items(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}
