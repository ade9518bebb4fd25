//! The numbering of a row's nodes.
//!
//! A **hole** is a besieged square without its guard. A row has one layer for each number of jumps
//! left. A layer lists its nodes by their number of holes, then by the holes, then by my free set.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::base::Bits;
use crate::games::knights::tables::calm::Row;
use crate::games::knights::tables::combinations::{Ranker, Unranker, choose, in_order};
use crate::games::knights::{Ruleset, Squares, leaps, leaps_twice};

/// A threat opens at most two holes, and two jumps in mid-turn can fill no more.
const MOST_HOLES: usize = 2;

/// The nodes of one row with one number of jumps left.
#[derive(Clone, Copy)]
pub struct Layer {
    pub row: Row,
    /// The jumps left.
    pub left: u32,
    /// The guards that may be missing. A turn starts with no holes but those that the last jump
    /// opened, and these have one attacker.
    pub openable: Squares,
    /// The first node with each number of holes, and then the end of the layer.
    pub starts: [u64; MOST_HOLES + 2],
    /// The nodes with each number of holes, once the holes are chosen.
    pub lens: [u64; MOST_HOLES + 1],
}

/// The nodes of a layer that have the same holes.
pub struct Class {
    pub holes: Squares,
    /// The row without those guards, whose sets are the class's own.
    pub row: Row,
    pub nodes: Range<u32>,
}

impl Class {
    /// Your knights that threaten to win.
    #[inline(always)]
    pub fn attackers(&self) -> Squares {
        leaps(self.holes) & self.row.you
    }

    /// The choices of free squares, in the order of the nodes.
    #[inline(always)]
    pub fn choices(&self) -> impl Iterator<Item = u64> + use<> {
        in_order(self.row.spare, self.nodes.len() as u64)
    }

    /// My set at one of its nodes.
    #[inline(always)]
    pub fn set(&self, bits: impl Bits, unranker: &Unranker, node: u32) -> Squares {
        self.row.set(bits, unranker.set(self.row.spare, (node - self.nodes.start).into()))
    }
}

impl Layer {
    /// A row's first layer, which has one jump left.
    #[inline(always)]
    pub fn first(ruleset: Ruleset, you: Squares, start: u64) -> Self {
        Self::new(ruleset, Row::new(ruleset.board, you), 1, start)
    }

    /// The layer with one more jump left.
    #[inline(always)]
    pub fn next(&self, ruleset: Ruleset) -> Self {
        Self::new(ruleset, self.row, self.left + 1, self.end())
    }

    /// The layer with this many jumps left, in the row that starts at a given node.
    #[inline(always)]
    pub fn with_left(ruleset: Ruleset, you: Squares, start: u64, left: u32) -> Self {
        let mut layer = Self::first(ruleset, you, start);
        while layer.left < left {
            layer = layer.next(ruleset);
        }
        layer
    }

    #[inline(always)]
    fn new(ruleset: Ruleset, row: Row, left: u32, start: u64) -> Self {
        let shut = if left == ruleset.jumps { leaps_twice(row.you) } else { Squares::NONE };
        let openable = row.guards & !shut;
        let lens = [row.len(0), row.len(1), if left > 1 { row.len(2) } else { 0 }];
        let choices = u64::from(openable.count());
        let one_hole = start + lens[0];
        let two_holes = one_hole + choices * lens[1];
        let end = two_holes + choose(choices as u32, 2) * lens[2];
        Self { row, left, openable, starts: [start, one_hole, two_holes, end], lens }
    }

    #[inline(always)]
    pub fn end(&self) -> u64 {
        self.starts[MOST_HOLES + 1]
    }

    /// Calls `each` with the classes that play can reach, in order. No turn starts with two attackers.
    #[inline(always)]
    pub fn for_each_class(&self, bits: impl Bits, ruleset: Ruleset, mut each: impl FnMut(&Class)) {
        for (count, &len) in (0..).zip(&self.lens).filter(|&(_, &len)| len > 0) {
            let mut first = self.starts[count as usize] as u32;
            for holes in in_order(count, choose(self.openable.count(), count)) {
                let (holes, spare) =
                    (self.openable.chosen(bits, holes), self.row.spare.wrapping_add(count));
                let row = Row { guards: self.row.guards ^ holes, spare, ..self.row };
                let class = Class { holes, row, nodes: first..first + len as u32 };
                if self.left < ruleset.jumps || class.attackers().count() <= 1 {
                    each(&class);
                }
                first = class.nodes.end;
            }
        }
    }

    /// Whether my set, all on free and besieged squares, has a number here.
    #[inline(always)]
    pub fn holds(&self, me: Squares) -> bool {
        let holes = self.row.guards & !me;
        ((holes & !self.openable).is_empty()) & (holes.count() <= self.left.min(MOST_HOLES as u32))
    }

    /// The number of a set that the layer holds.
    #[inline(always)]
    pub fn node(&self, bits: impl Bits, ranker: &Ranker, me: Squares) -> u32 {
        let holes = (!me).among(bits, self.openable) & 0xff;
        let class = if self.left == 1 {
            // There is one hole at most, so its place is its rank.
            let holed = self.starts[1] + u64::from(holes.trailing_zeros()) * self.lens[1];
            select_unpredictable(holes == 0, self.starts[0], holed)
        } else {
            let count = (holes.count_ones() as usize).min(MOST_HOLES);
            self.starts[count] + ranker.rank(holes) * self.lens[count]
        };
        (class + self.row.offset(bits, ranker, me)) as u32
    }

    /// My set at one of the layer's nodes.
    #[inline(always)]
    pub fn set(&self, bits: impl Bits, unranker: &Unranker, node: u64) -> Squares {
        let count = usize::from(node >= self.starts[1]) + usize::from(node >= self.starts[2]);
        let (within, len) = ((node - self.starts[count]) as u32, self.lens[count] as u32);
        let class = within / len;
        let holes = match self.left {
            1 => (count as u64) << class,
            _ => unranker.set(count as u32, class.into()),
        };
        let spares = unranker.set(self.row.spare.wrapping_add(count as u32), (within % len).into());
        self.row.set(bits, spares) ^ self.openable.chosen(bits, holes)
    }
}
