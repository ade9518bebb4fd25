//! A game's digest, and whether it is the published one.

use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Context, Exit, Meter};
use crate::base::Progress;
use crate::catalog::TableId;
use crate::store::Folder;

/// By game, and by whether its tables hold open starts.
static PUBLISHED: LazyLock<HashMap<(&str, bool), u64>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct Record {
        game: &'static str,
        kind: Option<&'static str>,
        digest: &'static str,
    }
    let read = |line| {
        let Record { game, kind, digest } = serde_json::from_str(line).ok()?;
        Some(((game, kind == Some("open")), u64::from_str_radix(digest, 16).ok()?))
    };
    include_str!("../../docs/results.jsonl")
        .lines()
        .map(|line| read(line).expect("a record"))
        .collect()
});

/// The sum of the digests of a game's tables and of all below them.
#[derive(Serialize)]
pub struct Digest {
    #[serde(skip)]
    game: String,
    /// `None` if one of them does not open.
    #[serde(rename = "digest")]
    pub hex: Option<String>,
    pub published: Option<bool>,
}

/// Reads each header of a folder once.
pub struct Digests {
    folder: Folder,
    known: HashMap<TableId, Option<u64>>,
}

impl Digests {
    pub fn new(folder: &Path) -> Self {
        Self { folder: Folder::at(folder), known: HashMap::new() }
    }

    /// A game with no record of its own, such as `km1:4`, is held against those of its tables.
    pub fn of(&mut self, game: &str, tables: &[TableId]) -> Digest {
        let parts = |digests: &mut Self| {
            let parts = tables.iter().map(|&table| digests.is_published(&table.game(), &[table]));
            parts
                .reduce(|a, b| if [a, b].contains(&Some(false)) { Some(false) } else { a.and(b) })?
        };
        let published = self.is_published(game, tables).or_else(|| parts(self));
        Digest {
            game: game.into(),
            hex: self.sum(tables).map(|sum| format!("{sum:016x}")),
            published,
        }
    }

    fn is_published(&mut self, game: &str, tables: &[TableId]) -> Option<bool> {
        let published =
            *PUBLISHED.get(&(game, tables.iter().any(|table| table.holds_open_starts())))?;
        Some(self.sum(tables)? == published)
    }

    fn sum(&mut self, tables: &[TableId]) -> Option<u64> {
        TableId::with_all_below(tables.iter().copied()).into_iter().try_fold(0u64, |sum, table| {
            let read = || Some(table.open_file(&self.folder).ok()?.summary().digest);
            Some(sum.wrapping_add((*self.known.entry(table).or_insert_with(read))?))
        })
    }
}

impl Digest {
    /// Says what to do if the digest is not the published one.
    pub fn judge(&self, context: &Context) -> Exit {
        if self.published != Some(false) {
            return Exit::Done;
        }
        let (game, folder) = (&self.game, context.folder.display());
        Meter::new().notice(&format!(
            "error: the tables of {game} in {folder} do not have the published digest. Run \
             `knightbreak verify {game}` to find the wrong table, delete it and those above it, and \
             build again. If `verify` finds no fault, please report that: the record is then wrong"
        ));
        Exit::Wrong
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(hex) = &self.hex else { return Ok(()) };
        match self.published {
            Some(true) => write!(f, "The game's digest is {hex}, which is the published one."),
            Some(false) => write!(f, "The game's digest is {hex}, which is NOT the published one."),
            None => write!(f, "The game's digest is {hex}; none is published for these tables."),
        }
    }
}
