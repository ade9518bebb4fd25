//! What play can reach from the start of any game.

use super::any::Listed;
use super::{Game, Position, TableId, Tablebase, with_game};
use crate::base::{Progress, Result};
use crate::games::{self, Buildable, Family};
use crate::store::Summary;

/// [`games::Reachable`], for a game of any family.
pub trait Reachable: Send + Sync {
    /// Plays every move from the start. The set is empty until then.
    fn explore(&mut self, progress: &dyn Progress) -> Result<()>;

    /// Whether play can reach this position and go on from it.
    fn contains(&self, position: &Position) -> bool;

    /// Each table's counts, for White to move and for Black.
    fn counts(&self, tablebase: &Tablebase, progress: &dyn Progress) -> Result<Vec<SideCounts>>;
}

type SideCounts = (TableId, [Summary; 2]);

struct Of<F: Family>(Box<dyn games::Reachable<F::Tier>>);

impl<F: Listed<Tier: Into<TableId>>> Reachable for Of<F> {
    fn explore(&mut self, progress: &dyn Progress) -> Result<()> {
        self.0.explore(progress)
    }

    fn contains(&self, position: &Position) -> bool {
        F::own(position).is_some_and(|own| self.0.contains(own))
    }

    fn counts(&self, tablebase: &Tablebase, progress: &dyn Progress) -> Result<Vec<SideCounts>> {
        let counts = self.0.counts(tablebase.shelf(), progress)?;
        Ok(counts.into_iter().map(|(tier, sides)| (tier.into(), sides)).collect())
    }
}

impl Game {
    /// Prepares to find what play can reach, or refuses at once.
    pub(crate) fn reachable(&self) -> Result<Box<dyn Reachable>> {
        with_game!(self, game: F => Ok(Box::new(Of::<F>(game.reachable()?))))
    }
}
