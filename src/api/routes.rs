//! Each route reads its query at once, and gives the work that answers it, to be done later.

use serde::Serialize;

use super::composing::Order;
use super::identify::Identity;
use super::limits::LINE_BYTES;
use super::moves::LegalMoves;
use super::searching::Search;
use super::{Host, Query, json};
use crate::base::{Progress, Result};

/// Works out the JSON of an answer, on the calling thread.
pub type Work = Box<dyn FnOnce(&dyn Host, &dyn Progress) -> Result<Vec<u8>> + Send>;

/// Reads a query, and refuses a bad one.
pub type Route = fn(&Query) -> Result<Work>;

/// The work whose answer is what this gives.
pub fn work<T: Serialize>(
    answer: impl FnOnce(&dyn Host, &dyn Progress) -> Result<T> + Send + 'static,
) -> Result<Work> {
    Ok(Box::new(|host, progress| Ok(json(&answer(host, progress)?))))
}

/// The value of a position and of each of its moves.
pub fn probe(query: &Query) -> Result<Work> {
    let position = query.position()?;
    work(move |host, _| host.tablebase().analyse(&position))
}

/// Best play by both sides.
pub fn line(query: &Query) -> Result<Work> {
    let position = query.position()?;
    work(move |host, progress| host.tablebase().prober(LINE_BYTES).line_until(&position, progress))
}

/// The legal moves, with no need of a table.
pub fn moves(query: &Query) -> Result<Work> {
    let position = query.position()?;
    work(move |host, _| {
        Ok(LegalMoves::of(&position, position.table().and_then(|table| host.build(table))))
    })
}

/// The games that a text fits best.
pub fn identify(query: &Query) -> Result<Work> {
    let (text, likely) = (query.text()?.to_owned(), query.game.clone().unwrap_or_default());
    work(move |_, _| Ok(Identity::of(&text, &likely)))
}

/// What a short search proves, and a turn to play.
pub fn search(query: &Query) -> Result<Work> {
    let search = Search::new(query.position()?, query.seconds.as_deref())?;
    work(move |host, progress| search.run(host, progress))
}

/// A few puzzles.
pub fn puzzles(query: &Query) -> Result<Work> {
    let Query { turns, count, seed, .. } = query;
    let order = Order::new(query.game()?, turns.as_deref(), count.as_deref(), seed.as_deref())?;
    work(move |host, progress| order.fill(host.tablebase(), progress))
}
