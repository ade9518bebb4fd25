//! All the positions that differ only in the cell of one man, who is called **free**.
//!
//! A **setting** has the kings and the other men in place. Each cell that is left is a **lane**, so
//! one set of cells answers a question for all those positions at once.

use super::board::Board;
use super::cells::{Set, has, members, only};
use super::placement::{MOST_OTHERS, Placement};
use super::{Cell, EndingIndex, Man, Piece};
use crate::game::Side;

/// The numbering of the settings that share a pair of kings.
pub struct Settings {
    board: &'static Board,
    men: Vec<(Side, Piece)>,
    cells: Set,
    /// Which man is free.
    pub free: usize,
    /// The others, with their weights in a setting's number. A weight of 0 stands for no man.
    standing: [(usize, usize); 2],
    /// Whether they are identical. Then only the setting that has them in rising order is used.
    twins: bool,
    placements: Vec<Placement>,
}

impl Settings {
    pub fn new(index: &EndingIndex, free: usize) -> Self {
        let (men, geometry) = (index.placements.men().to_vec(), index.ending.geometry());
        let cells = usize::from(geometry.cells());
        let others: Vec<_> = (0..men.len()).filter(|&man| man != free).collect();
        let (standing, twins) = match others[..] {
            [first, second] => ([(first, cells), (second, 1)], men[first] == men[second]),
            [only] => ([(only, 1), (free, 0)], false),
            _ => ([(free, 0); 2], false),
        };
        let placement = |number: usize| {
            let mut placement = [0; MOST_OTHERS];
            for (man, weight) in standing.into_iter().filter(|it| it.1 > 0) {
                placement[man] = (number / weight % cells) as Cell;
            }
            placement
        };
        let count = if men.is_empty() { 0 } else { cells.pow(others.len() as u32) };
        let (board, placements) = (Board::of(geometry), (0..count).map(placement).collect());
        Self { board, men, cells: (1 << cells) - 1, free, standing, twins, placements }
    }

    /// How many numbers there are. Some are unused.
    pub fn len(&self) -> usize {
        self.placements.len()
    }

    /// The number of the setting that has these cells, in any order of identical men.
    #[inline(always)]
    pub fn number(&self, placement: Placement) -> usize {
        let [(first, high), (second, low)] = self.standing;
        let (a, b) = (placement[first % MOST_OTHERS], placement[second % MOST_OTHERS]);
        let (a, b) = if self.twins { (a.min(b), a.max(b)) } else { (a, b) };
        usize::from(a) * high + usize::from(b) * low
    }

    /// The cells of a number. That of the free man is 0.
    #[inline(always)]
    pub fn placement(&self, number: usize) -> Placement {
        self.placements[number]
    }

    /// The setting of a number, unless two men share a cell or the number is unused.
    #[inline(always)]
    pub fn get(&self, kings: [Cell; 2], number: usize) -> Option<Setting<'_>> {
        let placement = self.placement(number);
        let (mut occupied, mut standing) = (only(kings[0]) | only(kings[1]), 0);
        for (man, _) in self.standing.into_iter().filter(|it| it.1 > 0) {
            if has(occupied, placement[man]) {
                return None;
            }
            (occupied, standing) = (occupied | only(placement[man]), standing | 1 << man);
        }
        let setting = Setting { of: self, kings, placement, free: self.free, standing, occupied };
        (self.number(placement) == number).then_some(setting)
    }
}

/// The kings and the men that stand.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    of: &'a Settings,
    pub kings: [Cell; 2],
    pub placement: Placement,
    pub free: usize,
    /// A bit for each man that stands.
    standing: u8,
    pub occupied: Set,
}

/// What is left after a capture.
#[derive(Clone, Copy)]
pub struct Remainder {
    pub victim: usize,
    pub kings: [Cell; 2],
    pub placement: Placement,
}

/// Hears of the legal captures of a setting.
pub trait Captures {
    /// The lanes of interest after a capture that leaves the kings where they are.
    #[inline(always)]
    fn wanted(&mut self, _victim: usize, _after: &Setting) -> Set {
        Set::MAX
    }

    /// The same capture can be made in all these lanes.
    fn found(&mut self, lanes: Set, left: Remainder);
}

