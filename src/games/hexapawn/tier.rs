//! The tables, and the index of each.

use super::{Board, Position, Squares};
use crate::base::Result;
use crate::game::{Index, Rules, Side, Slot, Tabulated, Tier};

const SIDES: [Side; 2] = [Side::White, Side::Black];

/// One table: the positions with so many pawns of each colour. It has a plane for each side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PawnTier {
    pub(super) board: Board,
    pub(super) pawns: [u8; 2],
}

impl Tier for PawnTier {
    type Position = Position;
    type Index = PawnIndex;

    fn name(&self) -> String {
        format!("{}-{}v{}", self.game().replace(':', "-"), self.pawns[0], self.pawns[1])
    }

    fn game(&self) -> String {
        self.board.to_string()
    }

    fn planes(&self) -> usize {
        SIDES.len()
    }

    /// The capture of a side's last pawn ends the game, so no table has none.
    fn below(&self) -> Vec<Self> {
        let [white, black] = self.pawns;
        let fewer = [[white - 1, black], [white, black - 1]].into_iter();
        fewer.filter(|pawns| !pawns.contains(&0)).map(|pawns| Self { pawns, ..*self }).collect()
    }

    fn index(&self) -> Result<PawnIndex> {
        let sets = SIDES.map(|side| {
            let (pawns, mut sets) = (self.pawns[side as usize], vec![Squares::default()]);
            for square in self.board.squares().filter(|&it| !self.board.goal(side).has(it)) {
                let growing = sets.iter().filter(|set| set.count() < pawns);
                sets.extend(growing.map(|set| set.with(square)).collect::<Vec<_>>());
            }
            sets.retain(|set| set.count() == pawns);
            sets
        });
        Ok(PawnIndex { board: self.board, sets })
    }
}

impl Tabulated for Position {
    type Tier = PawnTier;

    fn table(&self) -> Option<PawnTier> {
        Some(PawnTier { board: self.board, pawns: self.pawns.map(Squares::count) })
    }
}

/// A slot for each pair of sets. It is unused if they clash, or if the game is over there.
pub struct PawnIndex {
    board: Board,
    /// For each colour, every set that its pawns can stand on, in rising order.
    sets: [Vec<Squares>; 2],
}

impl Index for PawnIndex {
    type Position = Position;

    fn slots(&self) -> u64 {
        (self.sets[0].len() * self.sets[1].len()) as u64
    }

    fn slot(&self, position: &Position) -> Slot {
        let [white, black] =
            [0, 1].map(|side| self.sets[side].partition_point(|&set| set < position.pawns[side]));
        Slot { plane: position.side as usize, index: (white * self.sets[1].len() + black) as u64 }
    }

    fn position(&self, slot: Slot) -> Option<Position> {
        let (index, blacks) = (slot.index as usize, self.sets[1].len());
        let pawns = [*self.sets[0].get(index / blacks)?, self.sets[1][index % blacks]];
        let position = Position { board: self.board, side: SIDES[slot.plane], pawns };
        (!pawns[0].meets(pawns[1]) && position.ending().is_none()).then_some(position)
    }
}
