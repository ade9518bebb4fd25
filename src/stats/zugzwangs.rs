//! Counts of a game's zugzwangs.

use serde::Serialize;

use super::cache::Cache;
use crate::base::{Progress, Result};
use crate::catalog::population::colours_swapped;
use crate::catalog::{Game, Label, TableId, Tablebase};
use crate::game::Side;

/// A game's zugzwangs, with a position and its images counted once. They serialise as the JSON of
/// `knightbreak stats --zugzwangs`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "scope", rename = "zugzwangs")]
pub struct Zugzwangs {
    /// The game's name.
    pub game: String,
    /// The counts for each plane of each table. Where the sides have like men, Black's are left out.
    pub tables: Vec<ZugzwangCounts>,
}

/// The positions of one plane whose mover would get a better result by passing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ZugzwangCounts {
    /// Which positions.
    #[serde(flatten)]
    pub label: Label,
    /// How many there are.
    pub zugzwangs: u64,
    /// Those in which the opponent would then rather pass too.
    pub mutual: u64,
    /// Those in which a pass would turn a loss into a win.
    pub full_point: u64,
}

impl Zugzwangs {
    /// The counts. Those that have to be made are kept beside the tables.
    pub fn kept(tablebase: &Tablebase, game: &Game, progress: &dyn Progress) -> Result<Self> {
        let (mut cache, mut tables) = (Cache::new(tablebase, progress), Vec::new());
        // The largest first, so that a missing one is named with the command that builds them all.
        for table in game.tables_in(tablebase.files()).into_iter().rev() {
            let (name, grounds) = (format!("{}.zugzwangs", table.name()), [table]);
            let planes =
                cache.get_or_make(&name, &grounds, || count(tablebase, table, progress))?;
            let row = |(plane, [zugzwangs, mutual, full_point]): (usize, [u64; 3])| {
                let label = table.usual().label(plane, None);
                ZugzwangCounts { label, zugzwangs, mutual, full_point }
            };
            tables.splice(..0, planes.into_iter().enumerate().map(row));
        }
        Ok(Self { game: game.to_string(), tables })
    }
}

/// For each plane: all zugzwangs, the mutual ones, and those of a full point.
fn count(tablebase: &Tablebase, table: TableId, progress: &dyn Progress) -> Result<Vec<[u64; 3]>> {
    let mut planes = vec![[0; 3]; table.usual().planes()];
    table.zugzwangs(tablebase, progress, |batch| {
        for it in batch {
            let is_black = it.position.side() == Side::Black;
            let [all, mutual, full_point] =
                &mut planes[it.position.turn().0 as usize - 1 + usize::from(is_black)];
            *all += 1;
            *mutual += u64::from(it.is_mutual);
            *full_point += u64::from(it.is_full_point);
        }
        Ok(())
    })?;
    if let Some(example) = table.example().filter(|&it| colours_swapped(it).repeats_white()) {
        planes.truncate(example.turn().1 as usize);
    }
    Ok(planes)
}
