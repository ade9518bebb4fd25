//! What an audit finds.

use super::Breakdown;
use crate::base::Value;
use crate::catalog::{Position, TableId};
use crate::claims::{Misses, Refuted};

/// Answers by their verdict.
#[derive(Clone, Copy, Debug, Default)]
pub struct Answers {
    /// Those that are true in every part.
    pub right: u64,
    /// Those that are false, or have an illegal move or an impossible distance.
    pub wrong: u64,
    /// Those that are `unknown`.
    pub unknown: u64,
}

impl Answers {
    /// All of them.
    pub fn total(self) -> u64 {
        self.right + self.wrong + self.unknown
    }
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
    pub why: Result<Refuted, String>,
}

/// How a solver broke the protocol.
#[derive(Debug)]
pub struct Incident {
    /// What it did.
    pub breakdown: Breakdown,
    /// The position that it was to answer, or `None` if it had answered all.
    pub position: Option<Position>,
    /// The end of its standard error.
    pub log: String,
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
    /// What ended the audit badly, if anything.
    pub incident: Option<Incident>,
}

impl Report {
    /// The answers for all tables.
    pub fn answers(&self) -> Answers {
        let sum =
            |of: fn(&Answers) -> u64| self.tables.iter().map(|(_, answers)| of(answers)).sum();
        Answers { right: sum(|a| a.right), wrong: sum(|a| a.wrong), unknown: sum(|a| a.unknown) }
    }

    /// Whether the solver gave a wrong answer or broke the protocol.
    pub fn failed(&self) -> bool {
        self.answers().wrong > 0 || self.incident.is_some()
    }
}
