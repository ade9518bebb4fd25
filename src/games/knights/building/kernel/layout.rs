//! The cuts between shards, and where each row starts in its shard.

use super::layer::Layer;
use crate::base::{Error, Portable, Result, prefetch};
use crate::engine::counters::{Shard, shard_target};
use crate::games::knights::tables::calm::MOST_ROWS;
use crate::games::knights::tables::combinations::Ranker;
use crate::games::knights::{CalmIndex, KnightTier, Ruleset, Squares};

/// A row that has nodes. Its numbers count from the start of its shard.
#[derive(Clone, Copy)]
pub struct RowStart {
    pub you: Squares,
    pub slot: u32,
    pub node: u32,
}

/// The same, as other shards find it.
#[derive(Clone, Copy, Default)]
pub struct Address {
    pub shard: u32,
    pub slot: u32,
    pub node: u32,
}

pub struct Layout {
    shards: Vec<Shard>,
    rows: Vec<RowStart>,
    /// Each shard's first row, and then the total.
    first_rows: Vec<usize>,
    /// By the row's number.
    addresses: Vec<Address>,
    most_free: u32,
}

impl Layout {
    pub fn new(tier: KnightTier) -> Result<Self> {
        let ruleset = Ruleset { board: tier.board, jumps: tier.jumps };
        let too_large = || {
            let knights = tier.knights;
            Error::Resources(format!(
                "{knights} knights a side are past the index's limits on this board; choose fewer"
            ))
        };
        if CalmIndex::row_count(tier) > MOST_ROWS {
            return Err(too_large());
        }
        // At first each row holds its own lengths, since the cuts depend on their sum.
        let mut rows = Vec::with_capacity(CalmIndex::row_count(tier) as usize * 17 / 32);
        let mut most_free = 2;
        for row in CalmIndex::rows(tier).flatten() {
            let nodes = Layer::with_left(ruleset, row.you, 0, tier.jumps).end();
            if nodes >= 1 << 29 {
                return Err(too_large());
            } else if nodes > 0 {
                rows.push(RowStart { you: row.you, slot: row.len(0) as u32, node: nodes as u32 });
                most_free = most_free.max(row.free.count()).max(row.guards.count());
            }
        }
        let target = shard_target(rows.iter().map(|row| u128::from(row.node)).sum());

        let (mut shards, mut first_rows) = (Vec::new(), vec![0]);
        let mut open = Shard { first: 0, len: 0, nodes: 0 };
        for (number, row) in rows.iter_mut().enumerate() {
            if open.nodes > 0 && u64::from(open.nodes + row.node) > target {
                shards.push(open);
                first_rows.push(number);
                open = Shard { first: open.first + u64::from(open.len), len: 0, nodes: 0 };
            }
            let start = RowStart { slot: open.len, node: open.nodes, ..*row };
            (open.len, open.nodes) = (open.len + row.slot, open.nodes + row.node);
            *row = start;
        }
        shards.push(open);
        first_rows.push(rows.len());

        let mut addresses = vec![Address::default(); CalmIndex::row_count(tier) as usize];
        for (shard, bounds) in (0..).zip(first_rows.windows(2)) {
            for &RowStart { you, slot, node } in &rows[bounds[0]..bounds[1]] {
                let number = CalmIndex::row_number(Portable, Ranker::get(), tier.board, you);
                addresses[number] = Address { shard, slot, node };
            }
        }
        Ok(Self { shards, rows, first_rows, addresses, most_free })
    }

    pub fn shards(&self) -> &[Shard] {
        &self.shards
    }

    /// The most places that any row chooses among.
    pub fn most_free(&self) -> u32 {
        self.most_free
    }

    #[inline(always)]
    pub fn rows(&self, shard: usize) -> &[RowStart] {
        &self.rows[self.first_rows[shard]..self.first_rows[shard + 1]]
    }

    /// Where a row that has nodes starts.
    #[inline(always)]
    pub fn address(&self, row_number: usize) -> Address {
        self.addresses[row_number]
    }

    /// Tells that a row's address will be asked for soon.
    #[inline(always)]
    pub fn prefetch(&self, row_number: usize) {
        prefetch(&self.addresses, row_number);
    }
}

/// Drops the rows before the last one that has `started`, which the first is known to have.
#[inline(always)]
pub fn skip_to(rows: &[RowStart], started: impl Fn(&RowStart) -> bool) -> &[RowStart] {
    let mut reach = 4;
    while rows.get(reach).is_some_and(&started) {
        reach *= 8;
    }
    &rows[rows[..reach.min(rows.len())].partition_point(started) - 1..]
}
