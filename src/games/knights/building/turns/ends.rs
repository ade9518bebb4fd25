//! The values of the open starts at which turns end.

use std::ops::ControlFlow::Continue;

use crate::base::{AnyBits, Code, CpuPath, Score, prefetch};
use crate::engine::parts::{Lookup, LowerTables};
use crate::game::Slot;
use crate::games::knights::generator::arena::Arena;
use crate::games::knights::tables::combinations::Ranker;
use crate::games::knights::tables::open::siege::{Row, Siege};
use crate::games::knights::{OpenIndex, Squares};

/// The code of a start that is not settled yet. No distance is that long.
pub const UNSETTLED: Code = Code(u16::MAX);
/// The most starts that are found together.
pub const MOST_FOUND: usize = 128;

/// A start of a batch, and the place in the shard of one of its ends. They sort in that order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unsettled(u64);

impl Unsettled {
    #[inline(always)]
    pub fn start(self) -> usize {
        (self.0 >> 32) as usize
    }

    #[inline(always)]
    pub fn place(self) -> u32 {
        self.0 as u32
    }
}

/// A row's first slot, by your set and by the guards that tell it from the others of that siege.
#[derive(Clone, Copy, Default)]
struct Remembered {
    you: Squares,
    first_and_guards: u64,
}

/// The guards on my first three ranks decide all the others.
const GUARD_BITS: u32 = 24;
/// The rest of that word holds a slot.
pub const MOST_SLOTS: u64 = 1 << (u64::BITS - GUARD_BITS);

#[inline(always)]
fn telling_guards(row: Row) -> Squares {
    row.guards & Squares((1 << GUARD_BITS) - 1)
}

/// The place of a row in a cache of so many, which is a power of two.
#[inline(always)]
fn line(you: Squares, guards: Squares, lines: usize) -> usize {
    let hash =
        ((you ^ guards).0 ^ guards.0.rotate_right(GUARD_BITS)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (hash >> 32 ^ hash >> 48) as usize & (lines - 1)
}

/// Finds the slots of open starts in a tier and those below it, with a cache of rows.
pub struct Finder<'a> {
    /// The tier's index, and then those with one knight fewer each.
    indexes: &'a [&'a OpenIndex],
    knights: u32,
    cpu: CpuPath,
    ranker: &'static Ranker,
    rows: Vec<Remembered>,
    /// The most recent starts, as their tables keep them.
    mine: [Squares; MOST_FOUND],
    yours: [Squares; MOST_FOUND],
    free: [Squares; MOST_FOUND],
    guards: [Squares; MOST_FOUND],
    slots: [u64; MOST_FOUND],
    /// Whether a directory has lacked a start.
    pub has_failed: bool,
}

