//! Many games of Knight Break, stepped at once by numbered actions.

use super::encoding::own;
use super::{Encoding, Position};
use crate::base::{Error, Result, Value};
use crate::game::{Rules, Side};
use crate::games::knights::{self, Jump};

/// Games on one board, with one length of turn. Each array has a row for each game.
pub struct Boards {
    encoding: knights::Encoding,
    /// For White and for Black, the jump of each action that stays on the board.
    jumps: [Vec<Option<Jump>>; 2],
    starts: Vec<knights::Position>,
    now: Vec<knights::Position>,
}

impl Boards {
    /// So many games from each of these starts, of which there must be some.
    pub fn new(starts: impl Iterator<Item = Position>, copies: usize) -> Result<Self> {
        let starts = of_one_game(starts)?.repeat(copies);
        let first = starts.first().ok_or_else(|| Error::input("give at least one position"))?;
        let encoding = knights::Encoding::of_position(first);
        let jumps = [Side::White, Side::Black]
            .map(|side| (0..encoding.actions()).map(|it| encoding.jump(side, it)).collect());
        Ok(Self { encoding, jumps, now: starts.clone(), starts })
    }

    /// The planes and actions of their game.
    pub fn encoding(&self) -> Encoding {
        Encoding(self.encoding)
    }

    /// Where each game starts.
    pub fn starts(&self) -> impl ExactSizeIterator<Item = Position> {
        self.starts.iter().map(|&start| start.into())
    }

    /// Where each game stands.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Position> {
        self.now.iter().map(|&position| position.into())
    }

    /// Puts a position of the same game on each board.
    pub fn set_up(&mut self, positions: impl Iterator<Item = Position>) -> Result<()> {
        let both = of_one_game(self.starts().chain(positions))?;
        if both.len() != 2 * self.now.len() {
            return Err(Error::input("give one position for each board"));
        }
        self.now = both[self.now.len()..].to_vec();
        Ok(())
    }

    /// Fills in the planes.
    pub fn write_planes(&self, planes: &mut [u8]) {
        let rows = planes.chunks_exact_mut(self.encoding.shape().iter().product());
        self.now.iter().zip(rows).for_each(|(position, row)| self.encoding.write(position, row));
    }

    /// Fills in the masks of legal actions.
    pub fn write_legal(&self, masks: &mut [u8]) {
        let rows = self.now.iter().zip(masks.chunks_exact_mut(self.encoding.actions()));
        rows.for_each(|(position, row)| self.encoding.write_legal(position, row));
    }

    /// The jumps that remain of each turn.
    pub fn jumps_left(&self) -> Vec<u8> {
        self.now.iter().map(|position| position.jumps_left as u8).collect()
    }

    /// 1 where White is to move.
    pub fn white_to_move(&self) -> Vec<u8> {
        self.now.iter().map(|position| u8::from(position.side == Side::White)).collect()
    }

    /// 1 where the game is over.
    pub fn done(&self) -> Vec<u8> {
        self.now.iter().map(|position| u8::from(position.ending().is_some())).collect()
    }

    /// Makes a jump in each game that is not over, and gives 1 where it wins, and then
    /// [`Boards::done`]. If an action is not legal, nothing changes, and the error has its row.
    pub fn step(
        &mut self,
        actions: impl Iterator<Item = i64>,
    ) -> Result<[Vec<u8>; 2], (usize, Error)> {
        let mut next = self.now.clone();
        let [mut won, mut done] = [0, 1].map(|mark| vec![mark; next.len()]);
        for (row, (position, action)) in next.iter_mut().zip(actions).enumerate() {
            if position.ending().is_some() {
                continue;
            }
            let jumps = &self.jumps[usize::from(position.side == Side::Black)];
            let jump = usize::try_from(action).ok().and_then(|action| *jumps.get(action)?);
            let jump = jump.filter(|&jump| knights::Encoding::allows(position, jump));
            let refused = || (row, Encoding::illegal(&(*position).into(), action));
            *position = position.play(jump.ok_or_else(refused)?);
            let ending = position.ending();
            won[row] = u8::from(ending.is_some_and(|value| value != Value::Draw));
            done[row] = u8::from(ending.is_some());
        }
        self.now = next;
        Ok([won, done])
    }

    /// Puts each game whose mark is not 0 back to its start.
    pub fn reset(&mut self, mask: &[u8]) {
        for ((position, start), &mark) in self.now.iter_mut().zip(&self.starts).zip(mask) {
            *position = std::hint::select_unpredictable(mark == 0, *position, *start);
        }
    }
}

fn of_one_game(positions: impl Iterator<Item = Position>) -> Result<Vec<knights::Position>> {
    let mut first = None;
    let check = |position: Position| {
        let own = *own(&position).ok_or_else(|| {
            Error::input(format!("`{position}` has no planes or actions; only Knight Break has"))
        })?;
        let like = *first.get_or_insert(own);
        if knights::Encoding::of_position(&own) == knights::Encoding::of_position(&like) {
            return Ok(own);
        }
        Err(Error::input(format!("`{own}` has another board or length of turn than `{like}`")))
    };
    positions.map(check).collect()
}
