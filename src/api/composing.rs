//! A few puzzles, as the command `puzzles` finds them.

use std::str::FromStr;

use serde::Serialize;

use super::limits::PUZZLES;
use crate::base::{Error, Progress, Result, quoted};
use crate::catalog::{Game, Tablebase};
use crate::puzzles::{Composer, Puzzle};

/// A request for puzzles that is within the limits.
pub struct Order {
    game: Game,
    turns: u32,
    count: usize,
    seed: u64,
}

/// The JSON of `/api/puzzles`.
#[derive(Serialize)]
pub struct Puzzles {
    puzzles: Vec<Puzzle>,
}

impl Order {
    pub fn new(
        game: Game,
        turns: Option<&str>,
        count: Option<&str>,
        seed: Option<&str>,
    ) -> Result<Self> {
        let missing = || Error::input("no length is given; add one, as in `turns=3`");
        let turns = whole("turns", turns.ok_or_else(missing)?)?;
        let count = count.map_or(Ok(1), |text| whole("count", text))?;
        if !(1..=PUZZLES).contains(&count) {
            return Err(Error::input(format!(
                "ask for 1 to {PUZZLES} puzzles, or use `knightbreak puzzles` for more"
            )));
        }
        Ok(Self { game, turns, count, seed: seed.map_or(Ok(0), |text| whole("seed", text))? })
    }

    /// Works on the calling thread alone.
    pub fn fill(self, tablebase: &Tablebase, progress: &dyn Progress) -> Result<Puzzles> {
        let composer = Composer::new(self.game, self.turns, self.count).seed(self.seed);
        Ok(Puzzles { puzzles: composer.progress(progress).find(tablebase)? })
    }
}

fn whole<N: FromStr>(name: &str, text: &str) -> Result<N> {
    let wrong = || format!("{} will not do for `{name}`; give a whole number", quoted(text));
    text.trim().parse().map_err(|_| Error::input(wrong()))
}
