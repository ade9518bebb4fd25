//! Games by name, and the tables that they consist of.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use super::any::find_family;
use super::{Game, Position, TableId, with_game, with_tier};
use crate::base::{Error, Result, Shuffle, quoted};
use crate::game::{Numbering, Side, Tier, TierSize, with_all_below};
use crate::games::{Family, Label};
use crate::store::{EXTENSION, Folder};
use crate::tablebase::held_in;

impl Game {
    /// The start position, if the game has one.
    pub fn start(&self) -> Option<Position> {
        with_game!(self, game => Family::start(game).map(Position::from))
    }

    /// The tables that the name covers, the smallest first. They may rest on others.
    pub(crate) fn tables(&self) -> Vec<TableId> {
        with_game!(self, game => Family::tiers(game).into_iter().map(TableId::from).collect())
    }

    /// The same in the kind that a folder has, going by the highest that it has in either.
    pub(crate) fn tables_in(&self, folder: &Folder) -> Vec<TableId> {
        let usual = self.tables();
        let mut two_kinds = usual.iter().rev().filter(|table| table.other_kind().is_some());
        match two_kinds.find_map(|&table| table.held_in(folder)) {
            Some(held) if held != held.usual() => {
                usual.into_iter().filter_map(TableId::other_kind).collect()
            }
            _ => usual,
        }
    }

    /// Whether its tables store the calm positions alone.
    pub(crate) fn stores_only_calm(&self) -> bool {
        with_game!(self, _game: F => F::STORES_ONLY_CALM)
    }
}

/// The game of a table that is named as `ls` shows it, such as `5x5-k7.kbt`, or else the text itself.
pub(super) fn game_name(text: &str) -> Cow<'_, str> {
    let stem = text.trim().strip_suffix(EXTENSION).and_then(|rest| rest.strip_suffix('.'));
    let table = text.contains('-').then(|| TableId::from_name(stem.unwrap_or(text.trim())));
    table.flatten().map_or(text.into(), |table| table.game().into())
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = &*game_name(text);
        find_family!(F => F::claims(text).then(|| text.parse::<F>().map(Self::from)))
            .unwrap_or_else(|| {
                Err(Error::coded("not_a_game", format!("{} is not a game", quoted(text))))
            })
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_game!(self, game => game.fmt(f))
    }
}

impl TableId {
    /// The table that has this name.
    pub fn from_name(name: &str) -> Option<Self> {
        find_family!(F => F::tier_named(name).map(Self::from))
    }

    /// Its family, by the names of [`Position::in_every_family`].
    pub fn family(self) -> &'static str {
        let table = self.name();
        with_tier!(self, _tier: F => {
            let mut names = F::NEEDED_NAMES.iter().flatten().copied();
            names.find(|name| table.starts_with(name)).unwrap_or(F::NAME)
        })
    }

    /// See [`Family::title`].
    pub fn title(self) -> String {
        with_tier!(self, tier: F => F::title(tier))
    }

    /// See [`Family::label`].
    pub fn label(self, plane: usize, side: Option<Side>) -> Label {
        with_tier!(self, tier: F => F::label(tier, plane, side))
    }

    /// See [`Family::men_a_side`].
    pub fn men_a_side(self) -> Option<(u32, &'static str)> {
        with_tier!(self, tier: F => F::men_a_side(tier))
    }

    /// See [`Family::bare_boards`].
    pub fn bare_boards(self) -> Vec<Position> {
        with_tier!(self, tier: F => F::bare_boards(tier).into_iter().map(Position::from).collect())
    }

    /// Any of its positions, with White to move.
    pub(crate) fn example(self) -> Option<Position> {
        with_tier!(self.usual(), tier => {
            let legal = tier.numbering();
            let mut numbers = Shuffle::new(legal.numbers(), 0).all();
            numbers.find_map(|number| legal.position(0, number)).map(Position::from)
        })
    }

    /// See [`Tier::holds_open_starts`].
    pub fn holds_open_starts(self) -> bool {
        with_tier!(self, tier => tier.holds_open_starts())
    }

    /// See [`Tier::in_other_kind`].
    pub fn other_kind(self) -> Option<Self> {
        with_tier!(self, tier => tier.in_other_kind().map(Self::from))
    }

    /// The same tier in its usual kind, which is how positions name it.
    pub fn usual(self) -> Self {
        self.other_kind().filter(|_| self.holds_open_starts()).unwrap_or(self)
    }

    /// The tier in the kind that probes of a folder read, if the folder has it in either.
    pub fn held_in(self, folder: &Folder) -> Option<Self> {
        with_tier!(self.usual(), tier => held_in(folder, tier).map(Self::from))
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
        with_all_below(tables, Self::below)
    }
}
