//! The proof of one tier of Knight Break.
//!
//! It lists the calm positions itself and asks the index for each, as a probe would. So whatever a
//! probe can read has been proved. The slots that it meets must add up to the table's digest, which
//! shows that it met each exactly once.

use super::findings::{Findings, WrongEntry};
use super::{check_file, draw, header_faults};
use crate::check::counter::Counter;
use crate::check::knight_search::Search;
use crate::check::subsets::subsets;
use crate::check::unpacked::Unpacked;
use crate::check::workers::share;
use crate::check::{KnightReferee, KnightState};
use crate::game::{Bits, Code, CpuPath, Portable, Progress, Result, Side, Slot, Task, Tier};
use crate::knights::KnightTier;
use crate::store::Summary;
use crate::tablebase::Tablebase;

/// Entries are fetched this many at a time, so that their waits for memory overlap.
const ENTRIES_A_FETCH: usize = 64;
const SETS_A_BATCH: usize = 32;

/// Proves every entry of a tier, its index and its header.
pub fn prove(
    tablebase: &Tablebase,
    tier: KnightTier,
    memory: u64,
    progress: &dyn Progress,
) -> Result<Findings> {
    let (referee, cpu) = (KnightReferee::new(tier.board, tier.jumps), CpuPath::chosen()?);
    let tables = Unpacked::with_below(tablebase, tier, memory, progress)?;
    let table = &tables[0].open.table;
    let slots = table.slots() * table.planes() as u64;
    progress.begin(&format!("proving {}", tier.name()), Some(slots));

    let waiters = subsets(referee.ground(Side::Black), tier.knights);
    let waiters = waiters.filter(|&waiter| waiter <= referee.mirrored(waiter));
    let start = || Prover::new(&referee, &tables, cpu);
    let threads = share(waiters, SETS_A_BATCH, progress, start, |prover, waiter| {
        let before = prover.findings.entries;
        cpu.run(Row { prover, waiter });
        prover.search.failure.take().map_or(Ok(prover.findings.entries - before), Err)
    })?;

    let digest = threads.iter().fold(0u64, |sum, thread| sum.wrapping_add(thread.digest));
    let (findings, counters): (Vec<_>, Vec<_>) =
        threads.into_iter().map(|thread| (thread.findings, thread.counter)).unzip();
    let mut findings = Findings::total(findings);
    findings.faults.extend(header_faults(table, &Counter::total(counters, |()| 0))?);
    if findings.wrong == 0 && (findings.entries, digest) != (slots, table.summary().digest) {
        check_file(table, progress)?;
        findings.fault(|| "the index does not give each calm position a slot of its own".into());
    }
    Ok(findings)
}

/// Holds random entries against their children.
pub fn sample(
    tablebase: &Tablebase,
    tier: KnightTier,
    entries: u64,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Findings> {
    let (referee, cpu) = (KnightReferee::new(tier.board, tier.jumps), CpuPath::chosen()?);
    let tables = Unpacked::with_below(tablebase, tier, 0, progress)?;
    progress.begin(&format!("sampling {}", tier.name()), Some(entries));
    let start = || Prover::new(&referee, &tables, cpu);
    let threads = share(0..entries, 64, progress, start, |prover, nth| {
        let Some((slot, position)) = draw(tier, &tables[0].open.index, seed, nth) else {
            return Ok(1);
        };
        let state = referee.state(&position);
        if referee.is_calm(state) && prover.search.locate(Portable, state).1 == slot {
            let code = prover.search.read(&tables[0], slot);
            prover.judge(Portable, state, slot, code);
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
    search: Search<'a>,
    findings: Findings,
    counter: Counter<()>,
    digest: u64,
    /// Positions that wait to be judged, with their slots.
    queue: Vec<(KnightState, Slot)>,
}

impl<'a> Prover<'a> {
    fn new(referee: &'a KnightReferee, tables: &'a [Unpacked<KnightTier>], cpu: CpuPath) -> Self {
        Self {
            referee,
            table: &tables[0],
            search: Search::new(referee, tables, cpu),
            findings: Findings::default(),
            counter: Counter::new(tables[0].open.tier.planes()),
            digest: 0,
            queue: Vec::with_capacity(ENTRIES_A_FETCH),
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
        let mirrored_waiter = referee.mirrored(waiter);
        for jumps_left in 1..=referee.jumps_a_turn() {
            let mut spares = subsets(free, spare).peekable();
            while spares.peek().is_some() {
                self.queue.clear();
                for spares in spares.by_ref().take(ENTRIES_A_FETCH) {
                    let mover = guards | spares;
                    if waiter != mirrored_waiter || mover <= referee.mirrored(mover) {
                        let state = KnightState { mover, waiter, side: Side::White, jumps_left };
                        self.queue.push((state, self.search.locate(bits, state).1));
                    }
                }
                self.judge_queue(bits, mirrored_waiter);
            }
        }
    }

    #[inline(always)]
    fn judge_queue(&mut self, bits: impl Bits, mirrored_waiter: u64) {
        let mut codes = [Code::DRAW; ENTRIES_A_FETCH];
        for (code, &(_, slot)) in codes.iter_mut().zip(&self.queue) {
            *code = self.search.read(self.table, slot);
        }
        for (at, code) in codes.into_iter().enumerate().take(self.queue.len()) {
            let (state, slot) = self.queue[at];
            self.judge(bits, state, slot, code);
            let mover = self.referee.mirrored(state.mover);
            let twin = KnightState { mover, waiter: mirrored_waiter, ..state };
            let (_, twin_slot) = self.search.locate(bits, twin);
            let twin_code = if twin_slot == slot { code } else { self.judge_twin(twin, twin_slot) };
            self.counter.add(slot.plane, code, 1, ());
            if twin != state {
                self.counter.add(slot.plane, twin_code, 1, ());
            }
        }
    }

    /// A few mirror images have slots of their own.
    #[inline(never)]
    fn judge_twin(&mut self, twin: KnightState, slot: Slot) -> Code {
        let code = self.search.read(self.table, slot);
        self.judge(Portable, twin, slot, code);
        code
    }

    #[inline(always)]
    fn judge(&mut self, bits: impl Bits, state: KnightState, slot: Slot, code: Code) {
        self.findings.entries += 1;
        self.digest = self.digest.wrapping_add(Summary::digest_of(slot.plane, slot.index, &[code]));
        let stored = code.value();
        if !self.search.confirms(bits, state, stored) {
            let position = self.referee.position(state).into();
            let entry = || WrongEntry { position, stored, derived: self.search.derive(state) };
            self.findings.wrong_entry(entry);
        }
    }
}

struct Row<'p, 'a> {
    prover: &'p mut Prover<'a>,
    waiter: u64,
}

impl Task for Row<'_, '_> {
    #[inline(always)]
    fn run(self, bits: impl Bits) {
        self.prover.prove_row(bits, self.waiter);
    }
}
