//! Holding a claim against the tables.

use super::{Claim, Convention, Misses, Wdl};
use crate::base::{Result, Value};
use crate::tablebase::Prober;

/// The part of a claim that is false. Where several are, the first here counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// The position has another value.
    Value,
    /// The move throws the value away.
    Move,
    /// A move of the score throws a value away.
    Score,
    /// The position has another distance.
    Distance,
    /// The move keeps the value, but not the distance.
    NotBest,
}

/// A claim, with all that the tables say about it. This holds under any convention.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The claim.
    pub claim: Claim,
    /// The position's true value.
    pub value: Value,
    /// What the claimed move is worth to its player.
    worth_of_move: Option<Value>,
    /// How many moves of the score precede the first that throws a value away.
    pub(super) before_blunder: Option<usize>,
}

impl Finding {
    /// Looks up what the claim speaks of.
    pub fn new(prober: &mut Prober, claim: Claim) -> Result<Self> {
        let value = prober.probe(&claim.position)?;
        let rated = claim.played.clone().map(|played| prober.rate(&claim.position, played));
        let worth_of_move = rated.transpose()?.map(|rated| rated.value);

        let (mut position, mut held, mut before_blunder) = (claim.position, Wdl::from(value), None);
        for (earlier, played) in claim.score.iter().enumerate() {
            if Wdl::from(prober.rate(&position, played.clone())?.value) != held {
                before_blunder = Some(earlier);
                break;
            }
            if played.after().side() != position.side() {
                held = held.opposite();
            }
            position = played.after();
        }
        Ok(Self { claim, value, worth_of_move, before_blunder })
    }

    /// The claimed value, for the side to move.
    pub fn claimed(&self, convention: Convention) -> Option<Wdl> {
        self.claim.value.map(|stated| convention.for_mover(stated, self.claim.position.side()))
    }

    /// What is false, if anything, when the claim is read under this convention.
    pub fn fault(&self, convention: Convention) -> Option<Fault> {
        let truth = Wdl::from(self.value);
        let distance_of = |value| convention.distance(&self.claim.position, value);
        if self.claimed(convention).is_some_and(|claimed| claimed != truth) {
            Some(Fault::Value)
        } else if self.worth_of_move.is_some_and(|worth| Wdl::from(worth) != truth) {
            Some(Fault::Move)
        } else if self.before_blunder.is_some() {
            Some(Fault::Score)
        } else if self.claim.distance? != distance_of(self.value).unwrap_or(0) {
            Some(Fault::Distance)
        } else {
            (distance_of(self.worth_of_move?) != distance_of(self.value)).then_some(Fault::NotBest)
        }
    }

    /// The conventions under which the claim is false.
    pub fn misses(&self) -> Misses {
        Misses::of(|convention| self.fault(convention).is_some())
    }

    /// The claim in words that no convention can misread.
    pub fn claim_in_words(&self, convention: Convention) -> String {
        let Claim { position, distance, played, score, .. } = &self.claim;
        let value = match self.claimed(convention) {
            Some(value) => Some(convention.words(position, value, *distance)),
            None => distance.map(|to| format!("a distance of {}", convention.span(position, to))),
        };
        let played = played.as_ref().map(|played| match distance {
            Some(_) => format!("{played} is a best move"),
            None => format!("{played} keeps the value"),
        });
        let score = (!score.is_empty()).then(|| "no move of the score throws a value away".into());
        [value, played, score].into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}
