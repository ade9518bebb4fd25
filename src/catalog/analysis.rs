//! Moves with their values, best lines, and the JSON of both.

use std::cmp::Ordering;
use std::collections::HashSet;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::base::{Progress, Result, Silent, Value};
use crate::catalog::{Move, Position, with_position};
use crate::game::{Rules, Side};
use crate::tablebase::Prober;

/// A move and what it is worth.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RatedMove {
    /// The move.
    pub played: Move,
    /// Its value for the player who makes it. The distance counts the move itself.
    pub value: Value,
}

/// A position's value alone. It serialises as the JSON of `knightbreak probe --no-moves`.
pub struct Verdict<'a> {
    /// The position.
    pub position: &'a Position,
    /// Its value for the side to move.
    pub value: Value,
}

/// A position's value and all its moves. It serialises as the JSON of `knightbreak probe`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The position.
    pub position: Position,
    /// Its value for the side to move.
    pub value: Value,
    /// Its moves by value, then by distance, then by their text.
    pub moves: Vec<RatedMove>,
}

/// Best play by both sides. It serialises as the JSON of `knightbreak line`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Where it starts.
    pub position: Position,
    /// The value there for the side to move.
    pub value: Value,
    /// The moves, in the order of play.
    pub moves: Vec<RatedMove>,
    /// Why it stops.
    pub end: LineEnd,
}

/// Why a [`Line`] stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LineEnd {
    /// One side has won.
    Win,
    /// The game is over and drawn: by a bare board, or by stalemate.
    Draw,
    /// A position has come again, so play can go on for ever.
    Repetition,
}

fn best_first(a: &RatedMove, b: &RatedMove) -> Ordering {
    b.value.cmp(&a.value).then_with(|| a.played.as_str().cmp(b.played.as_str()))
}

impl Prober {
    /// What a move of this position is worth to the player who makes it.
    pub fn rate(&mut self, position: &Position, played: Move) -> Result<RatedMove> {
        let after = played.after();
        let value = self.probe(&after)?.before_move(after.side() != position.side());
        Ok(RatedMove { played, value })
    }

    /// The value of a position and of each of its moves, best first.
    pub fn analyse(&mut self, position: &Position) -> Result<Analysis> {
        let value = self.probe(position)?;
        let rated = position.moves().into_iter().map(|played| self.rate(position, played));
        let mut moves = rated.collect::<Result<Vec<_>>>()?;
        moves.sort_by(best_first);
        Ok(Analysis { position: *position, value, moves })
    }

    /// The moves that keep a position's win, draw or loss, in the order of [`Prober::analyse`].
    /// It is quicker, since it writes out no other move.
    pub fn keeping_moves(&mut self, position: &Position, value: Value) -> Result<Vec<Move>> {
        let mut keeping = Vec::new();
        with_position!(position, position => for chosen in position.moves() {
            let after = position.play(chosen);
            let worth = self.value(&after)?.before_move(after.side() != position.side());
            if worth.cmp(&Value::Draw) == value.cmp(&Value::Draw) {
                keeping.push(RatedMove { played: Move::new(&position, chosen), value: worth });
            }
        });
        keeping.sort_unstable_by(best_first);
        Ok(keeping.into_iter().map(|rated| rated.played).collect())
    }

    /// Best play to the end of the game, or to the first repetition.
    pub fn line(&mut self, position: &Position) -> Result<Line> {
        self.line_until(position, &Silent)
    }

    /// The same, unless it is interrupted.
    pub fn line_until(&mut self, position: &Position, progress: &dyn Progress) -> Result<Line> {
        let (mut moves, mut seen, mut now) = (Vec::new(), HashSet::new(), *position);
        while seen.insert(now) {
            progress.go_on()?;
            let Some(best) = self.analyse(&now)?.moves.into_iter().next() else { break };
            now = best.played.after();
            moves.push(best);
        }
        let end = match now.ending() {
            Some(Value::Draw) => LineEnd::Draw,
            Some(_) => LineEnd::Win,
            None => LineEnd::Repetition,
        };
        Ok(Line { position: *position, value: self.probe(position)?, moves, end })
    }
}

/// The fields that every answer about a position starts with.
fn serialize_verdict<M: SerializeMap>(
    map: &mut M,
    position: &Position,
    value: Value,
) -> Result<(), M::Error> {
    let winner = position.side().winner(value).map(Side::name);
    map.serialize_entry("position", &format_args!("{position}"))?;
    map.serialize_entry("value", value.name())?;
    map.serialize_entry("winner", &winner)?;
    map.serialize_entry("distance", &value.distance())?;
    map.serialize_entry("finished", &position.ending().is_some())
}

impl Serialize for Verdict<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        serialize_verdict(&mut map, self.position, self.value)?;
        map.end()
    }
}

impl Serialize for RatedMove {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("move", self.played.as_str())?;
        map.serialize_entry("value", self.value.name())?;
        map.serialize_entry("distance", &self.value.distance())?;
        map.serialize_entry("position", &format_args!("{}", self.played.after()))?;
        map.end()
    }
}

impl Serialize for Analysis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        serialize_verdict(&mut map, &self.position, self.value)?;
        map.serialize_entry("moves", &self.moves)?;
        map.end()
    }
}

impl Serialize for LineEnd {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(match self {
            Self::Win => "win",
            Self::Draw => "draw",
            Self::Repetition => "repetition",
        })
    }
}

impl Serialize for Line {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        serialize_verdict(&mut map, &self.position, self.value)?;
        map.serialize_entry("moves", &self.moves)?;
        map.serialize_entry("end", &self.end)?;
        map.end()
    }
}
