//! What an audit finds.

use super::breakdown::Breakdown;
use super::games::Games;
use super::mark::Mark;
use super::rate::Rates;
use crate::base::{Error, Value};
use crate::catalog::{Position, TableId};
use crate::claims::{Misses, Refuted};

/// Answers by their verdict.
#[derive(Clone, Copy, Debug, Default)]
pub struct Answers {
    /// Those that are true in every part.
    pub right: u64,
    /// Those that are false, or have an illegal move or an impossible distance.
    pub wrong: u64,
    /// Those that are `unknown`, and not wrong.
    pub unknown: u64,
    /// Those that are a move alone, where no move could have been wrong.
    pub no_choice: u64,
}

impl Answers {
    /// All of them.
    pub fn total(self) -> u64 {
        self.right + self.wrong + self.unknown + self.no_choice
    }

    pub(super) fn add(&mut self, mark: &Mark) {
        *match mark {
            Mark::Right => &mut self.right,
            Mark::Wrong(_) => &mut self.wrong,
            Mark::Unknown(_) => &mut self.unknown,
            Mark::NoChoice => &mut self.no_choice,
        } += 1;
    }
}

/// The mates that a chess engine has claimed, for or against it.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Mates {
    /// Those that have the true distance.
    pub exact: u64,
    /// Those that are longer, and so true too.
    pub longer: u64,
    /// Those that are too short, or no mate at all.
    #[serde(rename = "false")]
    pub untrue: u64,
}

/// A wrong answer.
#[derive(Debug)]
pub struct Failure {
    /// The position.
    pub position: Position,
    /// Its true value.
    pub value: Value,
    /// The solver's line.
    pub answer: String,
    /// The refutation, or why the answer is impossible.
    pub why: Result<Refuted, Error>,
    /// What a new process answered to this position alone, if it was asked and answered.
    pub alone: Option<SecondAnswer>,
}

/// The answer of a process that was asked nothing else.
#[derive(Debug)]
pub struct SecondAnswer {
    /// The solver's line.
    pub answer: String,
    /// The name of the count that it would go to.
    pub verdict: &'static str,
    /// Whether it says something, and all of it is true.
    pub comes_right: bool,
}

/// How a solver broke the protocol.
#[derive(Debug)]
pub struct Incident {
    /// What it did.
    pub breakdown: Breakdown,
    /// The position that it was to answer, or `None` if it had answered all.
    pub position: Option<Position>,
    /// The end of its standard error.
    pub stderr: String,
}

/// All that an audit has found.
#[derive(Debug, Default)]
pub struct Report {
    /// The answers for each table, the smallest first.
    pub tables: Vec<(TableId, Answers)>,
    /// The smallest failures, the very smallest first.
    pub failures: Vec<Failure>,
    /// What all failures have in common, in sentences.
    pub patterns: Vec<String>,
    /// The wrong answers under each convention.
    pub misses: Misses,
    /// How often its moves throw a value away.
    pub rates: Rates,
    /// The answers `unknown N` where indeed nobody wins within N. They count as unknown.
    pub true_horizons: u64,
    /// Those where somebody does. They count as wrong.
    pub false_horizons: u64,
    /// The answers in which `unknown` is followed by words that claim nothing.
    pub excuses: u64,
    /// The answers that differ from those of the log that was replayed.
    pub changed: u64,
    /// The name that a chess engine has given.
    pub engine: Option<String>,
    /// Its mates.
    pub mates: Mates,
    /// The games that were played out.
    pub games: Games,
    /// What ended the audit badly, if anything.
    pub incident: Option<Incident>,
}

impl Report {
    /// The answers for all tables.
    pub fn answers(&self) -> Answers {
        let sum =
            |of: fn(&Answers) -> u64| self.tables.iter().map(|(_, answers)| of(answers)).sum();
        Answers {
            right: sum(|a| a.right),
            wrong: sum(|a| a.wrong),
            unknown: sum(|a| a.unknown),
            no_choice: sum(|a| a.no_choice),
        }
    }

    /// Whether the solver gave a wrong answer, spoilt a game or broke the protocol.
    pub fn failed(&self) -> bool {
        self.answers().wrong > 0 || self.games.spoilt() > 0 || self.incident.is_some()
    }

    /// Whether it did none of that, and was right about something that it could have got wrong.
    pub fn passed(&self) -> bool {
        !self.failed() && self.answers().right > 0
    }
}
