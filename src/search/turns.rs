//! Every turn that does not lose at once, with most orders of the same jumps left out.

use std::ops::ControlFlow::{self, Continue};

use super::arena::{Arena, Node, Step, around};
use crate::knights::{leaps, squares};

/// Jumps that need no trying, because they were tried before an earlier jump of this turn.
///
/// Two jumps on four different squares can be made in either order.
#[derive(Clone, Copy, Default)]
struct Tried {
    /// The squares on which those jumps land.
    targets: u64,
    /// The squares that have changed since. A jump from one of them is new.
    changed: u64,
}

impl Tried {
    #[inline(always)]
    fn after(self, touched: u64) -> Self {
        Self { targets: self.targets & !touched, changed: self.changed | touched }
    }

    /// The squares from which a jump to this one is new.
    #[inline(always)]
    fn new_origins(self, to: u64) -> u64 {
        if self.targets & to == 0 { !0 } else { self.changed }
    }
}

impl Arena {
    /// Visits each position that a turn can reach and in which you cannot win with `replies` jumps.
    /// A few come more than once. The mover must have no win within this turn.
    #[inline(always)]
    pub fn safe_turns<B>(
        &self,
        node: Node,
        replies: u32,
        visit: &mut impl FnMut(Step) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (start, untried) = (Step::none(node), [Tried::default(); 2]);
        match node.left {
            1 => self.last_jumps(&start, replies, untried, visit),
            left => self.early_jumps(&start, left, replies, untried, visit),
        }
    }

    /// The same as a list, with each position once, and of two mirror images only one.
    pub fn safe_turn_list(&self, node: Node) -> Vec<Step> {
        let mut steps = Vec::with_capacity(32);
        let _ = self.safe_turns::<()>(node, self.jumps, &mut |step| {
            steps.push(step);
            Continue(())
        });
        let mirror = |(me, you)| (self.board.mirror(me), self.board.mirror(you));
        if mirror((node.me, node.you)) == (node.me, node.you) {
            steps.retain(|step| (step.me, step.you) <= mirror((step.me, step.you)));
        }
        if node.left > 1 {
            steps.sort_unstable_by_key(|step| (step.me, step.you));
            steps.dedup_by_key(|step| (step.me, step.you));
        }
        steps
    }

    /// Where my next jump may land, if I am to meet all your threats with `left` jumps: first the
    /// squares that meet one, then the rest. Each threat needs a jump of its own.
    #[inline(always)]
    pub fn landings(&self, step: &Step, left: u32, replies: u32) -> [u64; 2] {
        let (threats, parries) = self.threats(step.me, step.you, replies, left + 1);
        let targets = leaps(step.me) & self.all & !step.me;
        let first = if threats <= left { targets & parries } else { 0 };
        [first, if threats < left { targets & !parries } else { 0 }]
    }

    fn early_jumps<B>(
        &self,
        step: &Step,
        left: u32,
        replies: u32,
        [earlier, _]: [Tried; 2],
        visit: &mut impl FnMut(Step) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut tried = Tried::default();
        for targets in self.landings(step, left, replies) {
            for to in squares(targets) {
                for from in squares(around(to) & step.me & earlier.new_origins(to)) {
                    let next = step.then(left, from, to);
                    let tried = [tried.after(from | to), earlier.after(from | to)];
                    if next.me == 0 {
                        visit(next)?;
                    } else if left == 2 {
                        self.last_jumps(&next, replies, tried, visit)?;
                    } else {
                        self.early_jumps(&next, left - 1, replies, tried, visit)?;
                    }
                }
                tried.targets |= to;
            }
        }
        Continue(())
    }

    #[inline(always)]
    fn last_jumps<B>(
        &self,
        step: &Step,
        replies: u32,
        [recent, earlier]: [Tried; 2],
        visit: &mut impl FnMut(Step) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let targets = match self.threat(step.me, step.you, replies, 0) {
            0 => leaps(step.me) & self.all & !step.me,
            threat => threat,
        };
        let untried = !(recent.targets | earlier.targets) | leaps(earlier.changed & step.me);
        for to in squares(targets & untried) {
            let origins = step.me & recent.new_origins(to) & earlier.new_origins(to);
            for from in squares(around(to) & origins) {
                let next = step.then(1, from, to);
                if !self.i_fall(next.me, next.you, replies) {
                    visit(next)?;
                }
            }
        }
        Continue(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::game::{Rules, Side};
    use crate::knights::{Position, Variant};
    use crate::search::arena::samples;

    fn plain_turns(position: Position, ends: &mut HashSet<(u64, u64)>) {
        for jump in position.moves() {
            match position.play(jump) {
                next if next.side == position.side && next.white != 0 => plain_turns(next, ends),
                next => drop(ends.insert((next.white, next.black))),
            }
        }
    }

    fn visited(position: &Position, replies: u32) -> HashSet<(u64, u64)> {
        let (arena, mut ends) = (Arena::of(position), HashSet::new());
        let _ = arena.safe_turns::<()>(Node::of(position, Side::White), replies, &mut |step| {
            let end =
                arena.jumps_of(step.turn, Side::White).into_iter().fold(*position, |at, m| {
                    assert!(at.moves().contains(&m));
                    at.play(m)
                });
            assert_eq!((end.white, end.black), (step.me, step.you));
            ends.insert((step.me, step.you));
            Continue(())
        });
        ends
    }

    #[test]
    fn no_safe_turn_is_left_out() {
        let cannot_win = |position: &Position| {
            !Arena::of(position).you_fall(position.white, position.black, position.jumps_left)
        };
        for position in samples(3, 10).filter(cannot_win).take(1000) {
            let (arena, mut ends) = (Arena::of(&position), HashSet::new());
            plain_turns(position, &mut ends);
            for replies in 1..=position.jumps {
                ends.retain(|&(me, you)| !arena.i_fall(me, you, replies));
                assert!(visited(&position, replies) == ends, "{position}");
            }
        }
    }

    #[test]
    fn the_full_game_has_the_known_number_of_safe_first_turns() {
        let start = "8x8r4j3".parse::<Variant>().unwrap().start().unwrap();
        let folded = Arena::of(&start).safe_turn_list(Node::of(&start, Side::White)).len();
        assert_eq!((visited(&start, 3).len(), folded), (12_962, 6481));
    }
}
