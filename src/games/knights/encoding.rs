//! Positions as planes of bytes and jumps as numbered actions, for programs that learn.
//!
//! Both are seen from the mover's side: Black's board is turned top to bottom, and files stay. The
//! first plane has the mover's knights and the second the other's, rank by rank. The actions are
//! eight more such planes, one for each of [`LEAPS`], which mark the square that a knight leaves.

use super::rules::notation::expect_legal;
use super::{Board, Jump, Position, Squares, Variant, squares};
use crate::base::{Error, Result};
use crate::game::{Rules, Side};

/// Steps in files and in ranks, clockwise. So leap `7 - n` is the mirror image of leap `n`.
const LEAPS: [(i32, i32); 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

/// The place in [`LEAPS`] of each step in files and in ranks, counted from -2.
const LEAP_OF_STEP: [[usize; 5]; 5] = {
    let (mut table, mut leap) = ([[0; 5]; 5], 0);
    while leap < LEAPS.len() {
        table[(LEAPS[leap].0 + 2) as usize][(LEAPS[leap].1 + 2) as usize] = leap;
        leap += 1;
    }
    table
};

/// The bits of each byte as bytes, the lowest first.
static BITS_AS_BYTES: [[u8; 8]; 256] = {
    let (mut table, mut at) = ([[0; 8]; 256], 0);
    while at < 256 * 8 {
        table[at / 8][at % 8] = ((at / 8) >> (at % 8) & 1) as u8;
        at += 1;
    }
    table
};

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

    /// Fills in a position's planes.
    pub fn write(self, position: &Position, planes: &mut [u8]) {
        let (me, you) = position.me_and_you();
        self.spread(&[me, you], planes);
    }

    /// Fills in the mask of a position's legal actions.
    pub fn write_legal(self, position: &Position, mask: &mut [u8]) {
        let me = if position.ending().is_some() { Squares::NONE } else { position.me_and_you().0 };
        let Squares(targets) = self.board.all() & !me;
        let mut leaping = [Squares::NONE; 8];
        for (knights, (aside, ahead)) in leaping.iter_mut().zip(LEAPS) {
            let files = if aside > 0 { 0xff >> aside } else { 0xff << -aside };
            let step = 8 * ahead + aside;
            let sources = if step > 0 { targets >> step } else { targets << -step };
            *knights = me & Squares(sources & u64::from_le_bytes([files; 8]));
        }
        self.spread(&leaping, mask);
    }

    /// Writes sets as planes. With the width a constant, a rank is one or two stores.
    fn spread(self, sets: &[Squares], planes: &mut [u8]) {
        fn by_ranks<const WIDTH: usize>(sets: &[Squares], height: u32, planes: &mut [u8]) {
            let mut ranks = planes.as_chunks_mut::<WIDTH>().0.iter_mut();
            for set in sets {
                for (&files, rank) in set.0.to_le_bytes()[..height as usize].iter().zip(&mut ranks)
                {
                    rank.copy_from_slice(&BITS_AS_BYTES[usize::from(files)][..WIDTH]);
                }
            }
        }
        let write = match self.board.width() {
            3 => by_ranks::<3>,
            4 => by_ranks::<4>,
            5 => by_ranks::<5>,
            6 => by_ranks::<6>,
            7 => by_ranks::<7>,
            _ => by_ranks::<8>,
        };
        write(sets, self.board.height(), planes);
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
        let set = |plane: &[u8]| -> Squares {
            squares(board.all())
                .zip(plane)
                .filter_map(|(at, &byte)| (byte == 1).then_some(at))
                .sum()
        };
        let (mine, yours) = planes.split_at(self.area());
        let (me, you) = (set(mine), set(yours));
        if let Some(shared) = squares(me & you).next() {
            let (rank, file) = (shared.first() / 8, shared.first() % 8);
            return Err(Error::input(format!("both planes have a knight at [{rank}, {file}]")));
        }
        let upward =
            Position { board, jumps, jumps_left, side: Side::White, white: me, black: you };
        let position = if side == Side::White { upward } else { upward.colours_swapped() };
        expect_legal(position).map_err(|mistake| {
            mistake.reworded(|why| format!("the planes show `{position}`, where {why}"))
        })
    }

    /// The file and the rank of a square as a side sees it, or the other way round.
    fn as_seen_by(self, side: Side, (file, rank): (i32, i32)) -> (i32, i32) {
        (file, if side == Side::White { rank } else { self.board.height() as i32 - 1 - rank })
    }

    /// The action of a side's jump.
    fn action(self, side: Side, jump: Jump) -> usize {
        let [(file, rank), (to_file, to_rank)] = [jump.from, jump.to]
            .map(|square| self.as_seen_by(side, ((square % 8).into(), (square / 8).into())));
        let leap = LEAP_OF_STEP[(to_file - file + 2) as usize][(to_rank - rank + 2) as usize];
        leap * self.area() + (rank * self.board.width() as i32 + file) as usize
    }

    /// The action of each legal jump, in the order of [`Rules::moves`].
    pub fn legal(self, position: &Position) -> impl Iterator<Item = usize> {
        position.moves().into_iter().map(move |jump| self.action(position.side, jump))
    }

    /// The jump that an action of this side stands for, unless it leaves the board.
    pub fn jump(self, side: Side, action: usize) -> Option<Jump> {
        let (width, height) = (self.board.width() as i32, self.board.height() as i32);
        let ((aside, ahead), place) =
            (LEAPS.get(action / self.area())?, (action % self.area()) as i32);
        let (from, to) =
            ((place % width, place / width), (place % width + aside, place / width + ahead));
        let number = |square| {
            let (file, rank) = self.as_seen_by(side, square);
            (8 * rank + file) as u8
        };
        let is_on_board = (0..width).contains(&to.0) && (0..height).contains(&to.1);
        is_on_board.then(|| Jump { from: number(from), to: number(to) })
    }

    /// Whether such a [jump](Self::jump) is legal in a position that is not finished.
    pub fn allows(position: &Position, jump: Jump) -> bool {
        let (mover, _) = position.mover_and_waiter();
        mover.has(jump.from) && !mover.has(jump.to)
    }
}
