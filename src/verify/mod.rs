//! Proving tables right.
//!
//! Suppose that each stored value is the best that its position's moves offer, one move further
//! away. By induction on the distance, every win and loss is then real and as short as it says. So
//! is every draw, since a shortest win among the draws would have a move to a stored loss.

pub(crate) mod counter;
pub(crate) mod findings;
pub(crate) mod unpacked;

use serde::Serialize;

use crate::base::share;
use crate::base::{Error, Progress, Result};
use crate::catalog::{Game, TableId, Tablebase, with_tier};
use crate::game::{Index, Slot, Tier};
use crate::games::{cube, knights};
use crate::store::{Reader, Summary, Table};
use findings::Findings;
pub use findings::WrongEntry;

/// How much of a table is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// The file alone: each block against its checksum, and all values against the digest.
    Checksums,
    /// So many random entries, against their children.
    Sample {
        /// The number of entries.
        entries: u64,
        /// The seed of the choice.
        seed: u64,
    },
    /// Every entry, the index and the header.
    Proof,
}

/// What was found in one table.
#[derive(Clone, Debug, Serialize)]
pub struct TableReport {
    /// The table's name.
    pub name: String,
    /// The entries that were held against their children.
    pub entries: u64,
    /// How many of them do not follow from their children.
    pub wrong: u64,
    /// The first few of those.
    pub examples: Vec<WrongEntry>,
    /// What is wrong with the index or the header.
    pub faults: Vec<String>,
}

impl TableReport {
    /// Whether all that was checked is true.
    pub fn is_sound(&self) -> bool {
        self.wrong == 0 && self.faults.is_empty()
    }
}

/// The game's tables and all that they rest on, from the bottom, each with its part of the work.
///
/// A sample is shared out by size. One that is as large as the tables becomes a proof.
pub fn plan(tablebase: &Tablebase, game: &Game, extent: Extent) -> Result<Vec<(TableId, Extent)>> {
    let tables = TableId::with_all_below(game.tables());
    // The largest first, so that a missing one is named with the command that builds them all.
    for &table in tables.iter().rev() {
        if let Err(missing @ Error::MissingTable { .. }) =
            with_tier!(table, tier => tablebase.table(tier).map(drop))
        {
            return Err(missing);
        }
    }
    let sizes: Vec<u128> = tables.iter().map(|it| it.size().entries()).collect();
    let (total, mut before) = (sizes.iter().sum::<u128>(), 0);
    let part = |(table, size): (TableId, u128)| match extent {
        Extent::Sample { entries, .. } if u128::from(entries) >= total => (table, Extent::Proof),
        Extent::Sample { entries, seed } => {
            let up_to = |slots: u128| (slots * u128::from(entries) / total) as u64;
            before += size;
            (table, Extent::Sample { entries: up_to(before) - up_to(before - size), seed })
        }
        _ => (table, extent),
    };
    Ok(tables.into_iter().zip(sizes).map(part).collect())
}

/// Checks one table, taking those below it on trust. It unpacks up to `memory` bytes for speed.
pub fn verify(
    tablebase: &Tablebase,
    table: TableId,
    extent: Extent,
    memory: u64,
    progress: &dyn Progress,
) -> Result<TableReport> {
    let findings = match (extent, table) {
        (Extent::Checksums, _) => {
            with_tier!(table, tier => check_file(&tablebase.table(tier)?.table, progress))?;
            Findings::default()
        }
        (Extent::Sample { entries, seed }, TableId::Knights(tier)) => {
            knights::verify::sample(tablebase.shelf(), tier, entries, seed, progress)?
        }
        (Extent::Proof, TableId::Knights(tier)) => {
            knights::verify::prove(tablebase.shelf(), tier, memory, progress)?
        }
        (Extent::Sample { entries, seed }, TableId::Cube(ending)) => {
            cube::verify::sample(tablebase.shelf(), ending, entries, seed, progress)?
        }
        (Extent::Proof, TableId::Cube(ending)) => {
            cube::verify::prove(tablebase.shelf(), ending, memory, progress)?
        }
    };
    let Findings { entries, wrong, examples, faults } = findings;
    Ok(TableReport { name: table.name(), entries, wrong, examples, faults })
}

/// Checks every block against its checksum, and all values against the digest.
pub(crate) fn check_file(table: &Table, progress: &dyn Progress) -> Result<()> {
    const BLOCKS_A_JOB: usize = 256;
    progress.begin(&format!("checking {}", table.path().display()), Some(table.blocks() as u64));
    let mut firsts = table.block_starts();
    let jobs = std::iter::repeat_with(|| firsts.by_ref().take(BLOCKS_A_JOB).collect::<Vec<_>>());
    let add = |digest: &mut u64, job: Vec<Slot>| {
        *digest = digest.wrapping_add(table.digest_of_blocks(job.iter().copied())?);
        Ok(job.len() as u64)
    };
    let digests = share(jobs.take_while(|job| !job.is_empty()), 1, progress, || 0, add)?;
    table.expect_digest(digests.into_iter().fold(0, u64::wrapping_add))
}

/// A random used slot, with its position. Each draw has its own seed, so threads change nothing.
pub(crate) fn draw<T: Tier>(
    tier: T,
    index: &T::Index,
    seed: u64,
    nth: u64,
) -> Option<(Slot, T::Position)> {
    const MOST_TRIES: usize = 10_000;
    let seed = xxhash_rust::xxh3::xxh3_64_with_seed(&nth.to_le_bytes(), seed);
    let mut random = fastrand::Rng::with_seed(seed);
    (0..MOST_TRIES).find_map(|_| {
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
