//! A position as its mover sees it, and the jumps that lead from it and to it.

use crate::game::Side;
use crate::games::knights::{Position, Ruleset, Squares, jump, leaps, squares};

/// The squares of one colour.
pub const LIGHT: Squares = Squares(0x55aa_55aa_55aa_55aa);

/// An unfinished position, with me to move.
#[derive(Clone, Copy)]
pub struct Node {
    pub me: Squares,
    pub you: Squares,
    /// The jumps that have been made since White last started a turn.
    pub phase: u32,
}

impl Node {
    pub fn of(position: &Position) -> Self {
        let (me, you) = position.me_and_you();
        Self { me, you, phase: phase(position.jumps, position.side, position.jumps_left) }
    }

    /// What no jump changes, since each adds to the phase, and adds or takes one knight on a light
    /// square. Nor does a reflection change it, since there is an even number of knights.
    #[inline(always)]
    pub fn parity(self) -> u32 {
        (((self.me | self.you) & LIGHT).count() + self.phase) % 2
    }

    /// Visits the node after each of my jumps to one of these squares.
    #[inline(always)]
    pub fn children(self, ruleset: Ruleset, targets: Squares, mut visit: impl FnMut(Self)) {
        let phase = if self.phase + 1 == 2 * ruleset.jumps { 0 } else { self.phase + 1 };
        for from in squares(self.me) {
            for to in squares(leaps(from) & targets) {
                let (me, you) = jump(self.me, self.you, from, to);
                visit(Self { me, you, phase }.turned_if_new(ruleset, phase));
            }
        }
    }

    /// Whether a node that has a jump to this one passes a test.
    #[inline(always)]
    pub fn any_parent(self, ruleset: Ruleset, mut test: impl FnMut(Self) -> bool) -> bool {
        let (Self { me, you, .. }, board) =
            (self.turned_if_new(ruleset, self.phase), ruleset.board);
        let phase = self.phase.checked_sub(1).unwrap_or(2 * ruleset.jumps - 1);
        let empty = board.all() & !(me | you);
        for from in squares(empty & !board.far()) {
            for to in squares(leaps(from) & (me | empty & !board.home())) {
                if test(Self { me: me & !to | from, you: you | to & empty, phase }) {
                    return true;
                }
            }
        }
        false
    }

    /// The sets as the other side sees them, if a turn starts in this phase.
    #[inline(always)]
    fn turned_if_new(self, Ruleset { board, jumps }: Ruleset, phase: u32) -> Self {
        let turned = Self { me: board.flip(self.you), you: board.flip(self.me), ..self };
        if phase == 0 || phase == jumps { turned } else { self }
    }
}

/// See [`Node::phase`].
#[inline(always)]
pub fn phase(jumps: u32, side: Side, jumps_left: u32) -> u32 {
    (side as u32 + 1) * jumps - jumps_left
}
