//! A game's counts: of all its legal positions where those are at hand, or few enough to count now.

use super::limits::COUNTED_POSITIONS;
use crate::base::{Error, Progress, Result, on_threads, quoted};
use crate::catalog::{Game, Tablebase};
use crate::stats::{Scope, Stats};

/// Reads the parameter `scope`: whether the client wants legal positions counted if need be.
pub fn wants_legal(scope: Option<&str>) -> Result<bool> {
    match scope {
        None => Ok(false),
        Some("legal") => Ok(true),
        Some(other) => {
            Err(Error::input(format!("{} is not a scope; give `legal`, or none", quoted(other))))
        }
    }
}

/// Counts on one thread, and writes nothing.
pub fn counts(
    tablebase: &Tablebase,
    game: &Game,
    wants_legal: bool,
    progress: &dyn Progress,
) -> Result<Stats> {
    let at_hand = Stats::at_hand(tablebase, game)?;
    if !wants_legal || at_hand.scope == Scope::Legal || !is_small(game) {
        return Ok(at_hand);
    }
    on_threads(Some(1), || Stats::counted(tablebase, game, progress))
}

fn is_small(game: &Game) -> bool {
    let sizes = game.tables().into_iter().map(|table| table.size());
    let legal: Option<u128> = sizes.map(|size| Some(size.legal? * size.planes as u128)).sum();
    legal.is_some_and(|legal| legal <= COUNTED_POSITIONS)
}
