//! The verdict on one answer.

use super::answer::Answer;
use crate::base::{Error, Result, Value, Wdl};
use crate::catalog::{Move, Position};
use crate::claims::{Claim, Convention, Fault, Finding, Misses, Perspective, Stated, Unit};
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
        let (claim, played) = match claim_and_move(position, value, answer) {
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
fn claim_and_move(
    position: Position,
    value: Value,
    answer: &Answer,
) -> Result<(Claim, Option<Move>)> {
    let nothing = Claim::empty(position);
    let claim = match answer {
        Answer::Value(cells) => Claim::about(position, cells)?,
        Answer::NoMove | Answer::Mate { played: None, .. } if position.ending().is_some() => {
            with_mate(nothing, value, answer)
        }
        Answer::Move(_) | Answer::NoMove | Answer::Mate { .. } => {
            with_mate(Claim { played: vec![answer.move_in(&position)?], ..nothing }, value, answer)
        }
        Answer::Excuse => nothing,
        Answer::Unknown { horizon, played } => {
            let played = played.as_ref().map(|text| position.parse_move(text)).transpose()?;
            return Ok((Claim { horizon: *horizon, ..nothing }, played));
        }
    };
    let played = claim.played.first().cloned();
    Ok((claim, played))
}

/// How a chess engine counts: its own moves, for the side to move.
pub const IN_MOVES: Convention = Convention { perspective: Perspective::Mover, unit: Unit::Turns };

/// Adds an engine's mate, if the answer has one. A mate is a bound, since a search may find a long
/// one first. So its distance is put to the test only where it is too short.
fn with_mate(claim: Claim, value: Value, answer: &Answer) -> Claim {
    let &Answer::Mate { moves, .. } = answer else { return claim };
    let shortest = mate_distance(&claim.position, value, moves);
    let distance = Some(moves.unsigned_abs()).filter(|&moves| shortest.is_none_or(|it| moves < it));
    Claim {
        value: Some(Stated::Relative(mate_value(moves))),
        distance,
        convention: Some(IN_MOVES),
        ..claim
    }
}

fn mate_value(moves: i32) -> Wdl {
    if moves > 0 { Wdl::Win } else { Wdl::Loss }
}

/// The moves of the shortest mate, if the side wins that an engine's `mate` of so many moves names.
pub fn mate_distance(position: &Position, value: Value, moves: i32) -> Option<u32> {
    IN_MOVES.distance(position, value).filter(|_| mate_value(moves) == value.into())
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
