//! Moves that were claimed to be good and are not: one by one, and over a whole game.

use serde_json::{Value as Json, json};

use super::{Claim, Convention, Fault};
use crate::base::{Result, Value, Wdl};
use crate::catalog::{Move, Position, RatedMove};
use crate::game::Side;
use crate::tablebase::Prober;

/// A move that was claimed to be good and is not.
#[derive(Clone, Debug)]
pub struct BadMove {
    /// How many moves lead to it from the claim's position.
    pub index: usize,
    /// The position in which it is played.
    pub position: Position,
    /// The move.
    pub played: RatedMove,
    /// A best move in its place.
    pub better: RatedMove,
}

impl BadMove {
    /// The last of these moves from `start`, if there are any, beside a best move.
    pub fn last_of(prober: &mut Prober, start: Position, moves: &[Move]) -> Result<Option<Self>> {
        let Some((played, earlier)) = moves.split_last() else { return Ok(None) };
        let position = earlier.last().map_or(start, Move::after);
        let played = prober.rate(&position, played.clone())?;
        let better = prober.analyse(&position)?.moves.into_iter().next();
        Ok(better.map(|better| Self { index: earlier.len(), position, played, better }))
    }

    /// What is wrong with it, in a sentence.
    pub fn reason(&self, fault: Fault, convention: Convention) -> String {
        let Self { position, played, better, .. } = self;
        let mover = position.side();
        let culprit = match fault {
            Fault::Score => format!("Move {}, {mover}'s {},", self.index + 1, played.played),
            _ => played.played.to_string(),
        };
        let harm = match (fault, better.value) {
            (Fault::NotBest, Value::Win(_)) => "is not the quickest way",
            (Fault::NotBest, _) => "is not the longest defence",
            (_, Value::Win(_)) => "throws the win away",
            _ => "throws the draw away",
        };
        let [played, better] = [played, better].map(|rated| effect(position, rated, convention));
        format!("{culprit} {harm}: it {played}, while {} {better}.", self.better.played)
    }

    /// The JSON that `check` and `audit` print.
    pub fn to_json(&self) -> Json {
        json!({
            "number": self.index + 1, "position": self.position.to_string(),
            "played": self.played, "better": self.better,
        })
    }
}

/// Every move of a score that throws a value away.
#[derive(Clone, Debug, Default)]
pub struct Review {
    /// Those moves, in the order of play.
    pub mistakes: Vec<BadMove>,
    /// The last moves of the score, if a table that they need is missing or damaged.
    pub unjudged: usize,
}

impl Review {
    /// Goes through the score of a claim that is known to be false, so no failure can undo that.
    pub(super) fn of(prober: &mut Prober, claim: &Claim) -> Self {
        let (mut review, mut position) = (Self::default(), claim.position);
        for (index, played) in claim.score.iter().enumerate() {
            let mut mistake = || -> Result<Option<BadMove>> {
                let worth = prober.rate(&position, played.clone())?.value;
                if Wdl::from(worth) == prober.probe(&position)?.into() {
                    return Ok(None);
                }
                BadMove::last_of(prober, claim.position, &claim.score[..=index])
            };
            match mistake() {
                Ok(mistake) => review.mistakes.extend(mistake),
                Err(_) => return Self { unjudged: claim.score.len() - index, ..review },
            }
            position = played.after();
        }
        review
    }

    /// How many of the mistakes are this side's.
    pub fn mistakes_by(&self, side: Side) -> usize {
        self.mistakes.iter().filter(|mistake| mistake.position.side() == side).count()
    }
}

/// What a move does for its player, such as `loses in 4 jumps`.
pub(super) fn effect(position: &Position, rated: &RatedMove, convention: Convention) -> String {
    let verb = if rated.value > Value::Draw { "wins" } else { "loses" };
    match convention.distance(position, rated.value) {
        Some(distance) => format!("{verb} in {}", convention.span(position, distance)),
        None => "draws".into(),
    }
}
