//! The ways in which people state values and distances, and spotting which one a file follows.

use super::Stated;
use crate::base::{Value, Wdl};
use crate::catalog::Position;
use crate::game::Side;

/// Whose win a `win` is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Perspective {
    /// The side to move
    #[default]
    Mover,
    /// White, whoever is to move
    White,
}

/// What a distance counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Unit {
    /// Jumps or plies by both sides, the winning one included
    #[default]
    #[value(alias = "plies")]
    Jumps,
    /// The winner's turns, the winning one included
    Turns,
}

/// How to read values and distances.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Convention {
    /// Whose win a `win` is.
    pub perspective: Perspective,
    /// What a distance counts.
    pub unit: Unit,
}

impl Convention {
    /// Every convention.
    pub const ALL: [Self; 4] = [
        Self { perspective: Perspective::Mover, unit: Unit::Jumps },
        Self { perspective: Perspective::Mover, unit: Unit::Turns },
        Self { perspective: Perspective::White, unit: Unit::Jumps },
        Self { perspective: Perspective::White, unit: Unit::Turns },
    ];

    /// What a stated value means for the side to move.
    pub fn for_mover(self, stated: Stated, mover: Side) -> Wdl {
        match (stated, self.perspective) {
            (Stated::Relative(value), Perspective::Mover) => value,
            (Stated::Relative(value) | Stated::ForWhite(value), _) => match mover {
                Side::White => value,
                Side::Black => value.opposite(),
            },
        }
    }

    /// The distance of a value that the mover of this position has.
    pub fn distance(self, position: &Position, value: Value) -> Option<u32> {
        let jumps = value.distance()?;
        let (left, whole_turn) = position.turn();
        let later_turns = jumps.saturating_sub(left).div_ceil(2 * whole_turn);
        Some(match self.unit {
            Unit::Jumps => jumps,
            Unit::Turns => later_turns + u32::from(matches!(value, Value::Win(1..))),
        })
    }

    /// A distance with its unit, such as `3 turns`.
    pub fn span(self, position: &Position, distance: u32) -> String {
        let (one, many) = match (self.unit, position.family()) {
            (Unit::Turns, _) => ("turn", "turns"),
            (Unit::Jumps, None) => ("jump", "jumps"),
            (Unit::Jumps, Some(_)) => ("ply", "plies"),
        };
        format!("{distance} {}", if distance == 1 { one } else { many })
    }

    /// A value in words that no convention can misread, such as `Black wins in 10 jumps`.
    pub fn words(self, position: &Position, value: Wdl, distance: Option<u32>) -> String {
        let winner = match value {
            Wdl::Win => position.side(),
            Wdl::Draw => return "a draw".into(),
            Wdl::Loss => position.side().opponent(),
        };
        match distance {
            Some(0) if position.ending().is_some() => format!("{winner} has won"),
            Some(distance) => format!("{winner} wins in {}", self.span(position, distance)),
            None => format!("{winner} wins"),
        }
    }

    /// The same for an exact value.
    pub fn exact_words(self, position: &Position, value: Value) -> String {
        self.words(position, value.into(), self.distance(position, value))
    }

    /// The flags that lead here from another convention, each with what it means.
    pub fn changes_from(self, other: Self) -> Vec<(&'static str, &'static str)> {
        let perspective = match self.perspective {
            Perspective::Mover => ("--perspective mover", "values for the side to move"),
            Perspective::White => ("--perspective white", "values from White's point of view"),
        };
        let unit = match self.unit {
            Unit::Jumps => ("--unit jumps", "distances in jumps or plies"),
            Unit::Turns => ("--unit turns", "distances in the winner's turns"),
        };
        let perspective = (self.perspective != other.perspective).then_some(perspective);
        perspective.into_iter().chain((self.unit != other.unit).then_some(unit)).collect()
    }
}

/// How many claims are false under each of [`Convention::ALL`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Misses([u64; 4]);

impl Misses {
    /// The count for one claim.
    pub fn of(is_false: impl Fn(Convention) -> bool) -> Self {
        Self(Convention::ALL.map(|convention| is_false(convention).into()))
    }

    /// Adds the counts of other claims.
    pub fn add(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(count, more)| *count += more);
    }

    /// The nearest convention that leaves the fewest claims false, with their number, if that is
    /// under half of those that are false now.
    pub fn better_than(&self, used: Convention) -> Option<(Convention, u64)> {
        let counts = || Convention::ALL.into_iter().zip(self.0);
        let (_, now) = counts().find(|&(convention, _)| convention == used)?;
        counts()
            .min_by_key(|&(convention, misses)| (misses, convention.changes_from(used).len()))
            .filter(|&(_, misses)| 2 * misses < now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_equal_a_count_of_the_winners_turns_jump_by_jump() {
        let in_turns = Convention { unit: Unit::Turns, ..Convention::default() };
        for (left, whole) in [(1, 1), (1, 2), (2, 2), (1, 3), (2, 3), (3, 3)] {
            let position: Position = format!("nnnn/4/4/NNNN w {left}/{whole}").parse().unwrap();
            let (mut mover, mut in_hand, mut turns) = (0, left, [1, 0]);
            for jumps in 1..40 {
                let value = [Value::Win(jumps), Value::Loss(jumps)][mover];
                assert_eq!(in_turns.distance(&position, value), Some(turns[mover]));
                in_hand -= 1;
                if in_hand == 0 {
                    (mover, in_hand) = (1 - mover, whole);
                    turns[mover] += 1;
                }
            }
            assert_eq!(in_turns.distance(&position, Value::Win(0)), Some(0));
            assert_eq!(in_turns.distance(&position, Value::Loss(0)), Some(0));
        }
    }
}
