//! Finding rare positions in the tables themselves, where a walk through all would take too long.
//!
//! The headers' tallies say at once how many entries have a wanted value. One pass through the
//! tables finds their slots, and each slot's symmetric images are the positions that it stands for.
//! Those that have no entry are found from the others: see `searched`.

use super::Filter;
use super::searched::Gaps;
use crate::base::{Code, Progress, Result, Value, share};
use crate::catalog::population::{Population, colours_swapped};
use crate::catalog::{Game, Position, TableId, Tablebase, with_tier};
use crate::game::{Index, Rules, Side, Slot, Tier, image, symmetries};
use crate::store::{Reader, Table};

/// A game with fewer numbers is walked whole within a minute or so.
const FEWEST_NUMBERS: u128 = 1 << 26;
/// Positions are rare if fewer than one number in so many has one.
const RARITY: u128 = 10_000;
/// Bounds the memory for slots, at 16 bytes each.
const MOST_POSITIONS: u128 = 1 << 23;
/// Looking back from an entry takes about so many probes, and is done from at most so many.
const PROBES_AN_ENTRY: u128 = 100;
const MOST_LOOKED_BACK_FROM: u128 = 1 << 21;
const SLOTS_A_JOB: u64 = 1 << 18;

type Wanted<'a> = dyn Fn(Value) -> bool + Sync + 'a;

/// All positions that have a wanted value, numbered. Some numbers are unused.
pub struct Rare(Vec<Found>);

/// Those of one table, or those that have no entry.
struct Found {
    numbers: u128,
    position: Box<dyn Fn(usize) -> Option<Position> + Sync>,
}

impl Rare {
    /// Finds them, unless walking the population would sooner give a sample of this size.
    pub fn find(
        tablebase: &Tablebase,
        (game, population): (&Game, &Population),
        filter: &Filter,
        size: u64,
        progress: &dyn Progress,
    ) -> Result<Option<Self>> {
        let is_asked =
            |table: &TableId| population.parts().iter().any(|it| it.table == table.usual());
        let mut tables = game.tables_in(tablebase.files());
        tables.truncate(tables.iter().rposition(is_asked).map_or(0, |top| top + 1));
        let asked: Vec<_> = tables.iter().copied().filter(is_asked).collect();
        let is_wanted = &|value| filter.admits_value(value);
        let (numbers, positions) =
            (population.legal_numbers(), count(tablebase, &asked, is_wanted)?);
        if numbers < FEWEST_NUMBERS || positions > MOST_POSITIONS.min(numbers / RARITY) {
            return Ok(None);
        }

        let mut searched = None;
        if let Some(gaps) = tables.last().and_then(|&top| Gaps::of(top, filter)) {
            let may_follow = &|value| gaps.may_follow(filter, value);
            let entries = count(tablebase, &tables, may_follow)?;
            let walk = numbers / positions.max(1) * positions.clamp(1, size.into());
            if gaps.have_short_values(filter)
                || entries > MOST_LOOKED_BACK_FROM.min(walk / PROBES_AN_ENTRY)
            {
                return Ok(None);
            }
            let later = Self::stored(tablebase, &tables, may_follow, progress)?;
            let later = (0..later.numbers()).filter_map(|number| later.position(number));
            let later = later.filter(|position| position.side() == Side::White).collect();
            let Some(mut found) = gaps.search(tablebase, filter, later, progress)? else {
                return Ok(None);
            };
            found.retain(|position| position.table().as_ref().is_some_and(is_asked));
            let numbers = 2 * found.len() as u128;
            let position = move |number: usize| {
                Some([found[number / 2], colours_swapped(found[number / 2])][number % 2])
            };
            searched = Some(Found { numbers, position: Box::new(position) });
        }
        let mut rare = Self::stored(tablebase, &asked, is_wanted, progress)?;
        rare.0.extend(searched);
        Ok(Some(rare))
    }

    /// Reads each plane that has a wanted value.
    fn stored(
        tablebase: &Tablebase,
        tables: &[TableId],
        is_wanted: &Wanted,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let found =
            |&table| with_tier!(table, tier => Found::new(tablebase, tier, is_wanted, progress));
        tables.iter().map(found).collect::<Result<_>>().map(Self)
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

/// How many stored positions of these tables have a wanted value.
fn count(tablebase: &Tablebase, tables: &[TableId], is_wanted: &Wanted) -> Result<u128> {
    let in_table = |&table| {
        with_tier!(table, tier => {
            let table = &tablebase.table(tier)?.table;
            Ok((0..table.planes()).map(|plane| tallied(table, plane, is_wanted)).sum::<u128>())
        })
    };
    tables.iter().map(in_table).sum()
}

/// The same for one plane.
fn tallied(table: &Table, plane: usize, is_wanted: &Wanted) -> u128 {
    let tallies = table.summary().planes[plane].iter();
    let wanted = tallies.filter(|tally| is_wanted(Code(tally.code).value()));
    wanted.map(|tally| u128::from(tally.positions)).sum()
}

impl Found {
    fn new<T: Tier<Position: Into<Position>>>(
        tablebase: &Tablebase,
        tier: T,
        is_wanted: &Wanted,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let open = tablebase.table(tier)?;
        let (table, mut slots) = (&open.table, Vec::new());
        let scan = |(reader, slots): &mut (Reader, Vec<Slot>), first: Slot| {
            let end = table.slots().min(first.index + SLOTS_A_JOB);
            for slot in (first.index..end).map(|index| Slot { index, ..first }) {
                if is_wanted(reader.get(table, slot)?.value())
                    && open.index.position(slot).is_some()
                {
                    slots.push(slot);
                }
            }
            Ok(end - first.index)
        };
        for plane in (0..table.planes()).filter(|&plane| tallied(table, plane, is_wanted) > 0) {
            progress.begin(&format!("reading {}", tier.name()), Some(table.slots()));
            let firsts = (0..table.slots()).step_by(SLOTS_A_JOB as usize);
            let jobs = firsts.map(|index| Slot { plane, index });
            let threads = share(jobs, 1, progress, || (Reader::new(0), Vec::new()), scan)?;
            slots.extend(threads.into_iter().flat_map(|(_, slots)| slots));
        }
        slots.sort_unstable();

        let symmetries = symmetries(&*open.index, slots.iter().copied());
        let colours = 1 + usize::from(T::SWAPS_COLOURS);
        let numbers = (slots.len() * symmetries * colours) as u128;
        let position = move |number: usize| {
            let (slot, nth) = (slots[number / colours / symmetries], number / colours % symmetries);
            let image = image(&*open.index, slot, nth)?;
            Some(if number % colours == 1 { image.colours_swapped() } else { image }.into())
        };
        Ok(Self { numbers, position: Box::new(position) })
    }
}
