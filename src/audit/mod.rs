//! Running somebody's solver against the tables.

mod breakdown;
mod patterns;
mod process;
mod report;
mod solver;

use std::ffi::OsString;
use std::time::Duration;

use crate::base::{Progress, Result, Value};
use crate::catalog::population::Population;
use crate::catalog::{Game, Position, Tablebase};
use crate::claims::{Cells, Claim, Convention, Finding, Misses, Refuted, Stated};
use crate::export::Filter;
use crate::export::balanced::{Question, sample, smallness};
use crate::tablebase::Prober;
pub use breakdown::Breakdown;
use patterns::Patterns;
pub use report::{Answers, Failure, Incident, Report};
use solver::Solver;

const CACHE_BYTES: usize = 20 << 20;

/// How to audit a solver.
pub struct Audit {
    /// The game.
    pub game: Game,
    /// The solver's program and arguments.
    pub command: Vec<OsString>,
    /// How many positions to ask about, or `None` for all.
    pub sample: Option<usize>,
    /// What the sample depends on.
    pub seed: u64,
    /// Whether to keep to what play can reach.
    pub reachable: bool,
    /// How long each answer may take.
    pub timeout: Duration,
    /// How to read the answers.
    pub convention: Convention,
    /// How many failures to refute.
    pub shown: usize,
}

impl Audit {
    /// Asks about every position, unless the solver breaks down first. Its processes end with this.
    pub fn run(&self, tablebase: &Tablebase, progress: &dyn Progress) -> Result<Report> {
        let tables = self.game.tables();
        let population = Population::new(tablebase, &self.game, tables, self.reachable, progress)?;
        let prober = tablebase.prober(CACHE_BYTES);
        let chosen = (self.sample)
            .map(|size| {
                sample(tablebase, &population, &Filter::default(), size, self.seed, progress)
            })
            .transpose()?;
        let units = chosen.as_ref().map_or(population.numbers() as u64, |it| it.len() as u64);
        let question = |unit: u64| match &chosen {
            Some(chosen) => Some(chosen[unit as usize]),
            None => Some((population.part_of(unit.into()), population.position(unit.into())?)),
        };

        let mut marker = Marker::new(self, prober, &population);
        let mut solver = Solver::start(&self.command, self.timeout, progress)?;
        progress.begin("asking the solver", Some(units));
        let mut stop = None;
        for question in (0..units).inspect(|_| progress.advance(1)).filter_map(question) {
            let breakdown = match solver.ask(&question.1.to_string())? {
                Ok(answer) => marker.mark(question, answer)?,
                Err(breakdown) => Some(breakdown),
            };
            if let Some(breakdown) = breakdown {
                stop = Some((breakdown, Some(question.1)));
                break;
            }
        }
        if stop.is_none() {
            stop = solver.finish()?.map(|breakdown| (breakdown, None));
        }
        let log = solver.log();
        marker.finish(stop.map(|(breakdown, position)| Incident { breakdown, position, log }))
    }
}

/// A wrong answer, before the work of refuting it.
struct Miss {
    smallness: (usize, u32),
    position: Position,
    value: Value,
    answer: String,
    /// What was claimed, or why it is impossible.
    finding: Result<Finding, String>,
}

/// Judges answers as they come, in bounded memory.
struct Marker<'a> {
    audit: &'a Audit,
    prober: Prober,
    report: Report,
    patterns: Patterns,
    smallest: Vec<Miss>,
}

impl<'a> Marker<'a> {
    fn new(audit: &'a Audit, prober: Prober, population: &Population) -> Self {
        let tables = population.parts().iter().map(|part| (part.table, Answers::default()));
        let report = Report { tables: tables.collect(), ..Report::default() };
        Self { audit, prober, report, patterns: Patterns::default(), smallest: Vec::new() }
    }

    /// Counts an answer, unless the line is none.
    fn mark(&mut self, (part, position): Question, answer: String) -> Result<Option<Breakdown>> {
        let (convention, answers) = (self.audit.convention, &mut self.report.tables[part].1);
        let cells = cells_of(&answer);
        if cells.value.eq_ignore_ascii_case("unknown") {
            answers.unknown += 1;
            return Ok(None);
        } else if Stated::read(&cells.value).is_err() {
            return Ok(Some(Breakdown::Garbled(answer)));
        }
        let finding = match Claim::about(position, &cells) {
            Ok(claim) => Ok(Finding::new(&mut self.prober, claim)?),
            Err(error) => Err(error.to_string()),
        };
        self.report.misses.add(finding.as_ref().map_or(Misses::of(|_| true), Finding::misses));
        if let Ok(finding) = &finding {
            self.patterns.add(&mut self.prober, finding, convention)?;
            if finding.fault(convention).is_none() {
                answers.right += 1;
                return Ok(None);
            }
        } else {
            self.patterns.add_impossible();
        }
        answers.wrong += 1;
        let value = self.prober.probe(&position)?;
        let miss = Miss { smallness: smallness(part, value), position, value, answer, finding };
        let place = self.smallest.partition_point(|other| other.smallness <= miss.smallness);
        self.smallest.insert(place, miss);
        self.smallest.truncate(self.audit.shown);
        Ok(None)
    }

    fn finish(mut self, incident: Option<Incident>) -> Result<Report> {
        let convention = self.audit.convention;
        for Miss { position, value, answer, finding, .. } in self.smallest {
            let why = match finding {
                Ok(finding) => {
                    let Some(fault) = finding.fault(convention) else { continue };
                    Ok(Refuted::new(&mut self.prober, &finding, fault, convention)?)
                }
                Err(cause) => Err(cause),
            };
            self.report.failures.push(Failure { position, value, answer, why });
        }
        Ok(Report { patterns: self.patterns.sentences(), incident, ..self.report })
    }
}

/// The parts of an answer: a value, then perhaps a distance, then perhaps a move.
fn cells_of(answer: &str) -> Cells {
    let mut words = answer.split_whitespace().filter(|&word| word != "in").peekable();
    let value = words.next().unwrap_or_default().to_owned();
    // Every move has a letter and a digit, and no distance has both.
    let is_move =
        |word: &str| word.contains(char::is_alphabetic) && word.contains(char::is_numeric);
    let distance = words.next_if(|word| !is_move(word)).unwrap_or_default().to_owned();
    Cells { value, distance, played: vec![words.collect::<Vec<_>>().join(" ")], ..Cells::default() }
}
