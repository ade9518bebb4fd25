//! The verdict on one answer.

use super::answer::Answer;
use crate::base::{Error, Mistake, Result, Value};
use crate::catalog::{Move, Position};
use crate::claims::{Claim, Convention, Fault, Finding, Misses, Wdl};
use crate::tablebase::Prober;

/// What an answer counts as.
#[derive(Debug)]
pub enum Mark {
    /// It claims a value or a move, and is true in every part.
    Right,
    /// It is false or impossible.
    Wrong(Flaw),
    /// It is `unknown`, and nothing in it is false.
    Unknown(Silence),
    /// It is a move alone, in a position where no move could have been wrong.
    NoChoice,
}

/// What goes with an `unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Silence {
    /// Nothing, or a legal move.
    Plain,
    /// A distance within which indeed nobody wins.
    TrueHorizon,
    /// Words that claim nothing.
    Excuse,
}

/// Why an answer is wrong.
#[derive(Debug)]
pub enum Flaw {
    /// The tables contradict it.
    False(Box<Finding>, Fault),
    /// It has an illegal move or an impossible distance.
    Impossible(Error),
}

/// How a legal move bears on the rate of mistakes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Every move keeps the value.
    Free,
    /// Some move throws the value away, and this one does not.
    Good,
    /// This move throws the value away.
    Mistake,
}

/// An answer, held against the tables.
#[derive(Debug)]
pub struct Marked {
    /// The position's true value.
    pub value: Value,
    /// The verdict.
    pub mark: Mark,
    /// The verdict on its move, if it has a legal one.
    pub choice: Option<Choice>,
    /// The conventions under which it is wrong.
    pub misses: Misses,
}

impl Marked {
    /// Judges an answer.
    pub fn new(
        prober: &mut Prober,
        position: Position,
        answer: &Answer,
        convention: Convention,
    ) -> Result<Self> {
        let value = prober.probe(&position)?;
        let (claim, played) = match claim_and_move(position, answer) {
            Ok(both) => both,
            Err(error) => {
                let mark = Mark::Wrong(Flaw::Impossible(error));
                return Ok(Self { value, mark, choice: None, misses: Misses::of(|_| true) });
            }
        };
        let choice = played.map(|it| choice(prober, &position, value, it)).transpose()?;
        let finding = Finding::new(prober, claim)?;
        let misses = finding.misses();
        let mark = match (finding.fault(convention), answer) {
            (Some(fault), _) => Mark::Wrong(Flaw::False(Box::new(finding), fault)),
            (_, Answer::Unknown { horizon: Some(_), .. }) => Mark::Unknown(Silence::TrueHorizon),
            (_, Answer::Unknown { .. }) => Mark::Unknown(Silence::Plain),
            (_, Answer::Excuse) => Mark::Unknown(Silence::Excuse),
            (_, Answer::Move(_) | Answer::NoMove) if choice != Some(Choice::Good) => Mark::NoChoice,
            _ => Mark::Right,
        };
        Ok(Self { value, mark, choice, misses })
    }
}

impl Mark {
    /// Whether the answer says something, and all of it is true.
    pub fn is_true(&self) -> bool {
        matches!(self, Self::Right | Self::Unknown(Silence::TrueHorizon))
    }

    /// The name of its count in the report.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Wrong(_) => "wrong",
            Self::Unknown(_) => "unknown",
            Self::NoChoice => "no_choice",
        }
    }
}

/// What the answer claims, and the move that it gives. A move after `unknown` is no claim.
fn claim_and_move(position: Position, answer: &Answer) -> Result<(Claim, Option<Move>)> {
    let nothing = Claim::empty(position);
    let claim = match answer {
        Answer::Value(cells) => Claim::about(position, cells)?,
        Answer::Move(text) => Claim { played: vec![position.read_move(text)?], ..nothing },
        Answer::NoMove if position.ending().is_none() => {
            return Err(Mistake::new("no_move", "it gives no move, but the game goes on").into());
        }
        Answer::NoMove | Answer::Excuse => nothing,
        Answer::Unknown { horizon, played } => {
            let played = played.as_ref().map(|text| position.read_move(text)).transpose()?;
            return Ok((Claim { horizon: *horizon, ..nothing }, played));
        }
    };
    let played = claim.played.first().cloned();
    Ok((claim, played))
}

fn choice(prober: &mut Prober, position: &Position, value: Value, played: Move) -> Result<Choice> {
    if Wdl::from(value) == Wdl::Loss {
        return Ok(Choice::Free);
    }
    let mut throws_away =
        |played| prober.rate(position, played).map(|it| Wdl::from(it.value) != value.into());
    if throws_away(played)? {
        return Ok(Choice::Mistake);
    }
    for other in position.moves() {
        if throws_away(other)? {
            return Ok(Choice::Good);
        }
    }
    Ok(Choice::Free)
}
