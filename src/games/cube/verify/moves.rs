//! The best move of every position in a row, from the grids of an ending and of those below it.

use std::collections::BTreeMap;

use super::grid::{Appeal, Grid, ILLEGAL, Turned};
use super::rows::Rows;
use crate::base::{Progress, Result, Silent};
use crate::game::{Side, Slot, Tier};
use crate::games::cube::cells::members;
use crate::games::cube::referee::Scene;
use crate::games::cube::{Cell, Ending, EndingIndex, MOST_MEN};
use crate::store::Reader;
use crate::tablebase::{OpenTable, Prober, Shelf};

const CACHE_BYTES: usize = 16 << 20;

/// The cells of a scene's men.
type Cells = [Cell; MOST_MEN];

/// The slot of a scene whose men are in the order of the ending's name.
#[inline(always)]
pub fn slot(index: &EndingIndex, [white, black, others @ ..]: Cells, mover: Side) -> Slot {
    Slot { plane: mover as usize, index: index.locate([white, black], others) }
}

#[inline(always)]
fn moved(cells: Cells, man: usize, to: Cell) -> Cells {
    std::array::from_fn(|nth| if nth == man { to } else { cells[nth] })
}

#[inline(always)]
fn removed(cells: Cells, man: usize) -> Cells {
    std::array::from_fn(|nth| if nth < man { cells[nth] } else { cells[(nth + 1) % MOST_MEN] })
}

/// The last man's moves of one shape.
struct Stride<const N: usize> {
    /// How far the cell that he reaches and those that he passes lie from his own, plus `N`.
    to: usize,
    through: Vec<usize>,
    /// `ILLEGAL` where he has no such move.
    from: [Appeal; N],
}

impl<const N: usize> Stride<N> {
    fn all(rows: &Rows) -> Vec<Self> {
        let mut shapes = BTreeMap::new();
        for from in 0..rows.referee.cells {
            for route in rows.referee.routes(rows.last_piece(), from) {
                let offset = |cell| N + usize::from(cell) - usize::from(from);
                let shape = (offset(route.to), members(route.through).map(offset).collect());
                shapes.entry(shape).or_insert([ILLEGAL; N])[usize::from(from)] = Appeal::MAX;
            }
        }
        shapes.into_iter().map(|((to, through), from)| Self { to, through, from }).collect()
    }
}

/// All values that the proof of one ending reads.
pub struct Grids<'a, const N: usize> {
    pub own: Grid<'a, N>,
    /// By the man who is captured. Bare kings have none.
    below: Vec<Option<Grid<'a, N>>>,
    strides: Vec<Stride<N>>,
}

impl<'a, const N: usize> Grids<'a, N> {
    /// The memory that they take.
    pub fn bytes(rows: &Rows) -> u64 {
        let below = rows.without(rows.last()).map_or(0, |below| Grid::<N>::bytes(&below));
        Grid::<N>::bytes(rows) + (rows.last() as u64 - 1) * below
    }

    pub fn new(
        rows: Rows<'a>,
        open: &OpenTable<Ending>,
        shelf: &Shelf,
        progress: &dyn Progress,
    ) -> Result<Self> {
        progress.begin(&format!("unpacking {}", open.tier.name()), Some(rows.count() as u64));
        let (referee, last, mut below) = (rows.referee, rows.last(), vec![None, None]);
        let probed = |prober: &mut Prober, row: &Scene, cell, mover| {
            prober.value(&referee.position(&row.with(last - 1, cell), mover))
        };
        for rows in (2..=last).map(|victim| rows.without(victim)) {
            progress.go_on()?;
            below.push(
                rows.map(|rows| Grid::new(rows, &Silent, || shelf.prober(CACHE_BYTES), probed))
                    .transpose()?,
            );
        }
        let strides = Stride::all(&rows);
        let own = Grid::new(
            rows,
            progress,
            || Reader::new(CACHE_BYTES),
            #[inline(always)]
            |reader, row, cell, mover| {
                let slot = slot(&open.index, moved(row.cells(), last, cell), mover);
                Ok(reader.get(&open.table, slot)?.value())
            },
        )?;
        Ok(Self { own, below, strides })
    }

