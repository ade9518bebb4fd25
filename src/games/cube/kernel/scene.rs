//! What the few men of an ending attack, worked out once for both sides to move.

use super::EndingKernel;
use crate::game::Side;
use crate::games::cube::board::Board;
use crate::games::cube::cells::{Set, has, only};
use crate::games::cube::placement::{MOST_OTHERS, Placement};
use crate::games::cube::{Cell, Piece};

/// Two kings and a placement of the other men.
pub struct Scene<'a> {
    board: &'a Board,
    men: &'a [(Side, Piece)],
    pub kings: [Cell; 2],
    pub placement: Placement,
    pub occupied: Set,
    /// What each man attacks. Lines run on through the enemy king, which cannot flee along them.
    pub attacks: [Set; MOST_OTHERS],
    /// What each side attacks with all its men.
    guarded: [Set; 2],
}

impl<'a> Scene<'a> {
    /// `None` if two men share a cell.
    #[inline(always)]
    pub fn new(kernel: &'a EndingKernel, kings: [Cell; 2], placement: Placement) -> Option<Self> {
        let (board, men) = (kernel.board, kernel.index.placements.men());
        let mut occupied = only(kings[0]) | only(kings[1]);
        let mut guarded = [board.reach(Piece::King, kings[0]), board.reach(Piece::King, kings[1])];
        let mut attacks = [0; MOST_OTHERS];
        for (man, &(side, piece)) in (0..MOST_OTHERS).zip(men) {
            let from = placement[man];
            if has(occupied, from) {
                return None;
            }
            occupied |= only(from);
            let mut hidden = board.shadow(from, kings[side as usize]);
            for (other, &blocker) in placement.iter().enumerate() {
                if other != man && other < men.len() {
                    hidden |= board.shadow(from, blocker);
                }
            }
            attacks[man] = board.reach(piece, from) & !hidden;
            guarded[side as usize] |= attacks[man];
        }
        Some(Self { board, men, kings, placement, occupied, attacks, guarded })
    }

    /// Whether this side's king is attacked.
    #[inline(always)]
    pub fn in_check(&self, side: Side) -> bool {
        has(self.guarded[side.opponent() as usize], self.kings[side as usize])
    }

    /// The cells next to the mover's king that no enemy attacks, whoever stands on them.
    #[inline(always)]
    pub fn flights(&self, mover: Side) -> Set {
        let steps = self.board.reach(Piece::King, self.kings[mover as usize]);
        steps & !self.guarded[mover.opponent() as usize]
    }

    /// The cells on which the mover's man from this cell would leave its king out of check.
    #[inline(always)]
    pub fn shelter(&self, mover: Side, from: Cell) -> Set {
        let (king, mut shelter) = (self.kings[mover as usize], Set::MAX);
        for (&(side, piece), &cell) in self.men.iter().zip(&self.placement) {
            if side != mover && has(self.board.reach(piece, king), cell) {
                let line = self.board.between(king, cell);
                if line & self.occupied & !only(from) == 0 {
                    shelter &= line | only(cell);
                }
            }
        }
        shelter
    }
}
