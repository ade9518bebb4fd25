//! What a family adds where tables are made: how they are proved and counted.

use super::Family;
use crate::base::{Error, Progress, Result};
use crate::engine::Solvable;
use crate::game::Tier;
use crate::store::Summary;
use crate::tablebase::Shelf;
use crate::verify::{self, Findings};

/// Counts every legal position of a tier, or with `true` the calm ones, by the kind of table that
/// it is given. The examples are numbers of [`Tier::numbering`].
pub type Census<T> = fn(&Shelf, T, bool, &dyn Progress) -> Result<Summary>;

/// A family whose tables can be built. `impl Buildable for MyGame {}` is enough: with no referee,
/// a table is held against the rules that built it.
pub trait Buildable: Family<Tier: Solvable> {
    /// Proves every entry of a table, its index and its header, within this much memory.
    fn prove(
        shelf: &Shelf,
        tier: Self::Tier,
        _memory: u64,
        progress: &dyn Progress,
    ) -> Result<Findings> {
        verify::by_rules::prove(shelf, tier, progress)
    }

    /// Holds so many random entries against their children.
    fn sample(
        shelf: &Shelf,
        tier: Self::Tier,
        entries: u64,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Findings> {
        verify::by_rules::sample(shelf, tier, entries, seed, progress)
    }

    /// Only for tables that store calm positions alone. Others have full counts in their headers.
    const CENSUS: Option<Census<Self::Tier>> = None;

    /// Prepares to find what play can reach from the start, or refuses at once.
    fn reachable(self) -> Result<Box<dyn Reachable<Self::Tier>>> {
        Err(Error::input(format!("{self} cannot tell what play reaches; leave out --reachable")))
    }
}

/// The unfinished positions that play can reach from a game's start, with either side to move.
pub trait Reachable<T: Tier>: Send + Sync {
    /// Plays every move from the start, which needs no tables. The set is empty until then.
    fn explore(&mut self, progress: &dyn Progress) -> Result<()>;

    /// Whether play can reach this position and go on from it.
    fn contains(&self, position: &T::Position) -> bool;

    /// Each tier's counts for White to move and for Black, with examples as a [`Census`] has them.
    fn counts(&self, shelf: &Shelf, progress: &dyn Progress) -> Result<Vec<(T, [Summary; 2])>>;
}
