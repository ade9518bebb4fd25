//! Positions as planes of bytes and jumps as numbered actions, for programs that learn.
//!
//! Both are seen from the mover's side: Black's board is turned top to bottom, and files stay. The
//! first plane has the mover's knights and the second the other's, rank by rank. The actions are
//! eight more such planes, one for each of [`LEAPS`], which mark the square that a knight leaves.

use super::rules::notation::expect_legal;
use super::{Board, Position, Variant, squares};
use crate::base::{Error, Result};
use crate::game::{Rules, Side};

/// Steps in files and in ranks, clockwise. So leap `7 - n` is the mirror image of leap `n`.
const LEAPS: [(i32, i32); 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

/// The planes and actions of one board and length of turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    board: Board,
    jumps: u32,
}

impl Encoding {
    /// That of a game.
    pub fn of_game(game: Variant) -> Option<Self> {
        game.tiers().next().map(|tier| Self { board: tier.board, jumps: tier.jumps })
    }

    /// That of a position's game.
    pub fn of_position(position: &Position) -> Self {
        Self { board: position.board, jumps: position.jumps }
    }

    /// That of the game with one jump a turn whose planes have this size.
    pub fn of_size(ranks: usize, files: usize) -> Result<Self> {
        let board = Board::new(files.min(99) as u32, ranks.min(99) as u32).ok_or_else(|| {
            Error::input(format!(
                "the planes have {ranks} ranks and {files} files, but a board has 4 to 8 ranks \
                 and 3 to 8 files"
            ))
        })?;
        Ok(Self { board, jumps: 1 })
    }

    /// The planes, ranks and files of one position.
    pub fn shape(self) -> [usize; 3] {
        [2, self.board.height() as usize, self.board.width() as usize]
    }

    /// The number of actions, legal or not.
    pub fn actions(self) -> usize {
        LEAPS.len() * self.area()
    }

    /// The jumps of a turn.
    pub fn jumps(self) -> u32 {
        self.jumps
    }

    fn area(self) -> usize {
        (self.board.width() * self.board.height()) as usize
    }

    /// Where a square lies in a plane.
    fn place(self, square: u64) -> usize {
        let number = square.trailing_zeros();
        (number / 8 * self.board.width() + number % 8) as usize
    }

    /// Appends a position's planes.
    pub fn write(self, position: &Position, planes: &mut Vec<u8>) {
        let (me, you) = position.me_and_you();
        for set in [me, you] {
            planes.extend(squares(self.board.all()).map(|square| u8::from(set & square != 0)));
        }
    }

    /// The legal or finished position that has these planes, which must be of the right size.
    pub fn read(self, planes: &[u8], side: Side, jumps_left: u32) -> Result<Position> {
        let Self { board, jumps } = self;
        if !(1..=jumps).contains(&jumps_left) {
            let most = if jumps == 1 {
                "1, unless the game is named".into()
            } else {
                format!("1 to {jumps}")
            };
            return Err(Error::input(format!("the jumps left must be {most}")));
        }
        if planes.iter().fold(0, |all, byte| all | byte) > 1 {
            return Err(Error::input("planes may hold only 0 and 1"));
        }
        let set = |plane: &[u8]| -> u64 {
            squares(board.all()).zip(plane).map(|(square, &byte)| square * u64::from(byte)).sum()
        };
        let (mine, yours) = planes.split_at(self.area());
        let (me, you) = (set(mine), set(yours));
        if let Some(shared) = squares(me & you).next() {
            let (rank, file) = (shared.trailing_zeros() / 8, shared.trailing_zeros() % 8);
            return Err(Error::input(format!("both planes have a knight at [{rank}, {file}]")));
        }
        let upward =
            Position { board, jumps, jumps_left, side: Side::White, white: me, black: you };
        let position = if side == Side::White { upward } else { upward.colours_swapped() };
        expect_legal(position).map_err(|mistake| {
            mistake.reworded(|why| format!("the planes show `{position}`, where {why}"))
        })
    }

    /// The action that leads from one position to the next, if a jump does.
    pub fn action(self, before: &Position, after: &Position) -> Option<usize> {
        let ((me, you), (later_me, later_you)) =
            (before.me_and_you(), Position { side: before.side, ..*after }.me_and_you());
        let (from, to) = (me & !later_me, later_me & !me | you & !later_you);
        let [start, end] = [from, to].map(|square| square.trailing_zeros() as i32);
        let step = (end % 8 - start % 8, end / 8 - start / 8);
        Some(LEAPS.iter().position(|&leap| leap == step)? * self.area() + self.place(from))
    }

    /// The action of each legal jump.
    pub fn legal(self, position: &Position) -> impl Iterator<Item = usize> {
        let jumps = position.moves().into_iter();
        jumps.filter_map(move |jump| self.action(position, &position.play(jump)))
    }
}
