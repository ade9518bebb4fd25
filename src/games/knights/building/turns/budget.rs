//! What the method needs for a tier, and how it shares out the memory that is to spare.

use std::ops::ControlFlow::Continue;

use super::entries::Packing;
use super::rating::Rater;
use super::shards::parts;
use crate::base::CpuPath;
use crate::engine::parts::{Budget, MIB, Needs};
use crate::game::TierSize;
use crate::games::knights::KnightTier;
use crate::games::knights::generator::arena::{Arena, Node};
use crate::games::knights::tables::open::estimate::Estimate;
use crate::games::knights::tables::open::sets::Sets;

const LEAST_BATCH: f64 = 256.0;
const MOST_BATCH: f64 = 8192.0;
const LEAST_ROW_CACHE: f64 = 0.25 * MIB;
const LEAST_BLOCK_CACHE: f64 = 0.6 * MIB;
const MOST_BLOCK_CACHE: f64 = 64.0 * MIB;
/// The times are fitted to builds of some twenty games. Each set is tried as a mover and as a waiter.
const NANOS_A_SET: f64 = 20.0;
/// Other methods gain less from AVX-512, so its absence changes which is quickest.
const NO_MASKS: f64 = 1.8;
/// The method's own code and look-up tables, beyond those of the engine.
const CODE_BYTES: f64 = 1.5 * MIB;
const STARTS_DRAWN: u32 = 64;
/// Most of the state is written and read just once, so spilling it costs little.
const SPILL_SLOWDOWN: f64 = 0.1;
/// A look-up in a block that is not unpacked.
const NANOS_A_MISS: f64 = 500.0;

/// A larger cache of rows than this gains nothing, for a tier with so many slots in and below it.
fn most_row_cache(slots: f64) -> f64 {
    (slots / 2.0).clamp(LEAST_ROW_CACHE, 16.0 * MIB)
}

/// The needs of one of so many ranks.
pub fn needs(tier: KnightTier, size: &TierSize, below: &[&TierSize], ranks: usize) -> Needs {
    let slots = size.slots as f64;
    let parts = parts(slots as u64) as f64;
    let (shards, shard_slots) = (2.0 * parts, 2.0 * slots / parts);
    let engine = Needs::of_engine(shards, MOST_BATCH, ranks);
    let slots_below: f64 = below.iter().map(|lower| lower.slots as f64).sum();
    // The tier's own directory is there twice while it is joined, and again while it is written.
    let indexes = 3.0 * size.index_bytes + below.iter().map(|it| it.index_bytes).sum::<f64>();
    let buffers = Rater::BYTES as f64 + LEAST_ROW_CACHE + LEAST_BLOCK_CACHE + LEAST_BATCH * shards;
    let [turns, quiet_turns] = turns_a_start(tier);
    let start_nanos = if tier.jumps == 3 { 800.0 + 19.0 * turns } else { 145.0 + 22.0 * turns };
    let slowdown = if CpuPath::chosen().is_ok_and(CpuPath::has_masks) { 1.0 } else { NO_MASKS };
    let nanos = slowdown * slots * start_nanos + NANOS_A_SET * Sets::of(tier).count() as f64;
    let core_seconds = nanos / 1e9;
    // Entries on their way to their slots come after the core's quiet turns have gone.
    let entry = Packing::on(tier.board).bytes as f64;
    let state_a_start = 2.0 + (0.8 * entry).max(0.4 * entry + 0.4 * quiet_turns);
    Needs {
        fixed: engine.fixed + CODE_BYTES + indexes,
        per_thread: engine.per_thread + buffers + 10.0 * shard_slots,
        below: slots_below,
        wanted_per_thread: MOST_BATCH * shards + most_row_cache(slots + slots_below),
        state: state_a_start * slots / ranks as f64,
        core_seconds,
        spill_seconds: SPILL_SLOWDOWN * core_seconds,
        miss_seconds: slots * (turns - quiet_turns) * NANOS_A_MISS / 1e9,
        traffic: entry * slots,
        ..engine
    }
}

/// The turns that the generator finds from a start, and those with no capture, on average.
fn turns_a_start(tier: KnightTier) -> [f64; 2] {
    let (arena, mut turns) = (Arena::new(tier.board, tier.jumps), [0.0; 2]);
    for [waiter, mover] in Estimate::of(tier).some_starts(STARTS_DRAWN) {
        let (me, you) = (tier.board.flip(mover), tier.board.flip(waiter));
        let start = Node { me, you, left: tier.jumps, attacking: true };
        let _ = arena.safe_turns::<()>(start, tier.jumps, &mut |end| {
            turns = [turns[0] + 1.0, turns[1] + f64::from(u8::from(end.you == you))];
            Continue(())
        });
    }
    turns.map(|all| all / f64::from(STARTS_DRAWN))
}

/// The bytes that each part of the method may use.
#[derive(Clone, Copy, Debug)]
pub struct Shares {
    /// The room for each batch of a thread's post.
    pub batch: usize,
    /// Each thread's caches: of rows, and of the blocks below that are not unpacked.
    pub row_cache: usize,
    pub block_cache: usize,
    /// The tables below.
    pub unpacked: u64,
    pub state: u64,
}

impl Shares {
    /// For a tier of so many shards and slots, with so many slots below it.
    pub fn of(budget: Budget, shards: usize, slots: u64, slots_below: u64) -> Self {
        let (threads, shards, below) = (budget.threads as f64, shards as f64, slots_below as f64);
        // A look-up that misses costs far more than state that spills, so the tables come first.
        let unpacked = below.min(0.8 * budget.spare);
        let each = (budget.spare - unpacked) / threads;
        let blocks = if unpacked < below { (0.3 * each).min(MOST_BLOCK_CACHE) } else { 0.0 };
        let rows = (0.4 * each).min(most_row_cache(slots as f64 + below) - LEAST_ROW_CACHE);
        let batch = (0.2 * each / shards).min(MOST_BATCH - LEAST_BATCH);
        Self {
            batch: (LEAST_BATCH + batch) as usize,
            row_cache: (LEAST_ROW_CACHE + rows) as usize,
            block_cache: (LEAST_BLOCK_CACHE + blocks) as usize,
            unpacked: unpacked as u64,
            state: (threads * (each - blocks - rows - batch * shards)) as u64,
        }
    }
}
