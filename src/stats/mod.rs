//! Counts of a game's positions by value and distance.

mod cache;
mod row;

use serde::Serialize;

use crate::base::{Progress, Result};
use crate::catalog::{Game, Position, TableId, Tablebase, with_tier};
use crate::game::{Index, Numbering, Rules, Side, Slot, Tier};
use crate::games::knights::KnightTier;
use crate::games::knights::Reachable;
use crate::games::knights::census;
use crate::store::Summary;
pub use row::{Label, Row};

/// Which positions the counts cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// Every legal position, for one side to move.
    Legal,
    /// The calm positions, which are those that Knight Break's tables store.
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
    /// A row for each plane of each table.
    pub tables: Vec<Row>,
    /// The tables' files.
    pub files: Vec<TableFile>,
}

impl Stats {
    /// The counts in the tables' headers: of calm positions, or of all legal ones in an ending.
    pub fn stored(tablebase: &Tablebase, game: &Game) -> Result<Self> {
        let scope = if knight_tiers(game).is_empty() { Scope::Legal } else { Scope::Calm };
        let mut stats = Self { game: game.to_string(), scope, tables: vec![], files: vec![] };
        // The largest first, so that a missing one is named with the command that builds them all.
        for table in game.tables().into_iter().rev() {
            let (rows, file) = with_tier!(table, tier => from_header(tablebase, table, tier))?;
            stats.tables.splice(..0, rows);
            stats.files.insert(0, file);
        }
        Ok(stats)
    }

    /// The fullest counts that need no search: of legal positions if those have been kept.
    pub fn at_hand(tablebase: &Tablebase, game: &Game) -> Result<Self> {
        let stored = Self::stored(tablebase, game)?;
        let mut counts = Vec::new();
        for tier in knight_tiers(game) {
            let Some(summary) = cache::read(tablebase, tier)? else { return Ok(stored) };
            counts.push((tier, summary));
        }
        Ok(stored.with_legal_counts(&counts))
    }

    /// The counts of all legal positions. Those that have to be made are kept beside the tables.
    pub fn legal(tablebase: &Tablebase, game: &Game, progress: &dyn Progress) -> Result<Self> {
        let stored = Self::stored(tablebase, game)?;
        let (mut counts, mut unkept) = (Vec::new(), None);
        for tier in knight_tiers(game) {
            let kept = cache::read(tablebase, tier)?;
            let is_new = kept.is_none();
            let summary =
                kept.map_or_else(|| census::legal(tablebase.shelf(), tier, progress), Ok)?;
            if is_new {
                unkept = cache::write(tablebase, tier, &summary).err().or(unkept);
            }
            counts.push((tier, summary));
        }
        if let Some(error) = unkept {
            progress.notice(&format!("note: the counts could not be kept for next time: {error}"));
        }
        Ok(stored.with_legal_counts(&counts))
    }

    /// The counts of what play can reach from the start.
    pub fn reachable(tablebase: &Tablebase, game: &Game, progress: &dyn Progress) -> Result<Self> {
        Reachable::start_within_limit(game)?;
        let stored = Self::stored(tablebase, game)?;
        let mut tables = Vec::new();
        for reached in &Reachable::find(game, progress)?.tiers {
            let sides = census::reached(tablebase.shelf(), reached, progress)?;
            for (side, summary) in [Side::White, Side::Black].into_iter().zip(&sides) {
                tables.extend(numbered_rows(reached.tier, summary, Some(side)));
            }
        }
        Ok(Self { scope: Scope::Reachable, tables, ..stored })
    }

    fn with_legal_counts(self, counts: &[(KnightTier, Summary)]) -> Self {
        if counts.is_empty() {
            return self;
        }
        let rows = counts.iter().flat_map(|(tier, summary)| numbered_rows(*tier, summary, None));
        Self { scope: Scope::Legal, tables: rows.collect(), ..self }
    }
}

fn knight_tiers(game: &Game) -> Vec<KnightTier> {
    let tiers = game.tables().into_iter();
    tiers.filter_map(|id| if let TableId::Knights(tier) = id { Some(tier) } else { None }).collect()
}

fn from_header<T: Tier<Position: Into<Position>>>(
    tablebase: &Tablebase,
    id: TableId,
    tier: T,
) -> Result<(Vec<Row>, TableFile)> {
    let open = tablebase.table(tier)?;
    let summary = open.table.summary();
    let rows = summary.planes.iter().enumerate().map(|(plane, tallies)| {
        let example = |index| open.index.position(Slot { plane, index }).map(Into::into);
        Row::new(Label::new(id, plane, None), tallies, &example)
    });
    let digest = format!("{:016x}", summary.digest);
    Ok((rows.collect(), TableFile { name: tier.name(), bytes: open.table.bytes(), digest }))
}

/// The rows of counts whose examples are numbers of legal positions.
fn numbered_rows(tier: KnightTier, summary: &Summary, side: Option<Side>) -> Vec<Row> {
    let legal = tier.numbering();
    let rows = summary.planes.iter().enumerate().map(|(plane, tallies)| {
        let example = |number: u64| {
            let white = legal.position(plane, u128::from(number) % legal.numbers())?;
            Some(if side == Some(Side::Black) { white.colours_swapped() } else { white }.into())
        };
        Row::new(Label::new(tier.into(), plane, side), tallies, &example)
    });
    rows.collect()
}
