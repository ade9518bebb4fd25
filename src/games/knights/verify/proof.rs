//! The proof of one tier of Knight Break.
//!
//! It lists the calm positions itself and asks the index for each, as a probe would. So whatever a
//! probe can read has been proved. The slots that it meets must add up to the table's digest, which
//! shows that it met each exactly once.

use std::sync::Arc;

use super::search::Search;
use super::sweep::{LANES, Sweep};
use crate::base::{Bits, Code, CpuPath, Portable, Progress, Result, Task, ones, share};
use crate::game::{Side, Slot, Tier};
use crate::games::knights::tables::subsets::subsets;
use crate::games::knights::{CalmIndex, KnightReferee, KnightState, KnightTier};
use crate::store::Summary;
use crate::tablebase::Shelf;
use crate::verify::counter::Counter;
use crate::verify::unpacked::Unpacked;
use crate::verify::{Findings, WrongEntry, conclude, draw};

const SETS_A_BATCH: usize = 32;

/// Proves every entry of a tier, its index and its header.
pub fn prove(
    shelf: &Shelf,
    tier: KnightTier,
    memory: u64,
    progress: &dyn Progress,
) -> Result<Findings> {
    let (referee, cpu) = (KnightReferee::new(tier.board, tier.jumps), CpuPath::chosen()?);
    let tables = Unpacked::with_below(shelf, tier, memory, progress)?;
    let table = &tables[0].open.table;
    let slots = table.entries();
    progress.begin(&format!("proving {}", tier.name()), Some(slots));

    let waiters = subsets(referee.ground(Side::Black), tier.knights);
    let waiters = waiters.filter(|&waiter| waiter <= referee.mirrored(waiter));
    let start = || Prover::new(&referee, &tables, cpu);
    let threads = share(waiters, SETS_A_BATCH, progress, start, |prover, waiter| {
        let before = prover.findings.entries;
        cpu.run(RowProof { prover, waiter });
        prover.search.failure.take().map_or(Ok(prover.findings.entries - before), Err)
    })?;

    conclude(table, threads.into_iter().map(|it| (it.findings, it.counter, it.digest)), progress)
}

/// Holds random entries against their children.
pub fn sample(
    shelf: &Shelf,
    tier: KnightTier,
    entries: u64,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Findings> {
    let (referee, cpu) = (KnightReferee::new(tier.board, tier.jumps), CpuPath::chosen()?);
    let tables = Unpacked::with_below(shelf, tier, 0, progress)?;
    progress.begin(&format!("sampling {}", tier.name()), Some(entries));
    let start = || Prover::new(&referee, &tables, cpu);
    let threads = share(0..entries, 64, progress, start, |prover, nth| {
        let Some((slot, position)) = draw(tier, &tables[0].open.index, seed, nth) else {
            return Ok(1);
        };
        let state = referee.state(&position);
        if referee.is_calm(state) && prover.search.locate(Portable, state).1 == slot {
            let code = prover.search.read(&tables[0], slot);
            prover.count(slot, code);
            prover.judge(Portable, state, code);
        } else {
            prover.findings.fault(|| format!("the index misplaces `{position}`"));
        }
        prover.search.failure.take().map_or(Ok(1), Err)
    })?;
    Ok(Findings::total(threads.into_iter().map(|thread| thread.findings)))
}

/// One thread's part of the proof.
struct Prover<'a> {
    referee: &'a KnightReferee,
    table: &'a Unpacked<KnightTier>,
    index: [Arc<CalmIndex>; 1],
    search: Search<'a>,
    sweep: Option<Sweep<'a>>,
    findings: Findings,
    counter: Counter<()>,
    digest: u64,
}

impl<'a> Prover<'a> {
    fn new(referee: &'a KnightReferee, tables: &'a [Unpacked<KnightTier>], cpu: CpuPath) -> Self {
        Self {
            referee,
            table: &tables[0],
            index: [Arc::clone(tables[0].open.index.calm())],
            search: Search::new(referee, tables, cpu),
            sweep: Sweep::new(referee, tables),
            findings: Findings::default(),
            counter: Counter::new(tables[0].open.tier.planes()),
            digest: 0,
        }
    }

