//! What a game offers: its rules, its tiers, and an index for each tier.

mod kernel;
mod rules;
mod tier;

pub use kernel::{Hits, Kernel, Lookup, Post, Seeds, Shard};
pub use rules::{Rules, Side, perft};
pub use tier::{Index, Numbering, Slot, Tier, TierSize, shard_target};
