//! Counting sequences of moves, on all threads.

use std::collections::HashMap;

use crate::base::share;
use crate::base::{Error, Progress, Result};
use crate::catalog::Position;

/// The most positions that are held at once.
const WIDEST_LAYER: usize = 1 << 17;

/// The number of sequences that lead to each position.
type Layer = HashMap<Position, u128>;

/// The number of sequences of exactly `depth` moves.
///
/// The first moves are played a layer at a time, which merges the orders that reach one position.
pub fn perft(position: &Position, mut depth: u32, progress: &dyn Progress) -> Result<u128> {
    let mut layer = Layer::from([(*position, 1)]);
    while let Some(next) = (depth > 2).then(|| next_layer(&layer)).flatten() {
        (layer, depth) = (next, depth - 1);
    }
    progress.begin("counting", Some(layer.len() as u64));
    let count = |total: &mut u128, (position, ways): (Position, u128)| {
        *total = total.saturating_add(ways.saturating_mul(position.perft(depth)));
        Ok(1)
    };
    let totals = share(layer.into_iter(), 8, progress, || 0, count)?;
    match totals.into_iter().fold(0, u128::saturating_add) {
        u128::MAX => Err(Error::input("the count does not fit in 128 bits; give a smaller depth")),
        total => Ok(total),
    }
}

/// The layer one move on, unless it is too wide.
fn next_layer(layer: &Layer) -> Option<Layer> {
    let mut next = Layer::new();
    for (position, &ways) in layer {
        for played in position.moves() {
            let known = next.entry(played.after()).or_default();
            *known = known.saturating_add(ways);
        }
        if next.len() > WIDEST_LAYER {
            return None;
        }
    }
    Some(next)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Silent;

    #[test]
    fn merging_layers_counts_what_plain_recursion_counts() {
        for game in ["3x4", "4x4j2", "3x5r2j3"] {
            let start: Position = game.parse().unwrap();
            for depth in 0..=5 {
                assert_eq!(perft(&start, depth, &Silent).unwrap(), start.perft(depth));
            }
        }
    }
}
