//! What a table will cost to build and to keep, for a plan.
//!
//! Costs fall into two bands, far apart on disk: endings that are mostly decided, and those that are
//! almost all drawn. Even endings of chess lie between. A count of points guesses the band. It is
//! fitted to real builds, and no value in a table depends on it.

use super::{Ending, EndingIndex, Geometry, Piece};
use crate::game::{Index, Side, Tier, TierSize};

pub fn size(ending: Ending) -> TierSize {
    TierSize {
        legal: None,
        calm: None,
        slots: EndingIndex::new(ending).slots().into(),
        planes: ending.planes(),
        index_bytes: size_of::<EndingIndex>() as f64,
        disk_per_slot: disk_per_slot(ending),
    }
}

fn disk_per_slot(ending: Ending) -> f64 {
    const WINNING_LEAD: i32 = 4;
    let worth = |(side, piece): (Side, Piece)| {
        [9, 5, 3, 3, 1][piece as usize] * if side == Side::White { 1 } else { -1 }
    };
    let lead: i32 = ending.material().others().map(worth).sum();
    match ending.geometry() {
        Geometry::Chess if looks_drawn(ending) => 0.002,
        Geometry::Chess if lead.abs() < WINNING_LEAD => 0.11,
        Geometry::Chess => 0.3,
        _ if looks_drawn(ending) => 0.004,
        _ => 0.2,
    }
}

pub fn looks_drawn(ending: Ending) -> bool {
    const ENOUGH_TO_MATE: i32 = 9;
    let geometry = ending.geometry();
    // Queen, rook, bishop, knight and pawn.
    let points = match geometry {
        Geometry::Km1 => [8, 4, 4, 1, 1],
        Geometry::Km2 => [8, 4, 2, 4, 1],
        Geometry::Chess => [9, 9, 5, 4, 0],
    };
    let men: Vec<(Side, Piece)> = ending.material().others().collect();
    let worth = |&(side, piece): &(Side, Piece)| match side {
        Side::White => points[piece as usize],
        // On a flat board a defender is lost so often that it only adds to the decided positions.
        Side::Black if geometry == Geometry::Chess => 0,
        Side::Black => -points[piece as usize],
    };
    let pair = geometry == Geometry::Km2 && men.windows(2).any(|two| two[0] == two[1]);
    men.iter().map(worth).sum::<i32>() + i32::from(pair) < ENOUGH_TO_MATE
}
