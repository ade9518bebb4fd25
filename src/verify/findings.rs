//! What one thread has found, and the sum over all threads.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::base::Value;

/// The most wrong entries, and the most other faults, that are kept to be shown for each table.
const MOST_SHOWN: usize = 5;

/// An entry that does not follow from its children. Either it or one of them is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrongEntry {
    /// The position, in its game's notation.
    pub position: String,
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
        map.serialize_entry("position", &self.position)?;
        map.serialize_entry("stored", &json(self.stored))?;
        map.serialize_entry("derived", &json(self.derived))?;
        map.end()
    }
}

/// What a check of one table has found.
#[derive(Default)]
pub struct Findings {
    /// The entries that were held against their children.
    pub entries: u64,
    /// How many of them do not follow.
    pub wrong: u64,
    /// The first few of those.
    pub examples: Vec<WrongEntry>,
    /// What is wrong with the index or the header.
    pub faults: Vec<String>,
}

impl Findings {
    #[cold]
    pub(crate) fn wrong_entry(&mut self, describe: impl FnOnce() -> WrongEntry) {
        self.wrong += 1;
        if self.examples.len() < MOST_SHOWN {
            self.examples.push(describe());
        }
    }

    #[cold]
    pub(crate) fn fault(&mut self, describe: impl FnOnce() -> String) {
        if self.faults.len() < MOST_SHOWN {
            self.faults.push(describe());
        }
    }

    pub(crate) fn total(threads: impl IntoIterator<Item = Self>) -> Self {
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
