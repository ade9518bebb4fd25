//! The course of an audit: the questions, the games, and then the wrong answers again.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use super::answer::Reply;
use super::games::{Games, Starts};
use super::log::{Log, Logged, Replay};
use super::mark::Marked;
use super::marker::Marker;
use super::report::{Incident, Report, SecondAnswer};
use super::solver::Solver;
use super::uci::Uci;
use crate::base::{Error, Progress, Result};
use crate::catalog::population::Population;
use crate::catalog::{Game, Position, Tablebase};
use crate::claims::Convention;
use crate::export::Filter;
use crate::export::balanced::sample;
use crate::tablebase::Prober;

const CACHE_BYTES: usize = 20 << 20;
/// So many wrong answers are asked for again. Each costs a start of the solver.
const MOST_ASKED_ALONE: usize = 10;
/// The won positions, and the drawn ones, that an engine which only plays must play out.
const USUAL_GAMES: usize = 100;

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
    /// How to talk to it, if it is a chess engine.
    pub uci: Option<Uci>,
    /// Which positions to ask about.
    pub questions: Questions,
    /// How many won positions, and how many drawn ones, to play out. If this is not given, only a
    /// solver that gives nothing but moves plays.
    pub games: Option<usize>,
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
        let tables = self.game.tables();
        if self.uci.is_some() && tables.iter().any(|table| table.family() != "chess") {
            return Err(Error::input(format!(
                "--uci is for chess engines, and {} is not chess; name an ending such as \
                 chess:KQvKR, or leave out --uci",
                self.game
            )));
        }
        if let Some(path) = &self.log {
            let replayed = match &self.questions {
                Questions::Replay(replayed) => Some(replayed.as_path()),
                _ => None,
            };
            Log::check_path(path, replayed)?;
        }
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

    /// Puts all the questions to one process, and then plays the games with it.
    fn ask_in_turn(
        &self,
        prober: &mut Prober,
        questions: Asked<'_>,
        progress: &dyn Progress,
    ) -> Result<Report> {
        let tables = self.game.tables();
        let mut marker = Marker::new(prober, &tables, self.convention, self.shown);
        let mut solver = self.start(progress)?;
        let mut log = self.log.as_deref().map(Log::create).transpose()?;
        let mut starts = Starts::new(self.games.unwrap_or(USUAL_GAMES));
        let (mut stop, mut changed, mut only_plays) = (None, 0, true);
        for question in questions {
            let Logged { part, position, answer: earlier } = question?;
            let reply = solver.ask(&position, None);
            if let Some(log) = &mut log {
                let reply = reply.as_ref().ok().and_then(|reply| reply.as_ref().ok());
                log.add(tables[part], &position, reply.map(|reply| &*reply.line))?;
            }
            match reply?.and_then(Reply::read) {
                Ok((answer, line)) => {
                    changed += u64::from(earlier.is_some_and(|earlier| earlier != line));
                    only_plays &= answer.only_plays();
                    starts.offer(part, position, marker.add((part, position), &answer, line)?);
                }
                Err(breakdown) => {
                    stop = Some((breakdown, Some(position)));
                    break;
                }
            }
        }
        let (report, mut games) = (marker.finish()?, Games::default());
        if stop.is_none() && (only_plays || self.games.is_some()) {
            let broken = games.play(&mut solver, prober, starts, self.shown, progress)?;
            stop = broken.map(|(breakdown, position)| (breakdown, Some(position)));
        }
        if stop.is_none() {
            stop = solver.finish()?.map(|breakdown| (breakdown, None));
        }
        let stderr = solver.stderr();
        let incident = stop.map(|(breakdown, position)| Incident { breakdown, position, stderr });
        Ok(Report { incident, changed, games, engine: solver.name(), ..report })
    }

    fn start<'a>(&'a self, progress: &'a dyn Progress) -> Result<Solver<'a>> {
        Solver::start(&self.command, self.uci.as_ref(), self.timeout, progress)
    }

    /// Puts one question to a new process. It gives `None` if no answer comes.
    fn ask_alone(
        &self,
        prober: &mut Prober,
        position: Position,
        progress: &dyn Progress,
    ) -> Result<Option<SecondAnswer>> {
        let Ok(mut solver) = self.start(progress) else {
            return Ok(None);
        };
        let Ok((answer, line)) = solver.ask(&position, None)?.and_then(Reply::read) else {
            return Ok(None);
        };
        solver.finish()?;
        let mark = Marked::new(prober, position, &answer, self.convention)?.mark;
        Ok(Some(SecondAnswer { answer: line, verdict: mark.name(), comes_right: mark.is_true() }))
    }
}
