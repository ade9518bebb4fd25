//! How many positions each slot stands for.

use super::EndingKernel;
use crate::games::cube::Cell;
use crate::games::cube::cells::{has, only};
use crate::games::cube::placement::{MOST_OTHERS, Placement};

impl EndingKernel {
    /// Sets the weights of a shard's slots: the images of each position, if it is legal.
    pub(super) fn weigh(&self, shard: usize, weights: &mut [u8]) {
        let symmetries = self.index.pairs.symmetries.len() as u8;
        let (white, black) = weights.split_at_mut(self.shards[shard].len as usize);
        for (first, row) in self.rows(shard) {
            let slots = white[first as usize..].iter_mut().zip(&mut black[first as usize..]);
            for ((number, &placement), (white, black)) in (0..).zip(&self.placements).zip(slots) {
                let weight = match self.self_images(row, number, placement) {
                    None => 0,
                    Some(1) => symmetries,
                    Some(same) => symmetries / same,
                };
                let legal =
                    if weight > 0 { self.may_move(row.kings, placement) } else { [false; 2] };
                (*white, *black) = (weight * u8::from(legal[0]), weight * u8::from(legal[1]));
            }
        }
    }

    /// Whether the position is legal with each side to move. This is far less work than a scene.
    #[inline(always)]
    fn may_move(&self, kings: [Cell; 2], placement: Placement) -> [bool; 2] {
        let men = (0..MOST_OTHERS).zip(self.index.placements.men());
        let (mut occupied, mut apart) = (only(kings[0]) | only(kings[1]), true);
        for (man, _) in men.clone() {
            apart &= !has(occupied, placement[man]);
            occupied |= only(placement[man]);
        }
        let mut legal = [apart; 2];
        for (man, &(side, piece)) in men {
            let (king, cell) = (kings[side.opponent() as usize], placement[man]);
            if has(self.board.reach(piece, king), cell) {
                legal[side as usize] &= self.board.between(king, cell) & occupied != 0;
            }
        }
        legal
    }
}
