//! The order of the work on an ending: its captures, the passes, and then the table.

use std::sync::Mutex;

use super::moves::Turn;
use super::news::{Heading, Item, State};
use super::pass::Worker;
use super::rows::{Row, Rows, SIDES};
use crate::base::{Code, Outcome, Result, Silent, hash, lock, share};
use crate::engine::parts::{
    Job, LowerTables, MIB, Needs, RecordStore, Run, Step, open_below, unpack, write_table,
};
use crate::engine::{Cluster, Effort, Method, Solver};
use crate::game::TierSize;
use crate::games::cube::cells::{Set, members};
use crate::games::cube::estimate::looks_drawn;
use crate::games::cube::setting::Settings;
use crate::games::cube::{Ending, EndingIndex, EndingKernel, Geometry};
use crate::store::{Table, encode};

/// The shares of a tier's time that the captures, the passes and packing take, roughly.
const SEED_SHARE: f64 = 0.15;
const PASS_SHARE: f64 = 0.6;
const PACK_SHARE: f64 = 0.25;
/// Each thread's cache, for the few values below that do not fit a byte.
const BLOCK_CACHE: f64 = MIB;

/// The lanes, set up for one ending.
pub struct EndingLanes(pub Ending);

impl Solver for EndingLanes {
    fn method(&self) -> Method {
        Method::Lanes
    }

    fn needs(&self, size: &TierSize, below: &[&TierSize], ranks: usize) -> Option<Needs> {
        let (index, entries) = (EndingIndex::new(self.0), size.entries() as f64);
        let (rows, men) = (index.pairs.rows.len() as f64, index.placements.men());
        let settings = 2.0 * rows * Settings::new(&index, Rows::free_man(men)).len() as f64;
        let (state_per_entry, nanos_per_entry, filled) = match self.0.geometry() {
            _ if looks_drawn(self.0) => (0.05, 5.0, 0.6),
            Geometry::Chess => (0.6, 35.0, 0.8),
            Geometry::Km1 | Geometry::Km2 => (1.1, 45.0, 0.8),
        };
        // Two sets for each setting, and at worst an item of news in each of two passes.
        let row_bytes = settings * 2.0 * (size_of::<Set>() + size_of::<Item>()) as f64;
        let tables =
            EndingKernel::bytes(&index) + (index.pairs.symmetries.len() * Turn::BYTES) as f64;
        let engine = Needs::of_engine(rows, 0.0, 1);
        let shard_entries = (32.0 * entries.sqrt()).max(entries / rows);
        (ranks == 1).then(|| Needs {
            fixed: engine.fixed
                + tables
                + row_bytes
                + below.iter().map(|it| it.entries() as f64).sum::<f64>(),
            per_thread: engine.per_thread + BLOCK_CACHE + 7.0 * shard_entries,
            state: state_per_entry * entries,
            core_seconds: nanos_per_entry * entries / 1e9,
            spill_seconds: state_per_entry * entries / 1e9,
            filled,
            // How much is won is only guessed.
            doubt: 5.0,
            ..engine
        })
    }

    fn solve(&self, job: &Job, cluster: &dyn Cluster) -> Result<Effort> {
        let (indexes, tables) = open_below(job.folder, self.0)?;
        let rows = &Rows::new(EndingKernel::new(self.0, &indexes, job.cpu));
        let shards = rows.kernel.shards.iter().map(|it| it.first..it.first + u64::from(it.len));
        let slots: Vec<_> = shards.collect();
        let digests: Vec<_> = tables.iter().map(|table| table.summary().digest).collect();
        let (fingerprint, allowance) = (hash(&encode(&(&slots, digests))), job.budget.spare as u64);
        let (run, saved) = Run::<State>::start(job, cluster, slots.len(), allowance, fingerprint)?;
        restore(&run, rows)?;
        let last = steps_from(&run, cluster, rows, &tables, saved.unwrap_or(0))?;
        write_table(
            &run,
            cluster,
            (last, PACK_SHARE),
            slots.into(),
            &|shard, state, codes, weights| {
                rows.kernel.weigh(shard, weights);
                replay(rows, &run.exchange.store, state, shard, codes)?;
                // The slots of mirror images are unused.
                for (code, &weight) in codes.iter_mut().zip(&*weights) {
                    *code = if weight == 0 { Code::DRAW } else { *code };
                }
                Ok(())
            },
        )?;
        run.finish(cluster)
    }
}

/// Opens every position, and settles again what the logs of a checkpoint have. It is soon done, so
/// a stop waits for the first step.
fn restore(run: &Run<State>, rows: &Rows) -> Result<()> {
    let restore = |(): &mut (), shard: usize| {
        rows.rows[rows.of_shard(shard)].iter().for_each(|row| row.open_all(&rows.settings));
        run.exchange.store.read(&lock(&run.shards[shard]).state.log, |record| {
            let (Heading { distance, row, plane }, items) = Heading::read(record);
            rows.rows[row].settle(plane, distance, items.collect());
            Ok(())
        })?;
        Ok(0)
    };
    run.job.pool.install(|| share(0..run.shards.len(), 1, &Silent, || (), restore)).map(drop)
}

