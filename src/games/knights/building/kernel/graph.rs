//! What every step of the kernel reads: the layout of a tier, and the tables of its board.

use std::sync::Arc;

use super::edges::EdgeTable;
use super::layout::Layout;
use crate::base::{CpuPath, Result};
use crate::games::knights::tables::combinations::{Ranker, Unranker};
use crate::games::knights::{CalmIndex, KnightIndex, KnightTier, Ruleset};

/// See [`Kernel`](crate::engine::counters::Kernel).
pub struct KnightKernel {
    pub(super) ruleset: Ruleset,
    pub(super) knights: u32,
    pub(super) cpu: CpuPath,
    pub(super) below: Vec<Arc<CalmIndex>>,
    pub(super) layout: Layout,
    pub(super) edges: EdgeTable,
    pub(super) ranker: &'static Ranker,
    pub(super) unranker: Unranker,
}

impl KnightKernel {
    /// `below` has the index of each tier that this one rests on.
    pub fn new(tier: KnightTier, below: Vec<Arc<KnightIndex>>, cpu: CpuPath) -> Result<Self> {
        let below = below.iter().map(|index| index.calm().clone()).collect();
        let ruleset = Ruleset { board: tier.board, jumps: tier.jumps };
        let layout = Layout::new(tier)?;
        let unranker = Unranker::new(layout.most_free(), tier.knights);
        let edges = EdgeTable::new(tier.board);
        let (knights, ranker) = (tier.knights, Ranker::get());
        Ok(Self { ruleset, knights, cpu, below, layout, edges, ranker, unranker })
    }

    /// The memory that a tier's kernel takes, at most.
    pub(crate) fn bytes(tier: KnightTier) -> f64 {
        let places = (tier.board.all() & !tier.board.far()).count();
        // Each row has an address, and the unmirrored half have a start too.
        20.5 * CalmIndex::row_count(tier) as f64 + Unranker::bytes(places, tier.knights) as f64
    }
}
