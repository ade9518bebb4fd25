//! The parameters of a question.

use crate::base::{Error, Result, quoted};
use crate::catalog::{Game, Position};

/// The parameters of any route, as they were given.
#[derive(Default)]
pub struct Query {
    position: Option<String>,
    pub(super) game: Option<String>,
    pub(super) seconds: Option<String>,
    scope: Option<String>,
    pub(super) turns: Option<String>,
    pub(super) count: Option<String>,
    pub(super) seed: Option<String>,
}

impl Query {
    /// Takes names with their values.
    pub fn new(pairs: impl IntoIterator<Item = (String, String)>) -> Result<Self> {
        let mut query = Self::default();
        for (name, value) in pairs {
            let field = match name.as_str() {
                "position" => &mut query.position,
                "game" => &mut query.game,
                "seconds" => &mut query.seconds,
                "scope" => &mut query.scope,
                "turns" => &mut query.turns,
                "count" => &mut query.count,
                "seed" => &mut query.seed,
                // To pass over `moves=` would answer for another position than was meant.
                _ => {
                    return Err(Error::input(format!(
                        "{} is not a parameter; /api/openapi.json lists them",
                        quoted(&name)
                    )));
                }
            };
            if field.replace(value).is_some() {
                return Err(Error::input(format!("the query names `{name}` twice; give it once")));
            }
        }
        Ok(query)
    }

    pub(super) fn text(&self) -> Result<&str> {
        self.position.as_deref().ok_or_else(|| {
            Error::input("no position is given; add one, as in `?position=nnnn/4/4/NNNN_w`")
        })
    }

    /// The position that it asks about.
    pub fn position(&self) -> Result<Position> {
        Position::parse(self.text()?, self.game.as_deref())
    }

    /// The game that it asks about.
    pub fn game(&self) -> Result<Game> {
        let missing = || Error::input("no game is given; add one, as in `?game=4x4`");
        self.game.as_deref().ok_or_else(missing)?.parse()
    }

    /// Whether it wants legal positions counted if need be.
    pub fn wants_legal(&self) -> Result<bool> {
        match self.scope.as_deref() {
            None => Ok(false),
            Some("legal") => Ok(true),
            Some(other) => Err(Error::input(format!(
                "{} is not a scope; give `legal`, or none",
                quoted(other)
            ))),
        }
    }
}
