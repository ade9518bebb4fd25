//! What a game offers, whichever it is and however it is solved.
//!
//! Captures cannot be undone, so a game's positions fall into **tiers**, and a move stays in its
//! tier or leads to a lower one. Each tier is solved after those below it, and stored as one table.
//! [`Rules`] is a position, [`Tier`] names a table, and an [`Index`] gives each position its slot.

mod notation;
mod rules;
mod tier;
mod wrong_side;

pub use notation::{Notation, bare_move};
pub use rules::{Rules, Side, perft};
pub use tier::{
    Index, Numbering, Slot, Tabulated, Tier, TierSize, image, symmetries, with_all_below,
};
pub use wrong_side::{missing_side, wrong_side};
