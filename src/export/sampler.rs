//! Drawing samples, for users of the library.

use std::ops::RangeInclusive;

use super::{Export, Filter, RatedPosition, Sample};
use crate::base::{Progress, Result, Silent, Wdl, on_threads};
use crate::catalog::{Game, Tablebase};

/// Draws positions with their values, none twice. It gives the very sample of `knightbreak export
/// --sample`, whose flags its methods are named after.
///
/// ```
/// use knightbreak::{Sampler, Tablebase, Value};
///
/// let sampler = Sampler::new("4x4".parse()?, 100).seed(7).calm().wins().best_moves();
/// let sample = sampler.draw(&Tablebase::open("tables")?)?;
/// assert_eq!(sample.len(), 100);
/// assert!(sample.iter().all(|it| it.value > Value::Draw && !it.best.is_empty()));
/// # Ok::<(), knightbreak::Error>(())
/// ```
#[derive(Clone)]
#[must_use = "nothing is drawn until `draw` or `stream`"]
pub struct Sampler<'a> {
    game: Game,
    sample: Sample,
    filter: Filter,
    reachable: bool,
    best_moves: bool,
    move_values: bool,
    threads: Option<usize>,
    progress: &'a dyn Progress,
}

impl<'a> Sampler<'a> {
    /// So many of a game's positions, each equally likely, or all if there are fewer.
    pub fn new(game: Game, size: u64) -> Self {
        Self {
            game,
            sample: Sample { size, seed: 0, balanced: false },
            filter: Filter::default(),
            reachable: false,
            best_moves: false,
            move_values: false,
            threads: None,
            progress: &Silent,
        }
    }

    /// Chooses another sample. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.sample.seed = seed;
        self
    }

    /// Spreads the sample evenly over tables, values and distances.
    pub fn balanced(mut self) -> Self {
        self.sample.balanced = true;
        self
    }

    /// Fills in [`RatedPosition::best`].
    pub fn best_moves(self) -> Self {
        Self { best_moves: true, ..self }
    }

    /// Fills in [`RatedPosition::move_values`].
    pub fn move_values(self) -> Self {
        Self { move_values: true, ..self }
    }

    /// Keeps the positions in which neither side threatens to arrive.
    pub fn calm(mut self) -> Self {
        self.filter.calm = true;
        self
    }

    /// Keeps what play can reach from the start.
    pub fn reachable(self) -> Self {
        Self { reachable: true, ..self }
    }

    /// Keeps the wins. It adds to [`Self::draws`] and [`Self::losses`]; with none, all values pass.
    pub fn wins(self) -> Self {
        self.value(Wdl::Win)
    }

    /// Keeps the draws. See [`Self::wins`].
    pub fn draws(self) -> Self {
        self.value(Wdl::Draw)
    }

    /// Keeps the losses. See [`Self::wins`].
    pub fn losses(self) -> Self {
        self.value(Wdl::Loss)
    }

    fn value(mut self, value: Wdl) -> Self {
        self.filter.values.push(value);
        self
    }

    /// Keeps these distances. A draw has none, so it passes only with [`Self::keep_draws`].
    pub fn distance(mut self, distances: RangeInclusive<u32>) -> Self {
        self.filter.distances = Some(distances);
        self
    }

    /// Lets draws pass [`Self::distance`].
    pub fn keep_draws(mut self) -> Self {
        self.filter.keep_draws = true;
        self
    }

    /// Keeps so many men a side, in a game where both have as many. It is the flag `--knights`.
    pub fn men(mut self, men: RangeInclusive<u32>) -> Self {
        self.filter.men = Some(men);
        self
    }

    /// Keeps the positions in which a single move wins.
    pub fn only_move(mut self) -> Self {
        self.filter.only_move = true;
        self
    }

    /// Keeps those in which a single move wins, and it is a capture.
    pub fn only_capture(mut self) -> Self {
        self.filter.only_capture = true;
        self
    }

    /// Keeps those in which the side to move would get a better result if it could pass.
    pub fn zugzwang(mut self) -> Self {
        self.filter.zugzwang = true;
        self
    }

    /// Uses so many threads, from 1 to 1,024, and not one for each core. The sample is the same.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Tells of its progress, and stops when asked to.
    pub fn progress(self, progress: &'a dyn Progress) -> Self {
        Self { progress, ..self }
    }

    /// The sample.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] if the filters contradict each other, and [`Error::MissingTable`] if the
    /// game is not built, both at once.
    pub fn draw(&self, tablebase: &Tablebase) -> Result<Vec<RatedPosition>> {
        let mut sample = Vec::new();
        self.stream(tablebase, |batch| {
            sample.extend_from_slice(batch);
            Ok(())
        })?;
        Ok(sample)
    }

    /// Hands `take` the same sample a batch at a time, so that it need not fit in memory.
    ///
    /// # Errors
    ///
    /// Those of [`Self::draw`], and the first of `take`.
    pub fn stream(
        &self,
        tablebase: &Tablebase,
        take: impl FnMut(&[RatedPosition]) -> Result<()> + Send,
    ) -> Result<()> {
        let export = Export {
            game: self.game,
            filter: self.filter.clone(),
            reachable: self.reachable,
            sample: Some(self.sample),
            moves: self.best_moves,
            move_values: self.move_values,
        };
        let listed = on_threads(self.threads, || export.run(tablebase, self.progress, take));
        listed.map(drop)
    }
}
