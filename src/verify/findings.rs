//! What one thread has found, and the sum over all threads.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::base::Value;
use crate::catalog::Position;

/// The most wrong entries, and the most other faults, that are kept to be shown for each table.
const MOST_SHOWN: usize = 5;

/// An entry that does not follow from its children. Either it or one of them is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrongEntry {
    /// The position.
    pub position: Position,
    /// What the table says.
    pub stored: Value,
    /// What its moves give.
    pub derived: Value,
}

impl fmt::Display for WrongEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { position, stored, derived } = self;
        write!(f, "`{position}` is stored as a {stored}, but its moves give a {derived}")
    }
}

impl Serialize for WrongEntry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = |it: Value| serde_json::json!({ "value": it.name(), "distance": it.distance() });
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("position", &self.position.to_string())?;
        map.serialize_entry("stored", &json(self.stored))?;
        map.serialize_entry("derived", &json(self.derived))?;
        map.end()
    }
}

#[derive(Default)]
pub struct Findings {
    pub entries: u64,
    pub wrong: u64,
    pub examples: Vec<WrongEntry>,
    pub faults: Vec<String>,
}

impl Findings {
    #[cold]
    pub fn wrong_entry(&mut self, describe: impl FnOnce() -> WrongEntry) {
        self.wrong += 1;
        if self.examples.len() < MOST_SHOWN {
            self.examples.push(describe());
        }
    }

    #[cold]
    pub fn fault(&mut self, describe: impl FnOnce() -> String) {
        if self.faults.len() < MOST_SHOWN {
            self.faults.push(describe());
        }
    }

    pub fn total(threads: impl IntoIterator<Item = Self>) -> Self {
        let mut total = Self::default();
        for Self { entries, wrong, examples, faults } in threads {
            total.entries += entries;
            total.wrong += wrong;
            total.examples.extend(examples);
            total.faults.extend(faults);
        }
        total.examples.truncate(MOST_SHOWN);
        total.faults.truncate(MOST_SHOWN);
        total
    }
}
