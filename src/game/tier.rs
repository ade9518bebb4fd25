//! Tiers: the sets of positions that are solved together and stored as one table.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use super::{Notation, Rules};
use crate::base::{Code, Error, Result, Value};

/// Where a table holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot {
    /// Which of the table's equally long planes: a side to move, or a number of jumps left.
    pub plane: usize,
    /// The place in that plane.
    pub index: u64,
}

/// A position of a game that has tables.
pub trait Tabulated: Notation {
    /// The tables of this game.
    type Tier: Tier<Position = Self>;

    /// The table of an unfinished position, unless it is beyond all tables.
    fn table(&self) -> Option<Self::Tier>;

    /// Its table in [the other kind](Tier::in_other_kind), in a game that has two.
    fn other_table(&self) -> Option<Self::Tier> {
        None
    }

    /// The exact value. `stored` reads the entry of a position that the given tier's index holds.
    ///
    /// Only a game whose tables leave unfinished positions out needs to say more than this.
    fn value(&self, stored: &mut impl FnMut(Self::Tier, &Self) -> Result<Code>) -> Result<Value> {
        match (self.ending(), self.table()) {
            (Some(value), _) => Ok(value),
            (None, Some(tier)) => stored(tier, self).map(Code::value),
            (None, None) => Err(Error::input(format!("no table holds `{self}`"))),
        }
    }

    /// The same from the tables of [the other kind](Tier::in_other_kind).
    fn value_by_other_kind(
        &self,
        stored: &mut impl FnMut(Self::Tier, &Self) -> Result<Code>,
    ) -> Result<Value> {
        self.value(stored)
    }
}

/// The name of one table. Moves stay in a tier or lead to one below it.
pub trait Tier: Copy + Eq + Hash + Debug + Send + Sync + 'static {
    /// The game's positions.
    type Position: Tabulated<Tier = Self>;
    /// The perfect hash of this tier.
    type Index: Index<Position = Self::Position>;

    /// Whether the table is of White's moves alone, and Black's come by swapping the colours.
    const SWAPS_COLOURS: bool = false;

    /// The table's file name, without its ending. It must be unique even where case is ignored.
    fn name(&self) -> String;

    /// The argument of `build` that makes this table.
    fn game(&self) -> String;

    /// The number of planes.
    fn planes(&self) -> usize;

    /// The tables that solving this one reads, the most used first.
    fn below(&self) -> Vec<Self>;

    /// Prepares the perfect hash, or refuses if the tier is past its limits.
    fn index(&self) -> Result<Self::Index>;

    /// The same, given the directory in the table's header. `None` means that this is not one.
    fn index_from(&self, _directory: &Arc<[u8]>) -> Result<Option<Self::Index>> {
        self.index().map(Some)
    }

    /// The same positions in the game's other kind of table, if it has two. A table rests only on
    /// those of its own kind. [`Tabulated::table`] gives the usual kind.
    fn in_other_kind(&self) -> Option<Self> {
        None
    }

    /// Whether the table holds only the starts of turns that are not won within the turn. No
    /// formula counts those, so [`Tier::size`] gives an estimate of the slots.
    fn holds_open_starts(&self) -> bool {
        false
    }

    /// Whether it and all below it are within the limits of the index, on a machine large enough.
    fn is_buildable(&self) -> bool {
        true
    }

    /// Counts and estimates. A game whose index is slow to prepare should give them by formula.
    fn size(&self) -> TierSize {
        TierSize {
            legal: None,
            calm: None,
            slots: UsedSlots(self.index().ok()).numbers(),
            planes: self.planes(),
            index_bytes: 0.0,
            disk_per_slot: 0.5,
        }
    }

    /// Numbers its legal positions. By default they are those of the index's used slots.
    fn numbering(&self) -> impl Numbering<Position = Self::Position> + use<Self> {
        UsedSlots(self.index().ok())
    }
}

/// These tables and all that they rest on, each once and after those below it.
pub fn with_all_below<T: Copy + Eq>(
    tables: impl IntoIterator<Item = T>,
    below: fn(T) -> Vec<T>,
) -> Vec<T> {
    fn visit<T: Copy + Eq>(table: T, below: fn(T) -> Vec<T>, order: &mut Vec<T>) {
        if !order.contains(&table) {
            below(table).into_iter().rev().for_each(|lower| visit(lower, below, order));
            order.push(table);
        }
    }
    let mut order = Vec::new();
    tables.into_iter().for_each(|table| visit(table, below, &mut order));
    order
}

/// The perfect hash from a tier's stored positions to their slots, with its inverse.
pub trait Index: Send + Sync + 'static {
    /// The game's positions.
    type Position;

    /// The number of slots in each plane.
    fn slots(&self) -> u64;

    /// The slot of a position that this tier stores. With a false directory, it may be past the end.
    fn slot(&self, position: &Self::Position) -> Slot;

    /// A position that the slot stands for, or `None` if the slot is unused.
    fn position(&self, slot: Slot) -> Option<Self::Position>;
}

/// The `nth` symmetric image of a slot's position. Each stored position is given just once, so an
/// image that repeats an earlier one, or has a slot of its own, is left out.
pub fn image<I: Index<Position: Rules>>(index: &I, slot: Slot, nth: usize) -> Option<I::Position> {
    let position = index.position(slot)?;
    let images = position.images();
    let is_here = |image: &I::Position| *image == position || index.slot(image) == slot;
    Some(images[nth]).filter(|image| !images[..nth].contains(image) && is_here(image))
}

/// How many images each position has, as the first used one of these slots shows.
pub fn symmetries(
    index: &impl Index<Position: Rules>,
    mut slots: impl Iterator<Item = Slot>,
) -> usize {
    slots.find_map(|slot| index.position(slot)).map_or(0, |it| it.images().len())
}

/// Every legal position of a tier, stored or not, once each and with no symmetry removed.
///
/// Swapping the colours gives as many positions again, which have the same values and no numbers.
pub trait Numbering: Send + Sync + 'static {
    /// The game's positions.
    type Position;

    /// How many numbers each plane has.
    fn numbers(&self) -> u128;

    /// The position that has this number, or `None` if the number is unused in this plane.
    fn position(&self, plane: usize, number: u128) -> Option<Self::Position>;
}

/// An index as a numbering. One that is past its limits has no table, and so no numbers.
struct UsedSlots<I>(Option<I>);

impl<I: Index> Numbering for UsedSlots<I> {
    type Position = I::Position;

    fn numbers(&self) -> u128 {
        self.0.as_ref().map_or(0, |index| index.slots().into())
    }

    fn position(&self, plane: usize, number: u128) -> Option<I::Position> {
        self.0.as_ref()?.position(Slot { plane, index: number.try_into().ok()? })
    }
}

/// How large a tier is: exact counts first, then the estimates behind a plan.
#[derive(Clone, Debug, PartialEq)]
pub struct TierSize {
    /// Legal positions in each plane with no symmetry removed, where a formula gives them.
    pub legal: Option<u128>,
    /// The same for positions that have an entry, where only some do.
    pub calm: Option<u128>,
    /// Slots in each plane.
    pub slots: u128,
    /// See [`Tier::planes`].
    pub planes: usize,
    /// Bytes that the index takes in memory.
    pub index_bytes: f64,
    /// Bytes of the finished table for each slot.
    pub disk_per_slot: f64,
}

impl TierSize {
    /// Slots in all planes.
    pub fn entries(&self) -> u128 {
        self.slots * self.planes as u128
    }
}
