//! `audit`: runs somebody's solver against the tables.

mod games;
mod moves;
mod report;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;

use super::judging::ConventionArgs;
use super::{Context, Exit, Meter, signals};
use crate::audit::{Audit, IN_MOVES, Questions, Uci};
use crate::base::Result;
use crate::catalog::Game;

const LARGEST_SAMPLE: i64 = 1_000_000;
const MOST_GAMES: i64 = 10_000;
const USUAL_MOVETIME: u32 = 50;
const MOST_SHOWN: i64 = 10_000;
const LONGEST_TIMEOUT: f64 = 1e6;

/// Run a solver against the tables, and show its smallest mistakes
///
/// The solver reads one position a line. It answers each with a line, and flushes: `win`, `draw`,
/// `loss` or `unknown`, then optionally a distance, then optionally a move. An engine that only
/// plays answers with a move alone, and must then win and hold games against best defence.
/// `unknown N` says that neither side wins within N. A chess engine needs --uci.
///
/// The exit code is 0 if some answer is right and none is wrong, and 3 if none is either.
#[derive(clap::Args)]
pub struct Args {
    /// A game such as 5x5r2, an ending such as km1:KQvKR, or all endings of up to n men: km2:4
    game: String,
    /// The solver's program and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
    /// Ask about N positions, spread over tiers, values, distances and jumps left
    #[arg(long, value_name = "N", default_value_t = 1000)]
    #[arg(value_parser = value_parser!(u32).range(1..=LARGEST_SAMPLE))]
    sample: u32,
    /// Choose another sample
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Ask about every position
    #[arg(long, conflicts_with = "sample")]
    all: bool,
    /// Ask the questions of this log again, in its order
    #[arg(long, value_name = "FILE", conflicts_with_all = ["sample", "seed", "all", "reachable"])]
    replay: Option<PathBuf>,
    /// Keep every question and answer in this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Keep to what play can reach from the start
    #[arg(long)]
    reachable: bool,
    /// Play out N won positions and N drawn ones [default: 100 if the solver gives only moves]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=MOST_GAMES))]
    games: Option<u32>,
    /// How long each answer may take
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    #[command(flatten)]
    convention: ConventionArgs,
    /// Show the N smallest wrong answers, and as many spoilt games
    #[arg(long, value_name = "N", default_value_t = 3)]
    #[arg(value_parser = value_parser!(u32).range(0..=MOST_SHOWN))]
    show: u32,
    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Chess engines")]
struct EngineArgs {
    /// The solver is a chess engine that speaks UCI
    #[arg(long, conflicts_with_all = ["perspective", "unit"])]
    uci: bool,
    /// Search each position so many plies deep
    #[arg(long, value_name = "N", requires = "uci", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Search so many nodes for each position
    #[arg(long, value_name = "N", requires = "uci", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search each position for so many milliseconds [default: 50, if there is no other limit]
    #[arg(long, value_name = "MS", requires = "uci", value_parser = value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// Set an option of the engine, such as Hash=64. It may be given again
    #[arg(long = "option", value_name = "NAME=VALUE", requires = "uci", value_parser = setting)]
    options: Vec<(String, String)>,
}

impl EngineArgs {
    fn get(self) -> Option<Uci> {
        let Self { uci, depth, nodes, movetime, options } = self;
        let movetime = movetime.or((depth.is_none() && nodes.is_none()).then_some(USUAL_MOVETIME));
        uci.then_some(Uci { depth, nodes, movetime, options })
    }
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let audit = Audit {
            game: self.game.parse::<Game>()?,
            command: self.command,
            questions: match (self.replay, self.all) {
                (Some(log), _) => Questions::Replay(log),
                (None, true) => Questions::All,
                (None, false) => Questions::Sample { size: self.sample as usize, seed: self.seed },
            },
            games: self.games.map(|games| games as usize),
            reachable: self.reachable,
            timeout: self.timeout,
            convention: if self.engine.uci { IN_MOVES } else { self.convention.get() },
            uci: self.engine.get(),
            shown: self.show as usize,
            log: self.log,
        };
        signals::catch_every_stop();
        let found = audit.run(&context.tablebase()?, &Meter::catching_interrupts())?;
        let printed = context.print(&report::json(&audit, &found), || report::text(&audit, &found));
        let exit = match (found.passed(), found.failed()) {
            (true, _) => Exit::Done,
            (_, true) => Exit::Wrong,
            _ => Exit::Lacking,
        };
        Ok(context.conclude(exit, printed))
    }
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = (text.split_once('='))
        .filter(|(name, _)| !name.trim().is_empty() && !text.contains(char::is_control))
        .ok_or("give a name and a value on one line, such as Hash=64")?;
    Ok((name.trim().into(), value.trim().into()))
}

fn seconds(text: &str) -> Result<Duration, String> {
    (text.parse().ok())
        .filter(|&seconds| 0.0 < seconds && seconds <= LONGEST_TIMEOUT)
        .map(Duration::from_secs_f64)
        .ok_or(format!("give a number of seconds above 0 and up to {LONGEST_TIMEOUT}"))
}
