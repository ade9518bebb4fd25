//! An ending's values, copied into the proof's own rows.
//!
//! A move by any man but the last then leads from a whole row to a whole row. Illegal positions are
//! marked, so that one comparison both tests a move and weighs it.

use super::rows::Rows;
use crate::base::{MAX_DISTANCE, Progress, Result, Value, prefetch, share};
use crate::game::Side;
use crate::games::cube::cells::members;
use crate::games::cube::referee::{CellMap, Scene};
use crate::games::cube::{Cell, MOST_MEN};

/// How much the player who has moved likes a position.
pub type Appeal = i16;
/// Marks an illegal position, which is worse than any other.
pub const ILLEGAL: Appeal = Appeal::MIN;
pub const ROWS_A_BATCH: usize = 256;

#[inline(always)]
fn appeal(value: Value) -> Appeal {
    match value {
        Value::Loss(distance) => Appeal::MAX - distance.min(MAX_DISTANCE) as Appeal,
        Value::Draw => 0,
        Value::Win(distance) => distance as Appeal - Appeal::MAX,
    }
}

/// The value for the side to move, in a legal position.
#[inline(always)]
pub fn value(appeal: Appeal) -> Value {
    match appeal {
        0 => Value::Draw,
        1.. => Value::Loss((Appeal::MAX - appeal) as u32),
        _ => Value::Win((Appeal::MAX + appeal) as u32),
    }
}

/// The appeal of each position: by side to move, by row, and by the last man's cell, of at most `N`.
pub struct Grid<'a, const N: usize> {
    pub rows: Rows<'a>,
    appeals: [Vec<Appeal>; 2],
}

/// A row, and the turn that leads to its cells unless that is the identity.
pub type Turned<'a, const N: usize> = (&'a [Appeal; N], Option<&'a CellMap>);

impl<'a, const N: usize> Grid<'a, N> {
    /// The memory that the grid of these rows takes.
    pub fn bytes(rows: &Rows) -> u64 {
        (2 * rows.count() * size_of::<[Appeal; N]>()) as u64
    }

    /// Asks `stored` for the value of each legal position, with a thread's own reader.
    pub fn new<R: Send>(
        rows: Rows<'a>,
        progress: &dyn Progress,
        reader: impl Fn() -> R + Sync,
        stored: impl Fn(&mut R, &Scene, Cell, Side) -> Result<Value> + Sync,
    ) -> Result<Self> {
        let fill = |reader: &mut R, (row, (white, black)): (usize, (&mut [Appeal; N], _))| {
            let Some(scene) = rows.scene(row) else { return Ok(1) };
            for (mover, appeals) in [(Side::White, white), (Side::Black, black)] {
                appeals.fill(ILLEGAL);
                for cell in members(rows.legal(&scene, mover)) {
                    appeals[usize::from(cell)] = appeal(stored(reader, &scene, cell, mover)?);
                }
            }
            Ok(1)
        };
        // The system gives pages of zeros only once they are written to.
        let [mut white, mut black] = [(); 2].map(|()| vec![0; rows.count() * N]);
        let jobs = white.as_chunks_mut().0.iter_mut().zip(black.as_chunks_mut().0).enumerate();
        share(jobs, ROWS_A_BATCH, progress, reader, fill)?;
        Ok(Self { rows, appeals: [white, black] })
    }

    /// The appeal of a row's positions, by the last man's cell.
    #[inline(always)]
    pub fn row(&self, row: usize, mover: Side) -> &[Appeal; N] {
        &self.appeals[mover as usize].as_chunks().0[row]
    }

    /// The appeal of any one scene.
    #[inline(always)]
    pub fn of(&self, cells: [Cell; MOST_MEN], mover: Side) -> Appeal {
        let cell = usize::from(cells[self.rows.last()]);
        self.rows
            .find(cells)
            .map_or(ILLEGAL, |(row, turn)| self.row(row, mover)[usize::from(turn[cell])])
    }

    /// The row that holds a scene with its last man anywhere. It is on its way into the cache.
    #[inline(always)]
    pub fn fetch(&self, cells: [Cell; MOST_MEN], mover: Side) -> Option<Turned<'_, N>> {
        let (row, turn) = self.rows.find(cells)?;
        let row = self.row(row, mover);
        (0..N).step_by(32).for_each(|cell| prefetch(row, cell));
        Some((row, Some(turn).filter(|&turn| !std::ptr::eq(turn, &self.rows.referee.turns[0]))))
    }
}
