//! What a game tells the engine, beyond its rules and its index. All of it is optional.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use super::budget::Needs;
use super::cluster::Cluster;
use super::counters::{self, AnyKernel, Costs, GenericKernel};
use super::job::{Effort, Job, Method};
use super::lanes::{self, LaneGame};
use crate::base::{CpuPath, Result};
use crate::game::{Tier, TierSize};
use crate::store::Access;
use crate::tablebase::OpenTable;

/// A tier that the engine can build. `impl Solvable for MyTier {}` is enough.
pub trait Solvable: Tier {
    /// Gives the positions of the tier that have a move to a given one. With these un-moves, the
    /// generic kernel needs no list of moves in memory. Mirror images must then share one slot.
    const UNMOVES: Option<counters::Unmoves<Self>> = None;

    /// The kernel for the counters. `below` has the index of each of [`Tier::below`], in order.
    fn kernel(&self, below: Vec<Arc<Self::Index>>, _cpu: CpuPath) -> Result<AnyKernel> {
        Ok(AnyKernel::new(GenericKernel::new(*self, below, Self::UNMOVES)?))
    }

    /// What that kernel takes, for a plan.
    fn counter_costs(&self) -> Costs {
        GenericKernel::costs(*self, Self::UNMOVES.is_some())
    }

    /// The tier as the lanes see it, if they serve this game.
    fn lanes(&self, _cpu: CpuPath) -> Option<Box<dyn LaneGame>> {
        None
    }

    /// What the lanes take, for a plan, if they serve this tier.
    fn lane_costs(&self) -> Option<lanes::Costs> {
        None
    }
}

/// A table of any game, as a build names it.
pub trait Target: Copy + Eq + Hash + Debug + Send + Sync {
    /// Its tier.
    fn tier(self) -> Box<dyn AnyTier>;

    /// The tables that it rests on, as [`Tier::below`] lists them.
    fn rests_on(self) -> Vec<Self>;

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
        let counters =
            (Method::Counters, counters::needs(self.counter_costs(), size, below, ranks));
        let lanes = |costs| (Method::Lanes, lanes::needs(costs, size.planes, ranks));
        std::iter::once(counters).chain(self.lane_costs().map(lanes)).collect()
    }

    fn solve(&self, job: &Job, cluster: &dyn Cluster) -> Result<Effort> {
        if let Some(game) = self.lanes(job.cpu).filter(|_| job.method == Method::Lanes) {
            return lanes::solve(job, cluster, &*game);
        }
        let open = |lower| OpenTable::open(job.folder, lower, Access::Read);
        let opened = self.below().into_iter().map(open).collect::<Result<Vec<_>>>()?;
        let (indexes, tables): (_, Vec<_>) =
            opened.into_iter().map(|one| (one.index, one.table)).unzip();
        let kernel = job.pool.install(|| self.kernel(indexes, job.cpu))?;
        counters::solve(job, cluster, &kernel, &tables)
    }
}

/// These tables and all that they rest on, each once and after those below it.
pub fn with_all_below<T: Target>(tables: impl IntoIterator<Item = T>) -> Vec<T> {
    fn visit<T: Target>(table: T, order: &mut Vec<T>) {
        if !order.contains(&table) {
            table.rests_on().into_iter().rev().for_each(|below| visit(below, order));
            order.push(table);
        }
    }
    let mut order = Vec::new();
    tables.into_iter().for_each(|table| visit(table, &mut order));
    order
}
