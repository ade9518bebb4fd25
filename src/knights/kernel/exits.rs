//! The worth of moves that leave the graph: captures, and jumps to positions that are no nodes.

use super::KnightKernel;
use crate::game::{Bits, Lookup, Score, Slot};
use crate::knights::calm::Row;
use crate::knights::evaluate::{self, Stored};
use crate::knights::squares;

/// What is left of a row once one of your knights is taken. Its calm positions are one row of the
/// table below, in mid-turn and at the start of your turn alike.
#[derive(Clone, Copy, Default)]
struct Remainder {
    guards: u64,
    hot: u64,
    /// Whether the table below keeps the mirror image of this row.
    mirrored: bool,
    kept_free: u64,
    kept_start: u64,
}

/// Rates the exits of one row at a time.
pub struct Exits<'a, B, L> {
    kernel: &'a KnightKernel,
    bits: B,
    below: &'a mut L,
    you: u64,
    /// By the square of the knight that is taken.
    remainders: [Remainder; 64],
}

impl<'a, B: Bits, L: Lookup> Exits<'a, B, L> {
    #[inline(always)]
    pub fn new(kernel: &'a KnightKernel, bits: B, below: &'a mut L) -> Self {
        Self { kernel, bits, below, you: 0, remainders: [Remainder::default(); 64] }
    }

    #[inline(always)]
    pub fn enter_row(&mut self, you: u64) {
        self.you = you;
        let Some(index) = self.kernel.below.first() else { return };
        let board = self.kernel.turn.board;
        let image = board.mirror(you);
        for victim in squares(you) {
            let (rest, rest_image) = (you ^ victim, image ^ board.mirror(victim));
            let kept = rest.min(rest_image);
            self.remainders[victim.trailing_zeros() as usize] = Remainder {
                guards: board.besieged(rest),
                hot: board.hot(rest),
                mirrored: rest_image < rest,
                kept_free: Row::new(board, kept).free,
                kept_start: index.row_start(self.bits, kept),
            };
        }
    }

    /// The worth of the capture between these two squares.
    #[inline(always)]
    pub fn capture(&mut self, me: u64, ends: u64, left: u32) -> Score {
        let (turn, me) = (self.kernel.turn, me & !ends);
        let rest = &self.remainders[(self.you & ends).trailing_zeros() as usize % 64];
        if me & rest.hot | rest.guards & !me != 0 || me == 0 {
            return self.search(me, self.you & !ends, left);
        }
        let kept = std::hint::select_unpredictable(rest.mirrored, turn.board.mirror(me), me);
        let offset = self.kernel.ranker.rank(self.bits.extract(kept, rest.kept_free));
        let index = rest.kept_start + offset;
        if left == 1 {
            self.below.get(0, Slot { plane: turn.jumps as usize - 1, index }).before_their_move()
        } else {
            self.below.get(0, Slot { plane: left as usize - 2, index }).before_own_move()
        }
    }

    /// The worth of any jump that has led to these sets, from which only captures bring calm.
    #[inline(always)]
    pub fn search(&mut self, me: u64, you: u64, left: u32) -> Score {
        evaluate::after_jump(self.kernel.turn, me, you, left, self)
    }
}

impl<B: Bits, L: Lookup> Stored for Exits<'_, B, L> {
    #[inline(always)]
    fn calm(&mut self, me: u64, you: u64, jumps_left: u32) -> Score {
        let table = (self.you.count_ones() - you.count_ones() - 1) as usize;
        self.below.get(table, self.kernel.below[table].locate(self.bits, me, you, jumps_left))
    }
}
