//! The last turns within the depth, where most time goes: a threat, and a parry if there is one.

use std::ops::ControlFlow::{self, Break, Continue};

use super::memo::Win;
use super::team::Stopped;
use super::worker::{Finding, Worker};
use crate::games::knights::generator::arena::{Node, Step, Turn};
use crate::games::knights::generator::fan::Fan;

/// The killers that are tried against a whole fan, before its jumps are tried one by one.
const KILLERS_FOR_A_FAN: usize = 4;

impl Worker<'_> {
    /// The defender's last turn, for which any safe one will do.
    #[inline(always)]
    pub fn parry(&mut self, node: Node, depth: u32) -> Finding {
        let replies = depth - node.left;
        for &turn in self.parries.turns() {
            if self.arena.safe_replay(node, turn, replies).is_some() {
                self.parries.promote(turn);
                return Finding { win: None, turn };
            }
        }
        match self.arena.safe_turns(node, replies, &mut Break) {
            Break(Step { turn, .. }) => {
                self.parries.promote(turn);
                Finding { win: None, turn }
            }
            Continue(()) => Finding { win: Some(Win::at(depth)), turn: Turn::default() },
        }
    }

    /// The attacker's last turn but one, if there is one that leaves the defender lost.
    pub fn unanswerable_threat(
        &mut self,
        node: Node,
        depth: u32,
    ) -> Result<Option<(Step, Win)>, Stopped> {
        let (team, arena, rest) = (self.team, self.arena, depth - node.left);
        let first = team.tuned(
            #[inline(always)]
            || {
                arena.fans(
                    node,
                    arena.jumps,
                    #[inline(always)]
                    |fan| self.try_fan(node, fan, rest),
                )
            },
        );
        first.break_value().transpose()
    }

    #[inline(always)]
    fn try_fan(
        &mut self,
        node: Node,
        fan: &mut Fan,
        rest: u32,
    ) -> ControlFlow<Result<(Step, Win), Stopped>> {
        let arena = self.arena;
        // A capture that reaches a lost position of the tables counts, whatever parries it has.
        if !fan.forced && !self.team.endings.are_near(fan.step.me) {
            self.strike_answered(arena.after(node, &fan.step), fan, rest - arena.jumps);
        }
        fan.safe(
            &arena,
            arena.jumps,
            #[inline(always)]
            |step| match self.search(arena.after(node, &step), rest) {
                Ok(Finding { win: None, .. }) => Continue(()),
                Ok(Finding { win: Some(win), .. }) => Break(Ok((step, win))),
                Err(stopped) => Break(Err(stopped)),
            },
        )
    }

    /// Strikes the jumps after which a killer is sure to stop a win in `replies` jumps.
    #[inline(always)]
    fn strike_answered(&mut self, before_last_jump: Node, fan: &mut Fan, replies: u32) {
        self.work += 1;
        for &turn in &self.parries.turns()[..KILLERS_FOR_A_FAN] {
            if fan.is_empty() {
                break;
            }
            if let Some(defence) = self.arena.safe_replay(before_last_jump, turn, replies) {
                fan.strike(self.arena.answered_by(&defence, replies));
            }
        }
    }
}
