//! Holding a claim against the tables.

use super::{Claim, Convention, Misses};
use crate::base::{Result, Value, Wdl};
use crate::catalog::{Move, RatedMove};
use crate::tablebase::Prober;

/// The part of a claim that is false. Where several are, the first here counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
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
    /// A move that was to be avoided is good.
    Avoided,
    /// A side wins within the distance in which neither was said to.
    Horizon,
}

/// A claim, with all that the tables say about it. This holds under any convention.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The claim.
    pub claim: Claim,
    /// The position's true value.
    pub value: Value,
    /// The moves that are said to be good, with what they are worth.
    played: Vec<RatedMove>,
    /// The moves that are said not to be.
    avoided: Vec<RatedMove>,
    /// How many moves of the score precede the first that throws a value away.
    pub(super) before_blunder: Option<usize>,
}

impl Finding {
    /// Looks up what the claim speaks of.
    pub fn new(prober: &mut Prober, claim: Claim) -> Result<Self> {
        let value = prober.probe(&claim.position)?;
        let mut rated = |moves: &[Move]| -> Result<Vec<RatedMove>> {
            moves.iter().map(|played| prober.rate(&claim.position, played.clone())).collect()
        };
        let (played, avoided) = (rated(&claim.played)?, rated(&claim.avoided)?);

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
        Ok(Self { claim, value, played, avoided, before_blunder })
    }

    /// How the claim is read when the flags name this convention.
    pub fn convention(&self, flags: Convention) -> Convention {
        self.claim.convention.unwrap_or(flags)
    }

    /// The claimed value, for the side to move.
    pub fn claimed(&self, flags: Convention) -> Option<Wdl> {
        let mover = self.claim.position.side();
        self.claim.value.map(|stated| self.convention(flags).for_mover(stated, mover))
    }

    /// What is false, if anything, when the flags name this convention.
    pub fn fault(&self, flags: Convention) -> Option<Fault> {
        let distance = || self.convention(flags).distance(&self.claim.position, self.value);
        let applies = |&fault: &Fault| match fault {
            Fault::Value => self.claimed(flags).is_some_and(|it| it != self.value.into()),
            Fault::Score => self.before_blunder.is_some(),
            Fault::Distance => self.claim.distance.is_some_and(|it| it != distance().unwrap_or(0)),
            Fault::Horizon => {
                self.claim.horizon.is_some_and(|far| distance().is_some_and(|it| it <= far))
            }
            Fault::Move | Fault::NotBest | Fault::Avoided => self.culprit(fault, flags).is_some(),
        };
        use Fault::*;
        [Value, Move, Score, Distance, NotBest, Avoided, Horizon].into_iter().find(applies)
    }

    /// The first of the claim's single moves that has this fault.
    pub(super) fn culprit(&self, fault: Fault, flags: Convention) -> Option<&RatedMove> {
        let distance_of = |value| self.convention(flags).distance(&self.claim.position, value);
        let keeps = |rated: &RatedMove| Wdl::from(rated.value) == self.value.into();
        let is_good = |rated: &RatedMove| {
            let any_distance = self.claim.distance.is_none();
            keeps(rated) && (any_distance || distance_of(rated.value) == distance_of(self.value))
        };
        match fault {
            Fault::Move => self.played.iter().find(|rated| !keeps(rated)),
            Fault::NotBest => self.played.iter().find(|rated| !is_good(rated)),
            Fault::Avoided => self.avoided.iter().find(|rated| is_good(rated)),
            Fault::Value | Fault::Score | Fault::Distance | Fault::Horizon => None,
        }
    }

    /// The conventions under which the claim is false.
    pub fn misses(&self) -> Misses {
        Misses::of(|convention| self.fault(convention).is_some())
    }

    /// The claim in words that no convention can misread.
    pub fn claim_in_words(&self, flags: Convention) -> String {
        let Claim { position, distance, horizon, played, avoided, score, .. } = &self.claim;
        let convention = self.convention(flags);
        let mut parts = Vec::from_iter(match self.claimed(convention) {
            Some(value) => Some(convention.words(position, value, *distance)),
            None => distance.map(|to| format!("a distance of {}", convention.span(position, to))),
        });
        let within = horizon.map(|far| convention.span(position, far));
        parts.extend(within.map(|span| format!("neither side wins within {span}")));
        let (good, bad) = match distance {
            Some(_) => ("is a best move", "is not a best move"),
            None => ("keeps the value", "throws the value away"),
        };
        parts.extend(played.iter().map(|played| format!("{played} {good}")));
        parts.extend(avoided.iter().map(|avoided| format!("{avoided} {bad}")));
        parts
            .extend((!score.is_empty()).then(|| "no move of the score throws a value away".into()));
        parts.join("; ")
    }
}