impl<'a> Finder<'a> {
    pub fn new(
        indexes: &'a [&'a OpenIndex],
        knights: u32,
        cpu: CpuPath,
        cache_bytes: usize,
    ) -> Self {
        let rows =
            vec![Remembered::default(); 1 << (cache_bytes / size_of::<Remembered>()).ilog2()];
        let [mine, yours, free, guards] = [[Squares::NONE; MOST_FOUND]; 4];
        let (slots, ranker) = ([0; MOST_FOUND], Ranker::get());
        Self {
            indexes,
            knights,
            cpu,
            ranker,
            rows,
            mine,
            yours,
            free,
            guards,
            slots,
            has_failed: false,
        }
    }

    /// The slots of up to [`MOST_FOUND`] starts with you to move, each in the table of its own tier.
    pub fn find(&mut self, mine: &[u64], yours: &[u64]) -> &[u64] {
        let (len, arena) = (mine.len(), self.indexes[0].arena);
        for (copies, sets) in [(&mut self.mine, mine), (&mut self.yours, yours)] {
            copies.iter_mut().zip(sets).for_each(|(copy, &set)| *copy = Squares(set));
        }
        self.cpu.call(
            #[inline(always)]
            |bits| self.find_copied(bits, &arena, len.min(MOST_FOUND)),
        );
        &self.slots[..len]
    }

    #[inline(always)]
    fn find_copied(&mut self, bits: AnyBits, arena: &Arena, len: usize) {
        let (whole_vectors, lines) = (len.div_ceil(8) * 8, self.rows.len());
        for at in 0..whole_vectors {
            (self.mine[at], self.yours[at]) = arena.board.unmirrored(self.mine[at], self.yours[at]);
        }
        for at in 0..whole_vectors {
            let row = Siege::new(arena, self.yours[at]).row_of(self.mine[at]);
            (self.free[at], self.guards[at]) = (row.free, telling_guards(row));
            self.slots[at] = line(self.yours[at], telling_guards(row), lines) as u64;
        }
        self.slots[..len].iter().for_each(|&line| prefetch(&self.rows, line as usize));
        for at in 0..len {
            let (you, guards) = (self.yours[at], self.guards[at]);
            let known = self.rows[self.slots[at] as usize];
            let is_known =
                known.you == you && (known.first_and_guards ^ guards.0) << (64 - GUARD_BITS) == 0;
            let first = match is_known {
                true => known.first_and_guards >> GUARD_BITS,
                false => self.remember(bits, arena, you, guards),
            };
            let row = Row { guards, free: self.free[at] };
            self.slots[at] = first + row.offset(bits, self.ranker, self.mine[at]);
        }
    }

    /// The first slot of a row. The one with no holes comes first in its siege. To find any other
    /// all are listed, and so all are kept.
    #[inline(always)]
    fn remember(&mut self, bits: AnyBits, arena: &Arena, you: Squares, guards: Squares) -> u64 {
        // A bare board is drawn, and has no table.
        let Some(index) = self.indexes.get((self.knights - you.count()) as usize) else {
            return 0;
        };
        let Some(siege) = index.directory.of_set(index.sets.number(bits, you)) else {
            self.has_failed = true;
            return 0;
        };
        let mut keep = |guards: Squares, first: u64| {
            let line = line(you, guards, self.rows.len());
            self.rows[line] = Remembered { you, first_and_guards: first << GUARD_BITS | guards.0 };
        };
        let mut own = siege.slots.start;
        if (arena.home & !guards).any() {
            let _ = Siege::new(arena, you).rows::<()>(
                #[inline(always)]
                |row, first| {
                    keep(telling_guards(row), siege.slots.start + first);
                    own += if telling_guards(row) == guards { first } else { 0 };
                    Continue(())
                },
            );
        }
        keep(guards, own);
        own
    }
}

/// Where one thread looks up the ends of the turns of one shard.
pub struct Ends<'a, 't> {
    pub finder: &'a mut Finder<'t>,
    pub below: &'a mut LowerTables<'t>,
    /// The shard's first slot, and its codes from there on. What they leave unsettled is drawn.
    pub first: u64,
    pub codes: &'a [Code],
    /// While the core is rated, the ends in the shard are listed here instead.
    pub unsettled: Option<Vec<Unsettled>>,
}

impl Ends<'_, '_> {
    /// The knights a side at the starts.
    #[inline(always)]
    pub fn knights(&self) -> u32 {
        self.finder.knights
    }

    /// Keeps each start's best end, as its mover sees it. A bare board has been counted already.
    pub fn rate(&mut self, [mine, yours, starts]: [&[u64]; 3], best: &mut [Score]) {
        let (knights, cpu) = (self.knights(), self.finder.cpu);
        let parts = mine.chunks(MOST_FOUND).zip(yours.chunks(MOST_FOUND));
        for ((mine, yours), starts) in parts.zip(starts.chunks(MOST_FOUND)) {
            let slots = self.finder.find(mine, yours).iter().map(|&index| Slot { plane: 0, index });
            cpu.call(
                #[inline(always)]
                |_| {
                    let captures = yours.iter().map(|you| (knights - you.count_ones()) as usize);
                    for (captures, slot) in captures.clone().zip(slots.clone()) {
                        self.below.prefetch(captures.wrapping_sub(1), slot);
                    }
                    for ((captures, slot), &start) in captures.zip(slots).zip(starts) {
                        let place = slot.index.wrapping_sub(self.first);
                        let end = match (captures, &mut self.unsettled) {
                            (0, Some(unsettled)) => {
                                unsettled.push(Unsettled(start << 32 | place));
                                continue;
                            }
                            (0, None) => {
                                let code = self.codes.get(place as usize);
                                code.filter(|&&it| it != UNSETTLED)
                                    .map_or(Score::DRAW, |it| it.score())
                            }
                            _ if captures == knights as usize => continue,
                            _ => self.below.get(captures - 1, slot),
                        };
                        best[start as usize] = best[start as usize].max(end.times(-1));
                    }
                },
            );
        }
    }
}
