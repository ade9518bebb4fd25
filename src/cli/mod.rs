//! The command line: arguments in, text or JSON out. Each command has a file of its own.

mod audit;
mod build;
mod check;
mod check_proof;
mod columns;
mod completions;
mod context;
mod digest;
mod dry_run;
mod exit;
mod export;
mod judging;
mod launcher;
mod limits;
mod line;
mod meter;
mod moves;
mod perft;
mod probe;
mod puzzles;
mod serve;
mod setup;
mod signals;
mod site_data;
mod size;
mod solve;
mod stats;
#[cfg(feature = "mpi")]
mod stop_file;
mod tables;
mod threads;
mod verdict;
mod verify;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::LazyLock;

use clap::{CommandFactory, Parser, Subcommand};
use context::Context;
use exit::Exit;
pub(crate) use export::parse_range;
use meter::Meter;
pub(crate) use size::parse_size;
pub use solve::search_memory;

use crate::base::{CpuPath, Result};

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let path = CpuPath::chosen().map_or("none", CpuPath::name);
    format!("{} (instructions: {path})", env!("CARGO_PKG_VERSION"))
});

/// Builds and probes exact tablebases for Knight Break, Kubus Magikus and pawnless chess.
#[derive(Parser)]
#[command(name = "knightbreak", version = VERSION.as_str())]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The folder of the tables [default: $KNIGHTBREAK_TABLES, or else ./tables]
    #[arg(long, global = true, value_name = "DIR", help_heading = "Common options")]
    tables: Option<PathBuf>,
    /// Print each result as one line of JSON
    #[arg(long, global = true, help_heading = "Common options")]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Build(build::Args),
    Probe(probe::Args),
    Line(line::Args),
    Moves(moves::Args),
    Tables(tables::Args),
    Stats(stats::Args),
    Verify(verify::Args),
    Perft(perft::Args),
    Solve(solve::Args),
    CheckProof(check_proof::Args),
    Serve(serve::Args),
    #[command(hide = true)]
    SiteData(site_data::Args),
    Check(check::Args),
    Audit(audit::Args),
    Export(export::Args),
    Puzzles(puzzles::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self, context: &Context) -> Result<Exit> {
        match self {
            Self::Build(args) => args.run(context),
            Self::Probe(args) => args.run(context),
            Self::Line(args) => args.run(context),
            Self::Moves(args) => args.run(context),
            Self::Tables(args) => args.run(context),
            Self::Stats(args) => args.run(context),
            Self::Verify(args) => args.run(context),
            Self::Perft(args) => args.run(context),
            Self::Solve(args) => args.run(context),
            Self::CheckProof(args) => args.run(context),
            Self::Serve(args) => args.run(context),
            Self::SiteData(args) => args.run(context),
            Self::Check(args) => args.run(context),
            Self::Audit(args) => args.run(context),
            Self::Export(args) => args.run(context),
            Self::Puzzles(args) => args.run(context),
            Self::Completions(args) => args.run(context, Cli::command()),
        }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    run(&Vec::from_iter(std::env::args_os()), 0).into()
}

/// Runs a command line, which starts with the program's name, and gives its exit code.
///
/// It takes over the process's signals, so the process should end afterwards.
pub fn run(args: &[OsString], held_memory: u64) -> u8 {
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(usage) => return exit::after_usage(usage, args) as u8,
    };
    limits::survive(cli.json);
    let context = Context::new(cli.tables, cli.json, held_memory);
    cli.command.run(&context).unwrap_or_else(|error| context.report(&error)) as u8
}