    /// For each cell of a row's last man, the most appealing position that a move leads to.
    #[inline(always)]
    pub fn best_moves(&self, row: usize, scene: &Scene, mover: Side) -> [Appeal; N] {
        let (referee, last, cells) = (self.own.rows.referee, self.own.rows.last(), scene.cells());
        let (men, taken, next) = (scene.men(), scene.without(last).occupied(), mover.opponent());
        let victims = (2..last).filter(|&victim| men[victim].side != mover);
        // The rows that the other men's moves lead to, with the cells where the last is in the way.
        let (mut best, mut offers) = ([ILLEGAL; N], Vec::<(Turned<N>, u128)>::with_capacity(64));
        for (nth, &man) in men[..last].iter().enumerate().filter(|(_, it)| it.side == mover) {
            for route in referee.routes(man.piece, man.cell) {
                if (route.through | 1 << route.to) & taken == 0
                    && let Some(row) = self.own.fetch(moved(cells, nth, route.to), next)
                {
                    offers.push((row, route.through));
                }
            }
            for victim in victims.clone() {
                if let (Some(way), Some(grid)) =
                    (referee.way(man, men[victim], taken), &self.below[victim])
                {
                    let after = removed(moved(cells, nth, cells[victim]), victim);
                    offers.extend(grid.fetch(after, next).map(|row| (row, way)));
                }
            }
            for route in
                referee.threats(man.piece, man.cell).iter().filter(|_| men[last].side != mover)
            {
                if (route.through | 1 << route.to) & taken == 0 {
                    let best = &mut best[usize::from(route.to)];
                    *best = self.after_capture(scene, (nth, route.to), last).max(*best);
                }
            }
        }
        if men[last].side == mover {
            for victim in victims {
                let offer = self.after_capture(scene, (last, cells[victim]), victim);
                for route in referee.threats(men[last].piece, cells[victim]) {
                    let best = &mut best[usize::from(route.to)];
                    *best = if route.through & taken == 0 { offer } else { ILLEGAL }.max(*best);
                }
            }
            best = self.with_strides(best, self.own.row(row, next), taken);
        }
        for ((row, turn), way) in offers {
            let mut offer = *row;
            if let Some(turn) = turn {
                offer
                    .iter_mut()
                    .zip(turn)
                    .for_each(|(offer, &cell)| *offer = row[usize::from(cell) % N]);
            }
            members(way).for_each(|cell| offer[usize::from(cell) % N] = ILLEGAL);
            merge(&mut best, &offer, Appeal::max);
        }
        best
    }

    /// Weighs the last man's quiet moves, a shape at a time.
    #[inline(always)]
    fn with_strides(&self, mut best: [Appeal; N], after: &[Appeal; N], taken: u128) -> [Appeal; N] {
        let (after, mut free) = ([[ILLEGAL; N], *after, [ILLEGAL; N]], [[Appeal::MAX; N]; 3]);
        members(taken).for_each(|cell| free[1][usize::from(cell)] = ILLEGAL);
        for stride in &self.strides {
            let mut offer = stride.from;
            merge(&mut offer, &after.as_flattened()[stride.to..], Appeal::min);
            for &passed in &stride.through {
                merge(&mut offer, &free.as_flattened()[passed..], Appeal::min);
            }
            merge(&mut best, &offer, Appeal::max);
        }
        best
    }

    /// The appeal of the position after one man has captured another on this cell.
    #[inline(always)]
    fn after_capture(&self, scene: &Scene, (captor, cell): (usize, Cell), victim: usize) -> Appeal {
        let (referee, mover) = (self.own.rows.referee, scene.men()[captor].side);
        match &self.below[victim] {
            Some(grid) => {
                grid.of(removed(moved(scene.cells(), captor, cell), victim), mover.opponent())
            }
            None if referee.in_check(&scene.with(captor, cell).without(victim), mover) => ILLEGAL,
            None => 0,
        }
    }
}

#[inline(always)]
fn merge<const N: usize>(
    own: &mut [Appeal; N],
    other: &[Appeal],
    pick: impl Fn(Appeal, Appeal) -> Appeal,
) {
    let other = &other[..N];
    for cell in 0..N {
        own[cell] = pick(own[cell], other[cell]);
    }
}
