//! Whole turns that reach a given value. Orders of moves that end in one position are one turn.

use std::collections::HashSet;

use crate::base::{Result, Value};
use crate::game::Tabulated;
use crate::tablebase::Prober;

/// The moves of one player, until the other is to move or the game is over.
#[derive(Clone)]
pub struct Turn<P: Tabulated> {
    pub moves: Vec<P::Move>,
    pub after: P,
}

/// The first `most` turns from a position that are worth `least` or more to their player.
pub fn turns_worth<P: Tabulated>(
    prober: &mut Prober,
    start: &P,
    least: Value,
    most: usize,
) -> Result<Vec<Turn<P>>> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut begun = vec![Turn { moves: Vec::new(), after: *start }];
    while let Some(turn) = begun.pop() {
        for chosen in turn.after.moves() {
            let after = turn.after.play(chosen);
            if !seen.insert(after) {
                continue;
            }
            // In mid-turn this is the worth of the best way to go on, so it rules all ways out.
            let passes = after.side() != start.side();
            let last = prober.value(&after)?.before_move(passes);
            if turn.moves.iter().fold(last, |worth, _| worth.before_move(false)) < least {
                continue;
            }
            let longer = Turn { moves: [&turn.moves[..], &[chosen]].concat(), after };
            if passes || after.ending().is_some() { &mut found } else { &mut begun }.push(longer);
            if found.len() == most {
                return Ok(found);
            }
        }
    }
    Ok(found)
}
