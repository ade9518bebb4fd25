//! Finding rare positions in the tables themselves, where a walk through all would take too long.
//!
//! The headers' tallies say at once how many entries have a wanted value. One pass through the
//! tables finds their slots, and each slot's symmetric images are the positions that it stands for.

use super::Filter;
use crate::base::{Code, Progress, Result, share};
use crate::catalog::population::Population;
use crate::catalog::{Position, Tablebase, with_tier};
use crate::game::{Index, Rules, Slot, Tier};
use crate::store::{Reader, Table};

/// A game with fewer numbers is walked whole within a minute or so.
const FEWEST_NUMBERS: u128 = 1 << 26;
/// Positions are rare if fewer than one number in so many has one.
const RARITY: u128 = 10_000;
/// Bounds the memory for slots, at 16 bytes each.
const MOST_POSITIONS: u128 = 1 << 23;
const SLOTS_A_JOB: u64 = 1 << 18;

/// The stored positions that have a wanted value, numbered. Some numbers are unused.
pub struct Stored(Vec<Found>);

/// Those of one table.
struct Found {
    numbers: u128,
    position: Box<dyn Fn(usize) -> Option<Position> + Sync>,
}

impl Stored {
    /// Whether the tables had better be read than the population walked.
    pub fn are_rare(
        tablebase: &Tablebase,
        population: &Population,
        filter: &Filter,
    ) -> Result<bool> {
        let mut positions = 0;
        for part in population.parts() {
            positions += with_tier!(part.table, tier => {
                let table = &tablebase.table(tier)?.table;
                (0..table.planes()).map(|plane| tallied(table, plane, filter)).sum::<u128>()
            });
        }
        let numbers = population.legal_numbers();
        Ok(numbers >= FEWEST_NUMBERS && positions <= MOST_POSITIONS.min(numbers / RARITY))
    }

    /// Reads each plane that has a wanted value.
    pub fn find(
        tablebase: &Tablebase,
        population: &Population,
        filter: &Filter,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let parts = population.parts().iter();
        let found = parts.map(
            |part| with_tier!(part.table, tier => Found::new(tablebase, tier, filter, progress)),
        );
        found.collect::<Result<_>>().map(Self)
    }

    pub fn numbers(&self) -> u128 {
        self.0.iter().map(|found| found.numbers).sum()
    }

    pub fn position(&self, mut number: u128) -> Option<Position> {
        for found in &self.0 {
            match number.checked_sub(found.numbers) {
                Some(beyond) => number = beyond,
                None => return (found.position)(number as usize),
            }
        }
        None
    }
}

/// How many positions of a plane have a wanted value.
fn tallied(table: &Table, plane: usize, filter: &Filter) -> u128 {
    let tallies = table.summary().planes[plane].iter();
    let wanted = tallies.filter(|tally| filter.admits_value(Code(tally.code).value()));
    wanted.map(|tally| u128::from(tally.positions)).sum()
}

impl Found {
    fn new<T: Tier<Position: Into<Position>>>(
        tablebase: &Tablebase,
        tier: T,
        filter: &Filter,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let open = tablebase.table(tier)?;
        let (table, mut slots) = (&open.table, Vec::new());
        let scan = |(reader, slots): &mut (Reader, Vec<Slot>), first: Slot| {
            let end = table.slots().min(first.index + SLOTS_A_JOB);
            for slot in (first.index..end).map(|index| Slot { index, ..first }) {
                if filter.admits_value(reader.get(table, slot)?.value())
                    && open.index.position(slot).is_some()
                {
                    slots.push(slot);
                }
            }
            Ok(end - first.index)
        };
        for plane in (0..table.planes()).filter(|&plane| tallied(table, plane, filter) > 0) {
            progress.begin(&format!("reading {}", tier.name()), Some(table.slots()));
            let firsts = (0..table.slots()).step_by(SLOTS_A_JOB as usize);
            let jobs = firsts.map(|index| Slot { plane, index });
            let threads = share(jobs, 1, progress, || (Reader::new(0), Vec::new()), scan)?;
            slots.extend(threads.into_iter().flat_map(|(_, slots)| slots));
        }
        slots.sort_unstable();

        let symmetries = open.symmetries(slots.iter().copied());
        let colours = 1 + usize::from(T::SWAPS_COLOURS);
        let numbers = (slots.len() * symmetries * colours) as u128;
        let position = move |number: usize| {
            let (slot, nth) = (slots[number / colours / symmetries], number / colours % symmetries);
            let image = open.image(slot, nth)?;
            Some(if number % colours == 1 { image.colours_swapped() } else { image }.into())
        };
        Ok(Self { numbers, position: Box::new(position) })
    }
}
