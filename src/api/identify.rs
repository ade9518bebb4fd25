//! Which family a text belongs to: those whose readers get furthest with it.

use serde::Serialize;

use crate::base::{ErrorData, Result};
use crate::catalog::Position;

/// The JSON of `/api/identify`.
#[derive(Serialize)]
pub struct Identity {
    family: Option<&'static str>,
    readings: Vec<Reading>,
}

#[derive(Serialize)]
struct Reading {
    family: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<String>,
    #[serde(flatten)]
    error: Option<ErrorData>,
}

/// How much of a text makes sense in a family.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    None,
    /// It is flat, or has several levels, as the family's boards are.
    Outline,
    /// It has the right number of levels and ranks.
    Shape,
    /// And letters of the family's men.
    Letters,
    /// And ranks of the right length.
    Board,
    /// It is a position, though perhaps one that the men's moves rule out.
    Whole,
}

impl Fit {
    fn of(read: &Result<Position>) -> Self {
        let Err(error) = read else { return Self::Whole };
        let ErrorData { code, fields, .. } = error.data();
        match code {
            "waiter_in_check" => Self::Whole,
            "missing_side" | "wrong_side" | "wrong_turn" | "extra_text" | "castling"
            | "en_passant" | "pawn_in_chess" | "missing_king" | "several_kings"
            | "unequal_counts" | "several_arrived" => Self::Board,
            "rank_length" | "board_width" => Self::Letters,
            "unknown_letter" => Self::Shape,
            "rank_count" | "board_height" => Self::Outline,
            "level_count" if fields["found"] != 1 && fields["expected"] != 1 => Self::Outline,
            _ => Self::None,
        }
    }
}

/// A reader stops at a wrong number of ranks, before it has seen the men, so these are looked at
/// here. Knight Break has no pair of kings, and no other game has knights alone.
fn may_have_the_men(family: &str, text: &str) -> bool {
    let board = text.split([' ', '_']).find(|word| word.contains('/')).unwrap_or_default();
    let men: String = board.chars().filter(char::is_ascii_alphabetic).collect();
    if family == "knights" {
        !(men.contains('K') && men.contains('k'))
    } else {
        men.is_empty() || men.contains(|man| man != 'N' && man != 'n')
    }
}

impl Identity {
    /// Of several families that fit equally well, it takes the one that `likely` starts with, or
    /// else the only one in which the position is legal. It does not guess between the others.
    pub fn of(text: &str, likely: &str) -> Self {
        let mut all = Position::in_every_family(text);
        all.retain(|(family, read)| Fit::of(read) > Fit::Shape || may_have_the_men(family, text));
        let best = all.iter().map(|(_, read)| Fit::of(read)).max();
        all.retain(|(_, read)| Some(Fit::of(read)) == best);

        let likely = likely.trim().to_lowercase();
        let named = all.iter().find(|(family, _)| likely.starts_with(family));
        let legal: Vec<_> = all.iter().filter(|(_, read)| read.is_ok()).collect();
        let only = match (&all[..], &legal[..]) {
            ([only], _) | (_, &[only]) => Some(only),
            _ => None,
        };
        let family = named.or(only).map(|&(family, _)| family);
        let readings = all.into_iter().map(|(family, read)| Reading {
            family,
            position: read.as_ref().ok().map(Position::to_string),
            error: read.err().map(|error| error.data()),
        });
        Self { family, readings: readings.collect() }
    }
}
