//! Moves as text.

use std::fmt;

use super::legality::{check, read_coordinates, read_piece};
use super::san::San;
use crate::base::{Error, Result};
use crate::game::bare_move;
use crate::games::cube::{Cell, Geometry, Move, Piece, Position};

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&(self.geometry.cell_name(self.from) + &self.geometry.cell_name(self.to)))
    }
}

/// Reads `1a21a3`, `1a2-1a3`, `Q1d1x3d3`, `Кр1b1:2b2` and the like, and in chess SAN too. It says
/// why if the move is not legal.
pub fn read_move(position: &Position, text: &str) -> Result<Move> {
    let with_hint = |mistake: Error| {
        // The one Cyrillic letter that looks like the Latin letter of another man.
        let name: String = text.trim_start().to_lowercase().chars().take(2).collect();
        let is_knight = name.starts_with('к') && !name.ends_with(['р', 'p']);
        let hint = if is_knight { "; the Cyrillic К is a knight, and a king is Кр" } else { "" };
        mistake.reworded(|why| format!("{why}{hint}")).in_text(text, "cannot be played")
    };
    legal_move(position, text).map_err(with_hint)
}

fn legal_move(position: &Position, text: &str) -> Result<Move> {
    let letters: Vec<_> = bare_move(text)?.chars().collect();
    let san = || San::read(&letters).filter(|_| position.geometry() == Geometry::Chess);
    match read_cells(position.geometry(), &letters) {
        // `B1c2` is the move b1c2 wherever that is legal, and otherwise a bishop's from rank 1.
        Ok((piece, chosen)) => check(position, piece, chosen).or_else(|refusal| {
            let bishops = san().filter(|_| text.trim_start().starts_with(['B', 'В', 'С']));
            bishops.and_then(|san| san.find(position).ok()).ok_or(refusal)
        }),
        Err(refusal) => san().map_or(Err(refusal), |san| san.find(position)),
    }
}

/// The move that names both its cells, and the kind of man if it names one.
fn read_cells(geometry: Geometry, letters: &[char]) -> Result<(Option<Piece>, Move)> {
    let (advice, cell_length) = match geometry {
        Geometry::Chess => {
            ("write a piece's move in SAN or by its squares, as in `Kd2` or `e1d2`", 2)
        }
        _ => ("write the from-cell and the to-cell, as in `1a21a3`", 3),
    };
    let malformed = || Error::coded("not_a_move", advice);
    let cells_start = letters.len().checked_sub(2 * cell_length).ok_or_else(malformed)?;
    let (name, cells) = letters.split_at(cells_start);
    let piece = (!name.is_empty()).then(|| read_piece(name).ok_or_else(malformed)).transpose()?;
    let cell = |name: &[char]| -> Result<Cell> {
        let coordinates = read_coordinates(name).ok_or_else(malformed)?;
        geometry.cell(coordinates).ok_or_else(|| {
            let name = String::from_iter(name);
            Error::coded("off_board", format!("{name} is off the board")).with("square", name)
        })
    };
    let (from, to) = cells.split_at(cell_length);
    Ok((piece, Move { geometry, from: cell(from)?, to: cell(to)? }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Notation;

    fn cube() -> Position {
        let text = "5/5/5/5/KQRBN|5/5/5/5/5|5/5/P4/5/5|5/5/5/5/5|4k/5/5/5/5 w";
        Position::read(Geometry::Km1, text).unwrap()
    }

    #[test]
    fn moves_are_read_with_english_or_russian_letters() {
        for (chosen, spellings) in [
            ("1a12a1", &["1a12a1", "1A1-2A1", "K1a1 2a1", "Кр1a1–2a1", "Kp1а1:2а1!"][..]),
            ("1b11b2", &["Q1b1x1b2+", "Ф1b1-1b2"]),
            ("1c11c2", &["r1c11c2", "Л1с1-1с2"]),
            ("1d11e2", &["B1d11e2", "С1d1-1e2", "C1d1-1e2"]),
            ("1e12d2", &["N1e12d2", "К1e1-2d2"]),
            ("3a33a2", &["P3a33a2", "п3a3-3a2", "Р3А3Х3А2"]),
        ] {
            for typed in spellings {
                assert_eq!(cube().read_move(typed).unwrap().to_string(), chosen);
            }
        }
        let chess = Position::read(Geometry::Chess, "k7/8/8/8/8/8/8/KB6 w").unwrap();
        for typed in ["b1c2", "Bb1-c2", "Сb1с2", "В1С2", "Вс2"] {
            assert_eq!(chess.read_move(typed).unwrap().to_string(), "b1c2");
        }
    }

    #[test]
    fn illegal_moves_give_their_cause() {
        let chess = |fen| Position::read(Geometry::Chess, fen).unwrap();
        for (position, typed, cause) in [
            (cube(), "a1a2", "as in `1a21a3`"),
            (cube(), "Z1a12a1", "from-cell"),
            (cube(), "1a16a1", "6a1 is off the board"),
            (cube(), "1a01a1", "1a0 is off the board"),
            (cube(), "5e55e4", "no man on 5e5"),
            (cube(), "К1a12a1", "is a king, not a knight"),
            (cube(), "1a11b1", "own queen"),
            (cube(), "1а11б1", "`б` is a Cyrillic letter"),
            (chess("k7/8/2K5/8/8/8/8/7R w"), "Кb6", "the Cyrillic К is a knight"),
            (cube(), "3a33b4", "the pawn on 3a3 cannot reach 3b4"),
            (chess("r6k/8/8/8/8/8/R7/K7 w"), "a2b2", "leaves White's king in check"),
            (chess("k7/1Q6/1K6/8/8/8/8/8 b"), "a8b8", "the game is over"),
        ] {
            let message = position.read_move(typed).unwrap_err().to_string();
            assert!(message.contains(cause), "{typed}: {message}");
        }
    }
}
