//! The named parts of a row: the columns under a header, or the keys of a JSON object.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value as Json;

use crate::base::{Error, Result};
use crate::claims::Cells;

/// The columns that mean something. All but the first two make a claim.
const NAMES: [&str; 6] = ["position", "game", "value", "distance", "move", "score"];

fn column_named(name: &str) -> Option<usize> {
    NAMES.iter().position(|known| name.trim().eq_ignore_ascii_case(known))
}

fn cells_from([position, game, value, distance, played, score]: [String; 6]) -> Cells {
    Cells { position, game, value, distance, played, score }
}

fn twice(column: usize) -> Error {
    Error::input(format!("`{}` is there twice, and either could be meant", NAMES[column]))
}

/// The header of a table of claims.
pub struct Header {
    /// What stands between cells.
    pub delimiter: char,
    /// The names of the columns that are passed over.
    pub ignored: Vec<String>,
    /// Which of [`NAMES`] each column is.
    columns: Vec<Option<usize>>,
}

impl Header {
    /// Whether these cells name the column `position`.
    pub fn has_position(names: &[String]) -> bool {
        names.iter().any(|name| name.eq_ignore_ascii_case(NAMES[0]))
    }

    /// The header that these cells are, if they name `position` and a column that makes a claim.
    pub fn read(names: &[String], delimiter: char) -> Result<Option<Self>> {
        if !Self::has_position(names) {
            return Ok(None);
        }
        let named = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let columns: Vec<_> = names[..named].iter().map(|name| column_named(name)).collect();
        let count = |column| columns.iter().filter(|&&other| other == Some(column)).count();
        if let Some(column) = (0..NAMES.len()).find(|&column| count(column) > 1) {
            return Err(twice(column));
        }
        let ignored = names.iter().filter(|name| !name.is_empty() && column_named(name).is_none());
        let claims = columns.iter().flatten().any(|&column| column >= 2);
        Ok(claims.then(|| Self { delimiter, ignored: ignored.cloned().collect(), columns }))
    }

    /// Whether a row is a remark, such as `# from my solver`, and not a claim such as `#7,4x4,win`.
    pub fn is_remark(&self, row: &[String]) -> bool {
        row[0].starts_with('#')
            && (self.columns[0].is_some() || row[1..].iter().all(String::is_empty))
    }

    /// Whether a row has no text beyond the columns.
    pub fn covers(&self, row: &[String]) -> bool {
        row.iter().skip(self.columns.len()).all(String::is_empty)
    }

    /// Sorts a row's cells by their columns.
    pub fn cells(&self, row: Vec<String>) -> Result<Cells> {
        // A note in the last column may hold delimiters and do no harm.
        if !self.covers(&row) && self.columns.last().is_some_and(Option::is_some) {
            return Err(Error::input(format!(
                "it has {} cells, but the header has {}; put quotes around a cell that holds {:?}",
                row.len(),
                self.columns.len(),
                self.delimiter
            )));
        }
        let mut cells: [String; 6] = Default::default();
        for (column, cell) in self.columns.iter().zip(row) {
            if let Some(column) = *column {
                cells[column] = cell;
            }
        }
        Ok(cells_from(cells))
    }
}

/// Reads a row of JSON Lines.
pub fn cells_of_json(line: &str) -> Result<Cells> {
    let mut reader = serde_json::Deserializer::from_str(line);
    let cells = reader.deserialize_map(CellsVisitor).and_then(|cells| reader.end().map(|()| cells));
    cells.map_err(|error| {
        Error::input(match error.is_data() && line.trim_start().starts_with('{') {
            true => error.to_string().replace(" at line 1 column", ", at column"),
            false => {
                format!("it is not one JSON object: it goes wrong at column {}", error.column())
            }
        })
    })
}

/// Unlike a map, it notices a key that comes twice.
struct CellsVisitor;

impl<'de> Visitor<'de> for CellsVisitor {
    type Value = Cells;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Cells, A::Error> {
        let mut cells: [Option<String>; 6] = Default::default();
        while let Some((key, value)) = map.next_entry::<String, Json>()? {
            if let Some(column) = column_named(&key)
                && cells[column].replace(text_of(value)).is_some()
            {
                return Err(serde::de::Error::custom(twice(column)));
            }
        }
        Ok(cells_from(cells.map(Option::unwrap_or_default)))
    }
}

fn text_of(value: Json) -> String {
    match value {
        Json::String(text) => text,
        Json::Array(moves) => moves.into_iter().map(text_of).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}
