//! Plays a proof's strategy against every defence, with the referee's rules alone.

use std::collections::HashSet;

use super::Proof;
use crate::base::{Error, Progress, Result, Value};
use crate::game::{Side, Tier};
use crate::games::knights::{Jump, KnightTier, Position};
use crate::games::knights::{KnightReferee, KnightState};
use crate::tablebase::{Prober, Shelf};

/// The most answers that one line of play may use. The search looks only 100 turns ahead.
const LONGEST_LINE: usize = 250;
const CACHE_BYTES: usize = 16 << 20;
const RECENT_FINISHES: usize = 8;

/// What a sound proof shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Checked {
    /// The value for the side to move. Its distance is that of the strategy's longest line.
    pub value: Value,
    /// The defences that were played out.
    pub defences: u64,
}

/// The first wrong step of a proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The jumps that lead to it.
    pub line: Vec<Jump>,
    /// The position after them.
    pub position: Position,
    /// What is wrong there.
    pub cause: String,
}

enum Halt {
    Wrong(Box<Fault>),
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

#[derive(Clone, Copy)]
enum Visit {
    Never,
    OnThisLine,
    WinsIn(u32),
}

/// Checks a proof. An error means that it could not be checked, and a fault that it is wrong.
pub fn check_proof(
    proof: &Proof,
    shelf: &Shelf,
    progress: &dyn Progress,
) -> Result<Result<Checked, Fault>> {
    let Proof { position, winner, .. } = proof;
    for (knights, &digest) in (1..).zip(&proof.tables) {
        let tier = KnightTier { board: position.board, jumps: position.jumps, knights };
        let open = shelf.table(tier)?;
        if open.table.summary().digest != digest {
            return Err(Error::Resources(format!(
                "the proof rests on a table {} with the digest {digest:016x}, but {} has another; \
                 run `knightbreak verify {}` to see whether yours is right",
                tier.name(),
                open.table.path().display(),
                tier.game()
            )));
        }
    }
    progress.begin("Checking the proof", Some(proof.answers.len() as u64));
    let mut checker = Checker {
        proof,
        referee: &KnightReferee::new(position.board, position.jumps),
        prober: shelf.prober(CACHE_BYTES),
        progress,
        visits: vec![[Visit::Never; 2]; proof.answers.len()],
        line: Vec::new(),
        finishes: Vec::new(),
        defences: 0,
    };
    let value = if position.side == *winner { Value::Win } else { Value::Loss };
    match checker.distance(checker.referee.state(position)) {
        Ok(distance) => Ok(Ok(Checked { value: value(distance), defences: checker.defences })),
        Err(Halt::Wrong(fault)) => Ok(Err(*fault)),
        Err(Halt::Failed(error)) => Err(error),
    }
}

struct Checker<'a> {
    proof: &'a Proof,
    referee: &'a KnightReferee,
    prober: Prober,
    progress: &'a dyn Progress,
    /// For each answer, as it stands and mirrored. Both are played out, so no symmetry is assumed.
    visits: Vec<[Visit; 2]>,
    line: Vec<Jump>,
    /// Ways in which the winner has lately won within a turn, which are worth trying first.
    finishes: Vec<Vec<Jump>>,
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
            if let Some(jumps) = self.finish(state) {
                return Ok(jumps);
            }
        }
        if state.mover.count_ones() as usize <= self.proof.tables.len() {
            let value = self.prober.value(&self.referee.position(state))?;
            self.judge(state, value, "the tables hold this position")
        } else if state.side == winner {
            Err(self.wrong(state, format!("a defence is left out: {winner} has no answer here")))
        } else {
            self.every_defence(state, &mut HashSet::new())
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
            let key = (seen.white, seen.black, seen.jumps_left as u8);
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

    /// The fewest jumps with which the mover wins within this turn.
    fn finish(&mut self, state: KnightState) -> Option<u32> {
        (1..=state.jumps_left).find(|&jumps| {
            let fits = |known: &&Vec<Jump>| known.len() == jumps as usize;
            if self.finishes.iter().filter(fits).any(|known| self.wins_by(state, known)) {
                return true;
            }
            let Some(found) = self.search_finish(state, jumps) else { return false };
            self.finishes.truncate(RECENT_FINISHES - 1);
            self.finishes.insert(0, found);
            true
        })
    }

    fn wins_by(&self, state: KnightState, jumps: &[Jump]) -> bool {
        let play = |now: KnightState, jump: &Jump| {
            let legal = self.referee.ending(now).is_none()
                && now.mover >> jump.from & 1 == 1
                && (self.referee.reach(jump.from.into()) & !now.mover) >> jump.to & 1 == 1;
            legal.then(|| self.referee.play(now, *jump))
        };
        jumps.iter().try_fold(state, play).is_some_and(|end| self.is_won(end))
    }

    fn search_finish(&self, state: KnightState, jumps: u32) -> Option<Vec<Jump>> {
        if jumps == 0 {
            return self.is_won(state).then(Vec::new);
        }
        // A jump that lands too far from the goal to be of use need not be tried.
        let far_rank =
            if state.side == Side::White { self.proof.position.board.height() - 1 } else { 0 };
        let near = |jump: &Jump| u32::from(jump.to / 8).abs_diff(far_rank) <= 2 * (jumps - 1);
        self.referee.jumps(state).filter(near).find_map(|jump| {
            let rest = self.search_finish(self.referee.play(state, jump), jumps - 1)?;
            Some([&[jump], &rest[..]].concat())
        })
    }

    fn is_won(&self, state: KnightState) -> bool {
        self.referee.ending(state).and_then(|value| state.side.winner(value))
            == Some(self.proof.winner)
    }

    fn wrong(&self, state: KnightState, cause: String) -> Halt {
        let position = self.referee.position(state);
        Halt::Wrong(Box::new(Fault { line: self.line.clone(), position, cause }))
    }
}
