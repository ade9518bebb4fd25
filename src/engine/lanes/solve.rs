//! The order of the lanes' work on a tier: the passes of each stage, and then the table.

use std::sync::Mutex;

use super::budget::Shares;
use super::feed::{Audience, Feed};
use super::mailer::Mailer;
use super::pass::Worker;
use super::rules::{LaneGame, TableRows};
use super::slots::{self, Slotter};
use super::stage::{Stage, men_and_distance, step_of};
use super::state::State;
use super::vector::LANES;
use crate::base::{Result, hash, lock};
use crate::engine::cluster::Cluster;
use crate::engine::job::{Effort, Job};
use crate::engine::machine;
use crate::engine::run::Run;
use crate::engine::shard::Step;
use crate::engine::writer::write_table;
use crate::store::encode;

/// The shares of a tier's time that the last stage's passes, its slots and packing take, roughly.
const PASS_SHARE: f64 = 0.75;
const SLOT_SHARE: f64 = 0.1;
const PACK_SHARE: f64 = 0.15;
/// Each pass takes about this much of the time that is left for passes.
const SHARE_OF_REST: f64 = 0.12;

/// Solves a tier, after all those below it, and writes its table.
pub fn solve(job: &Job, cluster: &dyn Cluster, game: &dyn LaneGame) -> Result<Effort> {
    let (last, table) = (game.men(), &*game.table()?);
    let slots = table.shards();
    let panels = |men| game.with_men(men).legal_set_count().div_ceil(LANES as u64) as usize;
    let most_panels = (1..=last).map(panels).max().unwrap_or(0);
    let shares = Shares::of(job.budget, most_panels * job.planes);
    let (shards, fingerprint) = (most_panels.max(slots.len()), hash(&encode(&slots)));
    let (run, saved) = Run::start(job, cluster, shards, shares.state, fingerprint)?;

    let (mut men, mut distance) = saved.map_or((1, 1), men_and_distance);
    let stage = loop {
        let stage = job.pool.install(|| Stage::new(game, men.min(last)));
        if men <= last {
            pass_from(&run, cluster, &stage, distance, shares.batch)?;
        }
        if men >= last {
            break stage;
        }
        (men, distance) = (men + 1, 1);
    };
    let (slot_step, pack_step) = (step_of(last + 1, 0), step_of(last + 1, 1));
    send_slots(&run, cluster, (&stage, table), [slot_step, pack_step])?;
    drop(stage);
    write_table(
        &run,
        cluster,
        (slot_step, PACK_SHARE),
        slots.into(),
        &|shard, _, codes, weights| {
            run.exchange.read(shard, pack_step, |message| {
                slots::fill(job.cpu, message, codes.len() / job.planes, codes, weights);
                Ok(())
            })
        },
    )?;
    run.finish(cluster)
}

/// Runs a stage's passes from this distance on. A pass that settles nothing need not be the last,
/// since a capture may lead to a much longer distance.
fn pass_from(
    run: &Run<State>,
    cluster: &dyn Cluster,
    stage: &Stage,
    mut distance: u32,
    batch_bytes: usize,
) -> Result<()> {
    let (job, exchange) = (run.job, &run.exchange);
    let (men, panels) = (stage.game.men(), stage.sets.panels());
    let audience = stage.captures.as_ref().filter(|_| exchange.ranks > 1);
    let audience = audience.map(|it| Audience::new(it, panels, exchange.ranks)).unwrap_or_default();
    let worker = |_| Mutex::new(Worker::new(job.cpu, stage, exchange));
    let workers: Vec<_> = (0..job.budget.threads).map(worker).collect();
    loop {
        job.expect_storable(distance + stage.game.jumps() as u32)?;
        job.progress.detail(&format!("{}, {men} a side, distance {distance}", job.name));
        let feed = |distance| Feed::of_distance(run, cluster, stage, &audience, distance);
        let (first_feeds, feeds) = ((distance == 1).then(|| feed(0)).transpose()?, feed(distance)?);
        let rest =
            if stage.is_last { (1.0 - SHARE_OF_REST).powi(distance as i32 - 1) } else { 0.0 };
        let share = PASS_SHARE * SHARE_OF_REST * rest / panels as f64;

        run.step(cluster, step_of(men, distance), &|at, _| at < panels, &|thread, queue, port| {
            let worker = &mut *lock(&workers[thread]);
            let mut mailer = Mailer::new(job.cpu, port, panels, batch_bytes);
            queue.work_through(&mut |panel, state| {
                match &first_feeds {
                    Some(first) => worker.open(panel, state, [first, &feeds], &mut mailer),
                    None => worker.pass(panel, state, distance, &feeds, &mut mailer),
                }?;
                Ok(share)
            })?;
            mailer.flush();
            Ok(())
        })?;

        // What is left of the lower stage's log is due at the same distances in this one.
        forget_log_until(run, step_of(men - 1, distance))?;
        let lower_log = |state: &State| {
            let (logged_men, distance) = men_and_distance(*state.log.keys().next()?);
            (logged_men < men).then(|| step_of(men, distance))
        };
        let Some(next) = run.next_step(cluster, lower_log)? else { break };
        distance = men_and_distance(next).1;
    }
    // What is still open is drawn.
    for mut shard in run.shards.iter().map(lock) {
        shard.state.layers.discard(&exchange.store);
        shard.state.safe.discard(&exchange.store);
    }
    Ok(())
}

fn forget_log_until(run: &Run<State>, last: Step) -> Result<()> {
    for shard in run.exchange.own_shards(run.shards.len()) {
        let log = &mut lock(&run.shards[shard]).state.log;
        while let Some(records) = log.first_entry().filter(|entry| *entry.key() <= last) {
            run.exchange.store.drain(records.remove(), |_| {})?;
        }
    }
    Ok(())
}

fn send_slots(
    run: &Run<State>,
    cluster: &dyn Cluster,
    (stage, table): (&Stage, &dyn TableRows),
    [step, due]: [Step; 2],
) -> Result<()> {
    let (job, panels) = (run.job, stage.sets.panels());
    job.progress.detail(&format!("{}, sorting into slots", job.name));
    let order = job.pool.install(|| slots::table_order(stage, table));
    // The passes' buffers have gone, and the slots' are too large to reuse their room.
    // Far below the cap that does no harm, and it saves faulting the pages in again.
    if machine::resident().is_some_and(|resident| resident > job.budget.resident_limit / 8) {
        machine::return_free_memory();
    }
    run.step(cluster, step, &|at, _| at < panels, &|_, queue, port| {
        let mut slotter = Slotter::new(job.cpu, stage, table, &order);
        queue.work_through(&mut |panel, state| {
            slotter.send(panel, state, port, due).map(|()| SLOT_SHARE / panels as f64)
        })
    })
}
