//! The endings of Kubus Magikus and of pawnless chess, as the catalog sees them.

use serde_json::json;

use super::{Ending, Geometry, MOST_MEN, Position, Selection};
use crate::base::{Error, Result, quoted};
use crate::game::{Side, Tier};
use crate::games::{Family, Label};

impl Family for Selection {
    type Tier = Ending;

    const NAME: &'static str = "cube";

    fn tiers(self) -> Vec<Ending> {
        self.endings()
    }

    fn tier_named(name: &str) -> Option<Ending> {
        Ending::from_name(name)
    }

    fn read_position(self, text: &str) -> Result<Position> {
        Position::read(self.geometry(), text)
    }

    /// Names start with a geometry. Any other word is taken for a misspelt one.
    fn claims(name: &str) -> bool {
        name.contains(':') || name.trim_start().starts_with(char::is_alphabetic)
    }

    fn for_reading(name: &str) -> Result<Self> {
        Geometry::from_name(name).map_or_else(|| name.parse(), |it| Ok(Self::UpTo(it, MOST_MEN)))
    }

    /// A geometry alone stands for the start of the whole game, which no table holds.
    fn position_named(name: &str) -> Option<Result<Position>> {
        Geometry::from_name(name).map(Position::start)
    }

    fn read_unnamed(text: &str) -> Option<Result<Position>> {
        // Kings tell a FEN from a board of knights that has as many ranks.
        let is_fen = text.matches('/').count() == 7 && text.contains('K') && text.contains('k');
        let (kind, games) = match text.contains('|') {
            true => ("a cube", &["km1", "km2"][..]),
            false if is_fen => ("a FEN of chess", &["chess"][..]),
            false => return None,
        };
        let flags: Vec<_> = games.iter().map(|game| format!("`--game {game}`")).collect();
        let (text, flags) = (quoted(text), flags.join(" or "));
        let message = format!("{text} is {kind}, so its game must be named: add {flags}");
        Some(Err(Error::coded("game_needed", message).with("games", games)))
    }

    fn needed_name(position: &Position) -> Option<&'static str> {
        Some(position.geometry().name())
    }

    const NEEDED_NAMES: &[Option<&str>] = &[Some("km1"), Some("km2"), Some("chess")];

    fn mismatch(self, position: &Position) -> Option<String> {
        (position.geometry() != self.geometry())
            .then(|| "name one game, or leave out `--game`".into())
    }

    fn title(ending: Ending) -> String {
        ending.game()
    }

    fn label(ending: Ending, plane: usize, _: Option<Side>) -> Label {
        let title = ending.material().to_string();
        Label { fields: json!({ "material": title }), title }
            .with_side(Some(Ending::side_to_move(plane)))
    }
}
