//! A few turns for the defender to try before listing thousands. If they fail, all are tried.

use std::ops::ControlFlow::{Break, Continue};

use super::order::THREAT;
use super::worker::Worker;
use crate::games::knights::generator::arena::{Arena, Node, Step, Turn};
use crate::games::knights::{Squares, around, leaps, squares};

const WIDE_BEAM: usize = 32;
const NARROW_BEAM: usize = 3;
/// A killer that promises this much saves looking for a better turn.
const FORCING: i32 = THREAT * 6 / 5;

impl Worker<'_> {
    /// Safe turns, the likeliest first. More care goes where the `rest` of the depth is more.
    pub fn shortlist(&self, node: Node, rest: u32, hint: Turn) -> Vec<Step> {
        let (arena, team) = (&self.arena, self.team);
        let replay = |&turn: &Turn| arena.safe_replay(node, turn, arena.jumps);
        let is_known_to_hold = |step: &Step| {
            let known = team.memo.get(arena.fold(arena.after(node, step)).0);
            known.is_some_and(|known| u32::from(known.ruled_out) >= rest)
        };
        let mut steps: Vec<_> = replay(&hint).into_iter().collect();
        if arena.jumps == 1 {
            return steps;
        }
        if rest > 3 * arena.jumps {
            // Killers play no part here, so that all threads choose alike, and again after a stop.
            let mut visit = |step| if is_known_to_hold(&step) { Break(step) } else { Continue(()) };
            if let Break(step) = arena.safe_turns(node, arena.jumps, &mut visit) {
                return vec![step];
            }
            steps.extend(self.beam(node, WIDE_BEAM, arena.all));
            arena.sort_by_replies(node, &mut steps);
            return steps;
        }
        steps.extend(self.defences.turns().iter().filter_map(replay));
        if let Some(&step) = steps.iter().find(|step| is_known_to_hold(step)) {
            return vec![step];
        }
        if steps.iter().all(|step| arena.promise(step) < FORCING) {
            let porch = arena.doors(arena.home);
            let front = arena.board.flip(porch | leaps(porch));
            steps.extend(self.beam(node, NARROW_BEAM, node.you | front));
            if let Some(&step) = steps.iter().find(|step| is_known_to_hold(step)) {
                return vec![step];
            }
        }
        arena.sort(&mut steps);
        steps
    }

    fn beam(&self, node: Node, width: usize, targets: Squares) -> Vec<Step> {
        self.team.tuned(
            #[inline(always)]
            || self.arena.beam(node, width, targets),
        )
    }
}

impl Arena {
    /// Safe turns of parries and of jumps to `targets`, found by keeping the best few at each jump.
    #[inline(always)]
    fn beam(&self, node: Node, width: usize, targets: Squares) -> Vec<Step> {
        let mut beam = vec![(0, Step::none(node))];
        for left in (1..=node.left).rev() {
            for (_, step) in std::mem::replace(&mut beam, Vec::with_capacity(width + 1)) {
                let [parries, others] = self.landings(step.me, step.you, left, self.jumps);
                for to in squares(parries | others & targets) {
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
    fn sort_by_replies(&self, node: Node, steps: &mut [Step]) {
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
