//! Checks that nobody can force a win, one answer at a time.
//!
//! An answer that holds for *n* turns is sound if the attacker cannot win with the next turn, and
//! each of its turns leads to a position that holds for *n* − 1. If that is so for every answer,
//! all are true, by induction on *n*. For ever less one is for ever, so a draw can lean only on
//! draws: its answers are a set that play never leaves, and in which the attacker never wins.
//!
//! No answer's check needs another's outcome, so threads take them as the file gives them.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Mutex;

use super::ledger::Ledger;
use super::plain_turns::{Jumps, PlainTurns};
use super::{Checked, Fault, Halt, Hold, Horizon, NoWinProof, Shown};
use crate::base::{Progress, Value, lock, on_each_thread};
use crate::game::Side;
use crate::games::knights::{Jump, KnightState};
use crate::tablebase::{Prober, Shelf};

const CACHE_BYTES: usize = 2 << 20;
/// The answers that a thread takes at a time.
const BATCH: usize = 16;
const RECENT_PARRIES: usize = 16;

pub fn check(
    proof: &NoWinProof,
    shelf: &Shelf,
    memory: u64,
    progress: &dyn Progress,
) -> Result<Checked, Halt> {
    let rules = &PlainTurns::of(&proof.position);
    // A thread that halts takes the queue away, which stops the others.
    let queue = Mutex::new(Some(proof.holds()?));
    let work = |thread: usize, threads: usize| {
        let mut checker = Checker {
            proof,
            rules,
            prober: shelf.prober(CACHE_BYTES),
            ledger: Ledger::new(proof, &rules.referee, memory / threads as u64),
            parries: Vec::new(),
            attacks: 0,
        };
        if thread == 0 {
            checker.start()?;
        }
        loop {
            let batch: Vec<_> = lock(&queue).iter_mut().flatten().take(BATCH).collect();
            let taken = batch.len() as u64;
            if taken == 0 {
                return checker.ledger.settle().map(|()| checker.attacks);
            }
            batch.into_iter().try_for_each(|hold| checker.follow(hold?))?;
            progress.advance(taken);
            progress.go_on()?;
        }
    };
    let attacks = on_each_thread(|thread, threads| {
        work(thread, threads).inspect_err(|_| *lock(&queue) = None)
    });
    let replies = attacks.into_iter().sum::<Result<_, _>>()?;
    let shown = proof.horizon.turns().map_or(Shown::Value(Value::Draw), Shown::NoWinWithin);
    Ok(Checked { shown, replies })
}

/// One thread's part of the check.
struct Checker<'a> {
    proof: &'a NoWinProof,
    rules: &'a PlainTurns,
    prober: Prober,
    ledger: Ledger<'a>,
    /// Turns that have lately served, the latest first. They are worth trying before all others.
    parries: Vec<Jumps>,
    attacks: u64,
}

impl Checker<'_> {
    /// The proof's own claim: the mover cannot force a win, and nor can the other side.
    fn start(&mut self) -> Result<(), Halt> {
        let state = self.rules.referee.state(&self.proof.position);
        match self.rules.referee.ending(state) {
            Some(Value::Draw) => Ok(()),
            Some(_) => Err(self.wrong(state, "the game is over, and it is no draw")),
            None => {
                self.attack(state, self.proof.horizon)?;
                self.defend(state, self.proof.horizon)
            }
        }
    }

    /// Plays an answer, and then every attack on it.
    fn follow(&mut self, Hold { answer, horizon }: Hold) -> Result<(), Halt> {
        let referee = &self.rules.referee;
        let (mover, waiter, jumps_left) = (answer.white, answer.black, answer.jumps_left.into());
        let mut state = KnightState { mover, waiter, side: Side::White, jumps_left };
        let is_legal = mover & !referee.ground(Side::White) == 0
            && waiter & (mover | !referee.ground(Side::Black)) == 0
            && mover.count_ones() == waiter.count_ones()
            && (1..=referee.jumps_a_turn()).contains(&jumps_left);
        if !is_legal {
            let start = referee.state(&self.proof.position);
            return Err(self.wrong(start, "an answer is for a position that is not legal"));
        }
        for &[from, to] in &answer.jumps[..jumps_left as usize] {
            let jump = Jump { from, to };
            if !referee.jumps(state).any(|legal| legal == jump) {
                return Err(self.wrong(state, &format!("an illegal move: the proof plays {jump}")));
            }
            state = referee.play(state, jump);
            // The defender's own jump can end the game only with its win or a bare board.
            if referee.ending(state).is_some() {
                return Ok(());
            }
        }
        self.attack(state, horizon)
    }

    /// Shows that the mover cannot force a win within the horizon.
    fn attack(&mut self, state: KnightState, horizon: Horizon) -> Result<(), Halt> {
        if self.is_in_the_tables(state) {
            return self.look_up(state, state.side, horizon);
        }
        if self.rules.finish(state).is_some() {
            return Err(self.wrong(state, &format!("{} wins within this turn", state.side)));
        }
        let Some(rest) = horizon.after_a_turn() else { return Ok(()) };
        // After any other turn, the defender wins at once.
        let halt = self.rules.safe_turns(state, |next, _| {
            self.attacks += 1;
            self.defend(next, rest).map_or_else(Break, Continue)
        });
        halt.break_value().map_or(Ok(()), Err)
    }

    /// Shows that the mover, who cannot win within this turn, need not lose within the horizon.
    fn defend(&mut self, state: KnightState, horizon: Horizon) -> Result<(), Halt> {
        if state.mover == 0 {
            Ok(())
        } else if self.is_in_the_tables(state) {
            self.look_up(state, state.side.opponent(), horizon)
        } else if horizon.turns() != Some(1) {
            self.ledger.owe(state, horizon)
        } else if self.has_parry(state) {
            // Most answers would be of this last kind, so the proof leaves them to be found here.
            Ok(())
        } else {
            Err(self.wrong(state, &format!("{} has no parry", state.side)))
        }
    }

    fn has_parry(&mut self, state: KnightState) -> bool {
        if let Some(at) = self.parries.iter().position(|turn| self.rules.is_safe(state, turn)) {
            self.parries[..=at].rotate_right(1);
            return true;
        }
        let Break(turn) = self.rules.safe_turns(state, |_, turn| Break(turn)) else { return false };
        self.parries.truncate(RECENT_PARRIES - 1);
        self.parries.insert(0, turn);
        true
    }

    fn is_in_the_tables(&self, state: KnightState) -> bool {
        state.mover.count_ones() as usize <= self.proof.tables.len()
    }

    fn look_up(
        &mut self,
        state: KnightState,
        attacker: Side,
        horizon: Horizon,
    ) -> Result<(), Halt> {
        let value = self.prober.value(&self.rules.referee.position(state))?;
        let last_jump = horizon.turns().map_or(u32::MAX, |turns| {
            let later_turns = 2 * (turns - 1) + u32::from(attacker != state.side);
            state.jumps_left + later_turns * self.proof.position.jumps
        });
        if state.side.winner(value) == Some(attacker) && value.distance() <= Some(last_jump) {
            let cause = format!("the tables hold this position, and {attacker} wins it in time");
            return Err(self.wrong(state, &cause));
        }
        Ok(())
    }

    fn wrong(&self, state: KnightState, cause: &str) -> Halt {
        let position = self.rules.referee.position(state);
        Halt::Wrong(Box::new(Fault { line: None, position, cause: cause.into() }))
    }
}
