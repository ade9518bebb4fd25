//! Whole turns, made from the referee's jumps. Both shortcuts of the checkers stand here.
//!
//! `docs/solve.md` gives the argument for each, and the tests hold them against trying every jump.

use std::ops::ControlFlow::{self, Continue};

use foldhash::HashSet;

use crate::base::ones;
use crate::game::Side;
use crate::games::knights::{Jump, KnightReferee, KnightState, Position};

/// A win within one turn.
pub struct Finish {
    pub jumps: u32,
    /// The squares that its jumps leave or land on.
    squares: u64,
}

/// The jumps of a turn, last first.
pub type Jumps = [Jump; 3];

/// The rules of one game, a turn at a time.
pub struct PlainTurns {
    pub referee: KnightReferee,
    /// For each side, the squares that are at most two jumps from its far rank.
    near_goal: [u64; 2],
}

impl PlainTurns {
    /// For the game that a position belongs to.
    pub fn of(position: &Position) -> Self {
        let referee = KnightReferee::new(position.board, position.jumps);
        let widen = |squares| squares | referee.attacked_by(squares);
        let near_goal = [Side::White, Side::Black].map(|side| widen(widen(referee.goal(side))));
        Self { referee, near_goal }
    }

    /// The mover's quickest win within this turn, in a position where nobody has won.
    pub fn finish(&self, state: KnightState) -> Option<Finish> {
        (1..=state.jumps_left)
            .find_map(|jumps| Some(Finish { jumps, squares: self.win_by(state, jumps)? }))
    }

    /// The squares of a win within so many jumps, of a turn that has at least as many left.
    fn win_by(&self, state: KnightState, jumps: u32) -> Option<u64> {
        let (referee, KnightState { mover, waiter, side, .. }) = (&self.referee, state);
        let (goal, posts) = (referee.goal(side), referee.winning_posts(side, waiter));
        if let Some(post) = ones(mover & posts).next() {
            return Some(1 << post | 1 << (referee.reach(post) & goal & !waiter).ilog2());
        }
        // The first shortcut: each jump of a quickest win lands on the path of the winning knight.
        let useful = match jumps {
            1 => return None,
            2 => goal | posts,
            _ => self.near_goal[side as usize],
        };
        for to in ones(useful & referee.attacked_by(mover) & !mover) {
            for from in ones(referee.reach(to) & mover) {
                let next = referee.play(state, Jump { from: from as u8, to: to as u8 });
                if let Some(squares) = self.win_by(next, jumps - 1) {
                    return Some(squares | 1 << from | 1 << to);
                }
            }
        }
        None
    }

    /// Visits, once each, the ends of the mover's turns that leave the other side no [`Finish`].
    /// A bare board is such an end. The mover must have no finish itself.
    pub fn safe_turns<B>(
        &self,
        state: KnightState,
        mut visit: impl FnMut(KnightState, Jumps) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.go_on(state, [Jump { from: 0, to: 0 }; 3], &mut HashSet::default(), &mut visit)
    }

    /// Whether a turn that [`Self::safe_turns`] gave elsewhere on this board is one of them here.
    pub fn is_safe(&self, state: KnightState, turn: &Jumps) -> bool {
        let play = |now: KnightState, &jump: &Jump| {
            let is_legal = now.mover >> jump.from & 1 == 1 && now.mover >> jump.to & 1 == 0;
            is_legal.then(|| self.referee.play(now, jump))
        };
        let end = turn[..state.jumps_left as usize].iter().rev().try_fold(state, play);
        end.is_some_and(|end| self.finish(end).is_none())
    }

