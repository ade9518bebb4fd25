//! The seam between a game and the counters.
//!
//! A kernel shows its tier as a graph that is cut into shards. A **node** is a position whose value
//! the engine works out. An **entry** is a slot of the finished table. A shard numbers its own
//! nodes and entries from 0, and its entry `plane * len + i` is the slot `first + i` of that plane.
//!
//! The engine settles nodes in the order of their distance. A node learns of a settled child by a
//! **hit**: a winning hit settles it, and so does the losing hit that leaves it with no other move.
//! Each move that was counted when the node was seeded must cause exactly one hit, if it is decided.
//! A kernel may send those hits itself, or leave them to the shard that gets the child's entry.

use crate::base::{Code, Outcome, Score};
use crate::engine::lower::Lookup;

/// A range of a tier's index, and the nodes that are worked on with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Its first slot in each plane. Shards follow each other without gaps.
    pub first: u64,
    /// Its number of slots in each plane.
    pub len: u32,
    /// Its number of nodes. Together with its entries, they must be fewer than 2³¹.
    pub nodes: u32,
}

/// One tier of one game, as the engine sees it.
pub trait Kernel: Send + Sync {
    /// The shards, which depend on the tier alone.
    fn shards(&self) -> &[Shard];

    /// Describes the shard's nodes in rising order. Nodes that are left out never settle.
    fn seed(&self, shard: usize, below: &mut impl Lookup, seeds: &mut impl Seeds);

    /// Tells of nodes, in rising order, that have just settled with this outcome.
    fn announce(&self, shard: usize, nodes: &[u32], outcome: Outcome, post: &mut impl Post);

    /// Adds the hits on this shard's nodes that follow from these entries, given in rising order.
    fn absorb(&self, shard: usize, entries: &[u32], outcome: Outcome, hits: &mut Hits);

    /// Fills in the entries that are known without being announced; `codes` starts as all draws.
    /// Sets each weight to the number of positions that the entry adds to the table's counts.
    fn describe(&self, shard: usize, codes: &mut [Code], weights: &mut [u8]);
}

/// Takes the starting state of nodes.
pub trait Seeds {
    /// The node has `open_moves` moves (under 255) that will hit it once they are decided.
    /// `exit` is the best of its other moves, or [`Score::WORST`] if it has none.
    /// So a node with no moves at all is lost at distance 0.
    fn add(&mut self, node: u32, open_moves: u32, exit: Score);

    /// The shard's entry has this value, and is never absorbed: no counted move leads to it.
    /// Those of a plane come in rising order.
    fn foregone(&mut self, plane: usize, entry: u32, value: Score);
}

/// Carries messages to any shard, the sender included.
pub trait Post {
    /// The entry has this outcome, at the distance of the nodes being announced.
    fn entry(&mut self, shard: usize, entry: u32, outcome: Outcome);

    /// The node has a move with this outcome, at one more than that distance.
    fn hit(&mut self, shard: usize, node: u32, outcome: Outcome);
}

/// Hits on a shard's own nodes: losing ones first, then winning ones, as [`Outcome`] numbers them.
pub type Hits = [Vec<u32>; 2];

/// How many nodes a kernel should aim to put in each shard of a tier with this many.
///
/// A thread holds one shard and a batch for every other, so a square root balances the two. It
/// depends on nothing but the tier, which keeps files and checkpoints the same on any machine.
pub fn shard_target(nodes: u128) -> u64 {
    (32 * nodes.isqrt()).clamp(1 << 15, 1 << 28) as u64
}

/// What the counters take for one tier, as a plan estimates it.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    /// Bytes that the kernel takes in memory, its own index included.
    pub kernel_bytes: f64,
    /// Nodes of the kernel's graph for each entry.
    pub nodes_per_entry: f64,
    /// Bytes of working state for each entry, at its peak.
    pub state_per_entry: f64,
    /// Core-nanoseconds for each entry.
    pub nanos_per_entry: f64,
}
