//! Running somebody's solver against the tables.
//!
//! An audit is a dialogue: a position goes down a pipe, and a line comes back. The line is read as
//! an `answer` and judged as a claim is (`mark`), so an exact solver, a search of limited depth and
//! an engine that only plays are each held to just what they say. The report keeps counts, the
//! smallest wrong answers and what they have in common, so its size does not grow with the audit.
//!
//! The solver is not trusted to keep to the protocol: nothing that it writes or fails to write can
//! block the audit, and none of its processes outlives it. Nothing here knows which games exist.

mod answer;
mod breakdown;
mod log;
mod mark;
mod marker;
mod patterns;
mod process;
mod rate;
mod report;
mod solver;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use crate::base::{Progress, Result};
use crate::catalog::population::Population;
use crate::catalog::{Game, Position, Tablebase};
use crate::claims::Convention;
use crate::export::Filter;
use crate::export::balanced::sample;
use crate::tablebase::Prober;
use answer::Answer;
pub use breakdown::Breakdown;
use log::{Log, Logged, Replay};
use mark::Marked;
use marker::Marker;
pub use rate::{Rate, Rates};
pub use report::{Answers, Failure, Incident, Report, SecondAnswer};
use solver::Solver;

const CACHE_BYTES: usize = 20 << 20;
/// So many wrong answers are asked for again. Each costs a start of the solver.
const MOST_ASKED_ALONE: usize = 10;

/// Which positions to ask about.
pub enum Questions {
    /// So many, spread over the kinds of position.
    Sample {
        /// How many.
        size: usize,
        /// What the choice depends on.
        seed: u64,
    },
    /// Every one.
    All,
    /// Those of this log, in its order.
    Replay(PathBuf),
}

/// How to audit a solver.
pub struct Audit {
    /// The game.
    pub game: Game,
    /// The solver's program and arguments.
    pub command: Vec<OsString>,
    /// Which positions to ask about.
    pub questions: Questions,
    /// Whether to keep to what play can reach.
    pub reachable: bool,
    /// How long each answer may take.
    pub timeout: Duration,
    /// How to read the answers.
    pub convention: Convention,
    /// How many failures to refute.
    pub shown: usize,
    /// Where to keep every question and answer.
    pub log: Option<PathBuf>,
}

type Asked<'a> = Box<dyn Iterator<Item = Result<Logged>> + 'a>;

impl Audit {
    /// Asks every question, unless the solver breaks down first. Its processes end with this.
    pub fn run(&self, tablebase: &Tablebase, progress: &dyn Progress) -> Result<Report> {
        if let Some(path) = &self.log {
            let replayed = match &self.questions {
                Questions::Replay(replayed) => Some(replayed.as_path()),
                _ => None,
            };
            Log::check_path(path, replayed)?;
        }
        let tables = self.game.tables();
        let population = Population::new(tablebase, &self.game, tables, self.reachable, progress)?;
        let questions = self.choose(tablebase, &population, progress)?;
        let mut prober = tablebase.prober(CACHE_BYTES);
        let mut report = self.ask_in_turn(&mut prober, questions, progress)?;

        let failures = report.failures.iter_mut().take(MOST_ASKED_ALONE);
        progress.begin("asking again, alone", Some(failures.len() as u64));
        for failure in failures {
            failure.alone = self.ask_alone(&mut prober, failure.position, progress)?;
            progress.advance(1);
            if failure.alone.is_none() {
                break;
            }
        }
        Ok(report)
    }

    /// The questions. Taking them moves the meter on.
    fn choose<'a>(
        &'a self,
        tablebase: &Tablebase,
        population: &'a Population,
        progress: &'a dyn Progress,
    ) -> Result<Asked<'a>> {
        let fresh = |(part, position)| Ok(Logged { part, position, answer: None });
        let begin = |units| progress.begin("asking the solver", units);
        Ok(match &self.questions {
            &Questions::Sample { size, seed } => {
                let chosen =
                    sample(tablebase, population, &Filter::default(), size, seed, progress)?;
                begin(Some(chosen.len() as u64));
                Box::new(chosen.into_iter().inspect(|_| progress.advance(1)).map(fresh))
            }
            Questions::All => {
                begin(Some(population.numbers() as u64));
                let numbers = (0..population.numbers()).inspect(|_| progress.advance(1));
                let question =
                    |number| Some((population.part_of(number), population.position(number)?));
                Box::new(numbers.filter_map(question).map(fresh))
            }
            Questions::Replay(path) => {
                let (game, tables) = (self.game.to_string(), self.game.tables());
                let mut replay = Replay::open(path)?;
                // A file that is no log of this game is refused before the solver starts.
                let first = replay.question(&game, &tables)?;
                let rest = std::iter::from_fn(move || replay.question(&game, &tables).transpose());
                begin(None);
                Box::new(first.map(Ok).into_iter().chain(rest).inspect(|_| progress.advance(1)))
            }
        })
    }

    /// Puts all the questions to one process.
    fn ask_in_turn(
        &self,
        prober: &mut Prober,
        questions: Asked<'_>,
        progress: &dyn Progress,
    ) -> Result<Report> {
        let tables = self.game.tables();
        let mut marker = Marker::new(self, prober, &tables);
        let mut solver = Solver::start(&self.command, self.timeout, progress)?;
        let mut log = self.log.as_deref().map(Log::create).transpose()?;
        let (mut stop, mut changed) = (None, 0);
        for question in questions {
            let Logged { part, position, answer: earlier } = question?;
            let reply = solver.ask(&position.to_string());
            if let Some(log) = &mut log {
                let line = reply.as_ref().ok().and_then(|reply| reply.as_deref().ok());
                log.add(tables[part], &position, line)?;
            }
            match reply?.and_then(read_answer) {
                Ok((answer, line)) => {
                    changed += u64::from(earlier.is_some_and(|earlier| earlier != line));
                    marker.add((part, position), &answer, line)?;
                }
                Err(breakdown) => {
                    stop = Some((breakdown, Some(position)));
                    break;
                }
            }
        }
        if stop.is_none() {
            stop = solver.finish()?.map(|breakdown| (breakdown, None));
        }
        let stderr = solver.stderr();
        let incident = stop.map(|(breakdown, position)| Incident { breakdown, position, stderr });
        Ok(Report { incident, changed, ..marker.finish()? })
    }

    /// Puts one question to a new process. It gives `None` if no answer comes.
    fn ask_alone(
        &self,
        prober: &mut Prober,
        position: Position,
        progress: &dyn Progress,
    ) -> Result<Option<SecondAnswer>> {
        let Ok(mut solver) = Solver::start(&self.command, self.timeout, progress) else {
            return Ok(None);
        };
        let Ok((answer, line)) = solver.ask(&position.to_string())?.and_then(read_answer) else {
            return Ok(None);
        };
        solver.finish()?;
        let mark = Marked::new(prober, position, &answer, self.convention)?.mark;
        Ok(Some(SecondAnswer { answer: line, verdict: mark.name(), comes_right: mark.is_true() }))
    }
}

fn read_answer(line: String) -> Result<(Answer, String), Breakdown> {
    match Answer::read(&line) {
        Some(answer) => Ok((answer, line)),
        None => Err(Breakdown::Garbled(line)),
    }
}
