//! What a FEN may hold beyond the rules here: pawns, castling and en passant.
//!
//! Such a FEN is refused. If it is sound as chess, the refusal has the field `beyond_tables`, by
//! which a file of claims tells a position that no table could hold from a slip of the pen.

use crate::base::{Error, Result, quoted};
use crate::game::Side;
use crate::games::cube::{Geometry, Man, Piece};

/// A FEN without the `position fen` of an engine's command.
pub fn without_command(text: &str) -> &str {
    ["position", "fen"].iter().fold(text, |text, command| {
        match text.trim_start().split_once(char::is_whitespace) {
            Some((word, rest)) if word.eq_ignore_ascii_case(command) => rest,
            _ => text,
        }
    })
}

/// Passes over the fields after the side to move, as long as the position needs none of them.
pub fn check_extras(geometry: Geometry, men: &[Man], fields: &[&str]) -> Result<()> {
    let is_chess = geometry == Geometry::Chess;
    let pawns = || men.iter().filter(|man| is_chess && man.piece == Piece::Pawn);
    let refusal = |field: &str, mistake: Error| {
        mistake.with("found", field).reworded(|why| format!("{} {why}", quoted(field)))
    };
    for (nth, &field) in fields.iter().enumerate() {
        let made_of = |letters: &str| field.chars().all(|letter| letters.contains(letter));
        let is_square = matches!(field.as_bytes(), [b'a'..=b'h', b'3' | b'6']);
        let mistake = match nth {
            0 if is_dash(field) || made_of("KQkqABCDEFGHabcdefgh") => continue,
            1 if is_dash(field) || is_square && pawns().next().is_some() => continue,
            2 | 3 if made_of("0123456789") => continue,
            1 if is_square => Error::coded(
                "en_passant",
                "stands for a capture en passant, which is not supported; write `-`",
            ),
            _ => Error::coded(
                "extra_text",
                "is not expected in the fields after the side to move; only FEN's `- - 0 1` may follow",
            ),
        };
        return Err(refusal(field, mistake));
    }

    if let Some(pawn) = pawns().next() {
        let rank = rank_of(pawn) + 1;
        let message =
            format!("rank {rank} holds a pawn, but chess is supported without pawns only");
        let mistake = Error::coded("pawn_in_chess", message).with("rank", rank);
        return Err(mistake.with("beyond_tables", "pawns"));
    }
    let Some(&rights) = fields.first().filter(|rights| !is_dash(rights)) else { return Ok(()) };
    let message = "gives castling rights, but castling is not supported; write `-`";
    let mistake = refusal(rights, Error::coded("castling", message));
    let is_sound = is_chess && rights.chars().all(|right| could_castle(men, right));
    Err(if is_sound { mistake.with("beyond_tables", "castling") } else { mistake })
}

/// Word processors lengthen a dash that stands alone.
fn is_dash(field: &str) -> bool {
    matches!(field, "-" | "–" | "—")
}

/// Whether the side that has this right has its king and a rook on its first rank.
fn could_castle(men: &[Man], right: char) -> bool {
    let (side, rank) = if right.is_uppercase() { (Side::White, 0) } else { (Side::Black, 7) };
    [Piece::King, Piece::Rook].iter().all(|&piece| {
        men.iter().any(|man| (man.side, man.piece, rank_of(man)) == (side, piece, rank))
    })
}

fn rank_of(man: &Man) -> u8 {
    Geometry::Chess.coordinates(man.cell)[1]
}
