//! The proof that any game gets: each entry is held against its children, by the game's own rules.
//!
//! It shares no code with the engine, so it catches faults of the build, the index and the file.
//! Only a referee, which is a second statement of the rules, can catch a fault in the rules.

use super::counter::Counter;
use super::{Findings, WrongEntry, draw, header_faults};
use crate::base::{Progress, Result, share};
use crate::game::{Index, Rules, Slot, Tier};
use crate::tablebase::{OpenTable, Prober, Shelf};

const CACHE_BYTES: usize = 16 << 20;
const SLOTS_A_BATCH: usize = 1024;

/// Proves every entry of a table, its index, and a header that counts each used slot once.
pub fn prove<T: Tier>(shelf: &Shelf, tier: T, progress: &dyn Progress) -> Result<Findings> {
    let open = shelf.table(tier)?;
    open.table.check(progress)?;
    progress.begin(&format!("proving {}", tier.name()), Some(open.table.entries()));
    let slots = (0..tier.planes())
        .flat_map(|plane| (0..open.index.slots()).map(move |index| Slot { plane, index }));
    let start = || Prover::new(shelf, &open);
    let threads = share(slots, SLOTS_A_BATCH, progress, start, |prover, slot| {
        open.index.position(slot).map_or(Ok(()), |it| prover.judge(slot, &it)).map(|()| 1)
    })?;
    let (findings, counters): (Vec<_>, Vec<_>) =
        threads.into_iter().map(|thread| (thread.findings, thread.counter)).unzip();
    let mut findings = Findings::total(findings);
    findings.faults.extend(header_faults(&open.table, &Counter::total(counters, |()| 0))?);
    Ok(findings)
}

/// Holds random entries against their children.
pub fn sample<T: Tier>(
    shelf: &Shelf,
    tier: T,
    entries: u64,
    seed: u64,
    progress: &dyn Progress,
) -> Result<Findings> {
    let open = shelf.table(tier)?;
    progress.begin(&format!("sampling {}", tier.name()), Some(entries));
    let start = || Prover::new(shelf, &open);
    let threads = share(0..entries, 64, progress, start, |prover, nth| {
        let drawn = draw(tier, &open.index, seed, nth);
        drawn.map_or(Ok(()), |(slot, position)| prover.judge(slot, &position)).map(|()| 1)
    })?;
    Ok(Findings::total(threads.into_iter().map(|thread| thread.findings)))
}

/// One thread's part of the proof.
struct Prover<'a, T: Tier> {
    open: &'a OpenTable<T>,
    prober: Prober,
    findings: Findings,
    counter: Counter<()>,
}

impl<'a, T: Tier> Prover<'a, T> {
    fn new(shelf: &Shelf, open: &'a OpenTable<T>) -> Self {
        let (prober, counter) = (shelf.prober(CACHE_BYTES), Counter::new(open.tier.planes()));
        Self { open, prober, findings: Findings::default(), counter }
    }

    fn judge(&mut self, slot: Slot, position: &T::Position) -> Result<()> {
        if self.open.index.slot(position) != slot {
            self.findings.fault(|| format!("the index misplaces `{position}`"));
            return Ok(());
        }
        let code = self.prober.entry(self.open.tier, position)?;
        self.findings.entries += 1;
        self.counter.add(slot.plane, code, 1, ());

        let mut best = position.ending();
        for child in position.moves().into_iter().map(|chosen| position.play(chosen)) {
            let turn_passes = child.side() != position.side();
            best = best.max(Some(self.prober.value(&child)?.before_move(turn_passes)));
        }
        match (code.value(), best) {
            (_, None) => self.findings.fault(|| format!("`{position}` has no move and no ending")),
            (stored, Some(derived)) if stored != derived => {
                let entry = || WrongEntry { position: position.to_string(), stored, derived };
                self.findings.wrong_entry(entry);
            }
            _ => {}
        }
        Ok(())
    }
}
