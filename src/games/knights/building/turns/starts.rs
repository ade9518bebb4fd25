//! The open starts at which one set of mine waits.
//!
//! A win within a turn needs at most two knights, and one more never spoils it. So the sets of
//! yours that cannot win are the independent sets of a graph on the squares.

use crate::base::ones;
use crate::games::knights::generator::arena::Arena;
use crate::games::knights::{Squares, around, leaps};

/// The squares from which a lone knight of yours cannot win within a turn.
#[inline(always)]
fn harmless_squares(arena: &Arena, me: Squares) -> Squares {
    let open = arena.all & !me;
    let doors = arena.doors(arena.home & open);
    let steps = leaps(doors & open);
    let further = if arena.jumps == 3 { leaps(steps & open) } else { Squares::NONE };
    open & !(arena.home | doors | steps | further)
}

/// False if no open start has this waiting set. Few others pass.
#[inline(always)]
pub fn may_wait(arena: &Arena, me: Squares) -> bool {
    harmless_squares(arena, me).count() >= me.count()
}

/// Lists your sets against one of mine at a time.
pub struct Movers {
    /// For each square, those from which a second knight would make a win.
    partners: [Squares; 64],
    /// Sets in the making, each with the squares that may still join it.
    unfinished: [(Squares, Squares); 32],
    depth: usize,
    knights: usize,
}

impl Default for Movers {
    fn default() -> Self {
        Self {
            partners: [Squares::NONE; 64],
            unfinished: [(Squares::NONE, Squares::NONE); 32],
            depth: 0,
            knights: 0,
        }
    }
}

impl Movers {
    #[inline(always)]
    pub fn start(&mut self, arena: &Arena, me: Squares) {
        let (squares, open) = (harmless_squares(arena, me), arena.all & !me);
        let doors = arena.doors(arena.home & open);
        for square in ones(squares.0) {
            let attacked = around(Squares(1 << square));
            let beside_goals = arena.doors(attacked & arena.home);
            let supporting = leaps(beside_goals & open | attacked & doors);
            let supported = arena.doors(arena.board.besieged(attacked & open));
            self.partners[square] = beside_goals
                | if arena.jumps == 3 { supporting | supported } else { Squares::NONE };
        }
        (self.unfinished[0], self.depth, self.knights) =
            ((Squares::NONE, squares), 1, me.count() as usize);
    }
}

impl Iterator for Movers {
    type Item = Squares;

    #[inline(always)]
    fn next(&mut self) -> Option<Squares> {
        while let Some(placed) = self.depth.checked_sub(1) {
            let ((set, squares), missing) = (self.unfinished[placed], self.knights - placed);
            if (squares.count() as usize) < missing {
                self.depth -= 1;
                continue;
            }
            let square = squares.lowest();
            self.unfinished[placed].1 ^= square;
            if missing == 1 {
                return Some(set | square);
            }
            let partners = self.partners[square.first()];
            self.unfinished[self.depth] = (set | square, (squares ^ square) & !partners);
            self.depth += 1;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::knights::Board;
    use crate::games::knights::tables::subsets::{count_subsets, subsets};

    #[test]
    fn the_movers_are_those_that_cannot_win() {
        let (mut random, mut movers) = (fastrand::Rng::with_seed(3), Movers::default());
        let mut starts = 0;
        for (board, jumps) in Board::every().flat_map(|board| [(board, 2), (board, 3)]) {
            let arena = Arena::new(board, jumps);
            for _ in 0..60 {
                let mut sparse = || Squares(random.u64(..) & random.u64(..));
                let me =
                    board.home() & !sparse() | sparse() & board.middle() & Squares(0xffff_ffff);
                let places = board.all() & !board.home() & !me;
                if me.is_empty() || count_subsets(places, me.count()) > 60_000 {
                    continue;
                }
                movers.start(&arena, me);
                let mut listed: Vec<_> = movers.by_ref().collect();
                listed.sort_unstable();
                assert!(listed.is_empty() || may_wait(&arena, me));
                starts += listed.len();
                let plain = subsets(places, me.count());
                assert!(plain.filter(|&you| !arena.i_fall(me, you, jumps)).eq(listed), "{me:x?}");
            }
        }
        assert!(starts > 100_000, "{starts}");
    }
}
