//! `solve`: exact search where tables do not reach.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::HumanCount;

use super::setup::Setup;
use super::size::{parse_seconds, parse_size};
use super::threads::Threads;
use super::{Context, Exit, Meter};
use crate::base::{Error, Progress, Result, Value, deadline, hash};
use crate::catalog::search::{
    Checkpoint, MOST_TURNS, Options, Proof, Searchable, Solution, Solver, Written, folder_of,
    lowest_tables, searchable,
};
use crate::engine::cap_or;
use crate::game::Side;
use crate::store::Folder;

/// Search a Knight Break position for a forced win, where tables do not reach
///
/// The answer is proved, or else it is `unknown`. A search that is stopped by --time or Ctrl-C is
/// saved, and the same command goes on with it.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    setup: Setup,
    /// Look at most this many turns of each side ahead, the current one included
    #[arg(long, value_name = "N", default_value_t = MOST_TURNS)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_TURNS)))]
    turns: u32,
    /// Stop searching after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time: Option<Duration>,
    /// Write a proof of the value, or else of the turns searched, for `check-proof`
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Use no tables, so that a proof stands alone
    #[arg(long)]
    no_tables: bool,
    /// Let the tables guide the proof of a win, but write every answer, so that it stands alone
    #[arg(long, requires = "proof", conflicts_with = "no_tables")]
    spell_out: bool,
    /// Save the search in this file, and go on from it [default: one in the folder of the tables]
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    /// The most memory to use, such as 512M or 4G [default: 1G, or 80% of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
}

#[derive(serde::Serialize)]
struct Answer {
    position: String,
    value: &'static str,
    #[serde(serialize_with = "serialize_winner")]
    winner: Option<Side>,
    distance: Option<u32>,
    distance_exact: bool,
    turns_searched: u32,
    /// Only a turn that is proved to keep the value.
    turn: Option<Vec<String>>,
    stopped: bool,
    positions: u64,
    seconds: f64,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let position = searchable(self.setup.position()?, "`probe`")?;
        if let Some(path) = &self.proof {
            expect_writable(path)?;
        }
        let name = format!("solve-{:016x}.kbs", hash(position.to_string().as_bytes()));
        let options = Options {
            turns: self.turns,
            threads: self.threads.count(),
            memory: search_memory(self.memory)?,
            tables: if self.no_tables { None } else { Some(context.tablebase()?.files().clone()) },
            spell_out: self.spell_out,
        };
        let state = self.state.unwrap_or_else(|| context.folder.join(name));
        if self.proof.as_ref() == Some(&state) {
            return Err(Error::input("--proof and --state name one file; give each its own"));
        }
        let (meter, started) = (Meter::catching_interrupts(), Instant::now());
        let (is_time, solver) = (deadline(self.time), Solver::new(&position, &options, &meter)?);
        let checkpoint = Checkpoint::resume(&state, &solver)?;
        let solution = checkpoint.solve(&solver, &is_time)?;
        let answer = Answer::new(&position, &solution, started.elapsed());
        // The proof is worth having even if nobody reads the answer.
        let printed = meter.aside(|| context.print(&answer, || &answer));
        if meter.interrupted() {
            return Ok(context.conclude(Exit::Interrupted, printed));
        }
        if let Some(path) = &self.proof {
            meter.notice(&match solver.prove(&solution, path)? {
                Some(written) => tell_of(written, &position, path, &context.folder),
                None => "No proof was written, since no turn was searched; raise --time".into(),
            });
        }
        if solution.value.is_some() && !solution.stopped {
            checkpoint.discard();
        }
        printed.map(|()| Exit::Done)
    }
}

/// The memory for a search: what was asked for, or else 1 GiB as far as that is free.
pub fn search_memory(asked: Option<u64>) -> Result<u64> {
    cap_or(asked, 1 << 30)
}

impl Answer {
    fn new(position: &Searchable, solution: &Solution, took: Duration) -> Self {
        let &Solution { value, distance_exact, turns_searched, stopped, positions, .. } = solution;
        let keeps_value = matches!(value, Some(Value::Win(_) | Value::Draw)) || distance_exact;
        Self {
            position: position.to_string(),
            value: value.map_or("unknown", Value::name),
            winner: value.and_then(|value| position.side.winner(value)),
            distance: value.and_then(Value::distance),
            distance_exact,
            turns_searched,
            turn: keeps_value.then(|| solution.turn.iter().map(ToString::to_string).collect()),
            stopped,
            positions,
            seconds: took.as_millis() as f64 / 1000.0,
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { position, value, turns_searched: turns, .. } = self;
        writeln!(f, "{position}")?;
        match (&self.winner, self.distance) {
            (Some(winner), Some(distance)) => {
                let bound = if self.distance_exact { "" } else { "at most " };
                let unit = if distance == 1 { "jump" } else { "jumps" };
                writeln!(f, "{value}: {winner} wins in {bound}{distance} {unit}")?;
            }
            _ if *value == "draw" => writeln!(f, "draw: neither side can force a win")?,
            _ => {
                let unit = if *turns == 1 { "turn" } else { "turns" };
                writeln!(
                    f,
                    "unknown: neither side can force a win within {turns} {unit} of its own"
                )?;
            }
        }
        if let Some(turn) = self.turn.as_ref().filter(|turn| !turn.is_empty()) {
            writeln!(f, "Play: {}", turn.join(" "))?;
        }
        let end = if self.stopped { ", then stopped" } else { "" };
        write!(
            f,
            "Positions searched: {} in {:.2} s{end}",
            HumanCount(self.positions),
            self.seconds
        )
    }
}

fn tell_of(
    Written { answers, tables }: Written,
    position: &Searchable,
    path: &Path,
    folder: &Path,
) -> String {
    let told = format!("Wrote the proof to {} (answers: {})", path.display(), HumanCount(answers));
    if tables == 0 {
        return told;
    }
    let names = lowest_tables(&Folder::at(folder), position, tables).join(", ");
    format!("{told}\nIt rests on the tables {names}; add --no-tables for one that stands alone")
}

fn serialize_winner<S: serde::Serializer>(winner: &Option<Side>, to: S) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&winner.map(Side::name), to)
}

/// Finds out before a long search that its proof will have somewhere to go.
fn expect_writable(path: &Path) -> Result<()> {
    if path.exists() && !path.is_file() {
        return Err(Error::input(format!(
            "{} is not a file; name one for --proof",
            path.display()
        )));
    }
    if path.exists() && !Proof::may_replace(path) {
        return Err(Error::input(format!(
            "{} is not a proof, and would be lost; name another file for --proof",
            path.display()
        )));
    }
    let tried = tempfile::tempfile_in(folder_of(path));
    tried.map(drop).map_err(|error| Error::input(Error::io(path)(error).to_string()))
}
