//! The method of whole turns, which solves open starts alone and writes tables of them.
//!
//! The waiting set stays as it is during a turn, but for captures, and is the mover's at the next
//! start. So all turns against one waiting set end in that set's siege, or in those of its subsets
//! in the tiers below. A shard owns some sets. It lists the starts at which they wait (`starts`),
//! rates many at a time (`rating`) by the values of the ends (`ends`), and sends each result to the
//! shard that owns the mover's set (`entries`).
//!
//! Only the starts whose mover could also be the waiter of an open start can be the end of a quiet
//! turn. This **core** is solved first, by passes over its quiet turns (`verdicts`). Every other
//! start is then settled as soon as it is rated, so its turns are never stored.

mod budget;
mod ends;
mod entries;
mod rating;
mod shards;
mod solve;
mod starts;
mod state;
mod verdicts;
mod worker;

pub use solve::ByTurns;
