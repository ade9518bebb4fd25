//! What a position is worth, in three forms: for people, for comparing and for storing.

use std::cmp::Ordering;
use std::fmt;
use std::hint::select_unpredictable;

/// The longest distance that a table can hold. A build that passes it fails; it never clamps.
pub const MAX_DISTANCE: u32 = 32_766;

/// The value of a position for the side to move, under best play.
///
/// A distance counts the moves of both sides, up to and including the winning one. Values are
/// ordered from worst to best: a quick win beats a slow one, and a slow loss beats a quick one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// The side to move wins, at this distance.
    Win(u32),
    /// Neither side can force a win.
    Draw,
    /// The side to move loses, at this distance.
    Loss(u32),
}

impl Value {
    /// The moves until the game is won, or `None` for a draw.
    pub fn distance(self) -> Option<u32> {
        match self {
            Self::Win(distance) | Self::Loss(distance) => Some(distance),
            Self::Draw => None,
        }
    }

    /// `win`, `draw` or `loss`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Win(_) => "win",
            Self::Draw => "draw",
            Self::Loss(_) => "loss",
        }
    }

    /// The worth of a move to a position of this value, for the player who makes it.
    pub(crate) fn before_move(self, turn_passes: bool) -> Self {
        match (self, turn_passes) {
            (Self::Draw, _) => Self::Draw,
            (Self::Win(d), false) | (Self::Loss(d), true) => Self::Win(d + 1),
            (Self::Win(d), true) | (Self::Loss(d), false) => Self::Loss(d + 1),
        }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |value: &Self| match *value {
            Self::Win(distance) => (2, u32::MAX - distance),
            Self::Draw => (1, 0),
            Self::Loss(distance) => (0, distance),
        };
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.distance() {
            Some(distance) => f.pad(&format!("{} in {distance}", self.name())),
            None => f.pad(self.name()),
        }
    }
}

/// A value without its distance, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "program", derive(clap::ValueEnum))]
pub enum Wdl {
    /// The side to move loses
    Loss,
    /// Neither side can force a win
    Draw,
    /// The side to move wins
    Win,
}

impl Wdl {
    /// The same result as the other side sees it.
    pub fn opposite(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

impl From<Value> for Wdl {
    fn from(value: Value) -> Self {
        match value {
            Value::Win(_) => Self::Win,
            Value::Draw => Self::Draw,
            Value::Loss(_) => Self::Loss,
        }
    }
}

/// The result of a decided position, without its distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The side to move loses.
    Loss = 0,
    /// The side to move wins.
    Win = 1,
}

impl Outcome {
    /// Both outcomes, in the order of their numbers.
    pub const BOTH: [Self; 2] = [Self::Loss, Self::Win];

    /// The same result as the other side sees it.
    #[inline(always)]
    pub fn opposite(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Win => Self::Loss,
        }
    }
}

/// A value as tables store it: 0 is a draw, `2d + 1` a loss in `d` and `2d + 2` a win in `d`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Code(pub u16);

impl Code {
    /// A draw, and the content of an unused slot.
    pub const DRAW: Self = Self(0);

    /// The code of a decided value, whose distance is at most [`MAX_DISTANCE`].
    #[inline(always)]
    pub const fn new(outcome: Outcome, distance: u32) -> Self {
        assert!(distance <= MAX_DISTANCE);
        Self((2 * distance + 1 + outcome as u32) as u16)
    }

    /// The value that this code stands for.
    #[inline]
    pub fn value(self) -> Value {
        // With no branch, so that the next probe can start while this code is on its way.
        let distance = u32::from(self.0.wrapping_sub(1) >> 1);
        let decided =
            select_unpredictable(self.0 & 1 == 0, Value::Win(distance), Value::Loss(distance));
        select_unpredictable(self.0 == 0, Value::Draw, decided)
    }

    /// The same, in the form for comparing.
    #[inline(always)]
    pub fn score(self) -> Score {
        let code = i32::from(self.0);
        let size = if code == 0 { 0 } else { Score::SCALE - ((code - 1) >> 1) };
        Score(if code & 1 == 0 { size } else { -size })
    }
}

impl From<Value> for Code {
    fn from(value: Value) -> Self {
        match value {
            Value::Win(distance) => Self::new(Outcome::Win, distance),
            Value::Draw => Self::DRAW,
            Value::Loss(distance) => Self::new(Outcome::Loss, distance),
        }
    }
}

/// A value as one integer that is greater for the better value, so that minimax needs no branches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i32);

impl Score {
    const SCALE: i32 = 1 << 20;
    /// A draw.
    pub const DRAW: Self = Self(0);
    /// Worse than any real move: the start of a search for the best one.
    pub const WORST: Self = Self::loss(0);

    /// A win at this distance.
    pub const fn win(distance: u32) -> Self {
        Self(Self::SCALE - distance as i32)
    }

    /// A loss at this distance.
    pub const fn loss(distance: u32) -> Self {
        Self(distance as i32 - Self::SCALE)
    }

    /// The worth of a move to a position of this score, if the same side moves again.
    #[inline(always)]
    pub fn before_own_move(self) -> Self {
        Self(self.0 - self.0.signum())
    }

    /// The worth of a move to a position of this score, if the other side moves next.
    #[inline(always)]
    pub fn before_their_move(self) -> Self {
        Self(self.0.signum() - self.0)
    }

    /// The worth of so many moves of one side, which end at this score for that side.
    #[inline(always)]
    pub fn after_moves(self, moves: u32) -> Self {
        Self(self.0 - self.0.signum() * moves as i32)
    }

    /// The same for a `sign` of 1, and as the other side sees it for -1.
    #[inline(always)]
    pub fn times(self, sign: i32) -> Self {
        Self(self.0 * sign)
    }

    /// The outcome and distance, or `None` for a draw.
    #[inline(always)]
    pub fn decided(self) -> Option<(Outcome, u32)> {
        let outcome = if self.0 > 0 { Outcome::Win } else { Outcome::Loss };
        (self.0 != 0).then_some((outcome, (Self::SCALE - self.0.abs()) as u32))
    }

    /// The value that this score stands for.
    #[inline]
    pub fn value(self) -> Value {
        match self.decided() {
            Some((Outcome::Win, distance)) => Value::Win(distance),
            Some((Outcome::Loss, distance)) => Value::Loss(distance),
            None => Value::Draw,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_three_forms_agree_up_to_the_longest_distance() {
        assert_eq!(Code::DRAW.value(), Value::Draw);
        for distance in [0, 1, 126, 127, 128, 255, 256, MAX_DISTANCE] {
            assert_eq!(Code::new(Outcome::Win, distance).value(), Value::Win(distance));
            assert_eq!(Code::new(Outcome::Loss, distance).value(), Value::Loss(distance));
        }
        let codes = || (0..20).chain(u16::MAX - 4..=u16::MAX).map(Code);
        for a in codes() {
            assert_eq!(a.score().before_own_move().value(), a.value().before_move(false));
            assert_eq!(a.score().before_their_move().value(), a.value().before_move(true));
            for b in codes() {
                assert_eq!(a.score().cmp(&b.score()), a.value().cmp(&b.value()));
            }
        }
    }

    #[test]
    fn the_winner_hurries_and_the_loser_delays() {
        use Value::*;
        assert!([Loss(2), Loss(40), Draw, Win(41), Win(1)].is_sorted());
    }
}
