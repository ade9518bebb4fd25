//! Making and checking the tables of endings.

use super::estimate::looks_drawn;
use super::lanes::EndingLanes;
use super::{Ending, EndingIndex, EndingKernel, Geometry, Selection, verify};
use crate::base::{Error, Progress, Result};
use crate::engine::counters::{AnyKernel, ByCounters, Costs};
use crate::engine::{Solvable, Solver};
use crate::game::Side;
use crate::games::{Buildable, Reachable};
use crate::tablebase::Shelf;
use crate::verify::Findings;

impl Buildable for Selection {
    fn prove(
        shelf: &Shelf,
        ending: Ending,
        memory: u64,
        progress: &dyn Progress,
    ) -> Result<Findings> {
        verify::prove(shelf, ending, memory, progress)
    }

    fn sample(
        shelf: &Shelf,
        ending: Ending,
        entries: u64,
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Findings> {
        verify::sample(shelf, ending, entries, seed, progress)
    }

    fn reachable(self) -> Result<Box<dyn Reachable<Ending>>> {
        Err(Error::input(format!(
            "{self} has no start position to play from; leave out --reachable"
        )))
    }
}

impl Solvable for Ending {
    fn solvers(&self) -> Vec<Box<dyn Solver>> {
        let ending = *self;
        let counters = ByCounters::with_kernel(ending, counter_costs, move |below, cpu| {
            Ok(AnyKernel::new(EndingKernel::new(ending, &below, cpu)))
        });
        vec![counters, Box::new(EndingLanes(ending))]
    }
}

fn counter_costs(ending: Ending) -> Costs {
    let defended = ending.material().others().any(|(side, _)| side == Side::Black);
    let (state_per_entry, nanos_per_entry) = match ending.geometry() {
        _ if looks_drawn(ending) => (0.8, 30.0),
        Geometry::Chess if defended => (2.0, 90.0),
        Geometry::Chess => (4.0, 120.0),
        Geometry::Km1 | Geometry::Km2 => (6.0, 160.0),
    };
    let kernel_bytes = EndingKernel::bytes(&EndingIndex::new(ending));
    Costs { kernel_bytes, nodes_per_entry: 1.0, state_per_entry, nanos_per_entry }
}
