//! What a method offers the engine.

use super::budget::Needs;
use super::cluster::Cluster;
use super::job::{Effort, Job};
use super::method::Method;
use crate::base::Result;
use crate::game::TierSize;

/// One method, set up for one tier.
pub trait Solver {
    /// Which method it is.
    fn method(&self) -> Method;

    /// What it needs on one of so many ranks, or `None` if the tier is past its limits. `size` is
    /// the tier's, and `below` has those of [`Tier::below`](crate::game::Tier::below).
    fn needs(&self, size: &TierSize, below: &[&TierSize], ranks: usize) -> Option<Needs>;

    /// Solves the tier, and writes its table.
    fn solve(&self, job: &Job, cluster: &dyn Cluster) -> Result<Effort>;
}
