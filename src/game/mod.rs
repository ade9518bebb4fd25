//! What a game offers: its rules, its tiers, and an index for each tier.

mod rules;
mod tier;
mod wrong_side;

pub use rules::{Rules, Side, perft};
pub use tier::{Index, Numbering, Slot, Tier, TierSize};
pub use wrong_side::{missing_side, wrong_side};
