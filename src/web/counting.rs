//! A game's counts: of all its legal positions where those are at hand, or few enough to count now.

use super::limits::COUNTED_POSITIONS;
use crate::api::Query;
use crate::api::routes::{Work, work};
use crate::base::{Result, on_threads};
use crate::catalog::Game;
use crate::stats::{Scope, Stats};

/// The route `stats`, which counts on one thread, and writes nothing.
pub fn stats(query: &Query) -> Result<Work> {
    let (game, wants_legal) = (query.game()?, query.wants_legal()?);
    work(move |host, progress| {
        let tablebase = host.tablebase();
        let at_hand = Stats::at_hand(tablebase, &game)?;
        if !wants_legal || at_hand.scope == Scope::Legal || !is_small(&game) {
            return Ok(at_hand);
        }
        on_threads(Some(1), || Stats::counted(tablebase, &game, progress))
    })
}

/// Whether its legal positions can be counted while the user waits.
pub fn is_small(game: &Game) -> bool {
    let sizes = game.tables().into_iter().map(|table| table.size());
    let legal: Option<u128> = sizes.map(|size| Some(size.legal? * size.planes as u128)).sum();
    legal.is_some_and(|legal| legal <= COUNTED_POSITIONS)
}
