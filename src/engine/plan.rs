//! What a build will take, worked out at once from formulas.

use std::collections::HashMap;
use std::path::Path;

use super::budget::{MIB, Means, Needs};
use super::forecast::{Forecast, start_seconds};
use super::machine;
use super::method::Method;
use super::solvable::{Target, with_all_below};
use super::workspace::{is_listed, scratch_path};
use crate::base::{Bytes, Error, Result, names_in};
use crate::game::TierSize;
use crate::store::{Access, Table, table_path};

/// A build crawls if it takes a second more than so many times its time with ample memory.
const CRAWL: f64 = 2.5;

/// What one method would take for one table.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The method.
    pub method: Method,
    /// The memory of each rank, with nothing spilled.
    pub memory: f64,
    /// The least memory with which each rank works.
    pub least_memory: f64,
    /// The working state of all ranks, which spills and checkpoints hold.
    pub state: f64,
    /// The time on one core, with nothing spilled.
    pub core_seconds: f64,
    /// What it takes with the plan's means.
    pub forecast: Forecast,
    pub(super) needs: Needs,
}

/// One table of a plan.
#[derive(Clone, Debug)]
pub struct PlannedTable<T> {
    /// The table.
    pub table: T,
    /// Its counts.
    pub size: TierSize,
    /// Whether it is in the folder already.
    pub built: bool,
    /// The estimated size of its file.
    pub disk: f64,
    /// Every method that serves it.
    pub estimates: Vec<Estimate>,
    /// The one that is chosen.
    pub chosen: Estimate,
}

/// Some tables and all that they rest on, in the order of building.
#[derive(Clone, Debug)]
pub struct Plan<T> {
    /// The tables.
    pub tables: Vec<PlannedTable<T>>,
    means: Means,
}

impl Means {
    fn estimate(&self, (method, needs): (Method, Needs)) -> Estimate {
        let needs = Needs { held: self.held as f64, ..needs };
        let (memory, least_memory) = (needs.ample(self.threads), needs.least());
        let (state, core_seconds) = (needs.state * self.ranks as f64, needs.core_seconds);
        Estimate {
            method,
            memory,
            least_memory,
            state,
            core_seconds,
            forecast: Forecast::new(&needs, self),
            needs,
        }
    }

    /// The quickest method that fits under the cap or, if none does, the one that is nearest to it.
    fn choose(&self, estimates: &[Estimate]) -> Option<Estimate> {
        let cost = |one: &&Estimate| {
            let lack = (one.least_memory - self.memory as f64).max(0.0);
            [lack, Forecast::new(&one.needs, self).seconds(1.0)].map(f64::to_bits)
        };
        let allowed = |one: &&Estimate| self.method.is_none_or(|method| method == one.method);
        estimates.iter().filter(allowed).min_by_key(cost).copied()
    }
}

