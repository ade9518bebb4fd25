//! The values of all moves of many positions, from loaded tables.
//!
//! One probe after another would wait for memory at each entry. But which entries the search in
//! `evaluate` reads does not depend on what they hold. So it runs once to list them, they are found
//! and fetched together, and it runs again on their values.

use std::sync::Arc;

use super::evaluate::{Stored, after_jump};
use crate::base::{Bits, CpuPath, Score, Task, Value};
use crate::game::{Rules, Side, Slot};
use crate::games::knights::{
    CalmIndex, KnightIndex, KnightTier, Position, Ruleset, Squares, around, jump, squares,
};
use crate::tablebase::{Loaded, LoadedTable};

/// The entries of so many positions stay in the processor's cache until they are used.
const AT_ONCE: usize = 32;

/// What each of [`Rules::moves`] is worth to its player, for each of some positions of one game. It
/// gives `None` unless the tables of calm positions that they need are loaded.
pub fn move_values(loaded: &Loaded, positions: &[Position]) -> Option<Vec<Vec<Value>>> {
    let top = positions.iter().max_by_key(|position| position.white.count())?;
    let (board, jumps) = (top.board, top.jumps);
    let tiers = (1..=top.white.count()).rev().map(|knights| KnightTier::new(board, jumps, knights));
    let tables = tiers.map(|tier| loaded.table(tier)).collect::<Option<Vec<_>>>()?;
    let calm = |table: &&LoadedTable<KnightTier>| match table.index() {
        KnightIndex::Calm(index) => Some(index.clone()),
        KnightIndex::Open(_) => None,
    };
    let indexes =
        tables.iter().map(calm).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())?;
    let (ruleset, mut values) = (Ruleset { board, jumps }, Vec::with_capacity(positions.len()));
    CpuPath::chosen().ok()?.run(Rating {
        ruleset,
        tables,
        indexes,
        positions,
        values: &mut values,
    });
    Some(values)
}

struct Rating<'a> {
    ruleset: Ruleset,
    /// From the most knights down, with their indexes.
    tables: Vec<&'a LoadedTable<KnightTier>>,
    indexes: Vec<Arc<CalmIndex>>,
    positions: &'a [Position],
    values: &'a mut Vec<Vec<Value>>,
}

impl Task for Rating<'_> {
    #[inline(always)]
    fn run(self, bits: impl Bits) {
        let Self { ruleset, tables, indexes, positions, values } = self;
        let (board, mut wanted, mut found) = (ruleset.board, Wanted::default(), Found::default());
        let (mut scores, mut waiting, mut ends) = (Vec::new(), Vec::new(), Vec::new());
        let mut places: Vec<(usize, Slot)> = Vec::new();
        for positions in positions.chunks(AT_ONCE) {
            for position in positions {
                let ((me, you), left) = (position.me_and_you(), position.jumps_left);
                let upward =
                    |square| if position.side == Side::White { square } else { board.flip(square) };
                let mover = if position.ending().is_some() {
                    Squares::NONE
                } else {
                    position.mover_and_waiter().0
                };
                for from in squares(mover) {
                    for to in squares(around(from) & board.all() & !mover) {
                        let (me, you) = jump(me, you, upward(from), upward(to));
                        let reads = wanted.reads;
                        scores.push(match (me & board.far()).any() {
                            true => Score::win(1),
                            false => after_jump(ruleset, me, you, left, &mut wanted),
                        });
                        if wanted.reads > reads {
                            waiting.push((scores.len() - 1, me, you, left));
                        }
                    }
                }
                ends.push(scores.len());
            }

            for ((left, sets), entries) in (1..).zip(&mut wanted.sets).zip(&mut found.0) {
                CalmIndex::locate_all(bits, &indexes, sets, left, |_, tier, slot| {
                    tables[tier].prefetch(slot);
                    places.push((tier, slot));
                });
                entries.extend(places.drain(..).map(|(tier, slot)| tables[tier].get(slot).score()));
                entries.reverse();
                sets.clear();
            }
            for (at, me, you, left) in waiting.drain(..) {
                scores[at] = after_jump(ruleset, me, you, left, &mut found);
            }

            let mut start = 0;
            for end in ends.drain(..) {
                values.push(scores[start..end].iter().map(|score| score.value()).collect());
                start = end;
            }
            scores.clear();
        }
    }
}

/// The calm positions that searches have asked for, by their jumps left.
#[derive(Default)]
struct Wanted {
    sets: [Vec<[Squares; 2]>; 3],
    reads: usize,
}

impl Stored for Wanted {
    #[inline(always)]
    fn calm(&mut self, me: Squares, you: Squares, jumps_left: u32) -> Score {
        self.sets[jumps_left as usize - 1].push([me, you]);
        self.reads += 1;
        Score::DRAW
    }
}

/// Their values, with the next to be asked for last.
#[derive(Default)]
struct Found([Vec<Score>; 3]);

impl Stored for Found {
    #[inline(always)]
    fn calm(&mut self, _: Squares, _: Squares, jumps_left: u32) -> Score {
        self.0[jumps_left as usize - 1].pop().expect("the search reads the same entries again")
    }
}
