//! The counts of one plane of one table.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::base::{Code, Value};
use crate::catalog::{Label, Position};
use crate::store::Tally;

/// The decided positions at one distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Bar {
    /// The distance.
    pub distance: u32,
    /// Those that the side to move wins.
    pub wins: u64,
    /// Those that it loses.
    pub losses: u64,
}

/// Positions by their value for the side to move, with no symmetry removed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// Which positions.
    #[serde(flatten)]
    pub label: Label,
    /// How many there are.
    pub positions: u64,
    /// For reachable positions: the legal ones with the same men, side to move and jumps left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legal: Option<u64>,
    /// How many are won.
    pub wins: u64,
    /// How many are drawn.
    pub draws: u64,
    /// How many are lost.
    pub losses: u64,
    /// The greatest distance of a win.
    pub longest_win: Option<u32>,
    /// The greatest distance of a loss.
    pub longest_loss: Option<u32>,
    /// A position that is won at that distance.
    pub longest_win_example: Option<String>,
    /// A position that is lost at that distance.
    pub longest_loss_example: Option<String>,
    /// Each distance that occurs, rising.
    pub histogram: Vec<Bar>,
}

impl Counts {
    /// The tallies come in the order of their codes. `example` turns theirs into positions.
    pub(super) fn new(
        label: Label,
        tallies: &[Tally],
        example: &dyn Fn(u64) -> Option<Position>,
    ) -> Self {
        let (mut bars, mut draws) = (BTreeMap::new(), 0);
        let (mut last_win, mut last_loss) = (None, None);
        for tally in tallies {
            let value = Code(tally.code).value();
            let Some(distance) = value.distance() else {
                draws = tally.positions;
                continue;
            };
            let bar = bars.entry(distance).or_insert(Bar { distance, wins: 0, losses: 0 });
            let (count, last) = match value {
                Value::Win(_) => (&mut bar.wins, &mut last_win),
                _ => (&mut bar.losses, &mut last_loss),
            };
            (*count, *last) = (tally.positions, Some((distance, tally.example)));
        }
        let histogram: Vec<Bar> = bars.into_values().collect();
        // A forged header may count past any number.
        let wins = histogram.iter().map(|bar| bar.wins).fold(0, u64::saturating_add);
        let losses = histogram.iter().map(|bar| bar.losses).fold(0, u64::saturating_add);
        let text = |last: Option<(u32, u64)>| Some(example(last?.1)?.to_string());
        Self {
            label,
            positions: wins.saturating_add(draws).saturating_add(losses),
            legal: None,
            wins,
            draws,
            losses,
            longest_win: last_win.map(|(distance, _)| distance),
            longest_loss: last_loss.map(|(distance, _)| distance),
            longest_win_example: text(last_win),
            longest_loss_example: text(last_loss),
            histogram,
        }
    }
}
