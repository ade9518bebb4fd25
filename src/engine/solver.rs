//! Solving one tier: the order of steps, the threads that share them, and when to save.
//!
//! All ranks work on one step at a time, in **rounds**. A round ends when the step is done, or
//! early for a checkpoint. Between rounds no note is under way, so the state can be saved whole.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bincode::{Decode, Encode};
use crossbeam::channel::{Sender, bounded};
use rayon::ThreadPool;

use super::below::{self, Below};
use super::budget::Budget;
use super::cluster::{Cluster, Parcel, gather, owner};
use super::counters::any_kernel::Graph;
use super::depot::Depot;
use super::outbox::Exchange;
use super::shard::{ShardState, Step};
use super::worker::{self, Worker};
use super::{assemble, checkpoint, machine};
use crate::base::{CpuPath, Error, Progress, Result, lock};
use crate::store::Table;

/// Parcels that may wait for the network before the threads must.
pub const PARCELS_WAITING: usize = 128;
/// The shares of a tier's time that seeding and the passes take, roughly. Packing takes the rest.
const SEED_SHARE: f64 = 0.4;
const PASS_SHARE: f64 = 0.5;

/// One tier to solve, and the means to do it with.
pub struct Job<'a> {
    pub name: String,
    pub planes: usize,
    pub graph: &'a dyn Graph,
    pub below: &'a [Table],
    /// Where the table goes.
    pub folder: &'a std::path::Path,
    /// The tier's own folder for scratch files.
    pub scratch: &'a std::path::Path,
    pub budget: Budget,
    pub checkpoint_interval: Duration,
    pub cpu: CpuPath,
    pub pool: &'a ThreadPool,
    pub progress: &'a dyn Progress,
    /// The units of progress that the tier is worth.
    pub units: u64,
}

/// What solving a tier took, on one rank or on all.
#[derive(Clone, Copy, Debug, Default, Encode, Decode)]
pub struct Effort {
    /// Notes between shards.
    pub notes: u64,
    /// Bytes between ranks.
    pub bytes_sent: u64,
    /// The most working state in memory.
    pub state_bytes: u64,
    /// The most working state on disk.
    pub spilled_bytes: u64,
}

/// What a rank tells the others after a round.
#[derive(Encode, Decode)]
struct Status {
    due: Option<Step>,
    wants_checkpoint: bool,
    interrupted: bool,
}

/// A tier that is being solved, as one rank holds it.
pub struct Solver<'a> {
    pub job: &'a Job<'a>,
    pub exchange: Exchange,
    /// The state of every shard. Those of other ranks stay empty.
    pub shards: Vec<Mutex<ShardState>>,
    units_shown: AtomicU64,
}

/// Solves the tier and writes its table, going on from a checkpoint if there is one.
pub fn solve(job: &Job, cluster: &dyn Cluster) -> Result<Effort> {
    let mut solver = Solver::new(job, cluster)?;
    let step = checkpoint::restore(&mut solver, cluster)?.unwrap_or(0);
    let step = solver.run_steps(cluster, step)?;
    match assemble::write_table(&solver, cluster) {
        Err(Error::Interrupted) => {
            checkpoint::save(&solver, cluster, step)?;
            return Err(Error::Interrupted);
        }
        written => written?,
    }
    job.progress.advance(job.units.saturating_sub(solver.units_shown.load(Relaxed)));

    let exchange = &solver.exchange;
    let (state_bytes, spilled_bytes) = exchange.depot.peaks();
    let (notes, bytes_sent) = (exchange.notes.load(Relaxed), exchange.bytes_sent.load(Relaxed));
    let all = gather(cluster, &Effort { notes, bytes_sent, state_bytes, spilled_bytes })?;
    let total = |field: fn(&Effort) -> u64| all.iter().map(field).sum();
    Ok(Effort {
        notes: total(|one| one.notes),
        bytes_sent: total(|one| one.bytes_sent),
        state_bytes: total(|one| one.state_bytes),
        spilled_bytes: total(|one| one.spilled_bytes),
    })
}

impl<'a> Solver<'a> {
    /// A solver with no state yet.
    pub fn new(job: &'a Job<'a>, cluster: &dyn Cluster) -> Result<Self> {
        let count = job.graph.shards().len();
        let depot = Depot::new(job.scratch, job.budget.state, job.budget.resident_limit)?;
        let exchange = Exchange::new(depot, count, cluster.rank(), cluster.ranks());
        let shards = (0..count).map(|_| Mutex::default()).collect();
        Ok(Self { job, exchange, shards, units_shown: 0.into() })
    }

    /// The shards that this rank owns.
    pub fn own_shards(&self) -> impl Iterator<Item = usize> + use<> {
        let (rank, ranks) = (self.exchange.rank, self.exchange.ranks);
        (0..self.shards.len()).filter(move |&shard| owner(shard, ranks) == rank)
    }

