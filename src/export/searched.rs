//! The rare positions that have no entry, found backward from the entries that give their values.
//!
//! Best play from such a position reaches an entry, or a bare board, within a turn. So it lies a
//! few un-moves from one of those, each of which makes the distance one longer.

use foldhash::HashSet;
use rayon::prelude::*;

use super::Filter;
use crate::base::{Progress, Result, Value};
use crate::catalog::population::colours_swapped;
use crate::catalog::{Position, TableId, Tablebase};
use crate::game::Side;

/// Bounds the memory, at about 100 bytes each.
const MOST_POSITIONS: usize = 1 << 22;
const POSITIONS_A_JOB: usize = 256;
const JOBS_A_ROUND: usize = 64;
const CACHE_BYTES: usize = 1 << 20;

/// How a game's tables leave positions out.
#[derive(Clone, Copy)]
pub struct Gaps {
    /// The game's top table.
    top: TableId,
    /// The moves of a turn.
    turn: u32,
}

impl Gaps {
    /// The gaps that matter to a filter, if there are any. `top` is in the kind that is read.
    pub fn of(top: TableId, filter: &Filter) -> Option<Self> {
        let turn = top.bare_boards().first()?.turn().1;
        (top.holds_open_starts() || !filter.calm).then_some(Self { top, turn })
    }

    /// Whether the filter wants a value that a search finds with no entry. Such positions abound.
    pub fn have_short_values(self, filter: &Filter) -> bool {
        let mut short = (1..=self.turn).map(Value::Win).chain((2..=2 * self.turn).map(Value::Loss));
        short.any(|value| filter.admits_value(value))
    }

    /// Whether a wanted value may lie within a turn before this one.
    pub fn may_follow(self, filter: &Filter, value: Value) -> bool {
        let Some(distance) = value.distance() else { return filter.admits_value(value) };
        let mut longer = distance + 1..=distance + self.turn;
        longer.any(|it| filter.admits_value(Value::Win(it)) || filter.admits_value(Value::Loss(it)))
    }

    fn has_entry(self, position: &Position) -> bool {
        if self.top.holds_open_starts() {
            position.turn().0 == self.turn
        } else {
            position.is_calm()
        }
    }

    /// Those with White to move that have a wanted value, given the positions of the entries that
    /// [may follow](Self::may_follow) one. It gives up if there are too many.
    pub fn search(
        self,
        tablebase: &Tablebase,
        filter: &Filter,
        mut later: Vec<Position>,
        progress: &dyn Progress,
    ) -> Result<Option<Vec<Position>>> {
        later.extend(self.top.bare_boards());
        let (mut seen, mut wanted) = (HashSet::default(), Vec::new());
        while !later.is_empty() {
            progress.begin("looking back from the entries", Some(later.len() as u64));
            let mut earlier = Vec::new();
            for round in later.chunks(POSITIONS_A_JOB * JOBS_A_ROUND) {
                let jobs = round.par_chunks(POSITIONS_A_JOB);
                let found = jobs.map(|job| self.one_move_before(tablebase, filter, job));
                for (position, value) in found.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
                    if seen.insert(position) {
                        earlier.push(position);
                        wanted.extend(filter.admits_value(value).then_some(position));
                    }
                }
                progress.advance(round.len() as u64);
                progress.go_on()?;
                if seen.len() > MOST_POSITIONS {
                    return Ok(None);
                }
            }
            later = earlier;
        }
        Ok(Some(wanted))
    }

    /// The positions with no entry whose best move leads to one of these.
    fn one_move_before(
        self,
        tablebase: &Tablebase,
        filter: &Filter,
        later: &[Position],
    ) -> Result<Vec<(Position, Value)>> {
        let (mut prober, mut found) = (tablebase.prober(CACHE_BYTES), Vec::new());
        let in_game =
            |it: &Position| it.table().and_then(TableId::men_a_side) <= self.top.men_a_side();
        for child in later {
            let own = prober.probe(child)?;
            if !self.may_follow(filter, own) {
                continue;
            }
            for parent in
                child.parents().into_iter().filter(|it| !self.has_entry(it) && in_game(it))
            {
                let (value, is_white) = (prober.probe(&parent)?, parent.side() == Side::White);
                if value == own.before_move(parent.side() != child.side()) {
                    found.push((if is_white { parent } else { colours_swapped(parent) }, value));
                }
            }
        }
        Ok(found)
    }
}
