//! Checks a win, by playing the winner's answers against every sequence of the loser's jumps.

use foldhash::HashSet;

use super::plain_turns::PlainTurns;
use super::{Checked, Fault, Halt, Shown, WinProof};
use crate::base::{Error, Progress, Value};
use crate::games::knights::{Jump, KnightReferee, KnightState};
use crate::tablebase::{Prober, Shelf};

/// The most answers that one line of play may use. The search looks only 100 turns ahead.
const LONGEST_LINE: usize = 250;
const CACHE_BYTES: usize = 16 << 20;

#[derive(Clone, Copy)]
enum Visit {
    Never,
    OnThisLine,
    WinsIn(u32),
}

pub fn check(proof: &WinProof, shelf: &Shelf, progress: &dyn Progress) -> Result<Checked, Halt> {
    let rules = &PlainTurns::of(&proof.position);
    let mut checker = Checker {
        proof,
        rules,
        referee: &rules.referee,
        prober: shelf.prober(CACHE_BYTES),
        progress,
        visits: vec![[Visit::Never; 2]; proof.answers.len()],
        line: Vec::new(),
        defences: 0,
    };
    let distance = checker.distance(rules.referee.state(&proof.position))?;
    let value = if proof.position.side == proof.winner { Value::Win } else { Value::Loss };
    Ok(Checked { shown: Shown::Value(value(distance)), replies: checker.defences })
}

struct Checker<'a> {
    proof: &'a WinProof,
    rules: &'a PlainTurns,
    referee: &'a KnightReferee,
    prober: Prober,
    progress: &'a dyn Progress,
    /// For each answer, as it stands and mirrored. Both are played out, so no symmetry is assumed.
    visits: Vec<[Visit; 2]>,
    line: Vec<Jump>,
    defences: u64,
}

impl Checker<'_> {
    /// The most jumps that the strategy takes to win from the root or from the start of a turn.
    fn distance(&mut self, state: KnightState) -> Result<u32, Halt> {
        let winner = self.proof.winner;
        if let Some(value) = self.referee.ending(state) {
            return self.judge(state, value, "the game is over");
        }
        if state.side == winner {
            if let Some((at, mirrored)) = self.find_answer(state) {
                return self.follow(state, at, mirrored);
            }
            if let Some(finish) = self.rules.finish(state) {
                return Ok(finish.jumps);
            }
        }
        if state.mover.count_ones() as usize <= self.proof.tables.len() {
            let value = self.prober.value(&self.referee.position(state))?;
            self.judge(state, value, "the tables hold this position")
        } else if state.side == winner {
            Err(self.wrong(state, format!("a defence is left out: {winner} has no answer here")))
        } else {
            self.every_defence(state, &mut HashSet::default())
        }
    }

    fn judge(&self, state: KnightState, value: Value, fact: &str) -> Result<u32, Halt> {
        let winner = self.proof.winner;
        (value.distance().filter(|_| state.side.winner(value) == Some(winner)))
            .ok_or_else(|| self.wrong(state, format!("{fact}, and it is no win for {winner}")))
    }

    /// Tries every jump of the loser. `seen` holds the states that this turn has been through,
    /// whose lines are counted already.
    fn every_defence(
        &mut self,
        state: KnightState,
        seen: &mut HashSet<KnightState>,
    ) -> Result<u32, Halt> {
        let mut longest = 0;
        for jump in self.referee.jumps(state) {
            let next = self.referee.play(state, jump);
            self.line.push(jump);
            if next.side != state.side || self.referee.ending(next).is_some() {
                self.defences += 1;
                longest = longest.max(1 + self.distance(next)?);
            } else if seen.insert(next) {
                longest = longest.max(1 + self.every_defence(next, seen)?);
            }
            self.line.pop();
        }
        Ok(longest)
    }

    fn find_answer(&self, state: KnightState) -> Option<(usize, bool)> {
        let position = self.referee.position(state);
        [(position, false), (position.mirrored(), true)].into_iter().find_map(|(seen, mirrored)| {
            let key = (seen.white.0, seen.black.0, seen.jumps_left as u8);
            Some((self.proof.answers.binary_search_by_key(&key, |a| a.key()).ok()?, mirrored))
        })
    }

    fn follow(&mut self, mut state: KnightState, at: usize, mirrored: bool) -> Result<u32, Halt> {
        let start = self.line.len();
        match self.visits[at] {
            visits if let Visit::WinsIn(distance) = visits[usize::from(mirrored)] => {
                return Ok(distance);
            }
            visits if let Visit::OnThisLine = visits[usize::from(mirrored)] => {
                return Err(self.wrong(state, "a cycle: this position has come before".into()));
            }
            [Visit::Never, Visit::Never] => self.progress.advance(1),
            _ => {}
        }
        if start / (2 * self.proof.position.jumps as usize) >= LONGEST_LINE {
            let limit = format!("a line of the proof is over the limit of {LONGEST_LINE} turns");
            return Err(Error::input(limit + "; write it anew with `knightbreak solve`").into());
        }
        self.visits[at][usize::from(mirrored)] = Visit::OnThisLine;
        let last_file = self.proof.position.board.width() as u8 - 1;
        let place = |square: u8| match last_file.checked_sub(square % 8) {
            Some(file) if mirrored => square / 8 * 8 + file,
            _ => square,
        };
        for [from, to] in &self.proof.answers[at].jumps[..state.jumps_left as usize] {
            if self.referee.ending(state).is_some() {
                break;
            }
            let jump = Jump { from: place(*from), to: place(*to) };
            if !self.referee.jumps(state).any(|legal| legal == jump) {
                return Err(self.wrong(state, format!("an illegal move: the proof plays {jump}")));
            }
            self.line.push(jump);
            state = self.referee.play(state, jump);
        }
        let distance = (self.line.len() - start) as u32 + self.distance(state)?;
        self.line.truncate(start);
        self.visits[at][usize::from(mirrored)] = Visit::WinsIn(distance);
        Ok(distance)
    }

    fn wrong(&self, state: KnightState, cause: String) -> Halt {
        let position = self.referee.position(state);
        Halt::Wrong(Box::new(Fault { line: Some(self.line.clone()), position, cause }))
    }
}
