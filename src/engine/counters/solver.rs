//! The counters, as a game offers them to the engine.

use std::sync::Arc;

use super::any_kernel::AnyKernel;
use super::budget::needs;
use super::generic::{GenericKernel, Unmoves};
use super::kernel::Costs;
use super::solve::solve;
use crate::base::{CpuPath, Result};
use crate::engine::budget::Needs;
use crate::engine::cluster::Cluster;
use crate::engine::job::{Effort, Job};
use crate::engine::lower::open_below;
use crate::engine::method::Method;
use crate::engine::solver::Solver;
use crate::game::{Tier, TierSize};

type MakeKernel<T> = dyn Fn(Vec<Arc<<T as Tier>::Index>>, CpuPath) -> Result<AnyKernel> + Sync;

/// The counters, set up for one tier.
pub struct ByCounters<T: Tier> {
    tier: T,
    costs: Box<dyn Fn(T) -> Costs>,
    kernel: Box<MakeKernel<T>>,
}

impl<T: Tier> ByCounters<T> {
    /// With a game's own kernel, which is made from the index of each of [`Tier::below`].
    pub fn with_kernel(
        tier: T,
        costs: impl Fn(T) -> Costs + 'static,
        kernel: impl Fn(Vec<Arc<T::Index>>, CpuPath) -> Result<AnyKernel> + Sync + 'static,
    ) -> Box<dyn Solver> {
        Box::new(Self { tier, costs: Box::new(costs), kernel: Box::new(kernel) })
    }

    /// With the generic kernel.
    pub fn by_rules(tier: T, unmoves: Option<Unmoves<T>>) -> Box<dyn Solver> {
        Self::with_kernel(
            tier,
            move |tier| GenericKernel::costs(tier, unmoves.is_some()),
            move |below, _| GenericKernel::new(tier, below, unmoves).map(AnyKernel::new),
        )
    }
}

impl<T: Tier> Solver for ByCounters<T> {
    fn method(&self) -> Method {
        Method::Counters
    }

    fn needs(&self, size: &TierSize, below: &[&TierSize], ranks: usize) -> Option<Needs> {
        Some(needs((self.costs)(self.tier), size, below, ranks))
    }

    fn solve(&self, job: &Job, cluster: &dyn Cluster) -> Result<Effort> {
        let (indexes, tables) = open_below(job.folder, self.tier)?;
        let (kernel, cpu) = (&self.kernel, job.cpu);
        let kernel = job.pool.install(|| kernel(indexes, cpu))?;
        solve(job, cluster, &kernel, &tables)
    }
}
