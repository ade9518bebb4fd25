//! The order of the counters' work on a tier: seeding, the passes, and then the table.

use std::sync::Mutex;

use super::any_kernel::{AnyKernel, Graph};
use super::budget::Shares;
use super::counts::Counters;
use super::log;
use super::pass::Worker;
use super::seeding::Seeding;
use super::state::State;
use crate::base::{Result, hash, lock};
use crate::engine::checkpoint::false_state;
use crate::engine::cluster::Cluster;
use crate::engine::job::{Effort, Job};
use crate::engine::lower::{self, LowerTables};
use crate::engine::machine;
use crate::engine::run::Run;
use crate::engine::shard::Step;
use crate::engine::writer::write_table;
use crate::store::{Table, encode};

/// The shares of a tier's time that seeding, the passes and packing take, roughly.
const SEED_SHARE: f64 = 0.42;
const PASS_SHARE: f64 = 0.53;
const PACK_SHARE: f64 = 0.05;

/// Solves a tier that rests on the tables `below`, and writes its table.
pub fn solve(
    job: &Job,
    cluster: &dyn Cluster,
    kernel: &AnyKernel,
    below: &[Table],
) -> Result<Effort> {
    let graph = &*kernel.0;
    let shards = graph.shards();
    let shares = Shares::of(job.budget, shards.len(), below.iter().map(Table::entries).sum());
    let sizes: Vec<_> = shards.iter().map(|shard| (shard.len, shard.nodes)).collect();
    let digests: Vec<_> = below.iter().map(|table| table.summary().digest).collect();
    let fingerprint = hash(&encode(&(sizes, digests)));
    let (run, saved) = Run::<State>::start(job, cluster, shards.len(), shares.state, fingerprint)?;
    for (shard, size) in run.shards.iter().zip(shards) {
        lock(shard).state.counters.read(&run.exchange.store, |record| {
            Counters::is_record_for(record, size.nodes)
                .then_some(())
                .ok_or_else(|| false_state(job))
        })?;
    }

    let first_pass = saved.filter(|&step| step > 0);
    if first_pass.is_none() {
        seed(&run, cluster, graph, below, shares)?;
    }
    // The tables below are read no more, so their memory goes to the state.
    machine::return_free_memory();
    run.exchange.store.allow_more(shares.freed_by_seeding);
    let last = pass_from(&run, cluster, graph, first_pass.unwrap_or(1), shares)?;

    let slots: Vec<_> =
        shards.iter().map(|one| one.first..one.first + u64::from(one.len)).collect();
    let store = &run.exchange.store;
    write_table(
        &run,
        cluster,
        (last, PACK_SHARE),
        slots.into(),
        &|shard, state, codes, weights| {
            graph.describe(shard, codes, weights);
            // What is still unsettled is drawn, so the counters have nothing more to say.
            state.counters.discard(store);
            log::replay(store, &state.log, codes)
        },
    )?;
    run.finish(cluster)
}

fn seed(
    run: &Run<State>,
    cluster: &dyn Cluster,
    graph: &dyn Graph,
    below: &[Table],
    shares: Shares,
) -> Result<()> {
    let job = run.job;
    job.progress.detail(&format!("{}, counting moves", job.name));
    let unpacked = job.pool.install(|| lower::unpack(below, shares.unpacked))?;
    let reader = |_| Mutex::new(LowerTables::new(&unpacked, shares.block_cache));
    let readers: Vec<_> = (0..job.budget.threads).map(reader).collect();
    run.step(cluster, 0, &|_, _| true, &|thread, queue, _| {
        let below = &mut *lock(&readers[thread]);
        queue.work_through(&mut |shard, state| {
            let mut seeding = Seeding::new(graph.shards()[shard].nodes, job.planes);
            graph.seed(shard, below, &mut seeding);
            below.check()?;
            seeding.finish(job, &run.exchange.store, state)?;
            Ok(SEED_SHARE / run.shards.len() as f64)
        })
    })
}

/// Runs every pass from this step on, and gives the last. A pass that settles nothing need not be
/// the last, since a timer may be set for a much longer distance.
fn pass_from(
    run: &Run<State>,
    cluster: &dyn Cluster,
    graph: &dyn Graph,
    mut step: Step,
    shares: Shares,
) -> Result<Step> {
    let job = run.job;
    let worker = |_| Mutex::new(Worker::new(job, graph, shares.batch));
    let workers: Vec<_> = (0..job.budget.threads).map(worker).collect();
    loop {
        job.progress.detail(&format!("{}, distance {}", job.name, step - 1));
        let has_work = |shard, state: &State| {
            state.timers.contains_key(&step) || run.exchange.first_due(shard) == Some(step)
        };
        run.step(cluster, step, &has_work, &|thread, queue, port| {
            let worker = &mut *lock(&workers[thread]);
            queue.work_through(&mut |shard, state| {
                Ok(PASS_SHARE * worker.pass(port, step, shard, state)? / run.shards.len() as f64)
            })?;
            worker.flush(port, step);
            Ok(())
        })?;
        match run.next_step(cluster, |state| state.timers.keys().next().copied())? {
            Some(next) => step = next,
            None => return Ok(step),
        }
    }
}
