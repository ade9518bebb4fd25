//! One tier of a run, and the numbering of its steps.
//!
//! A table holds only calm positions, but captures also lead to threatened ones. So a run solves
//! every tier from one man a side upward, each as a **stage** that reads the log of the one before.

use super::rules::LaneGame;
use super::sets::{Captures, Sets};
use crate::base::{Code, Outcome};
use crate::engine::shard::Step;

const DISTANCE_BITS: u32 = 16;

/// The step in which a stage learns of the positions at the start of a turn that have this distance.
pub fn step_of(men: usize, distance: u32) -> Step {
    (men as u32) << DISTANCE_BITS | distance
}

/// The inverse of [`step_of`].
pub fn men_and_distance(step: Step) -> (usize, u32) {
    ((step >> DISTANCE_BITS) as usize, step % (1 << DISTANCE_BITS))
}

pub struct Stage {
    pub game: Box<dyn LaneGame>,
    pub sets: Sets,
    /// None in the first stage, where a capture leaves a bare board and so a draw.
    pub captures: Option<Captures>,
    /// Whether this is the tier whose table is wanted. Its log then needs only calm positions.
    pub is_last: bool,
}

impl Stage {
    /// The stage with so many men, in the run that ends with the tier `last`.
    pub fn new(last: &dyn LaneGame, men: usize) -> Self {
        let game = last.with_men(men);
        let sets = Sets::new(&*game);
        let captures = (men > 1).then(|| Captures::new(&*game, &sets, &*last.with_men(men - 1)));
        Self { game, sets, captures, is_last: men == last.men() }
    }

    /// What the mover gets from the positions of a pass. A game is won during the winner's own turn,
    /// so the distance alone tells who wins: a turn's worth of passes find losses, the next wins.
    pub fn outcome(&self, distance: u32) -> Outcome {
        let turns = distance.div_ceil(self.game.jumps() as u32);
        if turns % 2 == 1 { Outcome::Loss } else { Outcome::Win }
    }

    /// The table's code for the children of a layer that settled in the pass of this distance.
    pub fn code(&self, distance: u32, layer: usize) -> Code {
        match layer {
            0 => Code::new(self.outcome(distance).opposite(), distance),
            _ => Code::new(self.outcome(distance), distance + layer as u32),
        }
    }
}
