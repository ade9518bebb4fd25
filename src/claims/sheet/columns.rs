//! What the names in a header, or the keys of a JSON object, stand for.

use crate::base::{Error, Result};
use crate::claims::Cells;

/// The names of the position. The first of them that is there counts.
const POSITIONS: [&str; 3] = ["position", "fen", "epd"];
const CLAIMS: [&str; 4] = ["value", "distance", "move", "score"];
/// A file has a few names that are passed over. Only a broken one has more, or longer ones.
const MOST_UNCHECKED: usize = 1000;
const LONGEST_NAME: usize = 1000;

/// For each column, its name in lower case if it is read.
pub struct Columns(Vec<Option<&'static str>>);

impl Columns {
    /// Sorts out a header's names.
    pub fn named(names: &[String]) -> Result<Self> {
        let has = |known: &&str| names.iter().any(|name| is(name, known));
        let position = POSITIONS.into_iter().find(has);
        // A file with `position` and another claim keeps its verdicts, whatever its `wdl` holds.
        let claims_otherwise = has(&"value") || has(&"position") && CLAIMS.iter().any(has);
        let read = || {
            let wdl = (!claims_otherwise).then_some("wdl");
            position.into_iter().chain(["game"]).chain(CLAIMS).chain(wdl)
        };
        let columns: Vec<_> = names.iter().map(|name| read().find(|it| is(name, it))).collect();
        match read().find(|&known| columns.iter().filter(|&&it| it == Some(known)).count() > 1) {
            Some(name) => Err(twice(name)),
            None => Ok(Self(columns)),
        }
    }

    /// Whether any of these names is one for the position.
    pub fn have_position(names: &[String]) -> bool {
        names.iter().any(|name| POSITIONS.iter().any(|known| is(name, known)))
    }

    /// Whether any column makes a claim.
    pub fn make_a_claim(&self) -> bool {
        self.0.iter().flatten().any(|name| CLAIMS.contains(name) || *name == "wdl")
    }

    /// Which column holds the position, if it is named `fen` or `epd`.
    pub fn fen(&self) -> Option<usize> {
        self.0.iter().position(|name| matches!(name, Some("fen" | "epd")))
    }

    /// How many columns there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Whether this column, from 0, is read.
    pub fn reads(&self, column: usize) -> bool {
        self.0[column].is_some()
    }

    /// Sorts a row's cells by their columns.
    pub fn cells(&self, row: impl IntoIterator<Item = String>) -> Cells {
        let mut cells = Cells::default();
        for (name, cell) in self.0.iter().zip(row) {
            match *name {
                None => {}
                Some("game") => cells.game = cell,
                Some("value") => cells.value = cell,
                Some("wdl") => cells.wdl = cell,
                Some("distance") => cells.distance = cell,
                Some("move") => cells.played.push(cell),
                Some("score") => cells.score = cell,
                Some(_) => cells.position = cell,
            }
        }
        cells
    }
}

fn is(name: &str, known: &str) -> bool {
    name.trim().eq_ignore_ascii_case(known)
}

/// What is wrong with a name that comes twice.
pub fn twice(name: &str) -> Error {
    Error::input(format!("`{name}` is there twice, and either could be meant"))
}

/// The names of what is passed over, each once, in the order in which they came.
#[derive(Default)]
pub struct Unchecked(pub Vec<String>);

impl Unchecked {
    /// Notes one name.
    pub fn add(&mut self, name: &str) {
        let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
        if !name.is_empty() && self.0.len() < MOST_UNCHECKED && !self.0.iter().any(|it| it == name)
        {
            self.0.push(name.to_owned());
        }
    }

    /// Notes the names of the columns that are not read.
    pub fn add_columns(&mut self, names: &[String], columns: &Columns) {
        let unread = names.iter().zip(&columns.0).filter(|(_, read)| read.is_none());
        unread.for_each(|(name, _)| self.add(name));
    }
}
