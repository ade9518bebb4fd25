//! What a family of games tells the catalog.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use serde::{Serialize, Serializer};
use serde_json::json;

use crate::base::{Error, Result};
use crate::game::{Side, Tier};

/// The positions of a family.
pub type PositionOf<F> = <<F as Family>::Tier as Tier>::Position;

/// A family of games. Its values are the games, and they read and print as what `build` takes.
///
/// The first five items are needed. The rest have defaults that suit a plain game.
pub trait Family: Copy + Eq + Hash + Debug + Display + FromStr<Err = Error> {
    /// Its tables.
    type Tier: Tier;

    /// The word that its games' names start with, and that `--game` takes.
    const NAME: &'static str;

    /// The game's tables, each after those that it rests on.
    fn tiers(self) -> Vec<Self::Tier>;

    /// The table that has this [name](Tier::name).
    fn tier_named(name: &str) -> Option<Self::Tier>;

    /// Reads a legal or finished position, and says why if the text is none.
    fn read_position(self, text: &str) -> Result<PositionOf<Self>>;

    /// The start position, if the game has one.
    fn start(self) -> Option<PositionOf<Self>> {
        None
    }

    // Names.

    /// Whether a game's name is meant for this family, well formed or not.
    fn claims(name: &str) -> bool {
        let word = name.trim_start().split(|letter: char| !letter.is_alphanumeric()).next();
        word.is_some_and(|word| word.eq_ignore_ascii_case(Self::NAME))
    }

    /// Reads the argument of `--game`, which need only say enough to read a position.
    fn for_reading(name: &str) -> Result<Self> {
        name.parse()
    }

    /// The position that a name stands for, where that is not the [start](Self::start) of a game.
    fn position_named(_name: &str) -> Option<Result<PositionOf<Self>>> {
        None
    }

    /// Reads a position that comes with no game, if its look shows that it is of this family.
    fn read_unnamed(_text: &str) -> Option<Result<PositionOf<Self>>> {
        None
    }

    /// What `--game` must be to read this position's text again, if it is needed.
    fn needed_name(_position: &PositionOf<Self>) -> Option<&'static str> {
        Some(Self::NAME)
    }

    /// Every [`needed_name`](Self::needed_name). The names of a game's tables start with its own.
    const NEEDED_NAMES: &[Option<&str>] = &[Some(Self::NAME)];

    /// How to mend a position of the family that is not played by this game's rules.
    fn mismatch(self, _position: &PositionOf<Self>) -> Option<String> {
        None
    }

    // Counting and describing.

    /// Whether its tables leave out the positions that a short search settles.
    const STORES_ONLY_CALM: bool = false;

    /// Whether a position has an entry, so that a probe needs no search.
    fn is_calm(_position: &PositionOf<Self>) -> bool {
        true
    }

    /// The positions that have a move to this one. Needed only where tables leave some out.
    fn parents(_position: &PositionOf<Self>) -> Vec<PositionOf<Self>> {
        Vec::new()
    }

    /// Likewise, the positions with no men that play from a tier may end in, with White to move.
    fn bare_boards(_tier: Self::Tier) -> Vec<PositionOf<Self>> {
        Vec::new()
    }

    /// What reports call a table, among those of its game.
    fn title(tier: Self::Tier) -> String {
        tier.name()
    }

    /// What `stats` calls a plane. `side` is given where the colours are counted apart.
    fn label(tier: Self::Tier, plane: usize, side: Option<Side>) -> Label {
        let title = format!("{}, plane {plane}", Self::title(tier));
        Label { title, fields: json!({ "table": tier.name(), "plane": plane }) }.with_side(side)
    }

    /// The men of each side and their name, in a game where both always have as many.
    fn men_a_side(_tier: Self::Tier) -> Option<(u32, &'static str)> {
        None
    }

    /// Whether the mover can capture on the far rank, in a game where solvers misjudge that.
    fn can_capture_far(_position: &PositionOf<Self>) -> bool {
        false
    }
}

/// Which positions a line of counts is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// For people, such as `KQvKR, White`.
    pub title: String,
    /// For programs: an object, whose fields go beside the counts.
    pub fields: serde_json::Value,
}

impl Label {
    /// The same with the side to move, if there is one.
    pub fn with_side(mut self, side: Option<Side>) -> Self {
        if let Some(side) = side {
            self.title += &format!(", {side}");
            self.fields["side"] = side.letter().to_string().into();
        }
        self
    }
}

impl Serialize for Label {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.fields.serialize(serializer)
    }
}
