//! Finding puzzles.

use knightbreak::unstable::python::json;
use knightbreak::{Composer, Result, Tablebase};
use pyo3::prelude::*;

use crate::watch::Watch;

/// The arguments of `Tablebase.puzzles`, from a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Wishes {
    game: String,
    turns: u32,
    count: usize,
    seed: u64,
    quiet: bool,
    waiting: bool,
    men: Option<(u32, u32)>,
    tries: Option<(u32, u32)>,
    duals: Option<(u32, u32)>,
}

impl Wishes {
    /// The puzzles, as a list in the JSON of the command.
    pub fn find(&self, tablebase: &Tablebase, watch: &Watch) -> Result<String> {
        let range = |ends: Option<(u32, u32)>| ends.into_iter().map(|(least, most)| least..=most);
        let mut composer =
            Composer::new(self.game.parse()?, self.turns, self.count).seed(self.seed);
        composer = if self.quiet { composer.quiet() } else { composer };
        composer = if self.waiting { composer.waiting() } else { composer };
        composer = range(self.men).fold(composer, Composer::men);
        composer = range(self.tries).fold(composer, Composer::tries);
        composer = range(self.duals).fold(composer, Composer::duals);
        Ok(json(&composer.progress(watch).find(tablebase)?))
    }
}
