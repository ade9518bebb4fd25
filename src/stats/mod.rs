//! Counts of a game's positions by value and distance.
//!
//! A table's header counts what the table stores, so most counts cost nothing. Where a family
//! stores only some positions, it counts the rest by probing, once, and the result is kept.

mod cache;
mod counts;
mod zugzwangs;

use cache::Cache;
pub use counts::Counts;
use serde::Serialize;
pub use zugzwangs::{ZugzwangCounts, Zugzwangs};

use crate::base::{Error, Progress, Result, Seconds, Silent, build_command, grouped};
use crate::catalog::{Game, Position, TableId, Tablebase, with_tier};
use crate::engine::Target;
use crate::game::{Index, Numbering, Rules, Side, Slot, Tier, TierSize};
use crate::store::Summary;

/// The time of a count from open starts for each calm position, alone and with the threatened ones.
const NANOS_A_CALM: f64 = 100.0;
const NANOS_A_CALM_WITH_OTHERS: f64 = 250.0;

/// Which positions the counts cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// Every legal position, for one side to move.
    Legal,
    /// The calm positions, where tables store no others.
    Calm,
    /// The open starts, with a position and its mirror image counted once.
    Open,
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
    /// The counts of any scope, as `knightbreak stats` makes them.
    pub fn of(
        tablebase: &Tablebase,
        game: &Game,
        scope: Scope,
        progress: &dyn Progress,
    ) -> Result<Self> {
        match scope {
            Scope::Open => Self::open(tablebase, game),
            Scope::Reachable => Self::reachable(tablebase, game, progress),
            Scope::Calm | Scope::Legal => Self::kept(tablebase, game, scope, progress),
        }
    }

    /// The counts in the tables' headers: of calm positions, of open starts, or of all legal
    /// positions in an ending.
    pub fn stored(tablebase: &Tablebase, game: &Game) -> Result<Self> {
        Self::of_headers(tablebase, game, game.tables_in(tablebase.files()))
    }

    /// The counts of the open starts, which tables of that kind have at hand.
    pub fn open(tablebase: &Tablebase, game: &Game) -> Result<Self> {
        let tables: Option<Vec<_>> = game.tables().into_iter().map(Target::other_kind).collect();
        let tables = tables.ok_or_else(|| {
            Error::input(format!(
                "{game} has one move a turn, and so no open starts; leave out --open"
            ))
        })?;
        Self::of_headers(tablebase, game, tables).map_err(|error| match error {
            Error::MissingTable { path, .. } => Error::Resources(format!(
                "{} is missing; make the tables of open starts with `{} --method turns`",
                path.display(),
                build_command(&game.to_string(), tablebase.folder())
            )),
            other => other,
        })
    }

    fn of_headers(tablebase: &Tablebase, game: &Game, tables: Vec<TableId>) -> Result<Self> {
        let scope = match tables.iter().any(|table| table.holds_open_starts()) {
            true => Scope::Open,
            false if game.stores_only_calm() => Scope::Calm,
            false => Scope::Legal,
        };
        let mut stats = Self { game: game.to_string(), scope, tables: vec![], files: vec![] };
        // The largest first, so that a missing one is named with the command that builds them all.
        for table in tables.into_iter().rev() {
            let (planes, file) = with_tier!(table, tier => from_header(tablebase, table, tier))?;
            stats.tables.splice(..0, planes);
            stats.files.insert(0, file);
        }
        Ok(stats)
    }

    /// The fullest counts that need no search: of legal positions if those have been kept.
    pub fn at_hand(tablebase: &Tablebase, game: &Game) -> Result<Self> {
        let stored = Self::stored(tablebase, game)?;
        let (cache, mut counts) = (Cache::new(tablebase, &Silent), Vec::new());
        for table in partial_tables(tablebase, game) {
            let Some(summary) = cache.get(&table.name(), &[table])? else { return Ok(stored) };
            counts.push((table, summary));
        }
        Ok(stored.with_counts(Scope::Legal, &counts))
    }

    /// The counts of all legal positions, or of the calm ones. Those that have to be made are kept
    /// beside the tables.
    pub fn kept(
        tablebase: &Tablebase,
        game: &Game,
        scope: Scope,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (stored, only_calm) = (Self::stored(tablebase, game)?, scope == Scope::Calm);
        if stored.scope == scope {
            return Ok(stored);
        }
        let name = |table: TableId| table.name() + if only_calm { ".calm" } else { "" };
        let (mut cache, tables) =
            (Cache::new(tablebase, progress), partial_tables(tablebase, game));
        let mut to_count = Vec::new();
        for &table in &tables {
            to_count
                .extend(cache.get::<Summary>(&name(table), &[table])?.is_none().then_some(table));
        }
        stored.tell_cost(scope, to_count.into_iter(), progress);
        let mut counts = Vec::new();
        for table in tables {
            let count = || Ok(table.census(tablebase, only_calm, progress)?.unwrap_or_default());
            counts.push((table, cache.get_or_make(&name(table), &[table], count)?));
        }
        Ok(stored.with_counts(scope, &counts))
    }

    /// The counts of all legal positions, made anew and not kept, for a reader of the folder.
    pub fn counted(tablebase: &Tablebase, game: &Game, progress: &dyn Progress) -> Result<Self> {
        let (stored, mut counts) = (Self::stored(tablebase, game)?, Vec::new());
        for table in partial_tables(tablebase, game) {
            counts.extend(table.census(tablebase, false, progress)?.map(|made| (table, made)));
        }
        Ok(stored.with_counts(Scope::Legal, &counts))
    }

    /// Tables of open starts are small, so what it takes to count other positions would surprise.
    fn tell_cost(
        &self,
        scope: Scope,
        tables: impl Iterator<Item = TableId>,
        progress: &dyn Progress,
    ) {
        let calm = |size: TierSize| size.calm.unwrap_or(0) as f64 * size.planes as f64;
        let calm: f64 = tables.map(|table| calm(table.usual().size())).sum();
        if self.scope == Scope::Open && calm > 0.0 {
            let nanos = if scope == Scope::Calm { NANOS_A_CALM } else { NANOS_A_CALM_WITH_OTHERS };
            let seconds = calm * nanos / 1e9 / rayon::current_num_threads() as f64;
            let open: u64 = self.tables.iter().map(|counts| counts.positions).sum();
            progress.notice(&format!(
                "note: the tables hold {} open starts, which --open counts at once. These counts \
                 need a probe of each position, which will take roughly {}",
                grouped(open),
                Seconds(seconds)
            ));
        }
    }

    /// The counts of what play can reach from the start. They are kept beside the tables.
    pub fn reachable(tablebase: &Tablebase, game: &Game, progress: &dyn Progress) -> Result<Self> {
        let mut reachable = game.reachable()?;
        let (stored, held) = (Self::stored(tablebase, game)?, game.tables_in(tablebase.files()));
        let name = format!("{game}.reachable");
        let counts: Vec<[Summary; 2]> =
            Cache::new(tablebase, progress).get_or_make(&name, &held, || {
                stored.tell_cost(Scope::Reachable, game.tables().into_iter(), progress);
                reachable.explore(progress)?;
                Ok(reachable
                    .counts(tablebase, progress)?
                    .into_iter()
                    .map(|(_, sides)| sides)
                    .collect())
            })?;
        let mut tables = Vec::new();
        for (table, sides) in game.tables().into_iter().zip(counts) {
            let legal = table.size().legal.and_then(|legal| legal.try_into().ok());
            for (side, summary) in [Side::White, Side::Black].into_iter().zip(&sides) {
                let planes = numbered(table, summary, Some(side));
                tables.extend(planes.into_iter().map(|counts| Counts { legal, ..counts }));
            }
        }
        Ok(Self { scope: Scope::Reachable, tables, ..stored })
    }

    fn with_counts(self, scope: Scope, counts: &[(TableId, Summary)]) -> Self {
        if counts.is_empty() {
            return self;
        }
        let planes =
            counts.iter().flat_map(|(table, summary)| numbered(table.usual(), summary, None));
        Self { scope, tables: planes.collect(), ..self }
    }
}

/// The tables whose headers leave some positions out.
fn partial_tables(tablebase: &Tablebase, game: &Game) -> Vec<TableId> {
    if game.stores_only_calm() { game.tables_in(tablebase.files()) } else { Vec::new() }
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
