//! Listing one of each set of zugzwangs that are images of each other, straight from the entries.

use super::request::{Export, RatedPosition};
use crate::base::{Progress, Result};
use crate::catalog::Tablebase;
use crate::catalog::pipeline::ONE_CACHE_BYTES;
use crate::catalog::population::Population;

impl Export {
    /// Hands `take` those that pass the filter, and gives their number.
    pub(super) fn distinct_zugzwangs(
        &self,
        tablebase: &Tablebase,
        population: &Population,
        progress: &dyn Progress,
        mut take: impl FnMut(&[RatedPosition]) -> Result<()>,
    ) -> Result<u64> {
        let (prober, mut count) = (&mut tablebase.prober(ONE_CACHE_BYTES), 0);
        for part in population.parts() {
            let held = part.table.held_in(tablebase.files()).unwrap_or(part.table);
            held.zugzwangs(tablebase, progress, |found| {
                let rated =
                    found.iter().filter_map(|it| self.look_up(prober, it.position).transpose());
                let rated = rated.collect::<Result<Vec<_>>>()?;
                count += rated.len() as u64;
                take(&rated)
            })?;
        }
        Ok(count)
    }
}