    /// Runs every step from this one, and gives the last.
    fn run_steps(&self, cluster: &dyn Cluster, mut step: Step) -> Result<Step> {
        let (job, depot) = (self.job, &self.exchange.depot);
        let mut deadline = Instant::now().checked_add(job.checkpoint_interval);
        if step == 0 {
            job.progress.detail(&format!("{}, counting moves", job.name));
            let unpacked = job.pool.install(|| below::unpack(job.below, job.budget.unpacked))?;
            let seeder = |_| Mutex::new(Below::new(&unpacked, job.budget.block_cache));
            let seeders: Vec<_> = (0..job.budget.threads).map(seeder).collect();
            self.finish_step(cluster, step, &mut deadline, &|thread, queue, _| {
                let below = &mut *lock(&seeders[thread]);
                queue.work_through(&mut |shard, state| {
                    worker::seed(job, depot, below, shard, state)?;
                    Ok(SEED_SHARE)
                });
            })?;
        }
        // The tables below are read no more, so their memory goes to the state.
        machine::return_free_memory();
        depot.allow_more(job.budget.freed_by_seeding);

        let worker = |_| Mutex::new(Worker::new(job, &self.exchange));
        let workers: Vec<_> = (0..job.budget.threads).map(worker).collect();
        loop {
            let next = self.finish_step(cluster, step, &mut deadline, &|thread, queue, wire| {
                let worker = &mut *lock(&workers[thread]);
                worker.outbox.wire = Some(wire);
                queue.work_through(&mut |shard, state| {
                    let settled = worker.pass(shard, state, step)?;
                    Ok(PASS_SHARE * settled as f64 / f64::from(state.seeded.max(1)))
                });
                worker.outbox.close();
            })?;
            let Some(next) = next else { return Ok(step) };
            step = next;
            job.progress.detail(&format!("{}, distance {}", job.name, step - 1));
            for shard in self.own_shards() {
                let mut state = lock(&self.shards[shard]);
                state.notes = std::mem::take(&mut lock(&self.exchange.inboxes[shard]));
                state.next_step = step;
            }
        }
    }

    /// Runs rounds until no rank has work at this step, and gives the next step that has any.
    fn finish_step(
        &self,
        cluster: &dyn Cluster,
        step: Step,
        deadline: &mut Option<Instant>,
        work: &(dyn Fn(usize, &Queue, Sender<Parcel>) + Sync),
    ) -> Result<Option<Step>> {
        loop {
            self.round(cluster, step, *deadline, work)?;
            let due = |shard: usize| {
                let has_mail = !lock(&self.exchange.inboxes[shard]).is_empty();
                lock(&self.shards[shard])
                    .due()
                    .into_iter()
                    .chain(has_mail.then_some(step + 1))
                    .min()
            };
            let status = Status {
                due: self.own_shards().filter_map(due).min(),
                wants_checkpoint: is_past(*deadline),
                interrupted: self.job.progress.interrupted(),
            };
            let all = gather(cluster, &status)?;
            if all.iter().any(|one| one.wants_checkpoint || one.interrupted) {
                checkpoint::save(self, cluster, step)?;
                *deadline = Instant::now().checked_add(self.job.checkpoint_interval);
            }
            if all.iter().any(|one| one.interrupted) {
                return Err(Error::Interrupted);
            }
            let next = all.iter().filter_map(|one| one.due).min();
            if next != Some(step) {
                return Ok(next);
            }
        }
    }

    /// The pool works on shards, while this thread carries parcels.
    fn round(
        &self,
        cluster: &dyn Cluster,
        step: Step,
        deadline: Option<Instant>,
        work: &(dyn Fn(usize, &Queue, Sender<Parcel>) + Sync),
    ) -> Result<()> {
        let shards = self.own_shards().filter(|&at| lock(&self.shards[at]).due() == Some(step));
        let queue =
            &Queue { solver: self, step, deadline, shards: shards.collect(), taken: 0.into() };
        let (wire, outgoing) = bounded(PARCELS_WAITING);
        let exchange = &self.exchange;
        self.job.pool.in_place_scope(|scope| {
            for thread in 0..self.job.budget.threads.min(queue.shards.len()) {
                let wire = wire.clone();
                scope.spawn(move |_| work(thread, queue, wire));
            }
            drop(wire);
            cluster.exchange(outgoing, &mut |parcel| exchange.receive(parcel), &|| {
                exchange.has_failed()
            });
        });
        lock(&exchange.failure).take().map_or(Ok(()), Err)
    }
}

fn is_past(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() >= deadline)
}

/// The shards that have work in a round.
struct Queue<'a> {
    solver: &'a Solver<'a>,
    step: Step,
    deadline: Option<Instant>,
    shards: Vec<usize>,
    taken: AtomicUsize,
}

impl Queue<'_> {
    /// Takes shards until the round ends. `work` gives the share of the shard's time that it did.
    fn work_through(&self, work: &mut dyn FnMut(usize, &mut ShardState) -> Result<f64>) {
        let Solver { job, exchange, shards, units_shown } = self.solver;
        let units_per_shard = (job.units * exchange.ranks as u64) as f64 / shards.len() as f64;
        while let Some(&shard) = self.shards.get(self.taken.fetch_add(1, Relaxed)) {
            let mut state = lock(&shards[shard]);
            match work(shard, &mut state) {
                Ok(share) => {
                    units_shown.fetch_add((share * units_per_shard) as u64, Relaxed);
                    job.progress.advance((share * units_per_shard) as u64);
                }
                Err(error) => exchange.fail(error),
            }
            state.next_step = self.step + 1;
            exchange.depot.audit();
            // Checked last, so that even the shortest interval between checkpoints gets work done.
            if exchange.has_failed() || job.progress.interrupted() || is_past(self.deadline) {
                return;
            }
        }
    }
}
