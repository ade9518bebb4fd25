//! Verifying a game of any family, table by table.

use serde::Serialize;

use super::{Game, TableId, Tablebase, with_tier};
use crate::base::{Error, Progress, Result};
use crate::games::Buildable;
use crate::verify::{Findings, WrongEntry};

/// How much of a table is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// The file alone: each block against its checksum, and all values against the digest.
    Checksums,
    /// So many random entries, against their children.
    Sample {
        /// The number of entries.
        entries: u64,
        /// The seed of the choice.
        seed: u64,
    },
    /// Every entry, the index and the header.
    Proof,
}

/// What was found in one table.
#[derive(Clone, Debug, Serialize)]
pub struct TableReport {
    /// The table's name.
    pub name: String,
    /// The entries that were held against their children.
    pub entries: u64,
    /// How many of them do not follow from their children.
    pub wrong: u64,
    /// The first few of those.
    pub examples: Vec<WrongEntry>,
    /// What is wrong with the index or the header.
    pub faults: Vec<String>,
}

impl TableReport {
    /// Whether all that was checked is true.
    pub fn is_sound(&self) -> bool {
        self.wrong == 0 && self.faults.is_empty()
    }
}

/// The game's tables and all that they rest on, from the bottom, each with its part of the work.
///
/// A sample is shared out by size. One that is as large as the tables becomes a proof.
pub fn plan(tablebase: &Tablebase, game: &Game, extent: Extent) -> Result<Vec<(TableId, Extent)>> {
    let (folder, mut tops) = (tablebase.files(), game.tables_in(tablebase.files()));
    // Probes may read the other kind too, where the folder has it.
    let others = tops.iter().filter_map(|table| table.other_kind());
    let others = others.take_while(|table| folder.has(&table.name()));
    tops.extend(others.collect::<Vec<_>>());
    let (tables, mut sizes) = (TableId::with_all_below(tops), Vec::new());
    // The largest first, so that a missing one is named with the command that builds them all.
    for &table in tables.iter().rev() {
        let entries = match table.open_file(folder) {
            Err(missing @ Error::MissingTable { .. }) => return Err(missing),
            opened => opened.map_or_else(|_| table.size().entries(), |it| it.entries().into()),
        };
        sizes.insert(0, entries);
    }
    let (total, mut before) = (sizes.iter().sum::<u128>(), 0);
    let part = |(table, size): (TableId, u128)| match extent {
        Extent::Sample { entries, .. } if u128::from(entries) >= total => (table, Extent::Proof),
        Extent::Sample { entries, seed } => {
            let up_to = |slots: u128| (slots * u128::from(entries) / total) as u64;
            before += size;
            (table, Extent::Sample { entries: up_to(before) - up_to(before - size), seed })
        }
        _ => (table, extent),
    };
    Ok(tables.into_iter().zip(sizes).map(part).collect())
}

/// Checks one table, taking those below it on trust. It unpacks up to `memory` bytes for speed.
pub fn verify(
    tablebase: &Tablebase,
    table: TableId,
    extent: Extent,
    memory: u64,
    progress: &dyn Progress,
) -> Result<TableReport> {
    let shelf = tablebase.shelf();
    let findings = with_tier!(table, tier: F => match extent {
        Extent::Checksums => {
            table.open_file(shelf.folder())?.check(progress).map(|()| Findings::default())
        }
        Extent::Sample { entries, seed } => F::sample(shelf, tier, entries, seed, progress),
        Extent::Proof => F::prove(shelf, tier, memory, progress),
    })?;
    let Findings { entries, wrong, examples, faults } = findings;
    Ok(TableReport { name: table.name(), entries, wrong, examples, faults })
}
