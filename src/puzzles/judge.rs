//! Whether a position is a puzzle, and how good a one.

use std::ops::RangeInclusive;

use super::layout::Layout;
use super::puzzle::{Puzzle, Try};
use super::turns::{Turn, turns_worth};
use crate::base::{Result, Value};
use crate::catalog::{Game, Move, Position};
use crate::game::Tabulated;
use crate::tablebase::Prober;

/// Of equally long defences, so many are looked at for one that leaves the winner no dual.
const DEFENCES_COMPARED: usize = 24;

/// What a puzzle asks for: a win in so many turns of so many moves.
#[derive(Clone, Copy)]
pub struct Stipulation {
    pub turns: u32,
    pub turn_length: u32,
}

impl Stipulation {
    /// The distances of the wins that end in the last turn.
    pub fn distances(self) -> RangeInclusive<u32> {
        self.distance() + 1 - self.turn_length..=self.distance()
    }

    /// The longest of them.
    fn distance(self) -> u32 {
        (2 * self.turns - 1) * self.turn_length
    }

    /// What is left to do after a turn of each side.
    fn shortened(self) -> Self {
        Self { turns: self.turns - 1, ..self }
    }

    /// The first few turns that meet it.
    fn solutions<P: Tabulated>(
        self,
        prober: &mut Prober,
        at: &P,
        most: usize,
    ) -> Result<Vec<Turn<P>>> {
        turns_worth(prober, at, Value::Win(self.distance()), most)
    }
}

/// Judges the positions of one game.
pub struct Judge<'a> {
    pub prober: &'a mut Prober,
    pub game: Game,
    pub stipulation: Stipulation,
}

impl Judge<'_> {
    /// The key from the start of a turn, if that is a puzzle.
    pub fn key<P: Tabulated>(&mut self, start: &P) -> Result<Option<Turn<P>>> {
        let (value, distances) = (self.prober.value(start)?, self.stipulation.distances());
        if !matches!(value, Value::Win(distance) if distances.contains(&distance)) {
            return Ok(None);
        }
        let mut keys = self.stipulation.solutions(self.prober, start, 2)?;
        Ok(keys.pop().filter(|_| keys.is_empty()))
    }

    /// The puzzle that the start of a turn is, if it is one.
    pub fn puzzle<P: Tabulated + Into<Position>>(&mut self, start: P) -> Result<Option<Puzzle>> {
        let Some(key) = &self.key(&start)? else { return Ok(None) };
        let ((line, duals), position) = (self.main_line(key)?, start.into());
        Ok(Some(Puzzle {
            game: self.game,
            position,
            turns: self.stipulation.turns,
            key: written(start, &key.moves),
            solution: written(start, &line),
            men: Layout::of(&position).men(),
            quiet: is_quiet(start, key),
            waiting: self.is_waiting(key)?,
            duals,
            tries: self.tries(start)?,
        }))
    }

    /// Best play from the key to the end, and how many of the winner's turns in it have duals.
    fn main_line<P: Tabulated>(&mut self, key: &Turn<P>) -> Result<(Vec<P::Move>, u32)> {
        let (mut line, mut duals, mut left) = (key.clone(), 0, self.stipulation);
        while left.turns > 1 {
            left = left.shortened();
            let mut choice = None;
            for defence in self.best_turns(&line.after, DEFENCES_COMPARED)? {
                // A last turn that only dawdles before the same win is no dual.
                let has_dual = match left.turns {
                    1 => self.best_turns(&defence.after, 2)?.len() > 1,
                    _ => left.solutions(self.prober, &defence.after, 2)?.len() > 1,
                };
                if choice.is_none() || !has_dual {
                    choice = Some((defence, has_dual));
                }
                if !has_dual {
                    break;
                }
            }
            let Some((defence, has_dual)) = choice else { break };
            let answer = self.best_turns(&defence.after, 1)?;
            for turn in [defence].into_iter().chain(answer) {
                line.moves.extend(turn.moves);
                line.after = turn.after;
            }
            duals += u32::from(has_dual);
        }
        Ok((line.moves, duals))
    }

    fn best_turns<P: Tabulated>(&mut self, at: &P, most: usize) -> Result<Vec<Turn<P>>> {
        let value = self.prober.value(at)?;
        turns_worth(self.prober, at, value, most)
    }

    /// Whether the win would come too late if the defender could pass.
    fn is_waiting<P: Tabulated>(&mut self, key: &Turn<P>) -> Result<bool> {
        match key.after.passed().filter(|_| self.stipulation.turns > 1) {
            Some(passed) => {
                Ok(self.prober.value(&passed)?
                    < Value::Win(self.stipulation.shortened().distance()))
            }
            None => Ok(false),
        }
    }

    fn tries<P: Tabulated + Into<Position>>(&mut self, start: P) -> Result<Vec<Try>> {
        let (Stipulation { turns, turn_length }, mut tries) = (self.stipulation, Vec::new());
        if turns == 1 {
            return Ok(tries);
        }
        let survives_a_turn = Value::Loss(2 * turn_length + 1);
        let holds_out = Value::Loss(self.stipulation.distance() - turn_length + 1);
        for first in turns_worth(self.prober, &start, survives_a_turn, usize::MAX)? {
            if let [defence] = &turns_worth(self.prober, &first.after, holds_out, 2)?[..] {
                let defence = written(first.after, &defence.moves);
                tries.push(Try { moves: written(start, &first.moves), defence });
            }
        }
        Ok(tries)
    }
}

/// See [`Puzzle::quiet`].
pub fn is_quiet<P: Tabulated + Into<Position>>(start: P, key: &Turn<P>) -> bool {
    let captures = written(start, &key.moves).iter().any(Move::is_capture);
    !(captures || has_check(start.into()) || has_check(key.after.into()))
}

/// Whether a king is attacked, or an empty square of a far rank, or else the game is over.
fn has_check(position: Position) -> bool {
    position.passed().is_none() || !position.is_calm()
}

/// Moves that are played one after another, in the form that all games share.
fn written<P: Tabulated + Into<Position>>(start: P, moves: &[P::Move]) -> Vec<Move> {
    let write = |now: &mut P, &chosen: &P::Move| {
        let played = Move::new(now, chosen);
        *now = now.play(chosen);
        Some(played)
    };
    moves.iter().scan(start, write).collect()
}
