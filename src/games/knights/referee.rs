//! Knight Break, from tables of squares that are filled by counting files and ranks.
//!
//! This second statement of the rules shares no code with the first, so that it can check it.

use super::{Board, Jump, Position};
use crate::base::{Value, ones};
use crate::game::Side;
use crate::games::knights::Squares;

/// A position as the referee holds it. Bit `8 * rank + file` is a square, for both colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KnightState {
    /// The knights of the side to move.
    pub mover: u64,
    /// The other side's knights.
    pub waiter: u64,
    /// The side to move.
    pub side: Side,
    /// The jumps that remain of this turn.
    pub jumps_left: u32,
}

/// The rules for one board and one length of turn.
pub struct KnightReferee {
    board: Board,
    jumps: u32,
    squares: u64,
    /// Each set of files, turned left to right.
    mirrored_files: [u8; 256],
    /// The squares that are a knight's move from each square.
    reach: [u64; 64],
    /// The same from each set of files on each rank.
    reach_of_rank: Box<[[u64; 256]; 8]>,
    /// The first square of each side's far rank.
    goal_start: [u32; 2],
}

impl KnightReferee {
    /// The referee of games on this board with so many jumps a turn.
    pub fn new(board: Board, jumps: u32) -> Self {
        let on_board = |square: &u32| square % 8 < board.width() && square / 8 < board.height();
        let reach: [u64; 64] = std::array::from_fn(|from| {
            let from = from as u32;
            let apart = |to: u32| ((from % 8).abs_diff(to % 8), (from / 8).abs_diff(to / 8));
            let targets =
                (0..64).filter(on_board).filter(|&to| matches!(apart(to), (1, 2) | (2, 1)));
            if on_board(&from) { targets.map(|to| 1 << to).sum() } else { 0 }
        });
        let goal_start = [8 * (board.height() - 1), 0];
        let reach_of_rank = Box::new(std::array::from_fn(|rank| {
            std::array::from_fn(|files| {
                ones((files as u64) << (8 * rank)).fold(0, |all, square| all | reach[square])
            })
        }));
        let squares = (0..64).filter(on_board).map(|square| 1 << square).sum();
        let mirrored_files = std::array::from_fn(|files| {
            let held = (0..board.width()).filter(|file| files >> file & 1 == 1);
            held.map(|file| 1 << (board.width() - 1 - file)).sum()
        });
        Self { board, jumps, squares, mirrored_files, reach, reach_of_rank, goal_start }
    }

    /// The jumps of a whole turn.
    pub fn jumps_a_turn(&self) -> u32 {
        self.jumps
    }

    /// The state of a position of this game.
    pub fn state(&self, position: &Position) -> KnightState {
        let &Position { white, black, side, jumps_left, .. } = position;
        let (mover, waiter) = if side == Side::White { (white, black) } else { (black, white) };
        KnightState { mover: mover.0, waiter: waiter.0, side, jumps_left }
    }

    /// The position that a state stands for.
    #[inline(always)]
    pub fn position(&self, state: KnightState) -> Position {
        let KnightState { mover, waiter, side, jumps_left } = state;
        let (white, black) = if side == Side::White { (mover, waiter) } else { (waiter, mover) };
        Position {
            board: self.board,
            jumps: self.jumps,
            jumps_left,
            side,
            white: Squares(white),
            black: Squares(black),
        }
    }

    /// The rank on which a side wins.
    #[inline(always)]
    pub fn goal(&self, side: Side) -> u64 {
        ((1 << self.board.width()) - 1) << self.goal_start[side as usize]
    }

    /// The squares where a side's knights may stand while the game goes on.
    pub fn ground(&self, side: Side) -> u64 {
        self.squares & !self.goal(side)
    }

    /// A set of squares turned left to right.
    #[inline(always)]
    pub fn mirrored(&self, set: u64) -> u64 {
        u64::from_le_bytes(set.to_le_bytes().map(|files| self.mirrored_files[usize::from(files)]))
    }

    /// The squares that are a knight's move from one square.
    #[inline(always)]
    pub fn reach(&self, square: usize) -> u64 {
        self.reach[square % 64]
    }