impl Setting<'_> {
    /// The men that stand, but for the kings, each with his place in the placement.
    #[inline(always)]
    pub fn men(&self) -> impl Iterator<Item = (usize, Man)> {
        (0..MOST_OTHERS).filter(|man| self.standing >> man & 1 == 1).map(
            #[inline(always)]
            |man| {
                let (side, piece) = self.of.men[man];
                (man, Man { side, piece, cell: self.placement[man] })
            },
        )
    }

    /// The cells on which the free man may stand.
    #[inline(always)]
    pub fn lanes(&self) -> Set {
        self.of.cells & !self.occupied
    }

    /// The cells that the men who stand hide from one cell.
    #[inline(always)]
    pub fn hidden(&self, from: Cell) -> Set {
        self.hidden_but_by(Side::White, from) | self.of.board.shadow(from, self.kings[0])
    }

    /// The same, if one side's king were not there.
    #[inline(always)]
    fn hidden_but_by(&self, king: Side, from: Cell) -> Set {
        let mut hidden = self.of.board.shadow(from, self.kings[king.opponent() as usize]);
        for (_, man) in self.men() {
            hidden |= self.of.board.shadow(from, man.cell);
        }
        hidden
    }

    /// The lanes in which a man attacks a cell: all but those in the way, or none.
    #[inline(always)]
    fn attacking(&self, man: Man, cell: Cell) -> Set {
        if !has(self.of.board.reach(man.piece, man.cell), cell) {
            return 0;
        }
        let line = self.of.board.between(man.cell, cell);
        if line & self.occupied == 0 { !line } else { 0 }
    }

    /// The lanes in which this side's king is attacked.
    #[inline(always)]
    pub fn checks(&self, side: Side) -> Set {
        let (king, (owner, piece)) = (self.kings[side as usize], self.of.men[self.free]);
        let mut lanes = 0;
        if owner != side {
            lanes = self.of.board.reach(piece, king) & !self.hidden(king);
        }
        for (_, man) in self.men() {
            lanes |= if man.side == side { 0 } else { self.attacking(man, king) };
        }
        lanes
    }

    /// The lanes that are legal positions with this side to move.
    #[inline(always)]
    pub fn legal(&self, mover: Side) -> Set {
        self.lanes() & !self.checks(mover.opponent())
    }

    /// Tells of each legal capture in these lanes, which must be legal.
    #[inline(always)]
    pub fn captures(&self, mover: Side, lanes: Set, hearer: &mut impl Captures) {
        let (board, (owner, free_piece)) = (self.of.board, self.of.men[self.free]);
        let king = self.kings[mover as usize];
        let steps = board.reach(Piece::King, king)
            & !board.reach(Piece::King, self.kings[mover.opponent() as usize]);
        for (victim, Man { cell, .. }) in self.men().filter(|it| it.1.side != mover) {
            let rest = self.without(victim);
            if has(steps, cell) {
                let mut after = Self { occupied: self.occupied ^ only(king), ..rest };
                after.kings[mover as usize] = cell;
                after.tell(victim, lanes & !after.checks(mover), hearer);
            }
            for (captor, man) in self.men().filter(|it| it.1.side == mover) {
                let clear = lanes & self.attacking(man, cell);
                if clear != 0 {
                    let mut after = Self { occupied: self.occupied ^ only(man.cell), ..rest };
                    after.placement[captor] = cell;
                    let wanted = clear & hearer.wanted(victim, &after);
                    after.tell(victim, wanted & !after.checks(mover), hearer);
                }
            }
            if owner == mover {
                let captors = lanes & board.reach(free_piece, cell) & !self.hidden(cell);
                if captors != 0 && !has(rest.checks(mover), cell) {
                    hearer.found(captors, rest.remainder(victim, cell));
                }
            }
        }
        if owner == mover {
            return;
        }
        // The man who takes the free one is then free in his place.
        let mut flights = lanes & steps;
        for (captor, Man { side, piece, cell }) in self.men() {
            if side != mover {
                flights &= !board.reach(piece, cell) | self.hidden_but_by(mover, cell);
                continue;
            }
            let after = Self { free: captor, ..self.without(captor) };
            let targets = lanes & board.reach(piece, cell) & hearer.wanted(self.free, &after);
            if targets != 0 {
                after.tell(self.free, targets & !self.hidden(cell) & !after.checks(mover), hearer);
            }
        }
        for cell in members(flights) {
            let mut left = self.remainder(self.free, cell);
            left.kings[mover as usize] = cell;
            hearer.found(only(cell), left);
        }
    }

    /// The position with the free man on a cell, as what a capture has left.
    #[inline(always)]
    pub fn remainder(&self, victim: usize, cell: Cell) -> Remainder {
        let mut placement = self.placement;
        placement[self.free % MOST_OTHERS] = cell;
        Remainder { victim, kings: self.kings, placement }
    }

    #[inline(always)]
    fn tell(&self, victim: usize, lanes: Set, hearer: &mut impl Captures) {
        for cell in members(lanes) {
            hearer.found(only(cell), self.remainder(victim, cell));
        }
    }

    #[inline(always)]
    fn without(&self, man: usize) -> Self {
        let occupied = self.occupied ^ only(self.placement[man]);
        Self { standing: self.standing & !(1 << man), occupied, ..*self }
    }
}
