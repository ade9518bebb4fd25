//! Building tables one after another, from the lowest tier up.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::cluster::{Alone, Cluster, from_leader, gather};
use super::machine;
use super::plan::{Plan, PlannedTable};
use super::solvable::Target;
use super::solver::{self, Effort, Job};
use super::workspace::{Workspace, scratch_path};
use crate::base::{CpuPath, Error, Progress, Result};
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
    /// The time of work between checkpoints.
    pub checkpoint: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self { threads: None, memory: None, checkpoint: Duration::from_secs(600) }
    }
}

impl Options {
    /// The threads and the memory, for one of so many ranks on this machine.
    pub fn resolve(&self, ranks_here: usize) -> (usize, u64) {
        let memory = self.memory.unwrap_or_else(|| machine::default_memory() / ranks_here as u64);
        (self.threads.unwrap_or_else(|| machine::threads(ranks_here)), memory)
    }
}

/// One table that a build has made or found.
#[derive(Clone, Debug)]
pub struct Built<T> {
    /// The table.
    pub table: T,
    /// What it took, unless it was there already.
    pub effort: Option<Effort>,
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
    let host = machine::host();
    let ranks_here = gather(cluster, &host)?.iter().filter(|&other| *other == host).count();
    let (threads, memory) = options.resolve(ranks_here);
    let plan = Plan::new(folder, wanted, threads, cluster.ranks());
    let names: Vec<_> = plan.tables.iter().map(|one| one.table.tier().table_name()).collect();
    if gather(cluster, &names)?.iter().any(|other| *other != names) {
        return Err(Error::input(
            "the ranks were given different games; give them all one command",
        ));
    }
    plan.check(folder, memory, options.memory.is_some(), cluster.ranks())?;
    fs::create_dir_all(folder).map_err(Error::io(folder))?;
    if cluster.ranks() > 1 {
        check_shared(folder, cluster)?;
    }

    let pool = ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| {
        Error::Resources(format!("cannot start {threads} threads: {error}; give fewer `--threads`"))
    })?;
    progress.begin("Building", Some(plan.pending().map(units).sum()));
    let builder = Builder { folder, options, memory, cpu, pool, progress, cluster };
    plan.tables.iter().map(|planned| builder.provide(planned)).collect()
}

fn units<T>(planned: &PlannedTable<T>) -> u64 {
    (planned.core_seconds * 1e9) as u64
}

/// Has rank 0 make a file, which every rank must see.
fn check_shared(folder: &Path, cluster: &dyn Cluster) -> Result<()> {
    let path = folder.join(format!(".shared-{:016x}", from_leader(cluster, &fastrand::u64(..))?));
    if cluster.rank() == 0 {
        fs::write(&path, "").map_err(Error::io(&path))?;
    }
    gather(cluster, &())?;
    let started = Instant::now();
    while !path.exists() && started.elapsed() < SHARING_DELAY {
        std::thread::sleep(SHARING_DELAY / 100);
    }
    let seen = gather(cluster, &path.exists())?;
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
    memory: u64,
    cpu: CpuPath,
    pool: ThreadPool,
    progress: &'a dyn Progress,
    cluster: &'a dyn Cluster,
}

impl Builder<'_> {
    /// Sees to it that one table is there.
    fn provide<T: Target>(&self, planned: &PlannedTable<T>) -> Result<Built<T>> {
        let (table, name, started) =
            (planned.table, planned.table.tier().table_name(), Instant::now());
        let (mut workspace, mut needed) = (None, Some(false));
        if self.cluster.rank() == 0 && (!planned.built || scratch_path(self.folder, &name).exists())
        {
            match Workspace::claim(self.folder, &name, self.progress) {
                Err(Error::Interrupted) => needed = None,
                claimed => (workspace, needed) = (Some(claimed?), Some(!self.is_there(&name)?)),
            }
        }
        let effort = match from_leader(self.cluster, &needed)?.ok_or(Error::Interrupted)? {
            true => Some(self.solve(planned)?),
            false => None,
        };
        if let Some(workspace) = workspace {
            workspace.remove();
        }
        machine::return_free_memory();
        Ok(Built { table, effort, time: started.elapsed() })
    }

    fn is_there(&self, name: &str) -> Result<bool> {
        match Table::open(&table_path(self.folder, name), name, Access::Read) {
            Err(Error::Damaged { path, cause }) if path.is_file() => {
                let path = path.display();
                self.progress.notice(&format!("{path} is damaged: {cause}. Building it again."));
                Ok(false)
            }
            opened => Ok(opened?.is_some()),
        }
    }

    fn solve<T: Target>(&self, planned: &PlannedTable<T>) -> Result<Effort> {
        let (target, folder, cpu) = (planned.table, self.folder, self.cpu);
        let (graph, below) = &self.pool.install(|| target.tier().open_kernel(folder, cpu))?;
        let (table, threads) = (planned.table, self.pool.current_num_threads());
        let budget = planned.needs.within(self.memory, threads);
        if budget.threads < threads {
            let (name, threads) = (table.tier().table_name(), budget.threads);
            self.progress
                .notice(&format!("The memory allows {name} only {threads} of the threads."));
        }
        let job = Job {
            name: table.tier().table_name(),
            planes: planned.size.planes,
            graph: &*graph.0,
            below,
            folder: self.folder,
            scratch: &scratch_path(self.folder, &table.tier().table_name()),
            budget,
            checkpoint_interval: self.options.checkpoint,
            cpu: self.cpu,
            pool: &self.pool,
            progress: self.progress,
            units: units(planned),
        };
        solver::solve(&job, self.cluster)
    }
}
