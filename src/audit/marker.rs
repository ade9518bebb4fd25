//! Adding up the verdicts on all answers, in bounded memory.

use std::cmp::Ordering;

use super::answer::Answer;
use super::mark::{Flaw, Mark, Marked, Silence, mate_distance};
use super::patterns::Patterns;
use super::report::{Answers, Failure, Report};
use crate::base::{Result, Value};
use crate::catalog::{Position, TableId};
use crate::claims::{Convention, Fault, Refuted};
use crate::export::balanced::{Question, smallness};
use crate::tablebase::Prober;

/// A wrong answer, before the work of refuting it.
struct Miss {
    smallness: (usize, u32),
    position: Position,
    value: Value,
    answer: String,
    flaw: Flaw,
}

/// Judges answers as they come, and keeps only the smallest wrong ones.
pub struct Marker<'a> {
    convention: Convention,
    shown: usize,
    prober: &'a mut Prober,
    report: Report,
    patterns: Patterns,
    smallest: Vec<Miss>,
}

impl<'a> Marker<'a> {
    /// A marker that keeps `shown` wrong answers.
    pub fn new(
        prober: &'a mut Prober,
        tables: &[TableId],
        convention: Convention,
        shown: usize,
    ) -> Self {
        let tables = tables.iter().map(|&table| (table, Answers::default()));
        let report = Report { tables: tables.collect(), ..Report::default() };
        Self {
            convention,
            shown,
            prober,
            report,
            patterns: Patterns::default(),
            smallest: Vec::new(),
        }
    }

    /// Counts an answer, which was read from `line`, and gives the position's true value.
    pub fn add(
        &mut self,
        (part, position): Question,
        answer: &Answer,
        line: String,
    ) -> Result<Value> {
        let (convention, report) = (self.convention, &mut self.report);
        let Marked { value, mark, choice, misses } =
            Marked::new(self.prober, position, answer, convention)?;
        report.tables[part].1.add(&mark);
        report.misses.add(misses);
        if let Some(choice) = choice {
            report.rates.add(part, convention.distance(&position, value), choice);
            report.rates.of_a_player |= !matches!(answer, Answer::Value(_));
        }
        if let &Answer::Mate { moves, .. } = answer {
            let shortest = mate_distance(&position, value, moves);
            *match shortest.map(|shortest| moves.unsigned_abs().cmp(&shortest)) {
                Some(Ordering::Equal) => &mut report.mates.exact,
                Some(Ordering::Greater) => &mut report.mates.longer,
                Some(Ordering::Less) | None => &mut report.mates.untrue,
            } += 1;
        }
        match mark {
            Mark::Unknown(Silence::TrueHorizon) => report.true_horizons += 1,
            Mark::Unknown(Silence::Excuse) => report.excuses += 1,
            Mark::Wrong(Flaw::False(_, Fault::Horizon)) => report.false_horizons += 1,
            _ => {}
        }
        self.patterns.add(self.prober, &position, value, &mark, convention)?;
        if let Mark::Wrong(flaw) = mark {
            let smallness = smallness(part, value);
            let place = self.smallest.partition_point(|other| other.smallness <= smallness);
            self.smallest.insert(place, Miss { smallness, position, value, answer: line, flaw });
            self.smallest.truncate(self.shown);
        }
        Ok(value)
    }

    /// Refutes the wrong answers that were kept.
    pub fn finish(mut self) -> Result<Report> {
        for Miss { position, value, answer, flaw, .. } in self.smallest {
            let why = match flaw {
                Flaw::False(finding, fault) => {
                    Ok(Refuted::new(self.prober, &finding, fault, self.convention)?)
                }
                Flaw::Impossible(error) => Err(error),
            };
            self.report.failures.push(Failure { position, value, answer, why, alone: None });
        }
        Ok(Report { patterns: self.patterns.sentences(), ..self.report })
    }
}
