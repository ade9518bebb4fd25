//! Building tables one after another, from the lowest tier up.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use super::budget::{MIB, Means};
use super::checkpoint::{resuming, saved_method};
use super::cluster::{Alone, Cluster, from_leader, gather};
use super::job::{Effort, Job};
use super::kinds::in_best_kind;
use super::machine;
use super::method::Method;
use super::plan::{Estimate, Plan, PlannedTable};
use super::solvable::Target;
use super::workspace::{Workspace, is_listed, scratch_path};
use crate::base::{CpuPath, Error, Progress, Result, Silent, names_in, pool_of, useful_threads};
use crate::store::{Access, Table, table_path};

/// How long a network file system may take to show a new file on another machine.
const SHARING_DELAY: Duration = Duration::from_secs(5);

/// The means of a build. They change its speed, and never its files.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The threads of each rank. The default shares the machine's cores among its ranks.
    pub threads: Option<usize>,
    /// The peak resident bytes of each rank. The default shares most of the free memory likewise.
    pub memory: Option<u64>,
    /// How many of those a program that shares the process holds already.
    pub held: u64,
    /// The time of work between checkpoints.
    pub checkpoint: Duration,
    /// How tiers are solved. The default picks for each tier.
    pub method: Option<Method>,
}

impl Default for Options {
    fn default() -> Self {
        let checkpoint = Duration::from_secs(600);
        Self { threads: None, memory: None, held: 0, checkpoint, method: None }
    }
}

impl Options {
    /// The means of each of so many ranks, where those on this machine may use these lists of cores.
    pub fn means(&self, ranks: usize, neighbours: &[Vec<usize>]) -> Means {
        let free = || machine::default_cap(neighbours.len().max(1), self.held);
        Means {
            threads: self.threads.unwrap_or_else(|| machine::threads(neighbours)),
            memory: self.memory.map_or_else(free, machine::within_limits),
            held: self.held,
            capped: self.memory.is_some(),
            checkpoint: self.checkpoint,
            ranks,
            method: self.method,
        }
    }
}

/// One table that a build has made or found.
#[derive(Clone, Debug)]
pub struct Built<T> {
    /// The table.
    pub table: T,
    /// What it took, unless it was there already.
    pub effort: Option<Effort>,
    /// The method that was used, or else planned.
    pub method: Method,
    /// The time spent on it.
    pub time: Duration,
}

/// Builds these tables and all that they rest on, skipping and resuming what it can.
pub fn build<T: Target>(
    folder: &Path,
    wanted: &[T],
    options: &Options,
    progress: &dyn Progress,
) -> Result<Vec<Built<T>>> {
    build_together(folder, wanted, options, progress, &Alone)
}

/// The same, as one rank of many. After any error but an interruption, the caller must end all.
pub fn build_together<T: Target>(
    folder: &Path,
    wanted: &[T],
    options: &Options,
    progress: &dyn Progress,
    cluster: &dyn Cluster,
) -> Result<Vec<Built<T>>> {
    let cpu = CpuPath::chosen()?;
    if folder.exists() && !folder.is_dir() {
        return Err(Error::input(format!(
            "{} is a file; name a folder for the tables",
            folder.display()
        )));
    }
    let (host, cores) = (machine::host(), machine::cores());
    let neighbours = gather(cluster, &(host.clone(), cores))?.into_iter();
    let neighbours: Vec<_> =
        neighbours.filter(|(other, _)| *other == host).map(|it| it.1).collect();
    let means = options.means(cluster.ranks(), &neighbours);
    let means = Means { threads: useful_threads(means.threads), ..means };
    // All ranks must choose one method, so they choose for the rank with the least memory.
    let least = gather(cluster, &means.memory)?.into_iter().min().unwrap_or(means.memory);
    let shared = Means { memory: least, ..means };
    // The kind depends on what the folder holds, which may not look the same from every machine.
    let chosen = if cluster.rank() == 0 { in_best_kind(folder, wanted, shared) } else { vec![] };
    let chosen: Vec<_> = chosen.into_iter().map(|table| table.tier().table_name()).collect();
    let chosen = from_leader(cluster, &chosen)?;
    let is_chosen = |table: &T| chosen.contains(&table.tier().table_name());
    let wanted = wanted.iter().map(|&table| table.other_kind().filter(is_chosen).unwrap_or(table));
    let mut plan = Plan::new(folder, &wanted.collect::<Vec<_>>(), shared)?;
    let names: Vec<_> = plan.tables.iter().map(|one| one.table.tier().table_name()).collect();
    if gather(cluster, &names)?.iter().any(|other| *other != names) {
        return Err(Error::input(
            "the ranks were given different games; give them all one command",
        ));
    }
    let is_damaged = |(planned, name): (&PlannedTable<T>, &String)| {
        let checked =
            (cluster.rank() == 0 && planned.built).then(|| open_whole(folder, name, progress));
        matches!(checked, Some(Err(Error::Damaged { .. })))
    };
    let damaged: Vec<_> = plan.tables.iter().zip(&names).map(is_damaged).collect();
    // A check that was stopped has found nothing, and must not pass for one that found no damage.
    let damaged = from_leader(cluster, &(!progress.interrupted()).then_some(damaged))?;
    for (planned, is_damaged) in plan.tables.iter_mut().zip(damaged.ok_or(Error::Interrupted)?) {
        planned.built &= !is_damaged;
    }
    plan.check(folder)?;
    fs::create_dir_all(folder).map_err(Error::io(folder))?;
    if cluster.ranks() > 1 {
        check_shared(folder, cluster)?;
    }

    progress.begin("Building", Some(plan.pending().map(units).sum()));
    let builder = Builder { folder, options, means, least_memory: least, cpu, progress, cluster };
    plan.tables.iter().map(|planned| builder.provide(planned)).collect()
}

