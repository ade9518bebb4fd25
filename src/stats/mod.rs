//! Counts of a game's positions by value and distance.
//!
//! A table's header counts what the table stores, so most counts cost nothing. Where a family
//! stores calm positions alone, it counts the rest by probing, once, and the result is kept.

mod cache;
mod counts;

use serde::Serialize;

use crate::base::{Progress, Result};
use crate::catalog::{Game, Position, TableId, Tablebase, with_tier};
use crate::game::{Index, Numbering, Rules, Side, Slot, Tier};
use crate::store::Summary;
pub use counts::Counts;

/// Which positions the counts cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// Every legal position, for one side to move.
    Legal,
    /// The calm positions, where tables store no others.
    Calm,
    /// What play can reach from the start, for each side to move.
    Reachable,
}

/// One table on disk.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TableFile {
    /// The table's name.
    pub name: String,
    /// The file's length.
    pub bytes: u64,
    /// The digest of its values, in hexadecimal.
    pub digest: String,
}

/// A game's counts. They serialise as the JSON of `knightbreak stats`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Stats {
    /// The game's name.
    pub game: String,
    /// Which positions are counted.
    pub scope: Scope,
    /// The counts for each plane of each table.
    pub tables: Vec<Counts>,
    /// The tables' files.
    pub files: Vec<TableFile>,
}

impl Stats {
    /// The counts in the tables' headers: of calm positions, or of all legal ones in an ending.
    pub fn stored(tablebase: &Tablebase, game: &Game) -> Result<Self> {
        let scope = if game.stores_only_calm() { Scope::Calm } else { Scope::Legal };
        let mut stats = Self { game: game.to_string(), scope, tables: vec![], files: vec![] };
        // The largest first, so that a missing one is named with the command that builds them all.
        for table in game.tables().into_iter().rev() {
            let (planes, file) = with_tier!(table, tier => from_header(tablebase, table, tier))?;
            stats.tables.splice(..0, planes);
            stats.files.insert(0, file);
        }
        Ok(stats)
    }

    /// The fullest counts that need no search: of legal positions if those have been kept.
    pub fn at_hand(tablebase: &Tablebase, game: &Game) -> Result<Self> {
        let stored = Self::stored(tablebase, game)?;
        let mut counts = Vec::new();
        for table in calm_tables(game) {
            let Some(summary) = cache::read(tablebase, table)? else { return Ok(stored) };
            counts.push((table, summary));
        }
        Ok(stored.with_legal_counts(&counts))
    }

    /// The counts of all legal positions. Those that have to be made are kept beside the tables.
    pub fn legal(tablebase: &Tablebase, game: &Game, progress: &dyn Progress) -> Result<Self> {
        let stored = Self::stored(tablebase, game)?;
        let (mut counts, mut unkept) = (Vec::new(), None);
        for table in calm_tables(game) {
            let summary = match cache::read(tablebase, table)? {
                Some(kept) => kept,
                None => {
                    let Some(made) = table.census(tablebase, progress)? else { return Ok(stored) };
                    unkept = cache::write(tablebase, table, &made).err().or(unkept);
                    made
                }
            };
            counts.push((table, summary));
        }
        if let Some(error) = unkept {
            progress.notice(&format!("note: the counts could not be kept for next time: {error}"));
        }
        Ok(stored.with_legal_counts(&counts))
    }

    /// The counts of all legal positions, made anew and not kept, for a reader of the folder.
    pub fn counted(tablebase: &Tablebase, game: &Game, progress: &dyn Progress) -> Result<Self> {
        let (stored, mut counts) = (Self::stored(tablebase, game)?, Vec::new());
        for table in calm_tables(game) {
            counts.extend(table.census(tablebase, progress)?.map(|made| (table, made)));
        }
        Ok(stored.with_legal_counts(&counts))
    }

    /// The counts of what play can reach from the start.
    pub fn reachable(tablebase: &Tablebase, game: &Game, progress: &dyn Progress) -> Result<Self> {
        let mut reachable = game.reachable()?;
        let stored = Self::stored(tablebase, game)?;
        reachable.explore(progress)?;
        let mut tables = Vec::new();
        for (table, sides) in reachable.counts(tablebase, progress)? {
            for (side, summary) in [Side::White, Side::Black].into_iter().zip(&sides) {
                tables.extend(numbered(table, summary, Some(side)));
            }
        }
        Ok(Self { scope: Scope::Reachable, tables, ..stored })
    }

    fn with_legal_counts(self, counts: &[(TableId, Summary)]) -> Self {
        if counts.is_empty() {
            return self;
        }
        let planes = counts.iter().flat_map(|(table, summary)| numbered(*table, summary, None));
        Self { scope: Scope::Legal, tables: planes.collect(), ..self }
    }
}

/// The tables whose headers count the calm positions alone.
fn calm_tables(game: &Game) -> Vec<TableId> {
    if game.stores_only_calm() { game.tables() } else { Vec::new() }
}

fn from_header<T: Tier<Position: Into<Position>>>(
    tablebase: &Tablebase,
    id: TableId,
    tier: T,
) -> Result<(Vec<Counts>, TableFile)> {
    let open = tablebase.table(tier)?;
    let summary = open.table.summary();
    let planes = summary.planes.iter().enumerate().map(|(plane, tallies)| {
        let example = |index| open.index.position(Slot { plane, index }).map(Into::into);
        Counts::new(id.label(plane, None), tallies, &example)
    });
    let digest = format!("{:016x}", summary.digest);
    Ok((planes.collect(), TableFile { name: tier.name(), bytes: open.table.bytes(), digest }))
}

/// Counts whose examples are numbers of legal positions.
fn numbered(table: TableId, summary: &Summary, side: Option<Side>) -> Vec<Counts> {
    with_tier!(table, tier => {
        let legal = tier.numbering();
        let planes = summary.planes.iter().enumerate().map(|(plane, tallies)| {
            let example = |number: u64| {
                let white = legal.position(plane, u128::from(number) % legal.numbers())?;
                Some(if side == Some(Side::Black) { white.colours_swapped() } else { white }.into())
            };
            Counts::new(table.label(plane, side), tallies, &example)
        });
        planes.collect()
    })
}
