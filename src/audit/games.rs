//! The games of an audit: which positions are played out, and how the solver does in them.

use std::collections::BTreeMap;

use super::answer::Reply;
use super::breakdown::Breakdown;
use super::playout::{Lapse, Playout, scrambled};
use super::solver::Solver;
use crate::base::{Error, Progress, Result, Value};
use crate::catalog::Position;
use crate::claims::BadMove;
use crate::export::balanced::smallness;
use crate::tablebase::Prober;

/// A game that is yet to be played, after the place of its table.
type Start = (usize, Playout);

/// Picks starts among the questions as they pass, in bounded memory.
///
/// The choice depends on the set of questions alone, so a replayed log has the same games.
pub struct Starts {
    /// The games of each kind, won and drawn, that are wanted.
    wanted: usize,
    by_value: BTreeMap<Value, BTreeMap<u64, Start>>,
}

impl Starts {
    pub fn new(wanted: usize) -> Self {
        Self { wanted, by_value: BTreeMap::new() }
    }

    /// Considers a position of the table at this place.
    pub fn offer(&mut self, part: usize, position: Position, value: Value) {
        let Some(game) = Playout::new(position, value) else { return };
        let alike = self.by_value.entry(value).or_default();
        alike.insert(scrambled(&position), (part, game));
        if alike.len() > self.wanted {
            alike.pop_last();
        }
    }

    /// The games, the smallest first. The distances take turns, since most wins are short.
    fn chosen(mut self) -> Vec<Playout> {
        let draws = self.by_value.remove(&Value::Draw).unwrap_or_default();
        let distances = self.by_value.into_values();
        let mut wins: Vec<_> = distances.flat_map(|alike| alike.into_iter().enumerate()).collect();
        wins.sort_by_key(|&(round, (order, _))| (round, order));
        let wins = wins.into_iter().take(self.wanted).map(|(_, (_, start))| start);
        let mut starts: Vec<_> = wins.chain(draws.into_values()).collect();
        starts.sort_by_key(|(part, game)| smallness(*part, game.value));
        starts.into_iter().map(|(_, game)| game).collect()
    }
}

/// Why the solver has not won or held a game.
#[derive(Debug)]
pub enum Cause {
    /// This move throws the value away.
    Mistake(Box<BadMove>),
    /// See [`Lapse::Loop`].
    Loop(usize),
    /// See [`Lapse::TooLong`].
    TooLong,
    /// It gave no legal move.
    Forfeit(Error),
}

impl Cause {
    /// One word for scripts.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Mistake(_) => "mistake",
            Self::Loop(_) => "loop",
            Self::TooLong => "too_long",
            Self::Forfeit(_) => "forfeit",
        }
    }
}

/// The games from won positions, or those from drawn ones.
#[derive(Debug, Default)]
pub struct Score {
    /// How many were played to their end.
    pub played: u64,
    /// How many of those were not won, or not held, by [`Cause::kind`].
    pub spoilt: BTreeMap<&'static str, u64>,
}

impl Score {
    /// How many were won, or held.
    pub fn kept(&self) -> u64 {
        self.played - self.spoilt.values().sum::<u64>()
    }
}

/// How a solver has done against best defence.
#[derive(Debug, Default)]
pub struct Games {
    /// From won positions.
    pub won: Score,
    /// From drawn positions.
    pub drawn: Score,
    /// The smallest games that it has spoilt, the very smallest first.
    pub failures: Vec<(Playout, Cause)>,
}

impl Games {
    /// How many were played.
    pub fn played(&self) -> u64 {
        self.won.played + self.drawn.played
    }

    /// How many were not won, or not held.
    pub fn spoilt(&self) -> u64 {
        self.played() - self.won.kept() - self.drawn.kept()
    }

    /// Plays the games, and keeps `shown` failures. It stops where the solver breaks down.
    pub(super) fn play(
        &mut self,
        solver: &mut Solver,
        prober: &mut Prober,
        starts: Starts,
        shown: usize,
        progress: &dyn Progress,
    ) -> Result<Option<(Breakdown, Position)>> {
        let games = starts.chosen();
        progress.begin("playing games out", Some(games.len() as u64));
        for mut game in games {
            let cause = match play_out(solver, prober, &mut game)? {
                Ok(cause) => cause,
                Err(breakdown) => return Ok(Some((breakdown, game.position()))),
            };
            let score = if game.value == Value::Draw { &mut self.drawn } else { &mut self.won };
            score.played += 1;
            if let Some(cause) = cause {
                *score.spoilt.entry(cause.kind()).or_default() += 1;
                self.failures.extend((self.failures.len() < shown).then_some((game, cause)));
            }
            progress.advance(1);
        }
        Ok(None)
    }
}

/// Plays one game to its end, and tells if the solver has spoilt it.
fn play_out(
    solver: &mut Solver,
    prober: &mut Prober,
    game: &mut Playout,
) -> Result<Result<Option<Cause>, Breakdown>> {
    while game.end.is_none() {
        let position = game.position();
        let (answer, _) = match solver.ask(&position, Some(game))?.and_then(Reply::read) {
            Ok(answer) => answer,
            Err(breakdown) => return Ok(Err(breakdown)),
        };
        match answer.move_in(&position) {
            Ok(played) => game.play(prober, played)?,
            Err(error) => return Ok(Ok(Some(Cause::Forfeit(error)))),
        }
    }
    Ok(Ok(match game.end.and_then(Result::err) {
        None => None,
        Some(Lapse::Loop(first)) => Some(Cause::Loop(first)),
        Some(Lapse::TooLong) => Some(Cause::TooLong),
        Some(Lapse::Mistake) => {
            BadMove::last_of(prober, game.start, &game.moves)?.map(Box::new).map(Cause::Mistake)
        }
    }))
}
