//! Positions and moves of any game.

use std::fmt;
use std::str::FromStr;

use super::{AnyGame, Game, TableId, with_position};
use crate::base::{Error, Result, Value, quoted};
use crate::game::{self, Rules, Side};
use crate::games::cube::{self, Geometry};
use crate::games::knights::{self, Variant};

/// The longest text that is read as a position. Real ones have under 200 bytes.
const LONGEST_TEXT: usize = 1024;

/// A legal or finished position of any game. It prints in its game's notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position(pub(crate) AnyPosition);

/// The position behind a [`Position`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AnyPosition {
    /// Knight Break.
    Knights(knights::Position),
    /// Kubus Magikus or pawnless chess.
    Cube(cube::Position),
}

/// A legal move, with the position that it leads to. It prints as from-square then to-square.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    text: String,
    captures: bool,
    after: Position,
}

impl Move {
    fn new<P: Rules + Into<Position>>(position: &P, chosen: P::Move) -> Self {
        let (captures, after) = (position.captures(chosen), position.play(chosen).into());
        Self { text: chosen.to_string(), captures, after }
    }

    /// The move's text, such as `a1c2`.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether it captures.
    pub fn is_capture(&self) -> bool {
        self.captures
    }

    /// The position that it leads to.
    pub fn after(&self) -> Position {
        self.after
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl Position {
    /// Reads a position, or a game's name for its start position.
    ///
    /// Knight Break needs no `game`. Other positions need `km1`, `km2` or `chess`.
    pub fn parse(text: &str, game: Option<&str>) -> Result<Self> {
        Self::read(text, game).map_err(Error::published)
    }

    /// [`Position::parse`], with errors that keep their codes.
    pub(crate) fn read(text: &str, game: Option<&str>) -> Result<Self> {
        if text.len() > LONGEST_TEXT {
            return Err(Error::input(format!(
                "{} is not a position: it is longer than {LONGEST_TEXT} bytes",
                quoted(text)
            )));
        }
        let Some(game) = game.filter(|game| !game.trim().is_empty()) else {
            return Self::read_in(text, None);
        };
        let (geometry, variant) = rules_of(game)?;
        let position = Self::read_in(text, geometry)?;
        position.expect_of(game, geometry, variant).map(|()| position)
    }

    fn read_in(text: &str, geometry: Option<Geometry>) -> Result<Self> {
        if text.contains(['/', '|']) {
            return match geometry {
                Some(geometry) => cube::Position::read(geometry, text).map(Self::from),
                None if text.contains('|') => Err(Error::input(format!(
                    "{} is a cube, so its game must be named: add `--game km1` or `--game km2`",
                    quoted(text)
                ))),
                None => text.parse::<knights::Position>().map(Self::from),
            };
        }
        if let Some(named) = Geometry::from_name(text) {
            return cube::Position::start(named).map(Self::from);
        }
        let game = Game::read(text).map_err(|error| {
            error.reworded(|why| format!("{why}; or give a position, such as `nnnn/4/4/NNNN w`"))
        })?;
        game.start().ok_or_else(|| {
            Error::input(format!("{game} has no start position; give a position of it instead"))
        })
    }

    /// A position of another game would be judged by other rules than those that were named.
    fn expect_of(
        &self,
        game: &str,
        geometry: Option<Geometry>,
        variant: Option<Variant>,
    ) -> Result<()> {
        let tier = variant.and_then(|variant| variant.tiers().next());
        let mend = match (self.0, tier) {
            (AnyPosition::Cube(position), _) if geometry == Some(position.geometry()) => {
                return Ok(());
            }
            (AnyPosition::Cube(_), _) | (_, None) => "name one game, or leave out `--game`".into(),
            (AnyPosition::Knights(position), Some(tier)) if tier.board != position.board => {
                "its board has another size".into()
            }
            (AnyPosition::Knights(position), Some(tier)) if tier.jumps != position.jumps => {
                format!("end it with the jumps left of a turn, such as `{0}/{0}`", tier.jumps)
            }
            _ => return Ok(()),
        };
        Err(Error::input(format!("`{self}` is not a position of {}: {mend}", quoted(game.trim()))))
    }

    /// The side to move.
    pub fn side(&self) -> Side {
        with_position!(self, position => position.side())
    }

    /// The value for the side to move, if the game is over.
    pub fn ending(&self) -> Option<Value> {
        with_position!(self, position => position.ending())
    }

    /// Every legal move. A finished position has none.
    pub fn moves(&self) -> Vec<Move> {
        with_position!(self, position => {
            position.moves().into_iter().map(|chosen| Move::new(&position, chosen)).collect()
        })
    }

    /// Reads a move as people type it, and says why if it is not legal here.
    pub fn parse_move(&self, text: &str) -> Result<Move> {
        self.read_move(text).map_err(Error::published)
    }

    /// [`Position::parse_move`], with errors that keep their codes.
    pub(crate) fn read_move(&self, text: &str) -> Result<Move> {
        with_position!(self, position => Ok(Move::new(&position, position.read_move(text)?)))
    }

    /// The board, drawn for a terminal.
    pub fn diagram(&self) -> String {
        with_position!(self, position => position.diagram())
    }

    /// The number of sequences of exactly `depth` moves.
    pub(crate) fn perft(&self, depth: u32) -> u128 {
        with_position!(self, position => game::perft(&position, depth))
    }

    /// What `game` must be to read this position's text again, if it needs one.
    pub(crate) fn family(&self) -> Option<&'static str> {
        match self.0 {
            AnyPosition::Knights(_) => None,
            AnyPosition::Cube(position) => Some(position.geometry().name()),
        }
    }

    /// The moves that remain of this turn, and the moves of a whole turn.
    pub(crate) fn turn(&self) -> (u32, u32) {
        match self.0 {
            AnyPosition::Knights(position) => (position.jumps_left, position.jumps),
            AnyPosition::Cube(_) => (1, 1),
        }
    }

    /// The same board with the turn handed over, unless the game is over or that would be illegal.
    pub(crate) fn passed(&self) -> Option<Self> {
        let side = self.side().opponent();
        match self.0 {
            _ if self.ending().is_some() => None,
            AnyPosition::Knights(position) => {
                Some(knights::Position { side, jumps_left: position.jumps, ..position }.into())
            }
            AnyPosition::Cube(position) => {
                let passed = cube::Position::from_men(position.geometry(), position.men(), side);
                passed.is_legal().then(|| passed.into())
            }
        }
    }

    /// The table that an unfinished position belongs to. With all below it, it answers any probe.
    /// A position with more men than any table has none.
    pub(crate) fn table(&self) -> Option<TableId> {
        match self.0 {
            _ if self.ending().is_some() => None,
            AnyPosition::Knights(position) => Some(position.tier().into()),
            AnyPosition::Cube(position) => position.tier().ok().map(TableId::from),
        }
    }
}

/// A word of a score without the `12.` or `12…` before it.
pub(crate) fn without_move_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.starts_with(['.', '…']) { rest.trim_start_matches(['.', '…']) } else { word }
}

/// What a game's name gives: a geometry, with or without an ending, or a variant of Knight Break.
fn rules_of(game: &str) -> Result<(Option<Geometry>, Option<Variant>)> {
    if let Some(geometry) = Geometry::from_name(game) {
        return Ok((Some(geometry), None));
    }
    Ok(match Game::read(game)?.0 {
        AnyGame::Knights(variant) => (None, Some(variant)),
        AnyGame::Cube(chosen) => (Some(chosen.geometry()), None),
    })
}

impl From<cube::Position> for Position {
    fn from(position: cube::Position) -> Self {
        Self(AnyPosition::Cube(position))
    }
}

impl From<knights::Position> for Position {
    fn from(position: knights::Position) -> Self {
        Self(AnyPosition::Knights(position))
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, None)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_position!(self, position => position.fmt(f))
    }
}
