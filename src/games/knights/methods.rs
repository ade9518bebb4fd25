//! How the engine solves a tier of Knight Break, and what that takes.

use std::sync::Arc;

use super::lanes::KnightLanes;
use super::{CalmIndex, KnightKernel, KnightTier};
use crate::base::{CpuPath, Result};
use crate::engine::Solvable;
use crate::engine::counters::{AnyKernel, Costs};
use crate::engine::lanes::{self, LaneGame};

impl Solvable for KnightTier {
    fn kernel(&self, below: Vec<Arc<CalmIndex>>, cpu: CpuPath) -> Result<AnyKernel> {
        Ok(AnyKernel::new(KnightKernel::new(*self, below, cpu)?))
    }

    /// These fit builds of some twenty games. Crowded boards have fewer short wins.
    fn counter_costs(&self) -> Costs {
        let state = [7.5, 7.0, 5.7][self.jumps as usize - 1];
        Costs {
            kernel_bytes: KnightKernel::bytes(*self),
            nodes_per_entry: 3.0,
            state_per_entry: state * self.crowding(),
            nanos_per_entry: 90.0 + 450.0 * self.crowding(),
        }
    }

    fn lanes(&self, cpu: CpuPath) -> Option<Box<dyn LaneGame>> {
        Some(Box::new(KnightLanes { tier: *self, cpu }))
    }

    fn lane_costs(&self) -> Option<lanes::Costs> {
        super::lanes::costs(*self)
    }
}
