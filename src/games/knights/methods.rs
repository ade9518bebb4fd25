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

    /// These fit builds of some twenty games. Crowded boards have fewer short wins, and long turns more.
    fn counter_costs(&self) -> Costs {
        let crowding = self.crowding();
        let (state_per_entry, nanos_per_entry) = match self.jumps {
            1 => (7.5 * crowding, 90.0 + 450.0 * crowding),
            2 => (1.6, 130.0 + 400.0 * crowding.powi(3)),
            _ => (1.0, 60.0 + 370.0 * crowding.powi(3)),
        };
        Costs {
            kernel_bytes: KnightKernel::bytes(*self),
            nodes_per_entry: 3.0,
            state_per_entry,
            nanos_per_entry,
        }
    }

    fn lanes(&self, cpu: CpuPath) -> Option<Box<dyn LaneGame>> {
        Some(Box::new(KnightLanes { tier: *self, cpu }))
    }

    fn lane_costs(&self) -> Option<lanes::Costs> {
        super::lanes::costs(*self)
    }
}
