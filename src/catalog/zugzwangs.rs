//! Zugzwangs: the positions whose mover would get a better result by passing.
//!
//! The opponent must not win after the pass, or it would be no gain. A turn that starts without a
//! win has an entry in every kind of table, so one pass through the entries finds them all.

use std::ops::Range;

use super::pipeline::in_order;
use super::{Position, TableId, Tablebase, with_position, with_tier};
use crate::base::{Code, Progress, Result, Value, Wdl};
use crate::game::{Index, Rules, Side, Slot, Tier};
use crate::store::Reader;
use crate::tablebase::{OpenTable, Prober};

const SLOTS_A_JOB: u64 = 1 << 16;

/// A position whose mover would rather pass.
#[derive(Clone, Copy)]
pub struct Zugzwang {
    /// The position.
    pub position: Position,
    /// Whether the pass would turn a loss into a win.
    pub is_full_point: bool,
    /// Whether the opponent would then rather pass too.
    pub is_mutual: bool,
}

impl Prober {
    /// The zugzwang that a position of this value is, if it is one.
    pub fn zugzwang(&mut self, position: &Position, value: Value) -> Result<Option<Zugzwang>> {
        let Some(passed) = position.passed().filter(|_| value <= Value::Draw) else {
            return Ok(None);
        };
        let theirs = self.probe(&passed)?;
        if !gains_by_passing(value, theirs) {
            return Ok(None);
        }
        // Passing back gives another position only if this one is in mid-turn.
        let back = passed.passed().map(|back| self.probe(&back)).transpose()?;
        Ok(Some(Zugzwang {
            position: *position,
            is_full_point: value < Value::Draw && theirs < Value::Draw,
            is_mutual: back.is_some_and(|back| gains_by_passing(theirs, back)),
        }))
    }
}

/// `theirs` is the opponent's value after the pass.
fn gains_by_passing(own: Value, theirs: Value) -> bool {
    Wdl::from(theirs).opposite() > own.into()
}

impl Position {
    /// Of this position and its images, the one whose text comes first. Where the sides have the
    /// same men, swapping the colours gives images too, and it is one with White to move.
    pub(crate) fn first_image(&self) -> Self {
        let swaps = self.repeats_white();
        with_position!(self, position => {
            let images = if swaps { position.colours_swapped() } else { position }.images();
            images.into_iter().min_by_key(ToString::to_string).map_or(*self, Self::from)
        })
    }

    /// Whether Black is to move, and swapping the colours gives a position with the same men.
    pub(crate) fn repeats_white(&self) -> bool {
        let swapped_side = with_position!(self, position => position.colours_swapped().side());
        if self.side() == Side::White || swapped_side == Side::Black {
            return false;
        }
        let text = self.to_string();
        let board = text.split(' ').next().unwrap_or_default();
        let count = |letter: char| board.matches(letter).count();
        ('a'..='z').all(|letter| count(letter) == count(letter.to_ascii_uppercase()))
    }
}

impl TableId {
    /// Hands `take` each zugzwang that is its own [first image](Position::first_image), a batch at
    /// a time, in an order that no number of threads changes.
    pub(crate) fn zugzwangs(
        self,
        tablebase: &Tablebase,
        progress: &dyn Progress,
        mut take: impl FnMut(Vec<Zugzwang>) -> Result<()>,
    ) -> Result<()> {
        with_tier!(self, tier => {
            let open = tablebase.table(tier)?;
            // One side must lose, and only open starts leave out losses that a zugzwang may have.
            let mut tallies = open.table.summary().planes.iter().flatten();
            if !tier.holds_open_starts() && tallies.all(|it| Code(it.code).value() >= Value::Draw) {
                return Ok(());
            }
            let (slots, planes) = (open.table.slots(), open.table.planes());
            // Where planes count the moves left, only the last starts a turn.
            let planes = if tier.in_other_kind().is_some() { planes - 1..planes } else { 0..planes };
            progress.begin(&format!("reading {}", tier.name()), Some(slots * planes.len() as u64));
            let jobs = planes.flat_map(|plane| {
                let firsts = (0..slots).step_by(SLOTS_A_JOB as usize);
                firsts.map(move |first| (plane, first..slots.min(first + SLOTS_A_JOB)))
            });
            let find = |prober: &mut Prober, (plane, run): (usize, Range<u64>)| -> Result<_> {
                Ok((run.end - run.start, passing_into(prober, &open, plane, run)?))
            };
            in_order(tablebase, jobs, find, |batches| {
                for batch in batches {
                    let (read, found) = batch?;
                    take(found)?;
                    progress.advance(read);
                    progress.go_on()?;
                }
                Ok(())
            })
        })
    }
}

/// The zugzwangs from which a pass leads to one of these slots.
fn passing_into<T: Tier<Position: Into<Position>>>(
    prober: &mut Prober,
    open: &OpenTable<T>,
    plane: usize,
    run: Range<u64>,
) -> Result<Vec<Zugzwang>> {
    let (mut reader, mut found) = (Reader::new(0), Vec::new());
    for slot in run.map(|index| Slot { plane, index }) {
        let theirs = reader.get(&open.table, slot)?.value();
        let Some(after) = (theirs <= Value::Draw).then(|| open.index.position(slot)).flatten()
        else {
            continue;
        };
        for position in after.passers() {
            let value = prober.value(&position)?;
            if gains_by_passing(value, theirs) && is_first_slot(open, slot, &position, &after) {
                let first = Position::first_image(&position.into());
                found.extend(prober.zugzwang(&first, value)?);
            }
        }
    }
    Ok(found)
}

/// Whether no other slot leads to the same zugzwang: that of a twin, or of the other colours.
fn is_first_slot<T: Tier<Position: Into<Position>>>(
    open: &OpenTable<T>,
    slot: Slot,
    position: &T::Position,
    after: &T::Position,
) -> bool {
    let is_repeated = !T::SWAPS_COLOURS && (*position).into().repeats_white();
    !is_repeated && after.images().iter().all(|image| open.index.slot(image) >= slot)
}
