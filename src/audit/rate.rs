//! How often a solver's moves throw a value away.
//!
//! Only a position in which some move does is a trial. Counting the others, such as every lost one,
//! would flatter a player that moves at random.

use std::collections::BTreeMap;

use super::mark::Choice;

/// The normal quantile for a two-sided interval of 95%.
const Z: f64 = 1.959_964;

/// The mistakes among some trials.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rate {
    /// The positions in which some move throws the value away.
    pub positions: u64,
    /// Those in which the solver's did.
    pub mistakes: u64,
}

impl Rate {
    /// The share of mistakes and the ends of its 95% interval, unless there was no trial.
    ///
    /// The interval is Wilson's, which stays sound when there are few mistakes or none.
    pub fn estimate(self) -> Option<(f64, [f64; 2])> {
        let (trials, mistakes) = (self.positions as f64, self.mistakes as f64);
        let share = mistakes / trials;
        let centre = mistakes + Z * Z / 2.0;
        let reach = Z * (mistakes * (1.0 - share) + Z * Z / 4.0).sqrt();
        // Rounding must not leave a share of 0 or 1 outside its own interval.
        let low = ((centre - reach) / (trials + Z * Z)).max(0.0).min(share);
        let high = ((centre + reach) / (trials + Z * Z)).min(1.0).max(share);
        (self.positions > 0).then_some((share, [low, high]))
    }

    /// Adds other trials.
    pub fn add(&mut self, other: Self) {
        self.positions += other.positions;
        self.mistakes += other.mistakes;
    }
}

/// The rate of mistakes, in all and in parts.
#[derive(Debug, Default)]
pub struct Rates {
    /// Over all positions.
    pub all: Rate,
    /// By the table's place among those of the report.
    pub by_table: BTreeMap<usize, Rate>,
    /// By the distance of the win. A draw has none.
    pub by_distance: BTreeMap<Option<u32>, Rate>,
    /// The moves that are left out, because any would have kept the value.
    pub left_out: u64,
    /// Whether some move came with no value, so that the rates are what measures the solver.
    pub of_a_player: bool,
}

impl Rates {
    /// Counts one legal move.
    pub fn add(&mut self, table: usize, distance: Option<u32>, choice: Choice) {
        if choice == Choice::Free {
            self.left_out += 1;
            return;
        }
        let trial = Rate { positions: 1, mistakes: (choice == Choice::Mistake).into() };
        self.all.add(trial);
        self.by_table.entry(table).or_default().add(trial);
        self.by_distance.entry(distance).or_default().add(trial);
    }

    /// Whether the solver gave no legal move at all.
    pub fn is_empty(&self) -> bool {
        self.all.positions + self.left_out == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Wilson's interval is defined as the rates from which the count is at most Z deviations away.
    #[test]
    fn the_count_is_z_deviations_from_each_end() {
        for (mistakes, positions) in [(0, 20), (1, 29), (81, 263), (7, 7)] {
            let (share, [low, high]) = Rate { positions, mistakes }.estimate().unwrap();
            assert!(low <= share && share <= high && low < high);
            for end in [low, high] {
                let variance = end * (1.0 - end) / positions as f64;
                assert!(((share - end).powi(2) - Z * Z * variance).abs() < 1e-12);
            }
        }
        assert!(Rate::default().estimate().is_none());
    }
}
