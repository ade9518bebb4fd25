//! Exact tests for a win within one turn, without a move list.
//!
//! A win in at most three jumps has one of these shapes, since a capture costs the knight that
//! makes it, and so only clears a square for a second knight:
//!
//! | Jumps | Shape |
//! | --- | --- |
//! | 1 to 3 | One knight runs over free squares to a hole in the far rank |
//! | 2 | Two knights attack one far square: one takes its guard, the other lands |
//! | 3 | The same, but the second knight is still a jump away from attacking it |
//! | 3 | Two knights attack a square next to a hole: one clears it, the other runs through |

use std::hint::select_unpredictable as select;

use super::arena::{Arena, Node, Step};
use crate::games::knights::{Squares, around, leaps, leaps_twice, squares};

impl Arena {
    /// Whether you, given 1 to 3 jumps in a row, land on my home rank.
    #[inline(always)]
    pub fn i_fall(&self, me: Squares, you: Squares, jumps: u32) -> bool {
        let doors = self.doors(self.home & !me);
        if jumps == 1 {
            return (you & doors).any();
        }
        let (open, attacked, twice) = (self.all & !me, leaps(you), leaps_twice(you));
        let near = you | attacked & open;
        if jumps == 2 {
            return (near & doors | twice & self.home).any();
        }
        let further = leaps(near);
        let supported = attacked & self.board.besieged(attacked & open);
        ((near | further & open | twice) & doors | (twice | supported) & self.home).any()
    }

    /// Whether I, given 1 to 3 jumps in a row, land on your home rank.
    #[inline(always)]
    pub fn you_fall(&self, me: Squares, you: Squares, jumps: u32) -> bool {
        self.i_fall(self.board.flip(you), self.board.flip(me), jumps)
    }

    /// The squares that attack these squares of my home rank.
    #[inline(always)]
    pub fn doors(&self, holes: Squares) -> Squares {
        let one = Squares(holes.0 >> 1 | holes.0 << 1) & self.home;
        let two = Squares(holes.0 >> 2 | holes.0 << 2) & self.home;
        one.up(2) | two.up(1)
    }

    /// The knights and free squares of one win of yours that needs none of `spent`, or else none.
    ///
    /// The win stands unless I land on one of these. By leaving a square I can only help it.
    #[inline(always)]
    pub fn threat(&self, me: Squares, you: Squares, jumps: u32, spent: Squares) -> Squares {
        let (you, open) = (you & !spent, self.all & !me & !spent);
        let (holes, attacked) = (self.home & open, leaps(you));
        let (doors, near) = (self.doors(holes), attacked & open);
        let from = |least: u32, squares| if jumps >= least { squares } else { Squares::NONE };
        let (twice, further) = (from(2, leaps_twice(you)), from(3, leaps(near)));
        let first_of = |better: Squares, worse| select(better.any(), better, worse);

        // Each shape is marked by its goal or its door, and those of fewer squares come first.
        let short = first_of(twice & self.home, first_of(attacked & holes, from(2, near & doors)));
        let supported = attacked & further & self.home;
        let cleared = from(3, twice & doors);
        let long = first_of(supported, first_of(cleared, further & open & doors));
        let mark = first_of(short, long).lowest();
        if mark.is_empty() {
            return Squares::NONE;
        }

        let beside = leaps(mark);
        let (knight, hole) = ((beside & you).lowest(), (beside & holes).lowest());
        let is_pair = (mark & twice & select(short.any(), self.home, Squares::ALL)).any();
        let second = select(is_pair, (beside & you ^ knight).lowest(), mark & open);
        if jumps < 3 || short.any() || is_pair {
            return knight | second | hole;
        }
        let stop = (beside & near).lowest();
        knight | second | hole | stop | (leaps(stop) & you).lowest()
    }

    /// Up to `most` threats of yours that share no square: their number, and all their squares.
    #[inline(always)]
    pub fn threats(&self, me: Squares, you: Squares, jumps: u32, most: u32) -> (u32, Squares) {
        let mut spent = Squares::NONE;
        for count in 0..most {
            match self.threat(me, you, jumps, spent) {
                Squares::NONE => return (count, spent),
                threat => spent |= threat,
            }
        }
        (most, spent)
    }

    /// The mover's quickest win within this turn, if there is one.
    pub fn win_at_once(&self, node: Node) -> Option<Step> {
        let needed = (1..=node.left).find(|&jumps| self.you_fall(node.me, node.you, jumps))?;
        (1..=needed).rev().try_fold(Step::none(node), |step, left| {
            let from = |from| {
                squares(around(from) & self.all & !step.me).map(move |to| step.then(left, from, to))
            };
            squares(step.me).flat_map(from).find(|next| match left {
                1 => (next.me & self.board.far()).any(),
                _ => self.you_fall(next.me, next.you, left - 1),
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rules, Side};
    use crate::games::knights::Position;
    use crate::games::knights::generator::samples::{crowded, scattered};

    fn white_lands(position: Position, jumps: u32) -> bool {
        let position = Position { side: Side::White, ..position };
        (position.white & position.board.far()).any()
            || jumps > 0
                && position.moves().into_iter().any(|m| white_lands(position.play(m), jumps - 1))
    }

    #[test]
    fn bitboards_find_just_the_wins_that_trying_every_jump_finds() {
        let mut first_at = [0; 5];
        for position in scattered(1, 12)
            .take(6000)
            .chain(scattered(1, 4).take(6000))
            .chain(crowded(1).take(200))
        {
            let (arena, node) = (Arena::of(&position), Node::of(&position, Side::White));
            let (theirs, mine) = (arena.board.flip(node.you), arena.board.flip(node.me));
            let needed = (1..=3).find(|&jumps| white_lands(position, jumps)).unwrap_or(4);
            first_at[needed as usize] += 1;
            for jumps in 1..=3 {
                assert_eq!(arena.you_fall(node.me, node.you, jumps), jumps >= needed, "{position}");
                assert_eq!(
                    arena.threat(theirs, mine, jumps, Squares::NONE).any(),
                    jumps >= needed,
                    "{position}"
                );
            }
            let found = arena.win_at_once(node).map(|step| step.turn.jumps().count() as u32);
            assert_eq!(found, (needed <= node.left).then_some(needed), "{position}");
        }
        assert!(first_at[1..].iter().all(|&count| count > 200), "{first_at:?}");
    }

    #[test]
    fn a_threat_needs_only_its_own_squares() {
        for position in scattered(2, 32).take(6000).chain(crowded(2).take(500)) {
            let (arena, Node { me, you, .. }) =
                (Arena::of(&position), Node::of(&position, Side::White));
            let mut spent = Squares::NONE;
            while let threat @ Squares(1..) = arena.threat(me, you, arena.jumps, spent) {
                assert_eq!(threat & (spent | me), Squares::NONE, "{position}");
                assert!(arena.i_fall(arena.all & !threat, you & threat, arena.jumps), "{position}");
                spent |= threat;
            }
        }
    }
}
