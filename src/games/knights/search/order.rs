//! Guesses at which turns are good. They decide how long a search takes, and never what it finds.
//!
//! The best turn to try is one that leaves few safe replies, since each reply must be searched.

use std::cmp::Reverse;

use crate::games::knights::generator::arena::{Arena, Step, Turn};
use crate::games::knights::{Squares, leaps, leaps_twice};

/// What [`Arena::promise`] gives for each threat that needs a jump of its own.
pub const THREAT: i32 = 64;
/// What it takes off for each way to meet one.
const PARRY: i32 = 6;

/// Turns that have just served in other positions, the latest first.
pub struct Killers<const N: usize>([Turn; N]);

impl<const N: usize> Killers<N> {
    /// None yet. An empty turn is legal nowhere.
    pub fn new() -> Self {
        Self([Turn::default(); N])
    }

    #[inline(always)]
    pub fn turns(&self) -> &[Turn] {
        &self.0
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
    fn pressure(&self, me: Squares, you: Squares) -> i32 {
        let (open, holes) = (self.all & !me, self.home & !me);
        let (porch, doors) = (self.doors(self.home), self.doors(holes));
        let near = leaps(you) & open;
        let further = leaps(near) & open;
        let count = |set: Squares| set.count() as i32;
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
        let (threats, parries) = self.threats(theirs, mine, self.jumps, self.jumps + 1);
        let ways = (leaps(theirs) & parries).count() + (leaps_twice(theirs) & parries).count();
        let pressure = 3 * self.pressure(theirs, mine) / 2 - self.pressure(step.me, step.you);
        THREAT * threats as i32 - PARRY * ways as i32 + pressure
    }

    /// Sorts turns, the most promising first.
    pub fn sort(&self, steps: &mut [Step]) {
        steps.sort_by_cached_key(|step| Reverse(self.promise(step)));
    }
}
