//! What every step of the kernel reads: the shards of an ending, and where moves lead.

use std::sync::Arc;

use super::links::{Capture, KingMove};
use crate::base::CpuPath;
use crate::engine::counters::{Shard, shard_target};
use crate::game::Index;
use crate::games::cube::board::Board;
use crate::games::cube::kings::KingPair;
use crate::games::cube::placement::{Placement, turned};
use crate::games::cube::{Ending, EndingIndex};

/// See [`Kernel`](crate::engine::counters::Kernel).
pub struct EndingKernel {
    pub(in crate::games::cube) index: EndingIndex,
    pub(in crate::games::cube) board: &'static Board,
    pub(super) cpu: CpuPath,
    pub(in crate::games::cube) shards: Vec<Shard>,
    pub(in crate::games::cube) rows_per_shard: usize,
    /// The placement of each number.
    pub(super) placements: Vec<Placement>,
    /// Where the capture of each man leads.
    pub(in crate::games::cube) captures: Vec<Capture>,
    /// For each row and side, the moves of that side's king that lead into the row.
    pub(super) arrivals: Vec<[Vec<KingMove>; 2]>,
}

impl EndingKernel {
    /// `below` has the index of each ending that this one rests on.
    pub fn new(ending: Ending, below: &[Arc<EndingIndex>], cpu: CpuPath) -> Self {
        let index = EndingIndex::new(ending);
        let (rows, row_length) = (index.pairs.rows.len(), index.placements.count());
        let target = shard_target(2 * u128::from(index.slots()));
        let rows_per_shard = (target / 2 / u64::from(row_length)).max(1) as usize;
        let shard = |first_row: usize| {
            let len = rows_per_shard.min(rows - first_row) as u32 * row_length;
            Shard { first: first_row as u64 * u64::from(row_length), len, nodes: 2 * len }
        };
        Self {
            board: Board::of(ending.geometry()),
            cpu,
            shards: (0..rows).step_by(rows_per_shard).map(shard).collect(),
            rows_per_shard,
            placements: (0..row_length).map(|number| index.placements.placement(number)).collect(),
            captures: Capture::all(&index, below),
            arrivals: KingMove::all(&index, rows_per_shard),
            index,
        }
    }

    /// The memory that the kernel of this index takes.
    pub(crate) fn bytes(index: &EndingIndex) -> f64 {
        // The tables of the geometry and the kings' moves.
        const FIXED: usize = 600 << 10;
        (FIXED + index.placements.count() as usize * size_of::<Placement>()) as f64
    }

    /// A shard's rows, each with the number in the shard of its first slot.
    #[inline(always)]
    pub(super) fn rows(&self, shard: usize) -> impl Iterator<Item = (u32, &KingPair)> {
        let rows = self.index.pairs.rows[shard * self.rows_per_shard..].iter();
        (0..).step_by(self.placements.len()).zip(rows.take(self.rows_per_shard))
    }

    /// How many symmetries leave a slot's men as they are, or `None` if a mirror image has the slot.
    #[inline(always)]
    pub(super) fn self_images(
        &self,
        row: &KingPair,
        number: u32,
        placement: Placement,
    ) -> Option<u8> {
        let mut same = 1;
        for mirror in &row.mirrors {
            let image = self.index.placements.number(turned(placement, mirror));
            if image < number {
                return None;
            }
            same += u8::from(image == number);
        }
        Some(same)
    }
}
