//! Positions as planes of bytes and moves as numbered actions. Only Knight Break has them.

use super::{AnyGame, AnyPosition, Game, Move, Position};
use crate::base::{Error, Result};
use crate::game::{Rules, Side};
use crate::games::knights;

/// The planes and actions of one game. It passes over the positions of other families.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(super) knights::Encoding);

pub(super) fn own(position: &Position) -> Option<&knights::Position> {
    if let AnyPosition::Knights(own) = &position.0 { Some(own) } else { None }
}

impl Encoding {
    /// That of a game, if it has one.
    pub fn of_game(game: Game) -> Option<Self> {
        let AnyGame::Knights(game) = game.0 else { return None };
        knights::Encoding::of_game(game).map(Self)
    }

    /// That of a position's game, if it has one.
    pub fn of_position(position: &Position) -> Option<Self> {
        own(position).map(knights::Encoding::of_position).map(Self)
    }

    /// That of the game which planes of this size are of, if none is named.
    pub fn of_size(ranks: usize, files: usize) -> Result<Self> {
        knights::Encoding::of_size(ranks, files).map(Self)
    }

    /// The planes, ranks and files of one position.
    pub fn shape(self) -> [usize; 3] {
        self.0.shape()
    }

    /// The number of actions, legal or not.
    pub fn actions(self) -> usize {
        self.0.actions()
    }

    /// The moves of a turn.
    pub fn turn(self) -> u32 {
        self.0.jumps()
    }

    /// Fills in a position's planes.
    pub fn write(self, position: &Position, planes: &mut [u8]) {
        own(position).inspect(|own| self.0.write(own, planes));
    }

    /// The position that has these planes, which must be of the right size.
    pub fn read(self, planes: &[u8], side: Side, moves_left: u32) -> Result<Position> {
        self.0.read(planes, side, moves_left).map(Position::from)
    }

    /// The action of each legal move, in the order of [`Position::moves`].
    pub fn legal(self, position: &Position) -> impl Iterator<Item = usize> {
        own(position).into_iter().flat_map(move |own| self.0.legal(own))
    }

    /// The text of a side's action, unless it leaves the board.
    pub fn move_text(self, side: Side, action: usize) -> Option<String> {
        self.0.jump(side, action).map(|jump| jump.to_string())
    }

    /// The move that an action stands for, or an error if it is not legal.
    pub fn move_of(position: &Position, action: i64) -> Result<Move> {
        let legal = own(position).filter(|own| own.ending().is_none()).and_then(|own| {
            let jump =
                knights::Encoding::of_position(own).jump(own.side, action.try_into().ok()?)?;
            knights::Encoding::allows(own, jump).then(|| Move::new(own, jump))
        });
        legal.ok_or_else(|| Self::illegal(position, action))
    }

    #[cold]
    pub(super) fn illegal(position: &Position, action: i64) -> Error {
        Error::input(format!(
            "action {action} is not legal in `{position}`; choose one that `legal` marks"
        ))
    }
}
