//! What all threads share: for each pair of kings, its moves and how far its positions are settled.
//!
//! Wins have odd distances and losses even ones. So a pass of wins reads only the news of other rows
//! and writes `unwon`, a pass of losses does not write it, and no thread waits for another.

use std::ops::Range;
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::moves::{Strides, Turn};
use super::news::Item;
use crate::base::lock;
use crate::game::Side;
use crate::games::cube::cells::Set;
use crate::games::cube::kernel::links::KingStep;
use crate::games::cube::setting::Settings;
use crate::games::cube::{Cell, EndingKernel, Piece};

pub const SIDES: [Side; 2] = [Side::White, Side::Black];

/// For each side to move, the lanes of each setting.
type Planes = [Vec<Set>; 2];

/// What a row has settled at one distance, for each side to move.
#[derive(Default)]
pub struct News {
    pub distance: u32,
    pub items: [Vec<Item>; 2],
}

/// The positions with one pair of kings. Unlike its table, it holds all their mirror images.
pub struct Row {
    pub kings: [Cell; 2],
    /// Each side's steps, those that need no turn first.
    pub steps: [Vec<KingStep>; 2],
    /// The legal positions that are not settled.
    pub open: Mutex<Planes>,
    /// Those and the lost ones, so that a move to any of them is a way out.
    unwon: RwLock<Planes>,
    /// Of the latest pass of losses and of wins.
    news: [RwLock<News>; 2],
}

impl Row {
    /// Opens every legal position.
    pub fn open_all(&self, settings: &Settings) {
        let mut legal: Planes = SIDES.map(|_| Vec::with_capacity(settings.len()));
        for setting in (0..settings.len()).map(|number| settings.get(self.kings, number)) {
            for (plane, side) in legal.iter_mut().zip(SIDES) {
                plane.push(setting.as_ref().map_or(0, |it| it.legal(side)));
            }
        }
        (*lock(&self.open), *write(&self.unwon)) = (legal.clone(), legal);
    }

    pub fn unwon(&self) -> RwLockReadGuard<'_, Planes> {
        read(&self.unwon)
    }

    /// The news of a distance, if the row has any.
    pub fn news(&self, distance: u32) -> Option<RwLockReadGuard<'_, News>> {
        Some(read(&self.news[distance as usize % 2])).filter(|news| news.distance == distance)
    }

    /// Settles some lanes of one plane, and makes them news.
    pub fn settle(&self, plane: usize, distance: u32, items: Vec<Item>) {
        let close = |sets: &mut [Set]| {
            items.iter().for_each(|item| sets[usize::from(item.setting)] &= !item.lanes);
        };
        close(&mut lock(&self.open)[plane]);
        if distance % 2 == 1 {
            close(&mut write(&self.unwon)[plane]);
        }
        let news = &mut *write(&self.news[distance as usize % 2]);
        if news.distance != distance {
            *news = News { distance, ..News::default() };
        }
        news.items[plane] = items;
    }
}

fn read<T>(lock: &RwLock<T>) -> RwLockReadGuard<'_, T> {
    lock.read().unwrap_or_else(PoisonError::into_inner)
}

fn write<T>(lock: &RwLock<T>) -> RwLockWriteGuard<'_, T> {
    lock.write().unwrap_or_else(PoisonError::into_inner)
}

/// One ending.
pub struct Rows {
    /// It gives the table's shards, its weights, and where captures lead.
    pub kernel: EndingKernel,
    pub settings: Settings,
    pub strides: Strides,
    /// For each symmetry of the board.
    pub turns: Vec<Turn>,
    pub rows: Vec<Row>,
}

impl Rows {
    /// The free man is the last and weakest, on whose cell a value depends least, unless he has a
    /// twin. Twins that both stand need only half the settings.
    pub fn free_man(men: &[(Side, Piece)]) -> usize {
        match men {
            [first, second, third] if second == third && first != second => 0,
            _ => men.len().saturating_sub(1),
        }
    }

    /// Rows in which nothing is open yet.
    pub fn new(kernel: EndingKernel) -> Self {
        let (index, men) = (&kernel.index, kernel.index.placements.men());
        let free = Self::free_man(men);
        let row = |row: usize| Row {
            kings: index.pairs.rows[row].kings,
            steps: SIDES.map(|side| {
                let mut steps: Vec<_> = KingStep::all(index, row, side).collect();
                steps.sort_by_key(|step| step.back);
                steps
            }),
            open: Mutex::default(),
            unwon: RwLock::default(),
            news: Default::default(),
        };
        Self {
            settings: Settings::new(index, free),
            strides: Strides::new(index, men.get(free).map_or(Piece::King, |man| man.1)),
            turns: index.pairs.symmetries.iter().map(Turn::new).collect(),
            rows: (0..index.pairs.rows.len()).map(row).collect(),
            kernel,
        }
    }

    /// The rows of one of the table's shards.
    pub fn of_shard(&self, shard: usize) -> Range<usize> {
        let first = shard * self.kernel.rows_per_shard;
        first..self.rows.len().min(first + self.kernel.rows_per_shard)
    }
}
