//! The rules of play.

use super::{Board, Square, Squares};
use crate::base::Value;
use crate::game::{Rules, Side};

/// A legal or finished position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(super) board: Board,
    pub(super) side: Side,
    /// White's pawns, then Black's.
    pub(super) pawns: [Squares; 2],
}

/// A step or a capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub(super) from: Square,
    pub(super) to: Square,
}

impl Position {
    pub(super) fn has_won(&self, side: Side) -> bool {
        self.pawns[side as usize].meets(self.board.goal(side))
            || self.pawns[side.opponent() as usize].count() == 0
    }

    /// The moves, in a position where nobody [has won](Self::has_won).
    fn pawn_moves(&self) -> impl Iterator<Item = Move> {
        let [mine, yours] = [self.side, self.side.opponent()].map(|side| self.pawns[side as usize]);
        self.board.squares().filter(move |&from| mine.has(from)).flat_map(move |from| {
            let rank = if self.side == Side::White { from.rank + 1 } else { from.rank - 1 };
            let files = from.file.saturating_sub(1)..self.board.files.min(from.file + 2);
            files.map(move |file| Move { from, to: Square { file, rank } }).filter(
                move |&Move { to, .. }| !mine.has(to) && yours.has(to) == (to.file != from.file),
            )
        })
    }
}

impl Rules for Position {
    type Move = Move;

    fn side(&self) -> Side {
        self.side
    }

    fn ending(&self) -> Option<Value> {
        if self.has_won(self.side) {
            return Some(Value::Win(0));
        }
        let lost = self.has_won(self.side.opponent()) || self.pawn_moves().next().is_none();
        lost.then_some(Value::Loss(0))
    }

    fn moves(&self) -> Vec<Move> {
        if self.ending().is_some() { Vec::new() } else { self.pawn_moves().collect() }
    }

    fn play(&self, Move { from, to }: Move) -> Self {
        let moved =
            |set: Squares| if set.has(from) { set.without(from).with(to) } else { set.without(to) };
        Self { pawns: self.pawns.map(moved), side: self.side.opponent(), ..*self }
    }

    fn passed(&self) -> Option<Self> {
        Some(Self { side: self.side.opponent(), ..*self })
    }

    fn captures(&self, Move { from, to }: Move) -> bool {
        from.file != to.file
    }
}