    /// Proves the calm positions that have this waiting side, and their mirror images.
    #[inline(always)]
    fn prove_row(&mut self, bits: impl Bits, waiter: u64) {
        let referee = self.referee;
        let guards = referee.attacked_by(waiter) & referee.goal(Side::Black);
        let Some(spare) = waiter.count_ones().checked_sub(guards.count_ones()) else { return };
        let free = referee.ground(Side::White)
            & !waiter
            & !guards
            & !referee.winning_posts(Side::White, waiter);
        if spare > free.count_ones() {
            return;
        }
        if let Some(sweep) = &mut self.sweep {
            sweep.enter_row(bits, waiter, free | guards);
        }
        let (waiters, mut spares) = ([waiter, referee.mirrored(waiter)], subsets(free, spare));
        let mut movers = [[0; 2]; LANES];
        loop {
            let mut len = 0;
            while len < LANES
                && let Some(spares) = spares.next()
            {
                movers[len] = [guards | spares, referee.mirrored(guards | spares)];
                len += usize::from(waiters[0] != waiters[1] || movers[len][0] <= movers[len][1]);
            }
            if len == 0 {
                return;
            }
            for jumps_left in 1..=referee.jumps_a_turn() {
                self.prove_lanes(bits, &movers[..len], waiters, jumps_left);
            }
        }
    }

    /// Each set comes with its mirror image.
    #[inline(always)]
    fn prove_lanes(&mut self, bits: impl Bits, movers: &[[u64; 2]], waiters: [u64; 2], left: u32) {
        let (table, len) = (self.table, movers.len());
        let (mut sets, mut indexes) = ([[0; 2]; 2 * LANES], [0; 2 * LANES]);
        for (lane, &[mover, image]) in movers.iter().enumerate() {
            (sets[lane], sets[len + lane]) = ([mover, waiters[0]], [image, waiters[1]]);
        }
        CalmIndex::locate_all(bits, &self.index, &sets[..2 * len], left, |at, _, slot| {
            table.prefetch(slot);
            indexes[at] = slot.index;
        });
        let slot = |at: usize| Slot { plane: left as usize - 1, index: indexes[at] };
        // Probes find their slots one by one, and so must agree with the batches of this proof.
        for (at, &[mover, waiter]) in sets[..2 * len].iter().enumerate() {
            if self.index[0].locate(bits, mover.into(), waiter.into(), left) != slot(at) {
                self.findings.fault(|| "the index gives a position two different slots".into());
            }
        }
        let state = |[mover, waiter]: [u64; 2]| KnightState {
            mover,
            waiter,
            side: Side::White,
            jumps_left: left,
        };
        let mut codes = [Code::DRAW; LANES];
        for (lane, code) in codes[..len].iter_mut().enumerate() {
            *code = self.search.read(table, slot(lane));
            self.count(slot(lane), *code);
            let twin = len + lane;
            let has_own_slot = indexes[twin] != indexes[lane];
            let images = if has_own_slot || sets[twin] == sets[lane] { 1 } else { 2 };
            self.counter.add(slot(lane).plane, *code, images, ());
            if has_own_slot {
                self.prove_twin(state(sets[twin]), slot(twin), *code);
            }
        }
        let confirmed = match &mut self.sweep {
            Some(sweep) => sweep.confirm(bits, &mut self.search, movers, &codes),
            None => 0,
        };
        for lane in ones(!confirmed & u64::MAX >> (LANES - len)) {
            self.judge(bits, state(sets[lane]), codes[lane]);
        }
    }

    /// A few mirror images have slots of their own. The rules are symmetric, so the same code is as
    /// right in one slot as in the other.
    #[inline(never)]
    fn prove_twin(&mut self, twin: KnightState, slot: Slot, code_of_image: Code) {
        let code = self.search.read(self.table, slot);
        self.count(slot, code);
        self.counter.add(slot.plane, code, 1, ());
        if code != code_of_image {
            self.judge(Portable, twin, code);
        }
    }

    /// Notes that a slot has been met.
    #[inline(always)]
    fn count(&mut self, slot: Slot, code: Code) {
        self.findings.entries += 1;
        self.digest = self.digest.wrapping_add(Summary::digest_of(slot.plane, slot.index, &[code]));
    }

    #[inline(always)]
    fn judge(&mut self, bits: impl Bits, state: KnightState, code: Code) {
        let stored = code.value();
        if !self.search.confirms(bits, state, stored) {
            let position = self.referee.position(state);
            let entry = || WrongEntry {
                position: position.to_string(),
                stored,
                derived: self.search.derive(state),
            };
            self.findings.wrong_entry(entry);
        }
    }
}

struct RowProof<'p, 'a> {
    prover: &'p mut Prover<'a>,
    waiter: u64,
}

impl Task for RowProof<'_, '_> {
    #[inline(always)]
    fn run(self, bits: impl Bits) {
        self.prover.prove_row(bits, self.waiter);
    }
}
