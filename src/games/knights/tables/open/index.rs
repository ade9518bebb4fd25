//! The perfect hash over the open starts of a tier, with the mirror removed.
//!
//! A slot is the start of a siege, plus the start of a row, plus a rank. Of a siege and its mirror
//! image only one is kept, and a symmetric siege keeps both twins.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use super::directory::{Directory, Draft};
use super::sets::Sets;
use super::siege::{Row, Siege};
use crate::base::{Bits, CpuPath, Portable, Result};
use crate::game::{Index, Side, Slot};
use crate::games::knights::generator::arena::Arena;
use crate::games::knights::tables::combinations::{Ranker, unrank};
use crate::games::knights::{KnightTier, Position, Squares};

/// With more sets a side than about this, a tier is past the limits on its directory and its slots.
pub const MOST_SETS: u64 = 1 << 38;

/// The index of one table of open starts.
pub struct OpenIndex {
    pub(crate) arena: Arena,
    pub(crate) sets: Sets,
    pub(crate) directory: Directory,
    cpu: CpuPath,
}

impl OpenIndex {
    /// The index that has this directory, if the bytes are one.
    pub fn read(tier: KnightTier, directory: Arc<[u8]>, cpu: CpuPath) -> Option<Self> {
        let (arena, sets) = (Arena::new(tier.board, tier.jumps), Sets::of(tier));
        Some(Self { arena, sets, directory: Directory::read(directory, sets.count())?, cpu })
    }

    /// Works the directory out, on this thread.
    pub fn new(tier: KnightTier) -> Result<Self> {
        let (arena, sets) = (Arena::new(tier.board, tier.jumps), Sets::of(tier));
        let cpu = CpuPath::chosen()?;
        let bytes = Draft::count(cpu, &arena, sets, 0..sets.count()).into_bytes();
        Ok(Self::read(tier, bytes.into(), cpu).expect("a draft is a directory"))
    }

    /// The row of an open start at which you are to move, with its first slot. Your set must be one
    /// that tables keep. There is none only if the directory is false.
    #[inline(always)]
    pub fn row_of(&self, bits: impl Bits, me: Squares, you: Squares) -> Option<(Row, u64)> {
        let slots = self.directory.of_set(self.sets.number(bits, you))?.slots;
        let siege = Siege::new(&self.arena, you);
        let own = siege.row_of(me);
        let place = siege.rows(
            #[inline(always)]
            |row, place| if row == own { Break(place) } else { Continue(()) },
        );
        let first = slots.start + place.break_value()?;
        (first + own.len(you.count()) <= slots.end).then_some((own, first))
    }
}

impl Index for OpenIndex {
    type Position = Position;

    fn slots(&self) -> u64 {
        self.directory.slots()
    }

    fn slot(&self, position: &Position) -> Slot {
        let (board, (mover, waiter)) = (self.arena.board, position.me_and_you());
        let found = self.cpu.call(
            #[inline(always)]
            |bits| {
                let (me, you) = board.unmirrored(board.flip(waiter), board.flip(mover));
                let (row, first) = self.row_of(bits, me, you)?;
                Some(first + row.offset(bits, Ranker::get(), me))
            },
        );
        Slot { plane: 0, index: found.unwrap_or(u64::MAX) }
    }

    fn position(&self, slot: Slot) -> Option<Position> {
        let listed = self.directory.of_slot(slot.index).filter(|_| slot.plane == 0)?;
        let (you, place) = (self.sets.set(listed.number), slot.index - listed.slots.start);
        let knights = you.count();
        let me = Siege::new(&self.arena, you).rows(|row, first| {
            if place - first >= row.len(knights) {
                return Continue(());
            }
            Break(row.guards | row.free.chosen(Portable, unrank(place - first, row.spare(knights))))
        });
        let Arena { board, jumps, .. } = self.arena;
        let (white, black) = (board.flip(you), board.flip(me.break_value()?));
        Some(Position { board, jumps, jumps_left: jumps, side: Side::White, white, black })
    }
}
