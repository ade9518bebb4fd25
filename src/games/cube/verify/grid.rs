//! An ending's values, copied into the proof's own rows.
//!
//! A move by any man but the last then leads from a whole row to a whole row. Illegal positions are
//! marked, so that one comparison both tests a move and weighs it.

use super::rows::Rows;
use crate::base::share;
use crate::base::{MAX_DISTANCE, Progress, Result, Value};
use crate::game::{Index, Side, Tier};
use crate::games::cube::referee::Scene;
use crate::games::cube::{Cell, Ending};
use crate::store::Reader;
use crate::tablebase::OpenTable;

/// How much the player who has moved likes a position.
pub type Appeal = i16;
/// Marks an illegal position, which is worse than any other.
const ILLEGAL: Appeal = Appeal::MIN;
const CACHE_BYTES: usize = 16 << 20;
pub const ROWS_A_BATCH: usize = 256;

#[inline(always)]
fn appeal(value: Value) -> Appeal {
    match value {
        Value::Loss(distance) => Appeal::MAX - distance.min(MAX_DISTANCE) as Appeal,
        Value::Draw => 0,
        Value::Win(distance) => distance as Appeal - Appeal::MAX,
    }
}

/// The value for the side to move, if the position is legal.
#[inline(always)]
pub fn value(appeal: Appeal) -> Option<Value> {
    match appeal {
        ILLEGAL => None,
        0 => Some(Value::Draw),
        1.. => Some(Value::Loss((Appeal::MAX - appeal) as u32)),
        _ => Some(Value::Win((Appeal::MAX + appeal) as u32)),
    }
}

/// The appeal of each position: by row, by side to move, and by the last man's cell.
pub struct Grid<'a> {
    rows: &'a Rows<'a>,
    appeals: Vec<Appeal>,
}

impl<'a> Grid<'a> {
    /// The memory that the grid of these rows takes.
    pub fn bytes(rows: &Rows) -> u64 {
        (rows.count() * 2 * usize::from(rows.referee.cells) * size_of::<Appeal>()) as u64
    }

    /// Asks the index and the table for each legal position, as a probe would.
    pub fn new(rows: &'a Rows, open: &OpenTable<Ending>, progress: &dyn Progress) -> Result<Self> {
        let (referee, cells) = (rows.referee, usize::from(rows.referee.cells));
        let fill = |reader: &mut Reader, (row, appeals): (usize, &mut [Appeal])| {
            let Some(scene) = rows.scene(row) else { return Ok(1) };
            let taken = scene.without(rows.last()).occupied();
            appeals.fill(ILLEGAL);
            for cell in (0..cells).filter(|cell| taken >> cell & 1 == 0) {
                let scene = scene.with(rows.last(), cell as Cell);
                for mover in [Side::White, Side::Black] {
                    if !referee.in_check(&scene, mover.opponent()) {
                        let slot = open.index.slot(&referee.position(&scene, mover));
                        let stored = reader.get(&open.table, slot)?.value();
                        appeals[mover as usize * cells + cell] = appeal(stored);
                    }
                }
            }
            Ok(1)
        };
        progress.begin(&format!("unpacking {}", open.tier.name()), Some(rows.count() as u64));
        let mut appeals = vec![0; rows.count() * 2 * cells];
        let jobs = appeals.chunks_mut(2 * cells).enumerate();
        share(jobs, ROWS_A_BATCH, progress, || Reader::new(CACHE_BYTES), fill)?;
        Ok(Self { rows, appeals })
    }

    /// The appeal of a row's positions, by the last man's cell.
    #[inline(always)]
    pub fn row(&self, row: usize, mover: Side) -> &[Appeal] {
        let cells = usize::from(self.rows.referee.cells);
        &self.appeals[(2 * row + mover as usize) * cells..][..cells]
    }

    /// For each cell of a row's last man, the most appealing position that a quiet move leads to.
    pub fn best_quiet_moves(&self, row: usize, scene: &Scene, mover: Side) -> [Appeal; 128] {
        let (referee, last) = (self.rows.referee, self.rows.last());
        let taken = scene.without(last).occupied();
        let mut best = [ILLEGAL; 128];
        for (nth, man) in scene.men()[..last].iter().enumerate().filter(|(_, it)| it.side == mover)
        {
            for route in referee.routes(man.piece, man.cell) {
                if (route.through | 1 << route.to) & taken != 0 {
                    continue;
                }
                let Some((next, turn)) = self.rows.find(&scene.with(nth, route.to)) else {
                    continue;
                };
                let (after, mut offers) = (self.row(next, mover.opponent()), [ILLEGAL; 128]);
                if std::ptr::eq(turn, &referee.turns[0]) {
                    offers[..after.len()].copy_from_slice(after);
                } else {
                    let images = offers.iter_mut().zip(&turn[..after.len()]);
                    images.for_each(|(offer, &cell)| *offer = after[usize::from(cell)]);
                }
                let mut in_the_way = route.through;
                while in_the_way != 0 {
                    offers[in_the_way.trailing_zeros() as usize] = ILLEGAL;
                    in_the_way &= in_the_way - 1;
                }
                best.iter_mut().zip(offers).for_each(|(best, offer)| *best = offer.max(*best));
            }
        }
        let (man, after) = (scene.men()[last], self.row(row, mover.opponent()));
        if man.side == mover {
            for (best, from) in best.iter_mut().zip(0..referee.cells) {
                for route in referee.routes(man.piece, from) {
                    let offer = after[usize::from(route.to)];
                    *best = if route.through & taken == 0 { offer } else { ILLEGAL }.max(*best);
                }
            }
        }
        best
    }
}
