//! The lanes, as a game offers them to the engine.

use super::budget::needs;
use super::rules::{Costs, LaneGame};
use super::solve::solve;
use crate::base::{CpuPath, Result};
use crate::engine::budget::Needs;
use crate::engine::cluster::Cluster;
use crate::engine::job::{Effort, Job};
use crate::engine::method::Method;
use crate::engine::solver::Solver;
use crate::game::TierSize;

/// The lanes, set up for one tier.
pub struct ByLanes<T> {
    /// The tier.
    pub tier: T,
    /// What it takes, or `None` if it is past the lanes' limits.
    pub costs: fn(T) -> Option<Costs>,
    /// The tier as the lanes see it.
    pub game: fn(T, CpuPath) -> Box<dyn LaneGame>,
}

impl<T: Copy> Solver for ByLanes<T> {
    fn method(&self) -> Method {
        Method::Lanes
    }

    fn needs(&self, size: &TierSize, _: &[&TierSize], ranks: usize) -> Option<Needs> {
        (self.costs)(self.tier).map(|costs| needs(costs, size.planes, ranks))
    }

    fn solve(&self, job: &Job, cluster: &dyn Cluster) -> Result<Effort> {
        solve(job, cluster, &*(self.game)(self.tier, job.cpu))
    }
}
