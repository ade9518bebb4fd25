//! What a build will take, worked out at once from formulas.

use std::collections::HashMap;
use std::path::Path;

use super::budget::Needs;
use super::machine;
use super::solvable::{Target, with_all_below};
use crate::base::{Bytes, Error, Result};
use crate::game::TierSize;
use crate::store::{Access, Table, table_path};

/// One table of a plan.
#[derive(Clone, Debug)]
pub struct PlannedTable<T> {
    /// The table.
    pub table: T,
    /// Its exact counts.
    pub size: TierSize,
    /// Whether it is in the folder already.
    pub built: bool,
    /// The estimated size of its file.
    pub disk: f64,
    /// The estimated memory of each rank, with nothing spilled.
    pub memory: f64,
    /// The least memory with which each rank works.
    pub least_memory: f64,
    /// The estimated working state of all ranks, which spills and checkpoints hold.
    pub state: f64,
    /// The estimated time on one core, with nothing spilled.
    pub core_seconds: f64,
    pub(super) needs: Needs,
}

/// Some tables and all that they rest on, in the order of building.
#[derive(Clone, Debug)]
pub struct Plan<T> {
    /// The tables.
    pub tables: Vec<PlannedTable<T>>,
}

impl<T: Target> Plan<T> {
    /// The plan for so many ranks, each with so many threads.
    pub fn new(folder: &Path, wanted: &[T], threads: usize, ranks: usize) -> Self {
        let tables = with_all_below(wanted.iter().copied());
        let sizes: HashMap<_, _> =
            tables.iter().map(|&table| (table, table.tier().table_size())).collect();
        let plan = |table: T| {
            let (size, name) = (sizes[&table].clone(), table.tier().table_name());
            let needs = Needs::of(table, &sizes, ranks);
            let entries = size.entries() as f64;
            let opened = Table::open(&table_path(folder, &name), &name, Access::Read);
            PlannedTable {
                table,
                built: matches!(opened, Ok(Some(_))),
                disk: 200.0 + entries * size.disk_per_slot,
                memory: needs.ample(threads),
                least_memory: needs.least(),
                state: needs.state * ranks as f64,
                core_seconds: entries * table.tier().costs_of_counters().nanos_per_entry / 1e9,
                size,
                needs,
            }
        };
        Self { tables: tables.into_iter().map(plan).collect() }
    }

    /// The tables that are still to be built.
    pub fn pending(&self) -> impl Iterator<Item = &PlannedTable<T>> {
        self.tables.iter().filter(|table| !table.built)
    }

    /// The sum of a figure over the pending tables.
    pub fn total(&self, figure: impl Fn(&PlannedTable<T>) -> f64) -> f64 {
        self.pending().map(figure).fold(0.0, |sum, one| sum + one)
    }

    /// The highest figure of any pending table.
    pub fn peak(&self, figure: impl Fn(&PlannedTable<T>) -> f64) -> f64 {
        self.pending().map(figure).fold(0.0, f64::max)
    }

    /// The least `--memory` that works, in whole MiB.
    pub fn least_memory(&self) -> f64 {
        const MIB: f64 = (1 << 20) as f64;
        (self.peak(|table| table.least_memory) / MIB).ceil() * MIB
    }

    /// The disk for state that does not fit in so much memory on each of so many ranks.
    pub fn spill(&self, memory: u64, ranks: usize) -> f64 {
        self.peak(|table| ((table.memory - memory as f64) * ranks as f64).clamp(0.0, table.state))
    }

    /// The table that all others serve, if there is one.
    fn only_goal(&self) -> Option<T> {
        let last = self.tables.last()?.table;
        (with_all_below([last]).len() == self.tables.len()).then_some(last)
    }

    /// Refuses a build that cannot work. `capped` tells whether the user chose the memory.
    pub fn check(&self, folder: &Path, memory: u64, capped: bool, ranks: usize) -> Result<()> {
        let slots: u128 = self.pending().map(|one| one.size.entries()).sum();
        let (tables, least) = (self.total(|table| table.disk), self.least_memory());
        let too_big = |lack: String| {
            let goal = self.only_goal();
            let game = goal.map_or("this build".into(), |table| table.tier().game_name());
            let search = match goal {
                Some(table) if table.can_be_searched() => ", or search one position with `solve`",
                _ => "",
            };
            Error::Resources(format!(
                "{game} is too big for this machine: the tables have {:.1e} entries and take about \
                 {}; {lack}; choose a smaller game with the help of `build --dry-run`{search}",
                slots as f64,
                Bytes(tables),
            ))
        };
        // The estimate may be twice the truth, and what might fit is worth trying.
        let disk = tables + self.spill(memory, ranks);
        if let Some(free) = machine::free_disk(folder).filter(|&free| disk / 2.0 > free as f64) {
            let (disk, free) = (Bytes(disk), Bytes(free as f64));
            return Err(too_big(format!("it needs about {disk} of disk, and {free} are free")));
        }
        let offered = Bytes(memory as f64);
        if least <= offered.0 {
            Ok(())
        } else if capped {
            Err(Error::Resources(format!(
                "a cap of {offered} cannot work for this build; the least that can is `--memory {}M`",
                least / f64::from(1 << 20)
            )))
        } else {
            Err(too_big(format!(
                "it needs at least {} of memory, and {offered} are free",
                Bytes(least)
            )))
        }
    }
}
