//! Forward search and its proofs, for the commands that reach beyond the tables.
//!
//! A search lives on its game's own shortcuts, so there is no generic one. Knight Break alone has
//! one, and [`searchable`] tells the other games so.

use super::{AnyPosition, Position};
use crate::base::{Error, Result};
use crate::game::Tier;
use crate::games::knights::KnightTier;
pub use crate::games::knights::Position as Searchable;
pub use crate::games::knights::search::*;
use crate::store::Folder;
use crate::tablebase::held_in;

/// The position as the search takes it. If its game has none, the error advises `instead`.
pub fn searchable(position: Position, instead: &str) -> Result<Searchable> {
    match position.0 {
        AnyPosition::Knights(position) => Ok(position),
        _ => Err(Error::input(format!(
            "the search is for Knight Break alone; use {instead} for this game"
        ))),
    }
}

/// The names of the lowest tables of a position's game, which is how a proof counts those it needs.
pub fn lowest_tables(folder: &Folder, position: &Searchable, count: usize) -> Vec<String> {
    let tiers = (1..=count as u32).map(|knights| KnightTier { knights, ..position.tier() });
    tiers.map(|tier| held_in(folder, tier).unwrap_or(tier).name()).collect()
}
