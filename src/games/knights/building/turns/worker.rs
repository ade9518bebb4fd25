//! One step of one shard.

use super::ends::{Ends, Finder, MOST_FOUND, UNSETTLED};
use super::entries::{Entry, Packing, Post};
use super::rating::{MOST_STARTS, Rater};
use super::shards::Shards;
use super::starts::{Movers, may_wait};
use super::state::{Codes, State};
use super::verdicts::Verdicts;
use crate::base::{Code, Error, Result};
use crate::engine::parts::{LowerTables, Run, Step};
use crate::games::knights::{OpenIndex, Squares};

/// The core is rated at the first step, and passes follow until it is settled. Then the other
/// starts are rated, and at the last step their values reach their slots.
pub const CORE_STEP: Step = 1;
pub const REST_STEP: Step = LAST_STEP - 1;
pub const LAST_STEP: Step = Step::MAX - 2;

/// One thread's means.
pub struct Worker<'a> {
    pub run: &'a Run<'a, State>,
    pub index: &'a OpenIndex,
    pub shards: &'a Shards,
    pub rater: Rater,
    pub finder: Finder<'a>,
    pub below: LowerTables<'a>,
}

impl Worker<'_> {
    pub fn step(
        &mut self,
        shard: usize,
        step: Step,
        state: &mut State,
        post: &mut Post,
    ) -> Result<()> {
        let (Run { job, exchange, .. }, store) = (self.run, &self.run.exchange.store);
        let slots = self.shards.slots(shard);
        let mut codes = state.codes.take(store)?.map_or(Vec::new(), |codes| codes.0);
        store.drain(exchange.collect(shard, step), |batch| {
            codes.resize((slots.end - slots.start) as usize, UNSETTLED);
            self.absorb(batch, slots.start, &mut codes);
        })?;

        let of_core = (step < REST_STEP).then_some(step);
        let mut verdicts = Verdicts::new(self.run, self.index.arena, of_core, post);
        let waiting = std::mem::take(&mut state.waiting);
        if step == CORE_STEP || step == REST_STEP {
            // What still waits is drawn.
            store.drain(waiting, |_| {})?;
            self.rate(shard, step == CORE_STEP, &codes, &mut verdicts);
        } else {
            store.drain(waiting, |record| verdicts.review(record, &codes))?;
        }
        state.waiting = verdicts.finish(shard)?;

        self.below.check()?;
        if std::mem::take(&mut self.finder.has_failed) {
            let cause = format!("a table below {} has a false directory", job.name);
            return Err(Error::damaged(job.folder, cause));
        }
        if codes.is_empty() { Ok(()) } else { state.codes.put(store, Codes(codes)) }
    }

    /// Puts values in their slots, of which the codes start at `first`.
    fn absorb(&mut self, batch: &[u8], first: u64, codes: &mut [Code]) {
        let packing = Packing::on(self.index.arena.board);
        self.run.job.cpu.call(
            #[inline(always)]
            |bits| {
                let (mut mine, mut yours) = ([0; MOST_FOUND], [0; MOST_FOUND]);
                let mut values = [Code::DRAW; MOST_FOUND];
                for part in batch.chunks(MOST_FOUND * packing.bytes) {
                    let len = part.len() / packing.bytes;
                    for (at, bytes) in part.chunks_exact(packing.bytes).enumerate() {
                        Entry {
                            me: Squares(mine[at]),
                            you: Squares(yours[at]),
                            code: values[at],
                        } = packing.read(bits, bytes);
                    }
                    let slots = self.finder.find(&mine[..len], &yours[..len]);
                    for (&slot, code) in slots.iter().zip(values) {
                        codes[(slot - first) as usize] = code;
                    }
                }
            },
        );
    }

    /// Rates the core or else the rest, of the starts at which the shard's sets wait.
    fn rate(&mut self, shard: usize, is_core: bool, codes: &[Code], verdicts: &mut Verdicts) {
        let (arena, board, first) =
            (self.index.arena, self.shards.board(), self.shards.slots(shard).start);
        let (finder, below, unsettled) =
            (&mut self.finder, &mut self.below, is_core.then(Vec::new));
        let mut ends = Ends { finder, below, first, codes, unsettled };
        let mut waiters = self.index.sets.kept(self.shards.numbers(shard));
        let (mut movers, mut waiter, mut starts) = (Movers::default(), Squares::NONE, Vec::new());
        loop {
            starts.clear();
            self.run.job.cpu.call(
                #[inline(always)]
                |_| {
                    while starts.len() < MOST_STARTS {
                        if let Some(mover) = movers.next().map(|set| board.flip(set)) {
                            if may_wait(&arena, mover) == is_core {
                                starts.push([mover, waiter]);
                            }
                            continue;
                        }
                        let Some((_, next)) = waiters.next() else { break };
                        if may_wait(&arena, board.flip(next)) {
                            waiter = next;
                            movers.start(&arena, board.flip(waiter));
                        }
                    }
                },
            );
            if starts.is_empty() {
                return;
            }
            let best = self.rater.rate(&starts, &mut ends);
            verdicts.judge_all(&starts, best, ends.unsettled.as_mut().unwrap_or(&mut Vec::new()));
        }
    }
}
