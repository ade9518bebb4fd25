//! A tier in the course of being solved: its steps, the threads that share them, and when to save.
//!
//! All ranks work on one step at a time, in rounds. A round ends when the step is done, or early
//! for a checkpoint. Between rounds no message is under way, so the state can be saved whole.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use bincode::{Decode, Encode};

use super::budget::PACKETS_WAITING;
use super::checkpoint::{Checkpoints, false_state};
use super::cluster::{Cluster, gather};
use super::exchange::{Exchange, Port};
use super::job::{Effort, Job};
use super::records::RecordStore;
use super::shard::{Shard, ShardState, Step};
use crate::base::{Error, Result, lock};

/// What the thread of a given number does in a round.
type ThreadWork<'a, S> = dyn Fn(usize, &Queue<S>, &Port) -> Result<()> + Sync + 'a;

/// What a rank tells the others after a round.
#[derive(Encode, Decode)]
struct Status {
    unfinished: bool,
    wants_checkpoint: bool,
    interrupted: bool,
}

/// A tier that is being solved, as one rank holds it. `S` is what the method keeps in a shard.
pub struct Run<'a, S> {
    pub job: &'a Job<'a>,
    pub exchange: Exchange,
    /// Those of other ranks stay empty.
    pub shards: Vec<Mutex<Shard<S>>>,
    checkpoints: Checkpoints<'a>,
    checkpoint_due: Mutex<Option<Instant>>,
    latest_step: Mutex<Option<Step>>,
    units_shown: AtomicU64,
}

impl<'a, S: ShardState> Run<'a, S> {
    /// Starts with so many shards and so much memory for their state. If there is a checkpoint
    /// with this fingerprint, it goes on from there and gives that step.
    pub fn start(
        job: &'a Job<'a>,
        cluster: &dyn Cluster,
        shards: usize,
        allowance: u64,
        fingerprint: u64,
    ) -> Result<(Self, Option<Step>)> {
        let empty = || -> Result<Self> {
            let store = RecordStore::new(job.scratch, allowance, job.budget.resident_limit)?;
            Ok(Self {
                job,
                exchange: Exchange::new(store, shards, cluster),
                shards: (0..shards).map(|_| Mutex::default()).collect(),
                checkpoints: Checkpoints { job, fingerprint },
                checkpoint_due: Mutex::new(Instant::now().checked_add(job.checkpoint_interval)),
                latest_step: Mutex::default(),
                units_shown: 0.into(),
            })
        };
        let run = empty()?;
        match run.checkpoints.restore(cluster, &run.exchange, &run.shards)? {
            Some(step) => Ok((run, Some(step))),
            // A damaged checkpoint may have been loaded in part.
            None => Ok((empty()?, None)),
        }
    }

    /// Does one step of each shard that `has_work`, saving and stopping on the way if it must.
    /// `work` runs on each thread, and must have posted all its batches when it returns.
    pub fn step(
        &self,
        cluster: &dyn Cluster,
        step: Step,
        has_work: &dyn Fn(usize, &S) -> bool,
        work: &ThreadWork<S>,
    ) -> Result<()> {
        let (job, exchange) = (self.job, &self.exchange);
        // Saved work that is due at a step which has passed would bring that step round for ever.
        if lock(&self.latest_step).replace(step) >= Some(step) {
            return Err(false_state(job));
        }
        let is_pending = |&at: &usize| {
            let shard = lock(&self.shards[at]);
            shard.next_step <= step && has_work(at, &shard.state)
        };
        let pending = || Vec::from_iter(exchange.own_shards(self.shards.len()).filter(is_pending));
        let mut shards = pending();
        loop {
            let queue = Queue { run: self, step, shards, taken: 0.into() };
            let work = |thread, port: &Port| work(thread, &queue, port);
            let receive = &mut |packet: &[u8]| exchange.receive(packet);
            exchange.round((cluster, job.pool), PACKETS_WAITING, &work, receive)?;

            shards = pending();
            let status = Status {
                unfinished: !shards.is_empty(),
                wants_checkpoint: self.is_checkpoint_due(),
                interrupted: job.progress.interrupted(),
            };
            let all = gather(cluster, &status)?;
            if all.iter().any(|one| one.wants_checkpoint || one.interrupted) {
                self.save(cluster, step)?;
            }
            if all.iter().any(|one| one.interrupted) {
                return Err(Error::Interrupted);
            }
            if !all.iter().any(|one| one.unfinished) {
                return Ok(());
            }
        }
    }

    /// The first step at which a shard of any rank has batches to read, or is `due` by its state.
    pub fn next_step(
        &self,
        cluster: &dyn Cluster,
        due: impl Fn(&S) -> Option<Step>,
    ) -> Result<Option<Step>> {
        let steps = |at: usize| [self.exchange.first_due(at), due(&lock(&self.shards[at]).state)];
        let mine = self.exchange.own_shards(self.shards.len()).flat_map(steps).flatten().min();
        Ok(gather(cluster, &mine)?.into_iter().flatten().min())
    }

    /// Writes a checkpoint, from which a build goes on at this step.
    pub fn save(&self, cluster: &dyn Cluster, step: Step) -> Result<()> {
        self.checkpoints.save(cluster, &self.exchange, &self.shards, step)?;
        *lock(&self.checkpoint_due) = Instant::now().checked_add(self.job.checkpoint_interval);
        Ok(())
    }

    fn is_checkpoint_due(&self) -> bool {
        lock(&self.checkpoint_due).is_some_and(|due| Instant::now() >= due)
    }

    /// Shows that this rank has done a share of the tier's work. The others are taken to keep pace.
    pub fn advance(&self, share: f64) {
        let units = (share * (self.job.units * self.exchange.ranks as u64) as f64) as u64;
        let before = self.units_shown.fetch_add(units, Relaxed);
        self.job.progress.advance(units.min(self.job.units.saturating_sub(before)));
    }

    /// Ends the run, and gives what it took on all ranks together.
    pub fn finish(self, cluster: &dyn Cluster) -> Result<Effort> {
        self.job.progress.advance(self.job.units.saturating_sub(self.units_shown.load(Relaxed)));
        let all = gather(cluster, &self.exchange.effort())?;
        let total = |field: fn(&Effort) -> u64| all.iter().map(field).sum();
        Ok(Effort {
            messages: total(|one| one.messages),
            bytes_sent: total(|one| one.bytes_sent),
            state_bytes: total(|one| one.state_bytes),
            spilled_bytes: total(|one| one.spilled_bytes),
            moved_bytes: total(|one| one.moved_bytes),
        })
    }
}

/// The shards that have work in a round.
pub struct Queue<'a, S> {
    run: &'a Run<'a, S>,
    step: Step,
    shards: Vec<usize>,
    taken: AtomicUsize,
}

impl<S: ShardState> Queue<'_, S> {
    /// Takes shards until the round ends. `work` gives the share of the tier's time that it did.
    pub fn work_through(&self, work: &mut dyn FnMut(usize, &mut S) -> Result<f64>) -> Result<()> {
        let run = self.run;
        while let Some(&at) = self.shards.get(self.taken.fetch_add(1, Relaxed)) {
            let shard = &mut *lock(&run.shards[at]);
            run.advance(work(at, &mut shard.state)?);
            shard.next_step = self.step + 1;
            run.exchange.store.hold_cap();
            // Checked last, so that even the shortest interval between checkpoints gets work done.
            if run.exchange.has_failed()
                || run.job.progress.interrupted()
                || run.is_checkpoint_due()
            {
                break;
            }
        }
        Ok(())
    }
}
