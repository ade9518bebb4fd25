//! Positions and turns as the generator holds them: the mover always plays upward.

use crate::game::Side;
use crate::games::knights::{Board, Jump, Position, Squares, jump};

/// The fixed facts of one game.
#[derive(Clone, Copy)]
pub struct Arena {
    pub board: Board,
    /// The jumps of a whole turn.
    pub jumps: u32,
    /// Every square.
    pub all: Squares,
    /// The mover's home rank.
    pub home: Squares,
}

/// An unfinished or bare position, and which of its sides is trying to win.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node {
    pub me: Squares,
    pub you: Squares,
    /// The jumps that remain of this turn.
    pub left: u32,
    /// Whether the mover is the attacker.
    pub attacking: bool,
}

/// The jumps of one turn, last first. A jump from a square to itself is no jump.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turn(pub [[u8; 2]; 3]);

/// Some jumps of mine, and both sets after them.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub turn: Turn,
    pub me: Squares,
    pub you: Squares,
}

impl Arena {
    /// The game on this board with so many jumps a turn.
    #[inline(always)]
    pub fn new(board: Board, jumps: u32) -> Self {
        Self { board, jumps, all: board.all(), home: board.home() }
    }

    /// The game that a position belongs to.
    pub fn of(position: &Position) -> Self {
        Self::new(position.board, position.jumps)
    }

    /// The node that a whole turn from `node` leads to.
    #[inline(always)]
    pub fn after(&self, node: Node, step: &Step) -> Node {
        let (me, you) = (self.board.flip(step.you), self.board.flip(step.me));
        Node { me, you, left: self.jumps, attacking: !node.attacking }
    }

    /// The lesser of a node and its mirror image, and whether that is the image.
    #[inline(always)]
    pub fn fold(&self, node: Node) -> (Node, bool) {
        let (me, you) = (self.board.mirror(node.me), self.board.mirror(node.you));
        if (me, you) < (node.me, node.you) {
            (Node { me, you, ..node }, true)
        } else {
            (node, false)
        }
    }

    /// The turn, mirrored if so asked.
    pub fn mirror_if(&self, mirrored: bool, turn: Turn) -> Turn {
        let mirror = |square: u8| square & 56 | (self.board.width() as u8 - 1 - square % 8);
        if mirrored { Turn(turn.0.map(|jump| jump.map(mirror))) } else { turn }
    }

    /// The position of a node, with this side to move.
    pub fn position(&self, node: Node, side: Side) -> Position {
        let Self { board, jumps, .. } = *self;
        let (white, black) = match side {
            Side::White => (node.me, node.you),
            Side::Black => (board.flip(node.you), board.flip(node.me)),
        };
        Position { board, jumps, jumps_left: node.left, side, white, black }
    }

    /// The jumps of a turn by this side, in the order of play and as they look on the board.
    pub fn jumps_of(&self, turn: Turn, side: Side) -> Vec<Jump> {
        let top = 8 * (self.board.height() as u8 - 1);
        let place = |at: u8| if side == Side::White { at } else { top - (at & 56) + at % 8 };
        turn.jumps().map(|[from, to]| Jump { from: place(from), to: place(to) }).collect()
    }
}

impl Node {
    /// The node of an unfinished position.
    pub fn of(position: &Position, attacker: Side) -> Self {
        let (me, you) = position.me_and_you();
        Self { me, you, left: position.jumps_left, attacking: position.side == attacker }
    }

    /// A number that spreads nodes evenly. Nothing relies on it being unique.
    #[inline(always)]
    pub fn scatter(&self) -> u64 {
        let fold = |a: u64, b: u64| {
            let product = u128::from(a) * u128::from(b);
            product as u64 ^ (product >> 64) as u64
        };
        let mine = fold(self.me.0 ^ 0x243f_6a88_85a3_08d3, 0x9e37_79b9_7f4a_7c15);
        fold(mine ^ self.you.0 ^ u64::from(self.attacking), 0xbf58_476d_1ce4_e5b9)
    }
}

impl Turn {
    /// The from-square and to-square of each jump, in the order of play.
    pub fn jumps(self) -> impl Iterator<Item = [u8; 2]> {
        self.0.into_iter().rev().filter(|[from, to]| from != to)
    }
}

impl Step {
    /// No jump yet.
    #[inline(always)]
    pub fn none(node: Node) -> Self {
        Self { turn: Turn::default(), me: node.me, you: node.you }
    }

    /// One legal jump more, made with `left` jumps in hand.
    #[inline(always)]
    pub fn then(&self, left: u32, from: Squares, to: Squares) -> Self {
        let mut turn = self.turn;
        turn.0[left as usize - 1] = [from.first() as u8, to.first() as u8];
        let (me, you) = jump(self.me, self.you, from, to);
        Self { turn, me, you }
    }

    /// Plays a turn that was found for this node. One that bares the board may be short.
    pub fn made(node: Node, turn: Turn) -> Self {
        (1..=node.left).rev().fold(Self::none(node), |step, left| {
            let [from, to] = turn.0[left as usize - 1];
            if from == to { step } else { step.then(left, Squares::at(from), Squares::at(to)) }
        })
    }

    /// Plays a turn that was legal somewhere on this board, if it is a whole and legal turn here.
    #[inline(always)]
    pub fn replay(node: Node, turn: Turn) -> Option<Self> {
        let (mut me, mut you, mut legal) = (node.me, node.you, true);
        for [from, to] in turn.0[..node.left as usize].iter().copied().rev() {
            let (from, to) = (Squares::at(from), Squares::at(to));
            legal &= (me & from).any() & (me & to).is_empty();
            (me, you) = jump(me, you, from, to);
        }
        legal.then_some(Self { turn, me, you })
    }
}
