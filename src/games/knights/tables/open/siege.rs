//! The sets of mine that hold out for a turn against one set of yours.
//!
//! Choose my **holes**, the empty squares of my home rank. The squares that attack them are
//! **doors**. Then choose, of the doors that you could reach by two jumps, those that I leave empty.
//! The two choices fix some squares that I must guard, and my other knights may stand anywhere
//! else. So each pair of choices is a **row** of plain combinations.

use std::ops::ControlFlow::{self, Continue};

use crate::base::Bits;
use crate::games::knights::generator::arena::Arena;
use crate::games::knights::tables::combinations::{Ranker, choose};
use crate::games::knights::{Squares, leaps, leaps_twice};

/// The sets that have all of `guards`, and their other knights on `free` squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub guards: Squares,
    pub free: Squares,
}

impl Row {
    /// The knights that are not guards. It wraps below zero if there are too few.
    #[inline(always)]
    pub fn spare(self, knights: u32) -> u32 {
        knights.wrapping_sub(self.guards.count())
    }

    /// The number of its sets.
    #[inline(always)]
    pub fn len(self, knights: u32) -> u64 {
        choose(self.free.count(), self.spare(knights))
    }

    /// The place of one of its sets.
    #[inline(always)]
    pub fn offset(self, bits: impl Bits, ranker: &Ranker, me: Squares) -> u64 {
        ranker.rank(me.among(bits, self.free))
    }
}

/// What one set of yours attacks.
#[derive(Clone, Copy)]
pub struct Siege<'a> {
    arena: &'a Arena,
    you: Squares,
    attacked: Squares,
}

impl<'a> Siege<'a> {
    #[inline(always)]
    pub fn new(arena: &'a Arena, you: Squares) -> Self {
        Self { arena, you, attacked: leaps(you) & arena.all }
    }

    /// Whether no set holds out, since one knight takes a guard at home and another lands there.
    #[inline(always)]
    pub fn is_overwhelming(&self) -> bool {
        (leaps_twice(self.you) & self.arena.home).any()
    }

    /// The squares that may be holes: not attacked, and with no door that two knights attack.
    #[inline(always)]
    pub fn possible_holes(&self) -> Squares {
        let Arena { board, home, jumps, all } = *self.arena;
        let forced =
            if jumps == 3 { board.besieged(leaps_twice(self.you) & all) } else { Squares::NONE };
        home & !self.attacked & !forced
    }

    /// The guards that these holes call for, and the doors that are still to choose.
    #[inline(always)]
    pub fn guards_and_choices(&self, holes: Squares) -> (Squares, Squares) {
        let Self { arena, attacked, .. } = *self;
        let doors = arena.doors(holes);
        let guards = arena.home & !holes | attacked & doors;
        if arena.jumps < 3 {
            return (guards, Squares::NONE);
        }
        // A knight that steps next to an attacked home square would land there after a capture.
        let guards = guards | attacked & arena.doors(attacked & arena.home);
        (guards, doors & !attacked & leaps(attacked & !guards))
    }

    /// The row with these holes, in which the doors to choose are empty where `empty` has them.
    #[inline(always)]
    pub fn row(&self, holes: Squares, empty: Squares) -> Row {
        let (guards, choices) = self.guards_and_choices(holes);
        let guards = guards | choices & !empty | self.attacked & leaps(choices & empty);
        Row { guards, free: self.ground() & !(self.arena.home | choices | guards) }
    }

    /// The row of a set that holds out.
    #[inline(always)]
    pub fn row_of(&self, me: Squares) -> Row {
        self.row(self.arena.home & !me, !me)
    }

    /// The squares where a knight of mine may stand.
    #[inline(always)]
    pub fn ground(&self) -> Squares {
        self.arena.all & !self.arena.board.far() & !self.you
    }

    /// Visits each row that has a set, with its first place in the siege. Rows come by their holes,
    /// as a number, and then by their doors from the lowest, each guarded before it is empty.
    #[inline(always)]
    pub fn rows<B>(
        &self,
        mut visit: impl FnMut(Row, u64) -> ControlFlow<B>,
    ) -> ControlFlow<B, u64> {
        if self.is_overwhelming() {
            return Continue(0);
        }
        let (knights, ground, possible) = (self.you.count(), self.ground(), self.possible_holes());
        // There are at most 16 doors, and each leaves one choice waiting.
        let (mut holes, mut first, mut waiting) =
            (Squares::NONE, 0, [(Squares::NONE, Squares::NONE); 17]);
        loop {
            waiting[0] = self.guards_and_choices(holes);
            let (mut depth, others) = (1, ground & !(self.arena.home | waiting[0].1));
            while depth > 0 {
                depth -= 1;
                let (guards, choices) = waiting[depth];
                let room = (guards | choices | others).count();
                if (guards & !ground).any() || guards.count() > knights || room < knights {
                    continue;
                }
                if choices.is_empty() {
                    let row = Row { guards, free: others & !guards };
                    visit(row, first)?;
                    first += row.len(knights);
                } else {
                    let door = choices.lowest();
                    waiting[depth] = (guards | self.attacked & leaps(door), choices ^ door);
                    waiting[depth + 1] = (guards | door, choices ^ door);
                    depth += 2;
                }
            }
            holes = Squares(holes.0.wrapping_sub(possible.0)) & possible;
            if holes.is_empty() {
                return Continue(first);
            }
        }
    }

    /// The number of my sets that hold out.
    #[inline(always)]
    pub fn len(&self) -> u64 {
        let Continue(len) = self.rows::<std::convert::Infallible>(
            #[inline(always)]
            |_, _| Continue(()),
        );
        len
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::knights::Board;
    use crate::games::knights::tables::subsets::{count_subsets, subsets};

    #[test]
    fn the_rows_hold_just_the_sets_that_hold_out() {
        let (mut random, mut with_holes) = (fastrand::Rng::with_seed(6), 0);
        for (board, jumps) in Board::every().flat_map(|board| [(board, 2), (board, 3)]) {
            let arena = Arena::new(board, jumps);
            for _ in 0..150 {
                // Yours stand back, or next to none would hold out.
                let back = board.all() & Squares::ALL.up(random.u32(1..board.height()));
                let stray =
                    Squares(random.u64(..) & random.u64(..) & random.u64(..) & random.u64(..));
                let you = (back & Squares(random.u64(..) & random.u64(..))
                    | stray & board.middle())
                    & !board.home();
                let (siege, knights) = (Siege::new(&arena, you), you.count());
                if knights == 0 || count_subsets(siege.ground(), knights) > 20_000 {
                    continue;
                }
                let mut listed = Vec::new();
                let _ = siege.rows::<()>(|row, first| {
                    assert_eq!(first, listed.len() as u64);
                    listed.extend(subsets(row.free, row.spare(knights)).map(|it| it | row.guards));
                    assert!(listed[first as usize..].iter().all(|&me| siege.row_of(me) == row));
                    with_holes += u32::from((arena.home & !row.guards).any());
                    Continue(())
                });
                assert_eq!(siege.len(), listed.len() as u64);
                listed.sort_unstable();
                let plain = subsets(siege.ground(), knights);
                assert!(plain.filter(|&me| !arena.i_fall(me, you, jumps)).eq(listed), "{you:x?}");
            }
        }
        assert!(with_holes > 5000, "{with_holes}");
    }
}
