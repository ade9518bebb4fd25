//! What the Python package needs beyond the public API: planes, options as text, and the
//! command. The binding itself is the crate in `python/`, so that this one needs no Python.

mod playouts;

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::base::{self, Error, Progress, Result, Value, on_threads, quoted};
pub use crate::catalog::search::MOST_TURNS;
pub use crate::catalog::{Boards, Encoding};
use crate::catalog::{Position, Tablebase};
use crate::cli;
pub use crate::cli::search_memory;
pub use crate::engine::{default_memory, hold_locks};
use crate::stats::{Scope, Stats};
use crate::store::Access;
pub use crate::store::hold_open_files;
pub use playouts::Playouts;

/// The most threads that any work may ask for.
pub const MOST_THREADS: usize = base::MOST_THREADS;

/// The folder of tables for a call that names none.
pub fn default_folder() -> PathBuf {
    base::default_folder()
}

/// Opens a folder, whose tables are mapped, or else read.
pub fn open(folder: &Path, mapped: bool) -> Result<Tablebase> {
    Tablebase::open_with(folder, if mapped { Access::Mapped } else { Access::Read })
}

/// Runs a command line in the interpreter's process, which should end afterwards.
pub fn run_command(args: &[OsString]) -> u8 {
    cli::run(args, crate::engine::held_memory())
}

/// An error's data, a puzzle or the like, as the command's JSON gives it.
pub fn json(printed: &impl serde::Serialize) -> String {
    serde_json::json!(printed).to_string()
}

/// The JSON of `stats`, for the scope that has this name in it.
pub fn stats(
    tablebase: &Tablebase,
    game: &str,
    scope: &str,
    threads: Option<usize>,
    progress: &dyn Progress,
) -> Result<String> {
    let scopes = [Scope::Legal, Scope::Calm, Scope::Open, Scope::Reachable];
    let scope =
        scopes.into_iter().find(|known| serde_json::json!(known) == scope).ok_or_else(|| {
            Error::input(format!("{} is no scope; give one of {}", quoted(scope), json(&scopes)))
        })?;
    let game = game.parse()?;
    on_threads(threads, || Stats::of(tablebase, &game, scope, progress)).map(|stats| json(&stats))
}

/// Reads a size as `--memory` does.
pub fn read_size(text: &str) -> Result<u64> {
    cli::parse_size(text)
        .map_err(|mend| Error::input(format!("{} is no size: {mend}", quoted(text))))
}

/// Reads a range as `--distance` does.
pub fn read_range(text: &str) -> Result<RangeInclusive<u32>> {
    cli::parse_range(text)
        .map_err(|mend| Error::input(format!("{} is no range: {mend}", quoted(text))))
}

/// What each of [`Position::moves`] is worth to its player, for some positions of one game.
pub fn move_values(tablebase: &Tablebase, positions: &[Position]) -> Result<Vec<Vec<Value>>> {
    tablebase.with_prober(|prober| tablebase.move_values(prober, positions.iter()))
}

/// The game that must be named to read a position's text again, if any.
pub fn needed_name(position: &Position) -> Option<&'static str> {
    position.family()
}

/// The moves that remain of a position's turn.
pub fn moves_left(position: &Position) -> u32 {
    position.turn().0
}

/// Whether a position has an entry of its own.
pub fn is_calm(position: &Position) -> bool {
    position.is_calm()
}