    fn go_on<B>(
        &self,
        state: KnightState,
        mut turn: Jumps,
        seen: &mut HashSet<KnightState>,
        visit: &mut impl FnMut(KnightState, Jumps) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (referee, is_last) = (&self.referee, state.jumps_left == 1);
        let passed = referee.after_jump(KnightState { jumps_left: 1, ..state });
        let threat = self.finish(passed).map_or(!0, |finish| finish.squares);
        // The second shortcut: a last jump that touches no square of a threat leaves it standing.
        // Earlier jumps are all tried, those that touch it first.
        let rounds: &[bool] = if is_last || threat == !0 { &[true] } else { &[true, false] };
        for &touching in rounds {
            for from in ones(state.mover) {
                let touches = if threat >> from & 1 == 1 { !0 } else { threat };
                let targets = if touching { touches } else { !touches };
                for to in ones(referee.reach(from) & !state.mover & targets) {
                    let jump = Jump { from: from as u8, to: to as u8 };
                    let next = referee.play(state, jump);
                    if !seen.insert(next) {
                        continue;
                    }
                    turn[state.jumps_left as usize - 1] = jump;
                    if !is_last && next.mover != 0 {
                        self.go_on(next, turn, seen, visit)?;
                    } else if self.finish(next).is_none() {
                        visit(next, turn)?;
                    }
                }
            }
        }
        Continue(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Value;
    use crate::game::Rules;
    use crate::games::knights::generator::samples::{crowded, scattered};

    /// Whether the mover wins within so many jumps, by trying every one.
    fn wins(referee: &KnightReferee, state: KnightState, jumps: u32) -> bool {
        let won = |next: KnightState| match referee.ending(next) {
            Some(value) => value != Value::Draw,
            None => jumps > 1 && wins(referee, next, jumps - 1),
        };
        referee.jumps(state).any(|jump| won(referee.play(state, jump)))
    }

    fn every_end(referee: &KnightReferee, state: KnightState, ends: &mut HashSet<KnightState>) {
        for next in referee.jumps(state).map(|jump| referee.play(state, jump)) {
            if next.side == state.side && next.mover != 0 {
                every_end(referee, next, ends);
            } else {
                ends.insert(next);
            }
        }
    }

    fn of_both_colours(white: impl Iterator<Item = Position>) -> impl Iterator<Item = Position> {
        white.enumerate().map(|(nth, it)| if nth % 2 == 0 { it } else { it.colours_swapped() })
    }

    #[test]
    fn a_finish_is_found_just_when_trying_every_jump_finds_one() {
        let sample = scattered(5, 12).take(4000).chain(scattered(5, 4).take(4000));
        let mut first_at = [0; 4];
        for position in of_both_colours(sample.chain(crowded(5).take(200))) {
            let rules = PlainTurns::of(&position);
            let state = KnightState { jumps_left: 3, ..rules.referee.state(&position) };
            let needed = (1..=3).find(|&jumps| wins(&rules.referee, state, jumps));
            assert_eq!(rules.finish(state).map(|finish| finish.jumps), needed, "{position}");
            first_at[needed.unwrap_or(0) as usize] += 1;
        }
        assert!(first_at.iter().all(|&count| count > 150), "{first_at:?}");
    }

    #[test]
    fn the_safe_turns_are_those_that_trying_every_jump_leaves() {
        let (mut safe, mut losing) = (0, 0);
        for position in of_both_colours(scattered(6, 9).take(2500).chain(crowded(6).take(30))) {
            let rules = PlainTurns::of(&position);
            let state = rules.referee.state(&position);
            if rules.finish(state).is_some() {
                continue;
            }
            let (mut ends, mut visited) = (HashSet::default(), HashSet::default());
            every_end(&rules.referee, state, &mut ends);
            let _ = rules.safe_turns::<()>(state, |end, turn| {
                assert!(end.mover == 0 || rules.is_safe(state, &turn), "{position}");
                assert!(visited.insert(end), "{position}");
                Continue(())
            });
            let all = ends.len();
            ends.retain(|&end| rules.finish(end).is_none());
            assert!(visited == ends, "{position}");
            (safe, losing) = (safe + ends.len(), losing + all - ends.len());
        }
        assert!(safe > 20_000 && losing > 20_000, "{safe} {losing}");
    }
}
