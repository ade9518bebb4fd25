//! The order of the work on a tier: counting, the core, the other starts, and then the table.

use std::ops::ControlFlow::Continue;
use std::sync::Mutex;

use super::budget::{Shares, needs};
use super::ends::{Finder, UNSETTLED};
use super::entries::Post;
use super::rating::Rater;
use super::shards;
use super::shards::Shards;
use super::state::{Codes, State};
use super::worker::{CORE_STEP, LAST_STEP, REST_STEP, Worker};
use crate::base::{Code, Result, hash, lock};
use crate::engine::parts::{
    Job, Layout, LowerTables, Needs, Run, Spillable, Step, open_below, return_free_memory, unpack,
    write_table,
};
use crate::engine::{Cluster, Effort, Method, Solver};
use crate::game::TierSize;
use crate::games::knights::tables::open::siege::Siege;
use crate::games::knights::tables::subsets::subsets;
use crate::games::knights::{KnightTier, OpenIndex};
use crate::store::{Table, encode};

/// The shares of a tier's time that the core, the other starts and packing take, roughly.
const CORE_SHARE: f64 = 0.3;
const REST_SHARE: f64 = 0.55;
const PACK_SHARE: f64 = 0.03;
const PASS_SHARE: f64 = 0.01;

/// The method of whole turns, set up for one tier of open starts.
pub struct ByTurns(pub KnightTier);

impl Solver for ByTurns {
    fn method(&self) -> Method {
        Method::Turns
    }

    fn needs(&self, size: &TierSize, below: &[&TierSize], ranks: usize) -> Option<Needs> {
        Some(needs(self.0, size, below, ranks))
    }

    fn solve(&self, job: &Job, cluster: &dyn Cluster) -> Result<Effort> {
        let (lower_indexes, tables) = open_below(job.folder, self.0)?;
        let index = &shards::count(job, cluster, self.0)?;
        let (shards, slots_below) = (&Shards::of(index), tables.iter().map(Table::slots).sum());
        let shares = Shares::of(job.budget, shards.len(), index.directory.slots(), slots_below);
        let slots: Vec<_> = (0..shards.len()).map(|shard| shards.slots(shard)).collect();
        let digests: Vec<_> = tables.iter().map(|table| table.summary().digest).collect();
        let fingerprint = hash(&encode(&(&slots, digests)));
        let (run, saved) = Run::start(job, cluster, shards.len(), shares.state, fingerprint)?;

        let mut indexes = vec![index];
        indexes.extend(lower_indexes.iter().map(|lower| lower.open()));
        let unpacked = job.pool.install(|| unpack(&tables, shares.unpacked))?;
        let worker = || Worker {
            run: &run,
            index,
            shards,
            rater: Rater::new(index.arena, job.cpu),
            finder: Finder::new(&indexes, self.0.knights, job.cpu, shares.row_cache),
            below: LowerTables::new(&unpacked, shares.block_cache),
        };
        steps_from(&run, cluster, saved.unwrap_or(CORE_STEP), (shards, shares.batch), &worker)?;
        drop(unpacked);
        return_free_memory();
        run.exchange.store.allow_more(shares.unpacked);

        let layout = Layout { slots, directory: index.directory.bytes().clone() };
        write_table(
            &run,
            cluster,
            (LAST_STEP, PACK_SHARE),
            layout,
            &|shard, state, codes, weights| {
                weigh(index, shards, shard, weights);
                state.codes.read(&run.exchange.store, |record| {
                    let solved = Codes::from_bytes(record).0.into_iter();
                    for (code, solved) in codes.iter_mut().zip(solved) {
                        *code = if solved == UNSETTLED { Code::DRAW } else { solved };
                    }
                    Ok(())
                })
            },
        )?;
        run.finish(cluster)
    }
}

/// Runs every step from this one on.
fn steps_from<'a>(
    run: &'a Run<'a, State>,
    cluster: &dyn Cluster,
    mut step: Step,
    (shards, batch_bytes): (&Shards, usize),
    worker: &(dyn Fn() -> Worker<'a> + Sync),
) -> Result<()> {
    let (job, exchange) = (run.job, &run.exchange);
    let workers: Vec<_> = (0..job.budget.threads).map(|_| Mutex::new(None)).collect();
    loop {
        let (stage, share) = match step {
            CORE_STEP => ("the core".into(), CORE_SHARE),
            REST_STEP => ("the other starts".into(), REST_SHARE),
            LAST_STEP => ("sorting into slots".into(), PASS_SHARE),
            turn => (format!("the core, turn {turn}"), PASS_SHARE),
        };
        job.progress.detail(&format!("{}, {stage}", job.name));
        let is_for_all = step == CORE_STEP || step == REST_STEP;
        let has_work = |shard, _: &State| is_for_all || exchange.first_due(shard) == Some(step);
        run.step(cluster, step, &has_work, &|thread, queue, port| {
            let own = &mut *lock(&workers[thread]);
            let mut post = Post::new(port, shards, step + 1, batch_bytes);
            queue.work_through(&mut |shard, state| {
                own.get_or_insert_with(worker).step(shard, step, state, &mut post)?;
                Ok(share / shards.len() as f64)
            })?;
            post.flush();
            Ok(())
        })?;
        step = match step {
            LAST_STEP => return Ok(()),
            REST_STEP => LAST_STEP,
            _ => run.next_step(cluster, |_| None)?.unwrap_or(REST_STEP),
        };
    }
}

/// Counts a start and its mirror image once, though in a symmetric siege each has a slot.
fn weigh(index: &OpenIndex, shards: &Shards, shard: usize, weights: &mut [u8]) {
    let (board, numbers, first) =
        (shards.board(), shards.numbers(shard), shards.slots(shard).start);
    weights.fill(1);
    let sieges = index.directory.sieges_from(numbers.start);
    for listed in sieges.take_while(|listed| listed.number < numbers.end) {
        let you = index.sets.set(listed.number);
        if you != board.mirror(you) {
            continue;
        }
        let _ = Siege::new(&index.arena, you).rows::<()>(|row, place| {
            let weights = &mut weights[(listed.slots.start + place - first) as usize..];
            let sets = subsets(row.free, row.spare(you.count())).map(|it| it | row.guards);
            sets.zip(weights).for_each(|(me, weight)| *weight = (me <= board.mirror(me)).into());
            Continue(())
        });
    }
}
