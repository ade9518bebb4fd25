//! The last jumps of a turn as one set, from which many can be struck at a time.

use std::ops::ControlFlow::{self, Continue};

use super::arena::{Arena, Step};
use crate::games::knights::{Squares, leaps};

/// Each direction as a rotation of the board's bits, with the squares that a jump that way can reach.
const DIRECTIONS: [(u32, u64); 8] = [
    (17, 0xfefe_fefe_fefe_0000),
    (15, 0x7f7f_7f7f_7f7f_0000),
    (10, 0xfcfc_fcfc_fcfc_fc00),
    (6, 0x3f3f_3f3f_3f3f_3f00),
    (64 - 6, 0x00fc_fcfc_fcfc_fcfc),
    (64 - 10, 0x003f_3f3f_3f3f_3f3f),
    (64 - 15, 0x0000_fefe_fefe_fefe),
    (64 - 17, 0x0000_7f7f_7f7f_7f7f),
];

/// Jumps that need no trying: those that land on `targets`, unless they start on `except`.
#[derive(Clone, Copy, Default)]
pub struct Settled {
    pub targets: Squares,
    pub except: Squares,
}

/// A turn that lacks only its last jump, and the jumps that remain to be tried.
pub struct Fan {
    pub step: Step,
    /// Whether you threaten to win, so that only parries are in the set.
    pub forced: bool,
    /// For each direction, the squares to land on.
    targets: [Squares; 8],
}

impl Fan {
    /// My jumps to these squares.
    #[inline(always)]
    pub fn new(step: Step, forced: bool, targets: Squares) -> Self {
        let targets =
            DIRECTIONS.map(|(turn, reach)| Squares(step.me.0.rotate_left(turn) & reach) & targets);
        Self { step, forced, targets }
    }

    #[inline(always)]
    pub fn strike(&mut self, settled: Settled) {
        for (targets, (turn, _)) in self.targets.iter_mut().zip(DIRECTIONS) {
            *targets = *targets & (!settled.targets | Squares(settled.except.0.rotate_left(turn)));
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.targets.into_iter().sum::<Squares>().is_empty()
    }

    /// Visits the whole turns after which you cannot win with `replies` jumps. A turn that has
    /// bared the board is whole as it is.
    #[inline(always)]
    pub fn safe<B>(
        &self,
        arena: &Arena,
        replies: u32,
        mut visit: impl FnMut(Step) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (mut bare, mut targets) = (self.step.me.is_empty(), self.targets);
        let mut ways = (0..8).fold(0u8, |ways, way| ways | u8::from(targets[way].any()) << way);
        // One loop for all directions mispredicts less than eight would.
        while ways != 0 || std::mem::take(&mut bare) {
            let mut next = self.step;
            if ways != 0 {
                let way = ways.trailing_zeros() as usize;
                let to = targets[way].lowest();
                targets[way] ^= to;
                ways ^= u8::from(targets[way].is_empty()) << way;
                next = next.then(1, Squares(to.0.rotate_right(DIRECTIONS[way].0)), to);
            }
            if !arena.i_fall(next.me, next.you, replies) {
                visit(next)?;
            }
        }
        Continue(())
    }
}

impl Arena {
    /// The last jumps of mine that one defence of yours is sure to answer.
    ///
    /// `defence` is a whole turn, as you see it, played as if I had left out my last jump. After
    /// it I cannot win with `replies` jumps. A jump that shares no square with it can as well be
    /// made afterwards, and then matters only if it completes one of the shapes of a win.
    #[inline(always)]
    pub fn answered_by(&self, defence: &Step, replies: u32) -> Settled {
        let (guards, raiders) = (defence.me, defence.you);
        let touched = defence.turn.0[..self.jumps as usize]
            .iter()
            .fold(Squares::NONE, |squares, &[from, to]| {
                squares | Squares::at(from) | Squares::at(to)
            });
        let (open, doors) = (self.all & !guards, self.doors(self.home & !guards));
        // The squares from which a knight would win with the next jump but one, or help another to.
        let attacked = leaps(raiders);
        let second = leaps(doors & open) | self.doors(self.home & attacked);
        // First where a knight more would matter, and then where a guard fewer would.
        let (arrivals, captures) = match replies {
            1 => (doors, Squares::NONE),
            2 => (doors | second, doors),
            _ => {
                let soon_attacked = self.board.besieged(attacked & open);
                let third = leaps(second & open | doors & attacked) | self.doors(soon_attacked);
                (doors | second | third, doors | second)
            }
        };
        let matter = touched | self.home | arrivals & open | captures;
        Settled { targets: self.board.flip(self.all & !matter), except: self.board.flip(touched) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rules, Side};
    use crate::games::knights::generator::arena::Node;
    use crate::games::knights::generator::samples::{crowded, scattered};

    #[test]
    fn a_defence_does_answer_every_jump_that_it_is_said_to() {
        let (mut random, mut answered) = (fastrand::Rng::with_seed(4), [0; 3]);
        for position in scattered(4, 12).take(20_000).chain(crowded(4).take(300)) {
            let (arena, replies) = (Arena::of(&position), random.u32(1..=position.jumps));
            let node = Node { left: 1, ..Node::of(&position, Side::White) };
            let passed = arena.after(node, &Step::none(node));
            if arena.you_fall(node.me, node.you, 1) || arena.i_fall(node.me, node.you, arena.jumps)
            {
                continue;
            }
            let _ = arena.safe_turns::<()>(passed, replies, &mut |defence| {
                if defence.me.is_empty() || random.u32(..8) > 0 {
                    return Continue(());
                }
                let Settled { targets, except } = arena.answered_by(&defence, replies);
                for jump in position.moves() {
                    let (from, to) = (Squares::at(jump.from), Squares::at(jump.to));
                    if (to & targets).any() && (from & except).is_empty() {
                        let next = arena.after(node, &Step::none(node).then(1, from, to));
                        let end = Step::replay(next, defence.turn).unwrap();
                        assert!(!arena.i_fall(end.me, end.you, replies), "{position} {jump}");
                        answered[replies as usize - 1] += 1;
                    }
                }
                Continue(())
            });
        }
        assert!(answered.iter().all(|&count| count > 10_000), "{answered:?}");
    }
}
