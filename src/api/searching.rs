//! A short exact search, which stands in for tables that do not exist.

use std::time::Duration;

use serde::Serialize;

use super::Host;
use super::limits::{SEARCH_BYTES, SEARCH_SECONDS, USUAL_SEARCH};
use super::moves::Ply;
use crate::base::{Error, Progress, Result, Value, quoted};
use crate::catalog::Position;
use crate::catalog::search::{Options, Searchable, Solver, searchable};
use crate::game::Rules;

/// A search that is within the limits.
pub struct Search {
    position: Searchable,
    time: Duration,
}

/// The JSON of `/api/search`. All but `play` mean what they do in the JSON of `solve`.
#[derive(Serialize)]
pub struct Found {
    position: String,
    value: &'static str,
    winner: Option<&'static str>,
    distance: Option<u32>,
    distance_exact: bool,
    turns_searched: u32,
    play: Vec<Ply>,
}

impl Search {
    pub fn new(position: Position, seconds: Option<&str>) -> Result<Self> {
        let position = searchable(position, "/api/probe")?;
        Ok(Self { position, time: seconds.map_or(Ok(USUAL_SEARCH), read_seconds)? })
    }

    /// Runs on the calling thread alone, and touches no file.
    pub fn run(self, host: &dyn Host, progress: &dyn Progress) -> Result<Found> {
        let options = Options { memory: SEARCH_BYTES, threads: 1, ..Options::default() };
        let is_time = host.deadline(self.time);
        let solution = Solver::new(&self.position, &options, progress)?.solve(&is_time)?;
        let play = solution.turn.iter().scan(self.position, |now, &jump| {
            *now = now.play(jump);
            Some(Ply::new(jump, now))
        });
        let winner = solution.value.and_then(|value| self.position.side.winner(value));
        Ok(Found {
            position: self.position.to_string(),
            value: solution.value.map_or("unknown", Value::name),
            winner: winner.map(|side| side.name()),
            distance: solution.value.and_then(Value::distance),
            distance_exact: solution.distance_exact,
            turns_searched: solution.turns_searched,
            play: play.collect(),
        })
    }
}

fn read_seconds(text: &str) -> Result<Duration> {
    let seconds = text.trim().parse().ok().filter(|seconds| SEARCH_SECONDS.contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| {
        let (text, least, most) = (quoted(text), SEARCH_SECONDS.start(), SEARCH_SECONDS.end());
        Error::input(format!(
            "{text} is not a time for a search; give {least} to {most} seconds, or use \
             `knightbreak solve` for longer"
        ))
    })
}
