//! Every turn that does not lose at once, with most orders of the same jumps left out.

use std::hint::select_unpredictable as select;
use std::ops::ControlFlow::{self, Break, Continue};

use super::arena::{Arena, Node, Step, Turn};
use super::fan::{Fan, Settled};
use crate::games::knights::{Squares, around, leaps};

impl Arena {
    /// Visits each position that a turn can reach and in which you cannot win with `replies` jumps.
    /// A few come more than once. The mover must have no win within this turn.
    pub fn safe_turns<B>(
        &self,
        node: Node,
        replies: u32,
        visit: &mut impl FnMut(Step) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.fans(node, replies, |fan| fan.safe(self, replies, &mut *visit))
    }

    /// The same turns and some unsafe ones, in groups that differ only in their last jump.
    #[inline(always)]
    pub fn fans<B>(
        &self,
        node: Node,
        replies: u32,
        mut visit: impl FnMut(&mut Fan) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (start, nothing) = (Step::none(node), Settled::default());
        for (step, [earlier, _]) in EarlyJumps::new(self, node, start, 3, replies, nothing) {
            for (step, tried) in EarlyJumps::new(self, node, step, 2, replies, earlier) {
                let threat = self.threat(step.me, step.you, replies, Squares::NONE);
                let targets = if threat.is_empty() { self.all & !step.me } else { threat };
                let mut fan = Fan::new(step, threat.any(), targets);
                tried.into_iter().for_each(|tried| fan.strike(tried));
                visit(&mut fan)?;
            }
        }
        Continue(())
    }

    /// A turn from elsewhere on this board, if it is legal and safe here.
    #[inline(always)]
    pub fn safe_replay(&self, node: Node, turn: Turn, replies: u32) -> Option<Step> {
        let step = Step::replay(node, turn)?;
        (!self.i_fall(step.me, step.you, replies)).then_some(step)
    }

    /// The safe turns as a list, with each position once, and of two mirror images only one.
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
            steps.sort_unstable_by_key(|step| (step.you, step.me));
            steps.dedup_by_key(|step| (step.me, step.you));
        }
        steps
    }

    /// Where my next jump may land, if I am to meet all your threats with `left` jumps: first the
    /// squares that meet one, then the rest. Each threat needs a jump of its own.
    #[inline(always)]
    pub fn landings(&self, me: Squares, you: Squares, left: u32, replies: u32) -> [Squares; 2] {
        let first = self.threat(me, you, replies, Squares::NONE);
        let second = if left >= 2 { self.threat(me, you, replies, first) } else { Squares::NONE };
        let third =
            if left >= 3 { self.threat(me, you, replies, first | second) } else { Squares::NONE };
        let (parries, found) = (first | second | third, [Squares::NONE, first, second, third]);
        let too_many = self.i_fall(me | parries, you & !parries, replies);
        let targets = select(too_many, Squares::NONE, leaps(me) & self.all & !me);
        // With one jump to spare, the next must be a parry. Unless this knight makes it, it can
        // come first.
        let spare = select(found[left as usize - 1].any(), leaps(parries), Squares::ALL);
        let others = select(found[left as usize].any(), Squares::NONE, spare);
        [targets & parries, targets & others & !parries]
    }

    /// The distance of the mover's loss, where every turn lets the other side win within its own.
    #[inline(always)]
    pub fn holds_out(&self, node: Node) -> u32 {
        let mut replies = self.jumps - 1;
        while replies > 0 && self.safe_turns(node, replies, &mut |_| Break(())).is_continue() {
            replies -= 1;
        }
        node.left + replies + 1
    }
}

/// The choices for one jump before the last, each with the jumps that need no trying after it.
///
/// Two jumps on four different squares can be made in either order. So a jump that has been tried
/// is not tried again after a later one, unless that one touches its squares.
struct EarlyJumps {
    step: Step,
    left: u32,
    /// Whether the turn has no such jump, so that the one choice is to make none.
    absent: bool,
    landings: [Squares; 2],
    to: Squares,
    origins: Squares,
    /// The squares whose jumps have all been tried here.
    tried: Squares,
    /// What was tried before the previous jump.
    earlier: Settled,
}

impl EarlyJumps {
    #[inline(always)]
    fn new(
        arena: &Arena,
        node: Node,
        step: Step,
        left: u32,
        replies: u32,
        earlier: Settled,
    ) -> Self {
        let absent = node.left < left || step.me.is_empty();
        let landings = if absent {
            [Squares::NONE; 2]
        } else {
            arena.landings(step.me, step.you, left, replies)
        };
        Self {
            step,
            left,
            absent,
            landings,
            to: Squares::NONE,
            origins: Squares::NONE,
            tried: Squares::NONE,
            earlier,
        }
    }
}

impl Iterator for EarlyJumps {
    type Item = (Step, [Settled; 2]);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while self.origins.is_empty() {
            self.tried |= self.to;
            let [parries, others] = self.landings.map(|squares| squares & !self.tried);
            self.to = (if parries.any() { parries } else { others }).lowest();
            if self.to.is_empty() {
                return std::mem::take(&mut self.absent).then(|| (self.step, Default::default()));
            }
            let new = if (self.earlier.targets & self.to).is_empty() {
                Squares::ALL
            } else {
                self.earlier.except
            };
            self.origins = around(self.to) & self.step.me & new;
        }
        let from = self.origins.lowest();
        self.origins ^= from;
        let touched = from | self.to;
        let still = |targets: Squares, except: Squares| Settled {
            targets: targets & !touched,
            except: except | touched,
        };
        let tried =
            [still(self.tried, Squares::NONE), still(self.earlier.targets, self.earlier.except)];
        Some((self.step.then(self.left, from, self.to), tried))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::game::{Rules, Side};
    use crate::games::knights::generator::samples::{crowded, scattered};
    use crate::games::knights::{Position, Variant};

    fn plain_turns(position: Position, ends: &mut HashSet<(Squares, Squares)>) {
        for jump in position.moves() {
            match position.play(jump) {
                next if next.side == position.side && next.white.any() => plain_turns(next, ends),
                next => drop(ends.insert((next.white, next.black))),
            }
        }
    }

    fn visited(position: &Position, replies: u32) -> HashSet<(Squares, Squares)> {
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
        for position in scattered(3, 10)
            .filter(cannot_win)
            .take(1000)
            .chain(crowded(3).filter(cannot_win).take(60))
        {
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
