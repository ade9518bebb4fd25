//! One position of any game.

use knightbreak::unstable::python as inside;
use knightbreak::{Side, Value};
use pyo3::prelude::*;

use crate::encoding::Encoding;
use crate::error::Raised;

/// A value's name and its distance.
pub type NamedValue = (&'static str, Option<u32>);

pub fn named(value: Value) -> NamedValue {
    (value.name(), value.distance())
}

/// Boxed, since a position may be more strictly aligned than Python's objects are.
#[derive(PartialEq, Eq, Hash)]
#[pyclass(frozen, eq, hash, module = "knightbreak._native")]
pub struct Position(pub Box<knightbreak::Position>);

impl From<knightbreak::Position> for Position {
    fn from(position: knightbreak::Position) -> Self {
        Self(Box::new(position))
    }
}

#[pymethods]
impl Position {
    #[new]
    fn new(text: &str, game: Option<&str>) -> Result<Self, Raised> {
        Ok(knightbreak::Position::parse(text, game)?.into())
    }

    fn text(&self) -> String {
        self.0.to_string()
    }

    fn game(&self) -> Option<&'static str> {
        inside::needed_name(&self.0)
    }

    fn diagram(&self) -> String {
        self.0.diagram()
    }

    fn is_white(&self) -> bool {
        self.0.side() == Side::White
    }

    fn jumps_left(&self) -> u32 {
        inside::moves_left(&self.0)
    }

    fn is_calm(&self) -> bool {
        inside::is_calm(&self.0)
    }

    fn ending(&self) -> Option<&'static str> {
        self.0.ending().map(Value::name)
    }

    fn moves(&self) -> Vec<String> {
        self.0.moves().iter().map(ToString::to_string).collect()
    }

    fn play(&self, text: &str) -> Result<(String, Self), Raised> {
        let played = self.0.parse_move(text)?;
        Ok((played.to_string(), played.after().into()))
    }

    fn act(&self, action: i64) -> Result<(String, Self), Raised> {
        let played = inside::Encoding::move_of(&self.0, action)?;
        Ok((played.to_string(), played.after().into()))
    }

    fn encoding(&self) -> Option<Encoding> {
        inside::Encoding::of_position(&self.0).map(Encoding)
    }

    fn planes(&self) -> Vec<u8> {
        let Some(Encoding(encoding)) = self.encoding() else { return Vec::new() };
        let mut planes = vec![0; encoding.shape().iter().product()];
        encoding.write(&self.0, &mut planes);
        planes
    }

    fn actions(&self) -> Vec<usize> {
        self.encoding().iter().flat_map(|encoding| encoding.0.legal(&self.0)).collect()
    }
}
