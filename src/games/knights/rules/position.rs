//! The rules of play.

use std::hint::select_unpredictable;

use crate::base::Value;
use crate::game::{Rules, Side};
use crate::games::knights::{Board, Squares, leaps, squares};

/// A legal or finished position. Whoever fills in the fields must keep it so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The board.
    pub board: Board,
    /// The jumps of a whole turn.
    pub jumps: u32,
    /// The jumps that remain of this turn, at least one.
    pub jumps_left: u32,
    /// The side to move.
    pub side: Side,
    /// White's knights.
    pub white: Squares,
    /// Black's knights.
    pub black: Squares,
}

/// One jump, between squares numbered `8 * rank + file`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Jump {
    /// The square that the knight leaves.
    pub from: u8,
    /// The square that it lands on.
    pub to: u8,
}

impl Position {
    /// The mover's knights and the opponent's, as they stand on the board.
    pub fn mover_and_waiter(&self) -> (Squares, Squares) {
        match self.side {
            Side::White => (self.white, self.black),
            Side::Black => (self.black, self.white),
        }
    }

    /// The mover's knights and the opponent's, turned so that the mover plays upward.
    #[inline(always)]
    pub fn me_and_you(&self) -> (Squares, Squares) {
        let pick = |white: Squares, black: Squares| {
            select_unpredictable(self.side == Side::White, white, self.board.flip(black))
        };
        (pick(self.white, self.black), pick(self.black, self.white))
    }

    /// Every legal position that has a jump to this one, which must be legal or bare.
    pub fn parents(&self) -> Vec<Self> {
        let (board, mut parents) = (self.board, Vec::new());
        let (side, jumps_left) = match self.jumps_left == self.jumps {
            true => (self.side.opponent(), 1),
            false => (self.side, self.jumps_left + 1),
        };
        let before = Self { side, jumps_left, ..*self };
        let (me, you) = before.me_and_you();
        let empty = board.all() & !(me | you);
        for from in squares(empty & !board.far()) {
            let steps = squares(leaps(from) & me).map(|to| (me ^ to | from, you));
            let captures =
                squares(leaps(from) & empty & !board.home()).map(|to| (me | from, you | to));
            parents.extend(steps.chain(captures).map(|(white, black)| {
                let as_white = Self { white, black, side: Side::White, ..before };
                if side == Side::White { as_white } else { as_white.colours_swapped() }
            }));
        }
        parents
    }

    /// The position turned left to right, which has the same value.
    pub fn mirrored(&self) -> Self {
        Self { white: self.board.mirror(self.white), black: self.board.mirror(self.black), ..*self }
    }
}

impl Rules for Position {
    type Move = Jump;

    fn side(&self) -> Side {
        self.side
    }

    #[inline]
    fn ending(&self) -> Option<Value> {
        let (me, you) = self.me_and_you();
        if (me & self.board.far()).any() {
            Some(Value::Win(0))
        } else if (you & self.board.home()).any() {
            Some(Value::Loss(0))
        } else {
            (me.is_empty()).then_some(Value::Draw)
        }
    }

    fn moves(&self) -> Vec<Jump> {
        if self.ending().is_some() {
            return Vec::new();
        }
        let (mover, _) = self.mover_and_waiter();
        let number = |square: Squares| square.first() as u8;
        let mut jumps = Vec::with_capacity(32);
        for from in squares(mover) {
            let targets = squares(leaps(from) & self.board.all() & !mover);
            jumps.extend(targets.map(|to| Jump { from: number(from), to: number(to) }));
        }
        jumps
    }

    fn play(&self, jump: Jump) -> Self {
        let (mover, waiter) = self.mover_and_waiter();
        let (from, to) = (Squares::at(jump.from), Squares::at(jump.to));
        let (mover, waiter) = super::squares::jump(mover, waiter, from, to);
        let (white, black) = match self.side {
            Side::White => (mover, waiter),
            Side::Black => (waiter, mover),
        };
        let (side, jumps_left) = match self.jumps_left {
            1 => (self.side.opponent(), self.jumps),
            left => (self.side, left - 1),
        };
        Self { white, black, side, jumps_left, ..*self }
    }

    fn passed(&self) -> Option<Self> {
        Some(Self { side: self.side.opponent(), jumps_left: self.jumps, ..*self })
    }

    fn passers(&self) -> impl Iterator<Item = Self> {
        (1..=self.jumps).map(|jumps_left| Self { side: self.side.opponent(), jumps_left, ..*self })
    }

    fn turn(&self) -> (u32, u32) {
        (self.jumps_left, self.jumps)
    }

    fn captures(&self, jump: Jump) -> bool {
        (self.white | self.black).has(jump.to)
    }

    fn colours_swapped(&self) -> Self {
        let (white, black) = (self.board.flip(self.black), self.board.flip(self.white));
        Self { white, black, side: self.side.opponent(), ..*self }
    }

    fn images(&self) -> Vec<Self> {
        vec![*self, self.mirrored()]
    }
}
