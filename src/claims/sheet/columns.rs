//! What the names in a header, or the keys of a JSON object, stand for.

use crate::base::{Error, Result};
use crate::claims::claim::given;
use crate::claims::outcome::{is_estimate, named_value};
use crate::claims::{Cells, looks};

/// The names of the position. The first of them that is there counts.
const POSITIONS: [&str; 3] = ["position", "fen", "epd"];
/// The names under which a claim is made, in their [plain](looks::plain_name) form.
const CLAIMS: [&str; 14] = [
    "value", "wdl", "distance", "move", "score", "bestmove", "category", "dtm", "dm", "ce", "bm",
    "am", "pm", "pv",
];
/// The names of what is judged beside a claim, but is too vague to make a file one of claims.
const BESIDE_CLAIMS: [&str; 3] = ["dtz", "winner", "moves"];
/// A file has a few names that are passed over. Only a broken one has more, or longer ones.
const MOST_UNCHECKED: usize = 1000;
const LONGEST_NAME: usize = 1000;

/// For each column, its name as it was written, and in plain form if it is read.
pub struct Columns(Vec<(String, Option<&'static str>)>);

impl Columns {
    /// Sorts out a header's names.
    pub fn named(names: Vec<String>) -> Result<Self> {
        let position = POSITIONS.into_iter().find(|known| names.iter().any(|it| is(it, known)));
        let (mut columns, mut taken) = (Vec::new(), Vec::new());
        for name in names {
            let plain = looks::plain_name(&name);
            let mut known = position.into_iter().chain(["game"]).chain(CLAIMS).chain(BESIDE_CLAIMS);
            let read = known.find(|&known| known == plain);
            if let Some(name) = read.filter(|name| taken.contains(name)) {
                return Err(twice(name));
            }
            taken.extend(read);
            columns.push((name, read));
        }
        Ok(Self(columns))
    }

    /// Whether any of these names is one for the position.
    pub fn have_position(names: &[String]) -> bool {
        names.iter().any(|name| POSITIONS.iter().any(|known| is(name, known)))
    }

    /// Whether any column makes a claim.
    pub fn make_a_claim(&self) -> bool {
        self.0.iter().any(|(_, read)| read.is_some_and(|name| CLAIMS.contains(&name)))
    }

    /// Which column holds the position.
    pub fn position(&self) -> Option<usize> {
        self.0.iter().position(|(_, read)| read.is_some_and(|name| POSITIONS.contains(&name)))
    }

    /// How many columns there are.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Whether this column, from 0, is read.
    pub fn reads(&self, column: usize) -> bool {
        self.0[column].1.is_some()
    }

    /// Sorts a row's cells by their columns.
    pub fn cells(&self, row: impl IntoIterator<Item = String>, unchecked: &mut Unchecked) -> Cells {
        let mut cells = Cells::default();
        for ((written, read), cell) in self.0.iter().zip(row) {
            match read {
                Some(name) => put(&mut cells, name, cell, unchecked),
                None => put_unread(&mut cells, written, &cell),
            }
        }
        cells
    }
}

/// Files a column's cell, or the operands of an operation of EPD, by a name that is read.
pub fn put(cells: &mut Cells, name: &'static str, cell: String, unchecked: &mut Unchecked) {
    let Some(text) = given(&cell) else { return };
    let moves = || text.split([' ', ',', '"', '\n']).filter(|it| !it.is_empty()).map(String::from);
    let is_judged = match name {
        "ce" => !is_estimate(text),
        "category" | "winner" => named_value(name, text).is_some(),
        "moves" => looks::like_a_move(text),
        _ => true,
    };
    if !is_judged || name == "dtz" {
        unchecked.add(name);
    }
    match name {
        _ if !is_judged => put_unread(cells, name, text),
        "position" | "fen" | "epd" => cells.position = cell,
        "game" => cells.game = cell,
        "value" => cells.value = cell,
        "wdl" => cells.wdl = cell,
        "distance" => cells.distance = cell,
        "score" => cells.score = cell,
        "move" | "bestmove" => cells.played.push(cell),
        "am" => cells.avoided.extend(moves()),
        "bm" | "pm" => {
            let (mates, played): (Vec<_>, Vec<_>) = moves().partition(|it| it.starts_with('#'));
            cells.further.extend(mates.into_iter().map(|mate| ("dm", mate)));
            cells.played.extend(played);
        }
        _ => cells.further.push((name, text.into())),
    }
}

/// Keeps a cell that is not read, since only its position tells whether it looks like a claim.
pub fn put_unread(cells: &mut Cells, name: &str, cell: &str) {
    let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
    cells.unread.extend(given(cell).map(|text| (name.into(), text.into())));
}

fn is(name: &str, known: &str) -> bool {
    name.trim_start_matches('#').trim().eq_ignore_ascii_case(known)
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
    pub fn add_columns(&mut self, columns: &Columns) {
        let unread = columns.0.iter().filter(|(_, read)| read.is_none());
        unread.for_each(|(name, _)| self.add(name));
    }
}