    /// The squares that are a knight's move from any of a set.
    #[inline(always)]
    pub fn attacked_by(&self, knights: u64) -> u64 {
        let ranks = self.reach_of_rank.iter().zip(knights.to_le_bytes());
        ranks.fold(0, |all, (reach, files)| all | reach[usize::from(files)])
    }

    /// The squares from which a side would attack a far square that these defenders leave empty.
    #[inline(always)]
    pub fn winning_posts(&self, side: Side, defenders: u64) -> u64 {
        let empty_files = (!defenders >> self.goal_start[side as usize]) as u8;
        self.reach_of_rank[self.goal_start[side as usize] as usize / 8 % 8]
            [usize::from(empty_files)]
    }

    /// Whether the mover can win with this jump.
    #[inline(always)]
    pub fn mover_threatens(&self, state: KnightState) -> bool {
        state.mover & self.winning_posts(state.side, state.waiter) != 0
    }

    /// The waiter's knights that attack an empty square of their far rank.
    #[inline(always)]
    pub fn attackers(&self, state: KnightState) -> u64 {
        state.waiter & self.winning_posts(state.side.opponent(), state.mover)
    }

    /// Whether no knight of an unfinished position attacks an empty square of its far rank.
    #[inline(always)]
    pub fn is_calm(&self, state: KnightState) -> bool {
        !self.mover_threatens(state) && self.attackers(state) == 0
    }

    /// The value for the side to move, if the game is over.
    pub fn ending(&self, state: KnightState) -> Option<Value> {
        if state.mover & self.goal(state.side) != 0 {
            Some(Value::Win(0))
        } else if state.waiter & self.goal(state.side.opponent()) != 0 {
            Some(Value::Loss(0))
        } else {
            (state.mover == 0).then_some(Value::Draw)
        }
    }

    /// Every jump, by from-square and then by to-square. A finished position has none.
    pub fn jumps(&self, state: KnightState) -> impl Iterator<Item = Jump> {
        let knights = if self.ending(state).is_some() { 0 } else { state.mover };
        ones(knights).flat_map(move |from| {
            ones(self.reach(from) & !state.mover)
                .map(move |to| Jump { from: from as u8, to: to as u8 })
        })
    }

    /// The state after one of [`KnightReferee::jumps`].
    #[inline(always)]
    pub fn play(&self, state: KnightState, jump: Jump) -> KnightState {
        let (from, to) = (1 << jump.from, 1 << jump.to);
        let (mover, waiter) = if state.waiter & to == 0 {
            (state.mover - from + to, state.waiter)
        } else {
            (state.mover - from, state.waiter - to)
        };
        self.after_jump(KnightState { mover, waiter, ..state })
    }

    /// Uses up a jump, once its knights have been moved.
    #[inline(always)]
    pub fn after_jump(&self, state: KnightState) -> KnightState {
        if state.jumps_left > 1 {
            KnightState { jumps_left: state.jumps_left - 1, ..state }
        } else {
            let (KnightState { mover, waiter, .. }, side) = (state, state.side.opponent());
            KnightState { mover: waiter, waiter: mover, side, jumps_left: self.jumps }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Numbering, Rules, Tier};
    use crate::games::knights::KnightTier;

    #[test]
    fn the_referee_and_the_game_agree_through_random_games_on_every_board() {
        let mut random = fastrand::Rng::with_seed(11);
        for board in Board::every().flat_map(|board| [board; 20]) {
            let (jumps, knights) = (random.u32(1..=3), random.u32(1..=board.most_knights()));
            let legal = KnightTier::new(board, jumps, knights).numbering();
            let referee = KnightReferee::new(board, jumps);
            assert_eq!(referee.ground(Side::White), (board.all() & !board.far()).0);
            let mut position = legal.position(0, random.u128(..legal.numbers())).unwrap();
            for _ in 0..40 {
                let state = referee.state(&position);
                assert_eq!(referee.position(state), position);
                assert_eq!(referee.mirrored(state.mover), board.mirror(Squares(state.mover)).0);
                assert_eq!(referee.ending(state), position.ending());
                assert_eq!(referee.jumps(state).collect::<Vec<_>>(), position.moves());
                let Some(jump) = random.choice(position.moves()) else { break };
                assert_eq!(referee.is_calm(state), board.is_calm(position.white, position.black));
                position = position.play(jump);
                assert_eq!(referee.position(referee.play(state, jump)), position);
            }
        }
    }
}
