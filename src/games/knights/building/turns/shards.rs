//! Counting a tier's sieges, and cutting its sets into shards.

use std::ops::Range;

use super::ends::MOST_SLOTS;
use crate::base::{Bits, Bytes, Error, Result, share};
use crate::engine::Cluster;
use crate::engine::parts::{Job, gather};
use crate::games::knights::generator::arena::Arena;
use crate::games::knights::tables::open::directory::Draft;
use crate::games::knights::tables::open::sets::Sets;
use crate::games::knights::{Board, KnightTier, OpenIndex, Squares};
use crate::store::Header;

/// Ranks and threads count the sets in pieces, of which there are about so many, and of this size.
const MOST_PIECES: u64 = 1 << 12;
const LEAST_PIECE: u64 = 1 << 12;

/// Makes the tier's index, on all ranks together. It is a small part of the work, and is not saved.
pub fn count(job: &Job, cluster: &dyn Cluster, tier: KnightTier) -> Result<OpenIndex> {
    job.progress.detail(&format!("{}, counting open starts", job.name));
    let (arena, sets, cpu) = (Arena::new(tier.board, tier.jumps), Sets::of(tier), job.cpu);
    let piece = LEAST_PIECE.max(sets.count() / MOST_PIECES);
    let own = (0..sets.count()).step_by(piece as usize).skip(cluster.rank());
    let own = own.step_by(cluster.ranks());
    let count = |counted: &mut Vec<_>, first: u64| {
        let draft = Draft::count(cpu, &arena, sets, first..sets.count().min(first + piece));
        counted.push((first, draft.into_bytes()));
        Ok(0)
    };
    // Only a stop can end it early, and then all ranks must stop.
    let counted = job.pool.install(|| share(own, 1, job.progress, Vec::new, count)).ok();
    let counted = counted.map(|threads| threads.into_iter().flatten().collect::<Vec<_>>());
    let bytes = counted.as_ref().map(|it| it.iter().map(|piece| piece.1.len()).sum::<usize>());
    let bytes: Option<usize> = gather(cluster, &bytes)?.into_iter().sum();
    let bytes = bytes.ok_or(Error::Interrupted)?;
    if bytes > Header::MOST_DIRECTORY_BYTES {
        return Err(Error::Resources(format!(
            "{} needs a directory of {}, and the limit is {}; choose fewer knights",
            job.name,
            Bytes(bytes as f64),
            Bytes(Header::MOST_DIRECTORY_BYTES as f64)
        )));
    }
    let mut pieces = Vec::from_iter(gather(cluster, &counted)?.into_iter().flatten().flatten());
    drop(counted);
    pieces.sort_unstable();
    let mut whole = Draft::default();
    pieces.into_iter().for_each(|(_, bytes)| whole.append(&bytes));
    let index =
        OpenIndex::read(tier, whole.into_bytes().into(), cpu).expect("a draft is a directory");
    if index.directory.slots() >= MOST_SLOTS {
        let name = &job.name;
        return Err(Error::Resources(format!(
            "{name} has over {MOST_SLOTS} open starts, the limit; choose fewer knights"
        )));
    }
    Ok(index)
}

/// A shard has at most about this share of a tier's slots, and of its sets. A thread holds a shard
/// and a batch for each other, so a root balances the two.
pub fn parts(slots: u64) -> u64 {
    slots.isqrt() / 16 + 1
}

/// Runs of sets, with the slots of their sieges. They depend on the tier alone.
pub struct Shards {
    board: Board,
    sets: Sets,
    /// The first set's number and the first slot of each shard, and then the totals.
    numbers: Vec<u64>,
    slots: Vec<u64>,
}

impl Shards {
    /// A set with no siege may still wait at many starts, so both the slots and the sets are bounded.
    pub fn of(index: &OpenIndex) -> Self {
        let (sets, total) = (index.sets, index.directory.slots());
        let [most_slots, most_sets] = [total, sets.count()].map(|all| all.div_ceil(parts(total)));
        let (mut numbers, mut slots) = (vec![0], vec![0]);
        let sieges = index.directory.sieges_from(0).map(|siege| (siege.number, siege.slots.start));
        for (number, slot) in sieges.chain([(sets.count(), total)]) {
            while numbers[numbers.len() - 1] + most_sets <= number.min(sets.count() - 1) {
                numbers.push(numbers[numbers.len() - 1] + most_sets);
                slots.push(slot);
            }
            let is_full = slot - slots[slots.len() - 1] >= most_slots.max(1);
            if is_full || number == sets.count() {
                numbers.push(number);
                slots.push(slot);
            }
        }
        Self { board: index.arena.board, sets, numbers, slots }
    }

    #[inline(always)]
    pub fn board(&self) -> Board {
        self.board
    }

    pub fn len(&self) -> usize {
        self.numbers.len() - 1
    }

    pub fn numbers(&self, shard: usize) -> Range<u64> {
        self.numbers[shard]..self.numbers[shard + 1]
    }

    pub fn slots(&self, shard: usize) -> Range<u64> {
        self.slots[shard]..self.slots[shard + 1]
    }

    /// The shard of a set that tables keep.
    #[inline(always)]
    pub fn owner(&self, bits: impl Bits, you: Squares) -> usize {
        let number = self.sets.number(bits, you);
        self.numbers.partition_point(|&first| first <= number) - 1
    }
}
