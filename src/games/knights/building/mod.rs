//! Making and checking tables: the methods that serve a tier, and what proves and counts it.

mod kernel;
mod lanes;
mod turns;

pub use kernel::KnightKernel;
use lanes::KnightLanes;
use turns::ByTurns;

use super::counting::census;
use super::counting::reachable::Reached;
use super::{Kind, KnightTier, Variant, verify};
use crate::base::{Progress, Result};
use crate::engine::counters::{AnyKernel, ByCounters, Costs};
use crate::engine::lanes::ByLanes;
use crate::engine::{Solvable, Solver};
use crate::games::{Buildable, Census, Reachable};
use crate::tablebase::Shelf;
use crate::verify::Findings;

impl Buildable for Variant {
    fn prove(
        shelf: &Shelf,
        tier: KnightTier,
        memory: u64,
        progress: &dyn Progress,
    ) -> Result<Findings> {
        let prove = if tier.kind == Kind::Open { verify::open::prove } else { verify::prove };
        prove(shelf, tier, memory, progress)
    }

    fn sample(
        shelf: &Shelf,
        tier: KnightTier,
        entries: u64,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Findings> {
        let sample = if tier.kind == Kind::Open { verify::open::sample } else { verify::sample };
        sample(shelf, tier, entries, seed, progress)
    }

    const CENSUS: Option<Census<KnightTier>> = Some(census::count);

    fn reachable(self) -> Result<Box<dyn Reachable<KnightTier>>> {
        Ok(Box::new(Reached::new(self)?))
    }
}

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