/// Runs every step from this one on, and gives the last. Step 0 rates the captures, and each later
/// one settles the distance before it.
fn steps_from(
    run: &Run<State>,
    cluster: &dyn Cluster,
    rows: &Rows,
    below: &[Table],
    mut step: Step,
) -> Result<Step> {
    let job = run.job;
    let below = job.pool.install(|| unpack(below, u64::MAX))?;
    let worker = |_| Mutex::new(Worker::new(rows, LowerTables::new(&below, BLOCK_CACHE as usize)));
    let workers: Vec<_> = (0..job.budget.threads).map(worker).collect();
    loop {
        let stage = step.checked_sub(1).map_or("captures".into(), |it| format!("distance {it}"));
        job.progress.detail(&format!("{}, {stage}", job.name));
        run.step(cluster, step, &|_, _| true, &|thread, queue, _| {
            let worker = &mut *lock(&workers[thread]);
            queue.work_through(&mut |shard, state| work(run, rows, worker, (shard, step), state))
        })?;
        let has_news = |row: &Row| {
            row.news(step - 1).is_some_and(|news| news.items.iter().any(|it| !it.is_empty()))
        };
        step = match run.next_step(cluster, |state| state.timers.keys().next().copied())? {
            _ if step == 0 || rows.rows.iter().any(has_news) => step + 1,
            Some(due) => due,
            None => return Ok(step),
        };
    }
}

/// Does one step of a shard, and gives its share of the tier's time.
fn work(
    run: &Run<State>,
    rows: &Rows,
    worker: &mut Worker,
    (shard, step): (usize, Step),
    state: &mut State,
) -> Result<f64> {
    let (job, store, mut settled) = (run.job, &run.exchange.store, 0);
    let mut due = Vec::new();
    store.drain(state.timers.remove(&step).unwrap_or_default(), |record| {
        due.push(record.to_vec())
    })?;
    for (row, mover) in rows.of_shard(shard).flat_map(|row| SIDES.map(|mover| (row, mover))) {
        let (own, plane) = (&rows.rows[row], mover as usize);
        let heading = |distance| Heading { distance, row, plane };
        if let Some(distance) = step.checked_sub(1) {
            for (_, items) in due
                .iter()
                .map(|it| Heading::read(it))
                .filter(|(it, _)| (it.row, it.plane) == (row, plane))
            {
                items.for_each(|item| worker.mark(item.setting.into(), item.lanes));
            }
            let (items, record) = job.cpu.call(
                #[inline(always)]
                |_| {
                    let items = worker.settle(own, mover, distance);
                    settled += items.iter().map(|item| item.lanes.count_ones()).sum::<u32>();
                    let record = heading(distance).record(&items);
                    (items, record)
                },
            );
            if !items.is_empty() {
                job.expect_storable(distance)?;
                store.push(&mut state.log, &record)?;
                own.settle(plane, distance, items);
            }
        } else {
            job.cpu.call(
                #[inline(always)]
                |_| worker.seed(own, mover),
            );
        }
        worker.exits.below.check()?;
        for (distance, items) in worker.exits.take_timers() {
            store.push(
                state.timers.entry(distance + 1).or_default(),
                &heading(distance).record(&items),
            )?;
        }
    }
    let lanes = (2 * rows.rows.len() * rows.settings.len()) as f64 * f64::from(Set::BITS);
    Ok(if step == 0 {
        SEED_SHARE / run.shards.len() as f64
    } else {
        PASS_SHARE * f64::from(settled) / lanes.max(1.0)
    })
}

/// Gives each logged position's slot its code.
fn replay(
    rows: &Rows,
    store: &RecordStore,
    state: &State,
    shard: usize,
    codes: &mut [Code],
) -> Result<()> {
    let (numbers, free, slots) =
        (&rows.kernel.index.placements, rows.settings.free, codes.len() / 2);
    store.read(&state.log, |record| {
        let (Heading { distance, row, plane }, items) = Heading::read(record);
        let code = Code::new(Outcome::BOTH[distance as usize % 2], distance);
        let codes = &mut codes
            [plane * slots + (row - rows.of_shard(shard).start) * numbers.count() as usize..];
        for Item { setting, lanes } in items {
            let mut placement = rows.settings.placement(setting.into());
            if let Some(terms) = numbers.terms_if_alone(free) {
                let others = numbers.number(placement);
                members(lanes).for_each(|cell| codes[(others + terms[cell]) as usize] = code);
            } else {
                for cell in members(lanes) {
                    placement[free] = cell;
                    codes[numbers.number(placement) as usize] = code;
                }
            }
        }
        Ok(())
    })
}
