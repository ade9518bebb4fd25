//! Drawing a sample, and handing it to Python in parts.

use knightbreak::unstable::python::{Encoding, needed_name};
use knightbreak::{Error, Game, Sampler, Tablebase};
use pyo3::prelude::*;

use crate::error::Raised;
use crate::rows::Rows;
use crate::watch::Watch;

/// Each part takes the interpreter's lock, and may have to wait for it. A longer one would not stay
/// in the processor's cache while it is copied.
const ROWS_A_PART: usize = 1 << 11;

/// The arguments of `Tablebase.sample`, from a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request {
    game: String,
    size: u64,
    seed: u64,
    threads: Option<usize>,
    distance: Option<(u32, u32)>,
    men: Option<(u32, u32)>,
    /// Names of the sampler's methods that take no argument.
    switches: Vec<String>,
}

impl Request {
    fn sampler<'a>(&self, game: Game) -> Result<Sampler<'a>, Error> {
        let mut sampler = Sampler::new(game, self.size).seed(self.seed);
        if Encoding::of_game(game).is_some() {
            sampler = sampler.move_values();
        }
        sampler = self.threads.into_iter().fold(sampler, Sampler::threads);
        if let Some((least, most)) = self.distance {
            sampler = sampler.distance(least..=most);
        }
        if let Some((least, most)) = self.men {
            sampler = sampler.men(least..=most);
        }
        self.switches.iter().try_fold(sampler, |sampler, switch| match switch.as_str() {
            "balanced" => Ok(sampler.balanced()),
            "calm" => Ok(sampler.calm()),
            "reachable" => Ok(sampler.reachable()),
            "win" => Ok(sampler.wins()),
            "draw" => Ok(sampler.draws()),
            "loss" => Ok(sampler.losses()),
            "keep_draws" => Ok(sampler.keep_draws()),
            "only_move" => Ok(sampler.only_move()),
            "only_capture" => Ok(sampler.only_capture()),
            "zugzwang" => Ok(sampler.zugzwang()),
            other => Err(Error::input(format!("a sample has no option {other}"))),
        })
    }

    /// Calls `take` with each part. It gives the game that the positions' texts must be read with.
    pub fn draw(
        &self,
        tablebase: &Tablebase,
        watch: &Watch,
        take: &Py<PyAny>,
    ) -> PyResult<Option<&'static str>> {
        let game = self.game.parse().map_err(Raised::from)?;
        let sampler = self.sampler(game).map_err(Raised::from)?;
        let hand_over =
            |rows: &mut Rows| Python::attach(|py| take.call1(py, (rows.take(py)?,)).map(drop));
        let (mut rows, mut name, mut taken) = (Rows::default(), None, Ok(()));
        let drawn = sampler.progress(watch).stream(tablebase, |batch| {
            name = name.or_else(|| needed_name(&batch.first()?.position));
            batch.iter().for_each(|it| rows.push(&it.position, it.value, &it.move_values));
            if rows.len() >= ROWS_A_PART {
                taken = hand_over(&mut rows);
            }
            if taken.is_ok() { Ok(()) } else { Err(Error::Interrupted) }
        });
        taken?;
        drawn.map_err(Raised::from)?;
        hand_over(&mut rows)?;
        Ok(name)
    }
}
