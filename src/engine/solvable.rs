//! What a game tells the engine, beyond its rules and its index. All of it is optional.

use std::fmt::Debug;
use std::hash::Hash;

use super::budget::Needs;
use super::cluster::Cluster;
use super::counters::{ByCounters, Unmoves};
use super::job::{Effort, Job};
use super::method::Method;
use super::solver::Solver;
use crate::base::Result;
use crate::game::{Tier, TierSize};

/// A tier that the engine can build. `impl Solvable for MyTier {}` is enough.
pub trait Solvable: Tier {
    /// Gives the positions of the tier that have a move to a given one. With these un-moves, the
    /// generic kernel needs no list of moves in memory. Mirror images must then share one slot.
    const UNMOVES: Option<Unmoves<Self>> = None;

    /// The methods that serve the tier.
    fn solvers(&self) -> Vec<Box<dyn Solver>> {
        vec![ByCounters::by_rules(*self, Self::UNMOVES)]
    }
}

/// A table of any game, as a build names it.
pub trait Target: Copy + Eq + Hash + Debug + Send + Sync {
    /// Its tier.
    fn tier(self) -> Box<dyn AnyTier>;

    /// The tables that it rests on, as [`Tier::below`] lists them.
    fn rests_on(self) -> Vec<Self>;

    /// See [`Tier::in_other_kind`].
    fn other_kind(self) -> Option<Self>;

    /// Whether a position of it can be searched, where its table is too big.
    fn can_be_searched(self) -> bool {
        false
    }
}

impl<T: Solvable> Target for T {
    fn tier(self) -> Box<dyn AnyTier> {
        Box::new(self)
    }

    fn rests_on(self) -> Vec<Self> {
        self.below()
    }

    fn other_kind(self) -> Option<Self> {
        self.in_other_kind()
    }
}

/// [`Solvable`] behind a pointer, so that the engine is compiled once for all games.
pub trait AnyTier {
    /// See [`Tier::name`].
    fn table_name(&self) -> String;

    /// See [`Tier::game`].
    fn game_name(&self) -> String;

    /// See [`Tier::size`].
    fn table_size(&self) -> TierSize;

    /// What each method that serves the tier needs on one of so many ranks. `size` is the tier's,
    /// and `below` has those of [`Tier::below`].
    fn needs(&self, size: &TierSize, below: &[&TierSize], ranks: usize) -> Vec<(Method, Needs)>;

    /// Solves the tier by the job's method, and writes its table.
    fn solve(&self, job: &Job, cluster: &dyn Cluster) -> Result<Effort>;
}

impl<T: Solvable> AnyTier for T {
    fn table_name(&self) -> String {
        self.name()
    }

    fn game_name(&self) -> String {
        self.game()
    }

    fn table_size(&self) -> TierSize {
        self.size()
    }

    fn needs(&self, size: &TierSize, below: &[&TierSize], ranks: usize) -> Vec<(Method, Needs)> {
        let needs = |one: Box<dyn Solver>| Some((one.method(), one.needs(size, below, ranks)?));
        self.solvers().into_iter().filter_map(needs).collect()
    }

    fn solve(&self, job: &Job, cluster: &dyn Cluster) -> Result<Effort> {
        let solver = self.solvers().into_iter().find(|one| one.method() == job.method);
        solver.expect("a plan picks among the tier's methods").solve(job, cluster)
    }
}

/// These tables and all that they rest on, each once and after those below it.
pub fn with_all_below<T: Target>(tables: impl IntoIterator<Item = T>) -> Vec<T> {
    crate::game::with_all_below(tables, T::rests_on)
}
