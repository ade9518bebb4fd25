//! The positions that `export` lists and `audit` draws from, numbered through all of a game's tables.

use std::ops::Range;
use std::sync::Arc;

use crate::base::{Progress, Result};
use crate::catalog::reachable::Reachable;
use crate::catalog::{Game, Position, TableId, Tablebase, with_position, with_tier};
use crate::game::{Index, Numbering, Rules, Slot, Tier, image, symmetries};

const MOST_INDEX_BYTES: f64 = (512 << 20) as f64;

/// The legal positions of some tables with either side to move, or those that play can reach.
pub struct Population {
    parts: Vec<Part>,
    legal_numbers: u128,
    reachable: Option<Box<dyn Reachable>>,
}

/// One table's positions: plane by plane, and then again with the colours swapped if need be.
pub struct Part {
    /// The table.
    pub table: TableId,
    /// Its numbers within the whole. Some may be unused.
    pub numbers: Range<u128>,
    /// Whether the other side is to move only in positions with the colours swapped.
    pub swaps_colours: bool,
    per_plane: u128,
    position: Numbered,
}

/// The position that has a number in a plane, unless the number is unused.
type Numbered = Box<dyn Fn(usize, u128) -> Option<Position> + Send + Sync>;

impl Part {
    /// Every legal position of a tier.
    fn legal<T: Tier<Position: Into<Position>> + Into<TableId>>(tier: T, first: u128) -> Self {
        let numbering = tier.numbering();
        let per_plane = numbering.numbers();
        let position = Box::new(move |plane, n| numbering.position(plane, n).map(Into::into));
        Self::new(tier, first, per_plane, position)
    }

    /// Those that the index holds: each slot's symmetric images.
    fn stored<T: Tier<Position: Into<Position>> + Into<TableId>>(
        tier: T,
        index: Arc<T::Index>,
        first: u128,
    ) -> Self {
        let slots = index.slots();
        let symmetries =
            symmetries(&*index, (0..slots).map(|index| Slot { plane: 0, index })) as u64;
        let position = Box::new(move |plane, number: u128| {
            let (at, nth) = (number as u64 / symmetries, number as u64 % symmetries);
            image(&*index, Slot { plane, index: at }, nth as usize).map(Into::into)
        });
        Self::new(tier, first, (slots * symmetries).into(), position)
    }

    fn new<T: Tier + Into<TableId>>(
        tier: T,
        first: u128,
        per_plane: u128,
        position: Numbered,
    ) -> Self {
        let swaps_colours = T::SWAPS_COLOURS;
        let len = per_plane * tier.planes() as u128 * if swaps_colours { 2 } else { 1 };
        Self { table: tier.into(), numbers: first..first + len, swaps_colours, per_plane, position }
    }
}

impl Population {
    /// The positions of these tables of a game. It fails at once if a table that it needs is missing.
    pub fn new(
        tablebase: &Tablebase,
        game: &Game,
        tables: Vec<TableId>,
        only_reachable: bool,
        progress: &dyn Progress,
    ) -> Result<Self> {
        // The largest first, so that the command which a failure suggests builds them all.
        let held =
            game.tables_in(tablebase.files()).into_iter().filter(|it| tables.contains(&it.usual()));
        for table in TableId::with_all_below(held).into_iter().rev() {
            with_tier!(table, tier => tablebase.table(tier).map(drop))?;
        }
        let mut reachable = only_reachable.then(|| game.reachable()).transpose()?;
        reachable.iter_mut().try_for_each(|reachable| reachable.explore(progress))?;
        let mut population = Self { parts: Vec::new(), legal_numbers: 0, reachable };
        for table in tables {
            population
                .parts
                .push(with_tier!(table, tier => Part::legal(tier, population.numbers())));
        }
        population.legal_numbers = population.numbers();
        Ok(population)
    }

    /// Numbers anew only the calm positions, which may be few of the legal ones. The numbers are
    /// the same for both kinds of table, unless making them would take too much memory.
    pub fn keep_calm(&mut self, tablebase: &Tablebase) -> Result<()> {
        let is_held = |table: TableId| table.held_in(tablebase.files()) == Some(table);
        let to_make = self.parts.iter().filter(|part| !is_held(part.table));
        if to_make.map(|part| part.table.size().index_bytes).sum::<f64>() > MOST_INDEX_BYTES {
            return Ok(());
        }
        for Part { table, .. } in std::mem::take(&mut self.parts) {
            let part = with_tier!(table, tier => {
                let index = if is_held(table) { tablebase.table(tier)?.index.clone() } else { tier.index()?.into() };
                Part::stored(tier, index, self.numbers())
            });
            self.parts.push(part);
        }
        Ok(())
    }

    /// How many numbers there were before any [`Self::keep_calm`].
    pub fn legal_numbers(&self) -> u128 {
        self.legal_numbers
    }

    /// The tables, the smallest first.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// How many numbers there are. Some may be unused.
    pub fn numbers(&self) -> u128 {
        self.parts.last().map_or(0, |part| part.numbers.end)
    }

    /// Which part a number belongs to.
    pub fn part_of(&self, number: u128) -> usize {
        self.parts.partition_point(|part| part.numbers.end <= number)
    }

    /// The position that has this number, unless the number is unused.
    pub fn position(&self, number: u128) -> Option<Position> {
        let part = &self.parts[self.part_of(number)];
        let within = number - part.numbers.start;
        let (layer, planes) = ((within / part.per_plane) as usize, part.table.planes());
        let position = (part.position)(layer % planes, within % part.per_plane)?;
        let position = if layer < planes { position } else { colours_swapped(position) };
        self.admits(&position).then_some(position)
    }

    /// Whether a legal position of one of the tables belongs here.
    pub fn admits(&self, position: &Position) -> bool {
        self.reachable.as_ref().is_none_or(|reachable| reachable.contains(position))
    }
}

/// See [`Rules::colours_swapped`].
pub fn colours_swapped(position: Position) -> Position {
    with_position!(position, position => position.colours_swapped().into())
}
