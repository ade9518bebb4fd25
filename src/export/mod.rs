//! Listing positions with their values, whole or sampled, in constant memory.

mod filter;

use std::ops::Range;

use crate::base::{Progress, Result, Value};
use crate::catalog::pipeline::in_order;
use crate::catalog::population::{Population, Shuffle};
use crate::catalog::{Game, Move, Position, Tablebase};
use crate::tablebase::Prober;
pub use filter::{Filter, is_zugzwang};

const NUMBERS_A_BATCH: u128 = 1024;

/// A position that is exported.
pub struct Exported {
    /// The position.
    pub position: Position,
    /// Its value for the side to move.
    pub value: Value,
    /// Its first best move, if moves were asked for and it has one.
    pub best: Option<Move>,
}

/// What to export.
pub struct Export {
    /// The game.
    pub game: Game,
    /// The conditions.
    pub filter: Filter,
    /// Whether to keep to what play can reach.
    pub reachable: bool,
    /// So many positions, each equally likely and none twice, in place of all.
    pub sample: Option<u64>,
    /// What the sample depends on.
    pub seed: u64,
    /// Whether each position comes with a best move.
    pub moves: bool,
}

impl Export {
    /// Hands `take` the positions, a batch at a time, and tells how many there were.
    pub fn run(
        &self,
        tablebase: &Tablebase,
        progress: &dyn Progress,
        mut take: impl FnMut(&[Exported]) -> Result<()>,
    ) -> Result<u64> {
        let tables = self.filter.tables(&self.game)?;
        let population = Population::new(tablebase, &self.game, tables, self.reachable, progress)?;
        let numbers = population.numbers();
        let shuffle = self.sample.map(|_| Shuffle::new(numbers, self.seed));
        let firsts = (0..numbers).step_by(NUMBERS_A_BATCH as usize);
        let batches = firsts.map(|first| first..numbers.min(first + NUMBERS_A_BATCH));
        let look_up = |prober: &mut Prober, places: Range<u128>| -> Result<Vec<Exported>> {
            let numbers = places.map(|place| shuffle.map_or(place, |shuffle| shuffle.at(place)));
            let positions = numbers.filter_map(|number| population.position(number));
            positions.filter_map(|position| self.look_up(prober, position).transpose()).collect()
        };

        let units = self.sample.unwrap_or(numbers.div_ceil(NUMBERS_A_BATCH) as u64);
        progress.begin(&format!("exporting {}", self.game), Some(units));
        in_order(tablebase, batches, look_up, |batches| {
            let (wanted, mut count) = (self.sample.unwrap_or(u64::MAX), 0);
            for batch in batches {
                let mut batch = batch?;
                batch.truncate((wanted - count).min(batch.len() as u64) as usize);
                take(&batch)?;
                count += batch.len() as u64;
                progress.advance(if shuffle.is_some() { batch.len() as u64 } else { 1 });
                if count == wanted {
                    break;
                }
            }
            Ok(count)
        })
    }

    fn look_up(&self, prober: &mut Prober, position: Position) -> Result<Option<Exported>> {
        let value = prober.probe(&position)?;
        if !self.filter.admits(prober, &position, value)? {
            return Ok(None);
        }
        let moves = if self.moves { prober.analyse(&position)?.moves } else { Vec::new() };
        let best = moves.into_iter().next().map(|rated| rated.played);
        Ok(Some(Exported { position, value, best }))
    }
}
