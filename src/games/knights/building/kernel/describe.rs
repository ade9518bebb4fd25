//! The entries that need no solving, and the weight of each entry.

use super::KnightKernel;
use super::batch::{BATCH, Batch};
use crate::base::{Bits, Code, Outcome, Task};
use crate::games::knights::tables::calm::Row;
use crate::games::knights::tables::combinations::in_order;

/// Fills in the short wins, which are never announced.
pub struct Describe<'a> {
    pub kernel: &'a KnightKernel,
    pub shard: usize,
    pub codes: &'a mut [Code],
    pub weights: &'a mut [u8],
}

impl Task for Describe<'_> {
    #[inline(always)]
    fn run(self, bits: impl Bits) {
        let Self { kernel, shard, codes, weights } = self;
        let (ruleset, len) = (kernel.ruleset, kernel.layout.shards()[shard].len);
        let mut batch = Batch::new();
        for start in kernel.layout.rows(shard) {
            let row = Row::new(ruleset.board, start.you);
            let weight = if ruleset.board.mirror(row.you) == row.you { 1 } else { 2 };
            let (mut choices, mut slot) = (in_order(row.spare, row.len(0)), start.slot);
            while batch.fill(bits, &row, &mut choices) {
                for left in 1..=ruleset.jumps {
                    if left == ruleset.jumps {
                        batch.mark_short_replies(ruleset, row.you);
                    } else {
                        batch.mark_short_wins(ruleset, row.you, left);
                    }
                    let first = ((left - 1) * len + slot) as usize;
                    weights[first..][..batch.len].fill(weight);
                    for (code, &mark) in codes[first..][..batch.len].iter_mut().zip(&batch.marks) {
                        *code = if mark > 0 {
                            Code::new(Outcome::Win, mark.into())
                        } else {
                            Code::DRAW
                        };
                    }
                }
                slot += BATCH as u32;
            }
        }
    }
}
