//! Proving tables right.
//!
//! Suppose that each stored value is the best that its position's moves offer, one move further
//! away. By induction on the distance, every win and loss is then real and as short as it says. So
//! is every draw, since a shortest win among the draws would have a move to a stored loss.
//!
//! A family with a referee of its own builds its proof from the parts here. Any other gets
//! [`by_rules`]. Neither shares code with the engine.

pub mod by_rules;
pub(crate) mod counter;
mod findings;
pub(crate) mod unpacked;

use counter::Counter;
pub use findings::{Findings, WrongEntry};

use crate::base::{Progress, Result, seeded_hash};
use crate::game::{Index, Slot, Tier};
use crate::store::{Reader, Summary, Table};

/// A random used slot, with its position. Each draw has its own seed, so threads change nothing.
pub(crate) fn draw<T: Tier>(
    tier: T,
    index: &T::Index,
    seed: u64,
    nth: u64,
) -> Option<(Slot, T::Position)> {
    const MOST_TRIES: usize = 10_000;
    let seed = seeded_hash(&nth.to_le_bytes(), seed);
    let mut random = fastrand::Rng::with_seed(seed);
    (0..MOST_TRIES).take_while(|_| index.slots() > 0).find_map(|_| {
        let slot =
            Slot { plane: random.usize(..tier.planes()), index: random.u64(..index.slots()) };
        Some((slot, index.position(slot)?))
    })
}

/// Holds the header's counts and examples against those that the proof has made.
pub(crate) fn header_faults(table: &Table, counted: &Summary) -> Result<Vec<String>> {
    let (mut faults, mut reader) = (Vec::new(), Reader::new(0));
    for (plane, (said, found)) in table.summary().planes.iter().zip(&counted.planes).enumerate() {
        let counts = [said, found].map(|tallies| tallies.iter().map(|it| (it.code, it.positions)));
        if !counts[0].clone().eq(counts[1].clone()) {
            faults
                .push(format!("the header's counts for plane {plane} are not those of its values"));
        }
        for tally in said {
            let slot = Slot { plane, index: tally.example };
            if slot.index >= table.slots() || reader.get(table, slot)?.0 != tally.code {
                faults.push(format!("the header has a false example for plane {plane}"));
                break;
            }
        }
    }
    Ok(faults)
}

/// Sums what the threads of a proof have found, counted and added to the digest, and holds that
/// against the table. A proof that met each slot exactly once has the table's digest.
pub(crate) fn conclude(
    table: &Table,
    threads: impl Iterator<Item = (Findings, Counter<()>, u64)>,
    progress: &dyn Progress,
) -> Result<Findings> {
    let (findings, counters, digests): (Vec<_>, Vec<_>, Vec<_>) = threads.collect();
    let (mut findings, digest) =
        (Findings::total(findings), digests.into_iter().fold(0, u64::wrapping_add));
    findings.faults.extend(header_faults(table, &Counter::total(counters, |()| 0))?);
    if findings.wrong == 0
        && (findings.entries, digest) != (table.entries(), table.summary().digest)
    {
        table.check(progress)?;
        findings.fault(|| "the index does not give each stored position a slot of its own".into());
    }
    Ok(findings)
}
