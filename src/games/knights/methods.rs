//! The methods that serve a tier of Knight Break.

use super::lanes::{self, KnightLanes};
use super::turns::ByTurns;
use super::{Kind, KnightKernel, KnightTier};
use crate::engine::counters::{AnyKernel, ByCounters, Costs};
use crate::engine::lanes::ByLanes;
use crate::engine::{Solvable, Solver};

impl Solvable for KnightTier {
    fn solvers(&self) -> Vec<Box<dyn Solver>> {
        let tier = *self;
        match self.kind {
            Kind::Open => vec![Box::new(ByTurns(tier))],
            Kind::Calm => vec![
                ByCounters::with_kernel(tier, counter_costs, move |below, cpu| {
                    KnightKernel::new(tier, below, cpu).map(AnyKernel::new)
                }),
                Box::new(ByLanes {
                    tier,
                    costs: lanes::costs,
                    game: |tier, cpu| Box::new(KnightLanes { tier, cpu }),
                }),
            ],
        }
    }
}

/// These fit builds of some twenty games. Crowded boards have fewer short wins, and long turns more.
fn counter_costs(tier: KnightTier) -> Costs {
    let crowding = tier.crowding();
    let (state_per_entry, nanos_per_entry) = match tier.jumps {
        1 => (7.5 * crowding, 90.0 + 450.0 * crowding),
        2 => (1.6, 130.0 + 400.0 * crowding.powi(3)),
        _ => (1.0, 60.0 + 370.0 * crowding.powi(3)),
    };
    Costs {
        kernel_bytes: KnightKernel::bytes(tier),
        nodes_per_entry: 3.0,
        state_per_entry,
        nanos_per_entry,
    }
}
