//! Games by name, and the tables that they consist of.

use std::fmt;
use std::str::FromStr;

use super::{Position, with_tier};
use crate::base::{Error, Result};
use crate::engine::{self, AnyTier, Target};
use crate::game::{Tier, TierSize};
use crate::games::cube::{Ending, Selection};
use crate::games::knights::{KnightTier, Variant};

/// Something to build: a Knight Break game such as `5x5r2`, an ending such as `km1:KQvKR`, or all
/// endings of up to so many men, such as `km2:4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Game(pub(crate) AnyGame);

/// The game behind a [`Game`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AnyGame {
    /// Knight Break.
    Knights(Variant),
    /// Endings of Kubus Magikus or of pawnless chess.
    Cube(Selection),
}

impl Game {
    /// Reads a game's name as `parse` does, with errors that keep their codes.
    pub(crate) fn read(text: &str) -> Result<Self> {
        if Selection::is_meant(text) {
            text.parse().map(AnyGame::Cube).map(Self)
        } else {
            text.parse().map(AnyGame::Knights).map(Self)
        }
    }

    /// The start position, if the game has one.
    pub fn start(&self) -> Option<Position> {
        match self.0 {
            AnyGame::Knights(variant) => variant.start().map(Position::from),
            AnyGame::Cube(_) => None,
        }
    }

    /// The tables that the name covers, the smallest first. They may rest on others.
    pub(crate) fn tables(&self) -> Vec<TableId> {
        match self.0 {
            AnyGame::Knights(variant) => variant.tiers().map(TableId::from).collect(),
            AnyGame::Cube(chosen) => chosen.endings().into_iter().map(TableId::from).collect(),
        }
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(text).map_err(Error::published)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            AnyGame::Knights(variant) => variant.fmt(f),
            AnyGame::Cube(chosen) => chosen.fmt(f),
        }
    }
}

/// One table of any game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TableId {
    /// A tier of Knight Break.
    Knights(KnightTier),
    /// An ending of Kubus Magikus or of pawnless chess.
    Cube(Ending),
}

impl From<KnightTier> for TableId {
    fn from(tier: KnightTier) -> Self {
        Self::Knights(tier)
    }
}

impl From<Ending> for TableId {
    fn from(ending: Ending) -> Self {
        Self::Cube(ending)
    }
}

impl TableId {
    /// The table that has this name.
    pub fn from_name(name: &str) -> Option<Self> {
        KnightTier::from_name(name)
            .map(Self::from)
            .or_else(|| Ending::from_name(name).map(Self::from))
    }

    /// See [`Tier::name`].
    pub fn name(self) -> String {
        with_tier!(self, tier => tier.name())
    }

    /// See [`Tier::game`].
    pub fn game(self) -> String {
        with_tier!(self, tier => tier.game())
    }

    /// See [`Tier::planes`].
    pub fn planes(self) -> usize {
        with_tier!(self, tier => tier.planes())
    }

    /// See [`Tier::size`].
    pub fn size(self) -> TierSize {
        with_tier!(self, tier => tier.size())
    }

    /// See [`Tier::below`].
    pub fn below(self) -> Vec<Self> {
        with_tier!(self, tier => tier.below().into_iter().map(Self::from).collect())
    }

    /// These tables and all that they rest on, each once and after those below it.
    pub fn with_all_below(tables: impl IntoIterator<Item = Self>) -> Vec<Self> {
        engine::with_all_below(tables)
    }
}

impl Target for TableId {
    fn tier(self) -> Box<dyn AnyTier> {
        with_tier!(self, tier => Box::new(tier))
    }

    fn rests_on(self) -> Vec<Self> {
        self.below()
    }

    fn can_be_searched(self) -> bool {
        matches!(self, Self::Knights(_))
    }
}
