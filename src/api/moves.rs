//! What the rules alone say of a position, so that it can be explored without a table.

use serde::Serialize;

use super::Build;
use crate::base::Value;
use crate::catalog::{Move, Position};

/// The JSON of `/api/moves`.
#[derive(Serialize)]
pub struct LegalMoves {
    position: String,
    game: Option<&'static str>,
    result: Option<&'static str>,
    check: bool,
    moves: Vec<Ply>,
    build: Option<Build>,
}

/// A move and where it leads.
#[derive(Serialize)]
pub struct Ply {
    #[serde(rename = "move")]
    text: String,
    position: String,
}

impl Ply {
    pub fn new(played: impl ToString, after: &impl ToString) -> Self {
        Self { text: played.to_string(), position: after.to_string() }
    }
}

impl LegalMoves {
    pub fn of(position: &Position, build: Option<Build>) -> Self {
        let ply = |played: &Move| Ply::new(played, &played.after());
        let mut moves: Vec<Ply> = position.moves().iter().map(ply).collect();
        moves.sort_by(|a, b| a.text.cmp(&b.text));
        Self {
            position: position.to_string(),
            game: position.family(),
            result: position.ending().map(Value::name),
            // Handing the turn over is illegal only in check.
            check: !moves.is_empty() && position.passed().is_none(),
            moves,
            build,
        }
    }
}
