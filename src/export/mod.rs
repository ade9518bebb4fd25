//! Listing positions with their values: all of them, or a sample that depends on its seed alone.
//!
//! A game's positions are numbered, so a listing is a walk through the numbers, and an even sample
//! is the start of a walk in a shuffled order. Both run in constant memory. `rare` takes over when
//! such a walk would find next to nothing, and `balanced` spreads a sample over values instead.

pub(crate) mod balanced;
mod filter;
mod rare;
mod request;
mod sampler;
mod searched;
mod zugzwangs;

use std::ops::Range;

pub use filter::{Filter, is_zugzwang};
use rare::Rare;
pub use request::{Export, RatedPosition, Sample};
pub use sampler::Sampler;

use crate::base::{Error, Progress, Result, Shuffle};
use crate::catalog::pipeline::{ONE_CACHE_BYTES, in_order_with_caches};
use crate::catalog::population::Population;
use crate::catalog::{Position, Tablebase};
use crate::tablebase::{Prober, expect_room};

const NUMBERS_A_BATCH: u128 = 1024;
/// A walk that finds fewer than [`FEW`] positions in so many numbers has met rare ones.
const TRIAL_NUMBERS: u128 = 1 << 18;
const FEW: usize = 25;
/// A sample of this size comes back to each block of a small game many times, in no order. In a
/// larger cache those blocks seldom share a line, and only the lines in use take memory.
const LARGE_SAMPLE: u64 = 100_000;
const LARGE_CACHE_BYTES: usize = 160 << 20;
/// Probing all the moves of one position in the files takes longer than unpacking so many entries.
const ENTRIES_A_ROW: u64 = 500;
const MOST_UNPACKED: u64 = 1 << 30;
/// A balanced sample is held in memory.
const LARGEST_BALANCED: u64 = 10_000_000;

impl Export {
    /// Hands `take` the positions, a batch at a time, and gives their number.
    pub fn run(
        &self,
        tablebase: &Tablebase,
        progress: &dyn Progress,
        mut take: impl FnMut(&[RatedPosition]) -> Result<()>,
    ) -> Result<u64> {
        self.filter.expect_possible()?;
        if self.filter.distinct && self.reachable {
            return Err(Error::input(
                "play may reach a position but not its image; give --distinct or --reachable, not both",
            ));
        }
        if self.filter.drops_draws() {
            progress
                .notice("note: --distance leaves out the draws, which have none; add --keep-draws");
        }
        let tables = self.filter.tables(&self.game)?;
        let mut population =
            Population::new(tablebase, &self.game, tables, self.reachable, progress)?;
        if self.sample.is_none() && self.filter.wants_zugzwangs() && self.filter.distinct {
            return self.distinct_zugzwangs(tablebase, &population, progress, take);
        }
        if self.sample.is_some() && self.filter.calm && self.game.stores_only_calm() {
            population.keep_calm(tablebase)?;
        }
        let unpacked = self.unpacked(tablebase, progress)?;
        let tablebase = unpacked.as_ref().unwrap_or(tablebase);
        let mut walk =
            Walk { export: self, tablebase, progress, take: &mut take, count: 0, first: vec![] };
        match self.sample {
            None => walk.all(&population),
            Some(Sample { size: 0, .. }) => Ok(()),
            Some(sample) if sample.balanced => walk.balanced(&population, sample),
            Some(sample) => walk.even(&population, sample),
        }?;
        Ok(walk.count)
    }

    /// The same tables in memory, for this export alone, if it probes enough to repay that.
    fn unpacked(
        &self,
        tablebase: &Tablebase,
        progress: &dyn Progress,
    ) -> Result<Option<Tablebase>> {
        let rates_whole_game = self.move_values && self.filter.men.is_none();
        let Some(sample) = self.sample.filter(|_| rates_whole_game) else { return Ok(None) };
        let most = sample.size.saturating_mul(ENTRIES_A_ROW).min(MOST_UNPACKED);
        let (_, entries) = tablebase.unloaded(self.game)?;
        if !(1..=most).contains(&entries) || expect_room(entries).is_err() {
            return Ok(None);
        }
        let own = Tablebase::open_with(tablebase.folder(), tablebase.files().access.clone())?;
        own.load_until(self.game, progress).map(|()| Some(own))
    }

    fn look_up(&self, prober: &mut Prober, position: Position) -> Result<Option<RatedPosition>> {
        let Some(value) = self.filter.value_if_admitted(prober, &position)? else {
            return Ok(None);
        };
        let best = if self.moves { prober.keeping_moves(&position, value)? } else { Vec::new() };
        Ok(Some(RatedPosition { position, value, best, move_values: Vec::new() }))
    }
}