impl<T: Target> Plan<T> {
    /// Fails if the method that was asked for does not serve one of the tables.
    pub fn new(folder: &Path, wanted: &[T], means: Means) -> Result<Self> {
        let tables = with_all_below(wanted.iter().copied());
        let sizes: HashMap<_, _> = tables.iter().map(|&it| (it, it.tier().table_size())).collect();
        let listed = names_in(folder);
        let plan = |table: T| {
            let (tier, size) = (table.tier(), sizes[&table].clone());
            let below: Vec<_> = table.rests_on().iter().map(|lower| &sizes[lower]).collect();
            let needs = tier.needs(&size, &below, means.ranks);
            let estimates: Vec<_> = needs.into_iter().map(|one| means.estimate(one)).collect();
            let name = tier.table_name();
            let chosen = means.choose(&estimates).ok_or_else(|| {
                let method = means.method.map_or("", Method::name);
                Error::input(format!("{method} cannot solve {name}; leave out `--method`"))
            })?;
            let path = table_path(folder, &name);
            let built = path.file_name().is_some_and(|file| listed.contains(file))
                && matches!(Table::open(&path, &name, Access::Read), Ok(Some(_)));
            let disk = 200.0 + size.entries() as f64 * size.disk_per_slot;
            Ok(PlannedTable { table, size, built, disk, estimates, chosen })
        };
        Ok(Self { tables: tables.into_iter().map(plan).collect::<Result<_>>()?, means })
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

    /// The time on one core under the cap, as far as it tells plans apart.
    pub(super) fn core_seconds(&self) -> f64 {
        self.total(|one| {
            Forecast::new(&one.chosen.needs, &Means { threads: 1, ..self.means }).core_seconds
        })
    }

    /// The least, the likely and the most time by the clock, on processors of this
    /// [`pace`](super::pace).
    pub fn seconds(&self, pace: f64) -> [f64; 3] {
        [-1, 0, 1].map(|power| {
            let seconds = |it: &Forecast| it.seconds(pace) * it.doubt.powi(power);
            start_seconds(self.means.ranks) + self.total(|one| seconds(&one.chosen.forecast))
        })
    }

    /// The same for the bytes of the tables.
    pub fn disk(&self) -> [f64; 3] {
        [-1, 0, 1].map(|power| self.total(|one| one.disk * one.chosen.needs.doubt.powi(power)))
    }

    /// The least `--memory`, in whole MiB, at which the build does not crawl.
    pub fn brisk_memory(&self) -> f64 {
        let seconds = |mib: u64| {
            let means = Means { memory: mib.saturating_mul(MIB as u64), ..self.means };
            let chosen = |one: &PlannedTable<T>| means.choose(&one.estimates).unwrap_or(one.chosen);
            self.total(|one| Forecast::new(&chosen(one).needs, &means).seconds(1.0))
        };
        let (mut low, mut high) = ((self.least_memory() / MIB) as u64, u64::MAX >> 20);
        let bearable = CRAWL * seconds(high) + 1.0;
        while low < high {
            let middle = low.midpoint(high);
            (low, high) =
                if seconds(middle) > bearable { (middle + 1, high) } else { (low, middle) };
        }
        low as f64 * MIB
    }

    /// The least `--memory` that works, in whole MiB.
    pub fn least_memory(&self) -> f64 {
        let allowed = |one: &&Estimate| self.means.method.is_none_or(|method| method == one.method);
        let least = |table: &PlannedTable<T>| {
            table
                .estimates
                .iter()
                .filter(allowed)
                .map(|one| one.least_memory)
                .fold(f64::MAX, f64::min)
        };
        (self.peak(least) / MIB).ceil() * MIB
    }

    /// The disk for state that does not fit under the cap.
    pub fn spill(&self) -> f64 {
        self.peak(|table| table.chosen.forecast.spill)
    }

    /// The disk for the checkpoint of a tier that will surely take long enough to write one. A tier
    /// that has been begun may be nearly done.
    fn due_checkpoint(&self, folder: &Path) -> f64 {
        let Means { threads, ranks, checkpoint, .. } = self.means;
        self.peak(|PlannedTable { table, chosen, .. }| {
            let is_long =
                chosen.core_seconds / (threads * ranks) as f64 > 2.0 * checkpoint.as_secs_f64();
            let is_begun = || is_listed(&scratch_path(folder, &table.tier().table_name()));
            if is_long && !is_begun() { chosen.state } else { 0.0 }
        })
    }

    /// The table that all others serve, if there is one.
    fn only_goal(&self) -> Option<T> {
        let last = self.tables.last()?.table;
        (with_all_below([last]).len() == self.tables.len()).then_some(last)
    }

    /// Refuses a build that cannot work.
    pub fn check(&self, folder: &Path) -> Result<()> {
        self.check_with(folder, machine::free_disk(folder))
    }

    /// The same, given the free bytes of the disk if they are known.
    pub fn check_with(&self, folder: &Path, free_disk: Option<u64>) -> Result<()> {
        let Means { memory, held, capped, .. } = self.means;
        if capped {
            machine::expect_within_cgroups(memory)?;
        }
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
        let (without_checkpoint, checkpoint) = (tables + self.spill(), self.due_checkpoint(folder));
        let disk = without_checkpoint + checkpoint;
        if let Some(free) = free_disk.filter(|&free| disk / 2.0 > free as f64) {
            let lack = format!(
                "it needs about {} of disk, and {} are free",
                Bytes(disk),
                Bytes(free as f64)
            );
            return Err(match without_checkpoint / 2.0 > free as f64 {
                true => too_big(lack),
                false => Error::Resources(format!(
                    "this build has no room for a checkpoint of about {}: {lack}; free some disk \
                     space, or give a `--checkpoint` that is longer than the build",
                    Bytes(checkpoint)
                )),
            });
        }
        let offered = Bytes(memory as f64);
        if least <= offered.0 {
            Ok(())
        } else if capped && held > 0 {
            // The process will have grown a little by the next try.
            Err(Error::Resources(format!(
                "a cap of {offered} cannot work for this build, in a process that holds {} \
                 already; give `--memory {}M` or more",
                Bytes(held as f64),
                least / MIB + 4.0
            )))
        } else if capped {
            Err(Error::Resources(format!(
                "a cap of {offered} cannot work for this build; the least that can is `--memory {}M`",
                least / MIB
            )))
        } else {
            Err(too_big(format!(
                "it needs at least {} of memory, and {offered} are free",
                Bytes(least)
            )))
        }
    }
}
