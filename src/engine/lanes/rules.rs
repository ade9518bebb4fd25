//! What a game must tell the lanes.
//!
//! Lanes suit a race of like men. Each side has a **set** of squares, as bits of a `u64` and seen
//! from its own side. A jump moves one man, and can be taken back by another. A jump onto an enemy
//! removes both. Whoever attacks a goal that the other does not hold wins with the next jump.

use std::ops::Range;

use super::panel::{Goals, Panel};
use super::vector::Lanes;
use crate::base::Result;

/// One tier of such a game.
pub trait LaneGame: Send + Sync {
    /// The men of each side.
    fn men(&self) -> usize;

    /// The jumps of a turn, from 1 to 3. The table has a plane for each number of jumps left.
    fn jumps(&self) -> usize;

    /// The tier with so many men a side.
    fn with_men(&self, men: usize) -> Box<dyn LaneGame>;

    /// The number of legal sets that [`LaneGame::sets`] lists.
    fn legal_set_count(&self) -> u64;

    /// The legal sets, and those with one man on a goal, which only stand for captures there. Of a
    /// set and its mirror image, it lists the one that has a row of the table. Sets with the same
    /// goals should lie together, since a panel needs every row that one of its lanes does.
    fn sets(&self) -> [Vec<u64>; 2];

    /// A different small number for each set of either kind, mirror images included.
    fn number(&self, set: u64) -> Option<usize>;

    /// The set turned left to right.
    fn mirrored(&self, set: u64) -> u64;

    /// The set as the other side sees it.
    fn opposite(&self, set: u64) -> u64;

    /// Adds the sets that are one jump from this one, where one of the two is legal.
    fn neighbours(&self, set: u64, found: &mut Vec<u64>);

    /// The goals that a set attacks and holds.
    fn goals(&self, set: u64) -> Goals;

    /// The short tactics of one panel.
    fn tactics<'a>(&self, panel: &'a Panel) -> Box<dyn Tactics + 'a>;

    /// Where the table keeps each position.
    fn table(&self) -> Result<Box<dyn TableRows>>;
}

/// What a mover's set can do at once, for each lane of a panel.
#[derive(Clone, Copy, Default)]
pub struct Prospects {
    /// The positions that play from a calm one may reach at the start of a turn, and maybe more.
    pub starts_turn: Lanes,
    /// Those won with the second jump, if there is no win with the first. Exact.
    pub wins_in_two: Lanes,
}

/// The results that need no solving, for many rows at a time.
pub trait Tactics {
    /// The prospects of each of these sets of the mover.
    fn prospects(&self, movers: &[u64], found: &mut [Prospects]);

    /// The lanes that do not win with their next jump, after the mover's last has made each of these
    /// sets. On a square that both sides share, both men are gone.
    fn survivals(&self, movers: &[u64], found: &mut [Lanes]);
}

/// The table's layout. In every plane, a row of it holds the calm positions of one lane: with the
/// waiting side to move in the last plane, and with `p + 1` jumps left to the mover in plane `p`.
pub trait TableRows: Sync {
    /// The slots of each shard.
    fn shards(&self) -> Vec<Range<u64>>;

    /// The shard that holds the row of a waiting set with calm positions, and its first slot there.
    fn place(&self, waiting: u64) -> (usize, u32);

    /// Within a row, the mover's sets follow the order of these keys.
    fn key(&self, mover: u64) -> u64;
}

/// What the lanes take for one tier and all below it, as a plan estimates it.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    /// The most panels of any of those tiers, or the table's shards if they are more.
    pub shards: f64,
    /// Bytes of the tables of sets, which each rank keeps in memory.
    pub shared_bytes: f64,
    /// Bytes of the largest distance of the tier below.
    pub feed_bytes: f64,
    /// The sets that a capture turns into one set of the tier below.
    pub feed_readers: f64,
    /// Bytes of the panel in a thread's hands.
    pub thread_bytes: f64,
    /// Bytes of working state at its peak.
    pub state_bytes: f64,
    /// The time on one core.
    pub core_seconds: f64,
}