/// An export under way.
struct Walk<'a> {
    export: &'a Export,
    tablebase: &'a Tablebase,
    progress: &'a dyn Progress,
    take: &'a mut dyn FnMut(&[RatedPosition]) -> Result<()>,
    count: u64,
    /// The first [`FEW`] positions that were handed over.
    first: Vec<Position>,
}

impl Walk<'_> {
    fn all(&mut self, population: &Population) -> Result<()> {
        self.begin(population.numbers().div_ceil(NUMBERS_A_BATCH) as u64);
        self.through(0..population.numbers(), &|number| population.position(number))
    }

    fn even(&mut self, population: &Population, Sample { size, seed, .. }: Sample) -> Result<()> {
        let (numbers, filter) = (population.numbers(), &self.export.filter);
        let (shuffle, trial) = (Shuffle::new(numbers, seed), numbers.min(TRIAL_NUMBERS));
        let shuffled = |place| population.position(shuffle.at(place));
        self.begin(size);
        self.through(0..trial, &shuffled)?;
        let is_slow = self.count < size.min(FEW as u64);
        let among = (&self.export.game, population);
        let find = || Rare::find(self.tablebase, among, filter, size, self.progress);
        let Some(rare) = is_slow.then(find).transpose()?.flatten() else {
            return self.through(trial..numbers, &shuffled);
        };
        let (shuffle, listed) = (Shuffle::new(rare.numbers(), seed), self.first.clone());
        let is_fresh = |it: &Position| population.admits(it) && !listed.contains(it);
        self.begin(size - self.count);
        self.through(0..rare.numbers(), &|place| rare.position(shuffle.at(place)).filter(is_fresh))
    }

    fn balanced(
        &mut self,
        population: &Population,
        Sample { size, seed, .. }: Sample,
    ) -> Result<()> {
        if size > LARGEST_BALANCED {
            return Err(Error::input(format!(
                "a balanced sample has at most {LARGEST_BALANCED} positions; lower --sample"
            )));
        }
        let Self { tablebase, progress, .. } = *self;
        let chosen = balanced::sample(
            tablebase,
            population,
            &self.export.filter,
            size as usize,
            seed,
            progress,
        )?;
        // They come with the smallest first, and any part of a sample should be balanced too.
        let shuffle = Shuffle::new(chosen.len() as u128, seed);
        self.begin(size);
        self.through(0..chosen.len() as u128, &|place| Some(chosen[shuffle.at(place) as usize].1))
    }

    fn begin(&self, units: u64) {
        self.progress.begin(&format!("exporting {}", self.export.game), Some(units));
    }

    /// Hands over the positions at these places that pass the filter, until there are enough.
    fn through(
        &mut self,
        places: Range<u128>,
        position_at: &(dyn Fn(u128) -> Option<Position> + Sync),
    ) -> Result<()> {
        let (export, tablebase, end) = (self.export, self.tablebase, places.end);
        let wanted = export.sample.map_or(u64::MAX, |sample| sample.size);
        let firsts = places.step_by(NUMBERS_A_BATCH as usize);
        let batches = firsts.map(|first| first..end.min(first + NUMBERS_A_BATCH));
        let look_up = |prober: &mut Prober, places: Range<u128>| -> Result<Vec<RatedPosition>> {
            let positions = places.filter_map(position_at);
            let rows =
                positions.filter_map(|position| export.look_up(prober, position).transpose());
            let mut rows = rows.collect::<Result<Vec<_>>>()?;
            if export.move_values {
                let values = tablebase.move_values(prober, rows.iter().map(|row| &row.position))?;
                rows.iter_mut().zip(values).for_each(|(row, values)| row.move_values = values);
            }
            Ok(rows)
        };
        let is_large = export.sample.is_some_and(|sample| sample.size >= LARGE_SAMPLE);
        let cache_bytes = if is_large { LARGE_CACHE_BYTES } else { ONE_CACHE_BYTES };
        in_order_with_caches(self.tablebase, cache_bytes, batches, look_up, |batches| {
            while self.count < wanted
                && let Some(batch) = batches.next()
            {
                self.progress.go_on()?;
                let mut batch = batch?;
                batch.truncate((wanted - self.count).min(batch.len() as u64) as usize);
                (self.take)(&batch)?;
                self.count += batch.len() as u64;
                self.first.extend(batch.iter().map(|it| it.position).take(FEW - self.first.len()));
                self.progress.advance(export.sample.map_or(1, |_| batch.len() as u64));
            }
            Ok(())
        })
    }
}
