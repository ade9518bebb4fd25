//! What a game offers: its rules, its tiers, and an index for each tier.

mod rules;
mod tier;

pub use rules::{Rules, Side, perft};
pub use tier::{Index, Numbering, Slot, Tier, TierSize};
