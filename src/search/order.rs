//! Guesses at which turns are good. They decide how long a search takes, and never what it finds.
//!
//! The best turn to try is one that leaves few safe replies, since each reply must be searched.

use std::cmp::Reverse;
use std::ops::ControlFlow::{Break, Continue};

use super::arena::{Arena, Node, Step, Turn, around};
use crate::knights::{leaps, squares};

/// What [`Arena::promise`] gives for each threat that needs a jump of its own.
pub const THREAT: i32 = 64;

/// Turns that have just served in other positions, the latest first.
#[derive(Clone, Copy, Default)]
pub struct Killers([Turn; 4]);

impl Killers {
    /// Those that are legal here, and after which you cannot win with `replies` jumps.
    #[inline(always)]
    pub fn safe(&self, arena: &Arena, node: Node, replies: u32) -> impl Iterator<Item = Step> {
        let legal = self.0.iter().filter_map(move |&turn| Step::replay(node, turn));
        legal.filter(move |step| !arena.i_fall(step.me, step.you, replies))
    }

    /// Puts a turn first.
    #[inline(always)]
    pub fn promote(&mut self, turn: Turn) {
        let mut carried = turn;
        for killer in &mut self.0 {
            carried = std::mem::replace(killer, carried);
            if carried == turn {
                break;
            }
        }
    }
}

impl Arena {
    /// How near you are to my home rank, short of a threat.
    #[inline(always)]
    fn pressure(&self, me: u64, you: u64) -> i32 {
        let (open, holes) = (self.all & !me, self.home & !me);
        let (porch, doors) = (self.doors(self.home), self.doors(holes));
        let near = leaps(you) & open;
        let further = leaps(near) & open;
        let count = |set: u64| set.count_ones() as i32;
        6 * count(you & porch)
            + 2 * count(near & porch)
            + 3 * count(near & doors)
            + count(further & doors)
            + 2 * count(holes)
    }

    /// How good the position after some jumps of mine looks for me.
    #[inline(always)]
    pub fn promise(&self, step: &Step) -> i32 {
        let (theirs, mine) = (self.board.flip(step.you), self.board.flip(step.me));
        let (threats, _) = self.threats(theirs, mine, self.jumps, self.jumps + 1);
        THREAT * threats as i32 + self.pressure(theirs, mine) - self.pressure(step.me, step.you)
    }

    /// Sorts turns, the most promising first.
    pub fn sort(&self, steps: &mut [Step]) {
        steps.sort_by_cached_key(|step| Reverse(self.promise(step)));
    }

    /// Some promising safe turns, the best first, found by keeping the `width` best at each jump.
    pub fn beam(&self, node: Node, width: usize) -> Vec<Step> {
        let mut beam = vec![(0, Step::none(node))];
        for left in (1..=node.left).rev() {
            for (_, step) in std::mem::replace(&mut beam, Vec::with_capacity(width + 1)) {
                let [parries, others] = self.landings(&step, left, self.jumps);
                for to in squares(parries | others) {
                    for from in squares(around(to) & step.me) {
                        let next = step.then(left, from, to);
                        let (open, _) = self.threats(next.me, next.you, self.jumps, left);
                        if open < left {
                            let score = self.promise(&next) - THREAT * open as i32;
                            keep_best(&mut beam, width, score, next);
                        }
                    }
                }
            }
        }
        beam.into_iter().map(|(_, step)| step).collect()
    }

    /// Sorts turns by the number of their safe replies, as far as that is near the fewest.
    pub fn sort_by_replies(&self, node: Node, steps: &mut [Step]) {
        let mut fewest = u32::MAX;
        steps.sort_by_cached_key(|step| {
            let (enough, mut replies) = (fewest.saturating_mul(3), 0);
            let _ = self.safe_turns(self.after(node, step), self.jumps, &mut |_| {
                replies += 1;
                if replies < enough { Continue(()) } else { Break(()) }
            });
            fewest = fewest.min(replies);
            if replies < enough { replies } else { u32::MAX }
        });
    }
}

#[inline(always)]
fn keep_best(best: &mut Vec<(i32, Step)>, most: usize, score: i32, step: Step) {
    if best.get(most - 1).is_some_and(|&(worst, _)| worst >= score)
        || best.iter().any(|(_, kept)| (kept.me, kept.you) == (step.me, step.you))
    {
        return;
    }
    best.insert(best.partition_point(|&(kept, _)| kept >= score), (score, step));
    best.truncate(most);
}