/// Whether a table is there. Every byte of it must pass its checksum.
fn open_whole(folder: &Path, name: &str, progress: &dyn Progress) -> Result<bool> {
    let table = Table::open(&table_path(folder, name), name, Access::Read)?;
    table.map_or(Ok(false), |table| table.check_bytes(progress).map(|()| true))
}

fn units<T>(planned: &PlannedTable<T>) -> u64 {
    (planned.chosen.core_seconds * 1e9) as u64
}

/// Has rank 0 make a file, which every rank must see.
fn check_shared(folder: &Path, cluster: &dyn Cluster) -> Result<()> {
    let path = folder.join(format!(".shared-{:016x}", from_leader(cluster, &fastrand::u64(..))?));
    if cluster.rank() == 0 {
        fs::write(&path, "").map_err(Error::io(&path))?;
    }
    gather(cluster, &())?;
    let started = Instant::now();
    while !is_listed(&path) && started.elapsed() < SHARING_DELAY {
        std::thread::sleep(SHARING_DELAY / 100);
    }
    let seen = gather(cluster, &is_listed(&path))?;
    if cluster.rank() == 0 {
        fs::remove_file(&path).ok();
    }
    gather(cluster, &())?;
    seen.iter().position(|&seen| !seen).map_or(Ok(()), |rank| {
        Err(Error::input(format!(
            "rank {rank} does not see the files of rank 0 in {}; give `--tables` a folder on a \
             file system that all ranks share",
            folder.display()
        )))
    })
}

struct Builder<'a> {
    folder: &'a Path,
    options: &'a Options,
    means: Means,
    /// The cap of the rank that has the least memory.
    least_memory: u64,
    cpu: CpuPath,
    progress: &'a dyn Progress,
    cluster: &'a dyn Cluster,
}

impl Builder<'_> {
    /// Sees to it that one table is there.
    fn provide<T: Target>(&self, planned: &PlannedTable<T>) -> Result<Built<T>> {
        let (table, name, started) =
            (planned.table, planned.table.tier().table_name(), Instant::now());
        let (mut workspace, mut needed) = (None, Some(false));
        if self.cluster.rank() == 0
            && (!planned.built || is_listed(&scratch_path(self.folder, &name)))
        {
            match Workspace::claim(self.folder, &name, self.progress) {
                Err(Error::Interrupted) => needed = None,
                // An old scratch folder that cannot be cleared away does no harm.
                Err(Error::Io { .. }) if planned.built => {}
                claimed => (workspace, needed) = (Some(claimed?), Some(!self.is_there(&name)?)),
            }
        }
        let (mut effort, mut method) = (None, planned.chosen.method);
        if from_leader(self.cluster, &needed)?.ok_or(Error::Interrupted)? {
            let estimate = self.choose(planned, &name)?;
            (effort, method) = (Some(self.solve(planned, estimate)?), estimate.method);
        }
        if let Some(workspace) = workspace {
            workspace.remove();
        }
        machine::return_free_memory();
        Ok(Built { table, effort, method, time: started.elapsed() })
    }

    fn is_there(&self, name: &str) -> Result<bool> {
        let path = table_path(self.folder, name);
        if !is_listed(&path) {
            return Ok(false);
        }
        match open_whole(self.folder, name, &Silent) {
            Err(Error::Damaged { path, cause }) if path.is_file() => {
                let path = path.display();
                self.progress.notice(&format!("{path} is damaged: {cause}. Building it again."));
                Ok(false)
            }
            opened => opened,
        }
    }

    /// The planned method, unless the choice is free and a checkpoint has another.
    fn choose<T>(&self, planned: &PlannedTable<T>, name: &str) -> Result<Estimate> {
        let is_free = self.cluster.rank() == 0 && self.means.method.is_none();
        let saved = if is_free { saved_method(&scratch_path(self.folder, name))? } else { None };
        let saved = from_leader(self.cluster, &saved)?;
        let Some(&resumed) = planned.estimates.iter().find(|one| Some(one.method) == saved) else {
            return Ok(planned.chosen);
        };
        if resumed.least_memory > self.least_memory as f64 {
            return Err(Error::Resources(format!(
                "{name} has a checkpoint by {}, which needs `--memory {}M` or more; give that, or \
                 `--method {}` to drop the checkpoint and start the table anew",
                resumed.method.name(),
                (resumed.least_memory / MIB).ceil(),
                planned.chosen.method.name()
            )));
        }
        Ok(resumed)
    }

    fn solve<T: Target>(&self, planned: &PlannedTable<T>, estimate: Estimate) -> Result<Effort> {
        // Rank 0 has just made the scratch folder, and maybe the tables below.
        names_in(self.folder);
        let tier = planned.table.tier();
        let budget = estimate.needs.within(self.means.memory, self.means.threads);
        let (name, threads) = (tier.table_name(), budget.threads);
        if threads < self.means.threads {
            self.progress
                .notice(&format!("The memory allows {name} only {threads} of the threads."));
        }
        let pool = pool_of(Some(threads))?;
        let job = Job {
            scratch: &scratch_path(self.folder, &name),
            name,
            planes: planned.size.planes,
            method: estimate.method,
            folder: self.folder,
            budget,
            checkpoint_interval: self.options.checkpoint,
            cpu: self.cpu,
            pool: &pool,
            progress: self.progress,
            units: units(planned),
        };
        resuming(&job, || tier.solve(&job, self.cluster))
    }
}
