//! The positions that may be puzzles, in an order that depends on a seed alone.
//!
//! The slots of some tables are numbered, and visited in a shuffled order. Where the wanted values
//! prove rare, one pass through the tables lists the slots that have them, and sorts those into the
//! same order. So neither the method nor the kind of table changes what comes first.

use std::ops::{ControlFlow, Range, RangeInclusive};
use std::sync::Arc;

use crate::base::{Code, Progress, Result, Shuffle, Value};
use crate::catalog::{Position, Tablebase};
use crate::game::{Index, Numbering, Slot, Tier};
use crate::store::Reader;
use crate::tablebase::OpenTable;

/// A visit to a random slot costs about as much as reading so many in a row.
const READS_A_VISIT: u128 = 64;
/// Bounds the memory of a list, at 8 bytes each.
const MOST_LISTED: f64 = (1 << 22) as f64;
const NUMBERS_A_STEP: u128 = 1 << 14;
const CACHE_BYTES: usize = 4 << 20;

/// Values from the worst to the best.
pub type Values = RangeInclusive<Value>;

/// Some numbered positions, of which those with certain values are wanted.
pub struct Stock {
    values: Values,
    parts: Vec<Part>,
}

/// One plane.
struct Part {
    numbers: Range<u128>,
    position: Box<dyn Fn(u128) -> Option<Position>>,
    /// Only where the numbers are the slots of a table at hand.
    entries: Option<Entries>,
}

struct Entries {
    /// The share that have a wanted value, by the table's header.
    share: f64,
    read: ReadEntry,
}

type ReadEntry = Box<dyn Fn(&mut Reader, u64) -> Result<Code>>;

impl Stock {
    pub fn new(values: Values) -> Self {
        Self { values, parts: Vec::new() }
    }

    /// Adds the slots of a table.
    pub fn add_table<T: Tier<Position: Into<Position>>>(
        &mut self,
        tablebase: &Tablebase,
        tier: T,
    ) -> Result<()> {
        let open: Arc<OpenTable<T>> = tablebase.table(tier)?;
        for (plane, tallies) in open.table.summary().planes.iter().enumerate() {
            let (mut wanted, mut all) = (0.0, 0.0);
            for tally in tallies {
                let is_wanted = self.values.contains(&Code(tally.code).value());
                wanted += if is_wanted { tally.positions as f64 } else { 0.0 };
                all += tally.positions as f64;
            }
            let own = open.clone();
            let read: ReadEntry =
                Box::new(move |reader, index| reader.get(&own.table, Slot { plane, index }));
            let entries = Entries { share: wanted / f64::max(all, 1.0), read };
            self.add_plane(open.index.clone(), plane, Some(entries));
        }
        Ok(())
    }

    /// Adds the slots that a table would have. Any of their positions may come, whatever its value.
    pub fn add_index<T: Tier<Position: Into<Position>>>(&mut self, tier: T) -> Result<()> {
        let index = Arc::new(tier.index()?);
        (0..tier.planes()).for_each(|plane| self.add_plane(index.clone(), plane, None));
        Ok(())
    }

    /// Likewise adds a tier's legal positions that start a turn, which are in its last plane.
    pub fn add_legal<T: Tier<Position: Into<Position>>>(&mut self, tier: T) {
        let (legal, plane) = (tier.numbering(), tier.planes() - 1);
        self.add(legal.numbers(), None, move |number| {
            legal.position(plane, number).map(Into::into)
        });
    }

    fn add_plane<I: Index<Position: Into<Position>>>(
        &mut self,
        index: Arc<I>,
        plane: usize,
        entries: Option<Entries>,
    ) {
        self.add(index.slots().into(), entries, move |number| {
            index.position(Slot { plane, index: number as u64 }).map(Into::into)
        });
    }

    fn add(
        &mut self,
        len: u128,
        entries: Option<Entries>,
        position: impl Fn(u128) -> Option<Position> + 'static,
    ) {
        let numbers = self.len()..self.len() + len;
        self.parts.push(Part { numbers, position: Box::new(position), entries });
    }

    fn len(&self) -> u128 {
        self.parts.last().map_or(0, |part| part.numbers.end)
    }

    /// Visits each position that may have a wanted value, until `visit` breaks off.
    pub fn walk(
        &self,
        seed: u64,
        progress: &dyn Progress,
        mut visit: impl FnMut(Position) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let (order, reader) = (Shuffle::new(self.len(), seed), &mut Reader::new(CACHE_BYTES));
        let walked = self.cost_of_list().map_or(self.len(), |reads| reads / READS_A_VISIT);
        let mut visit_place = |reader: &mut Reader, place: u128| {
            if place.is_multiple_of(NUMBERS_A_STEP) {
                progress.go_on()?;
            }
            self.candidate(reader, order.at(place))?
                .map_or(Ok(ControlFlow::Continue(())), &mut visit)
        };
        for place in 0..walked {
            if visit_place(reader, place)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        if walked < self.len() {
            for place in self.list(order, walked, progress)? {
                if visit_place(reader, place.into())?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn candidate(&self, reader: &mut Reader, number: u128) -> Result<Option<Position>> {
        let part = &self.parts[self.parts.partition_point(|part| part.numbers.end <= number)];
        let within = number - part.numbers.start;
        let may_be_wanted = match &part.entries {
            Some(entries) => {
                entries.share > 0.0 && self.is_wanted(entries, reader, within as u64)?
            }
            None => true,
        };
        Ok(may_be_wanted.then(|| (part.position)(within)).flatten())
    }

    fn is_wanted(&self, entries: &Entries, reader: &mut Reader, slot: u64) -> Result<bool> {
        Ok(self.values.contains(&(entries.read)(reader, slot)?.value()))
    }

    /// The entries that a list would have to read, if one can be made and would not be too long.
    fn cost_of_list(&self) -> Option<u128> {
        let (mut reads, mut listed) = (0, 0.0);
        for part in &self.parts {
            let (len, share) =
                (part.numbers.end - part.numbers.start, part.entries.as_ref()?.share);
            reads += if share > 0.0 { len } else { 0 };
            listed += share * len as f64;
        }
        (listed <= MOST_LISTED).then_some(reads)
    }

    /// The places from `first` on whose entries are wanted, rising.
    fn list(&self, order: Shuffle, first: u128, progress: &dyn Progress) -> Result<Vec<u64>> {
        let (reader, mut places) = (&mut Reader::new(0), Vec::new());
        for part in &self.parts {
            let Some(entries) = part.entries.as_ref().filter(|it| it.share > 0.0) else { continue };
            for (slot, number) in (0..).zip(part.numbers.clone()) {
                if number.is_multiple_of(NUMBERS_A_STEP) {
                    progress.go_on()?;
                }
                if self.is_wanted(entries, reader, slot)? {
                    let place = order.place_of(number);
                    places.extend((place >= first).then_some(place as u64));
                }
            }
        }
        places.sort_unstable();
        Ok(places)
    }
}
