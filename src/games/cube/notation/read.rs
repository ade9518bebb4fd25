//! Reading positions.

use crate::base::{Error, Result, quoted};
use crate::game::Side;
use crate::games::cube::{Geometry, Man, Piece, Position};

const KM1_START: &str = "5/5/5/PPPPP/RKBQR|5/5/5/PPPPP/PNBNP|5/5/5/5/5|\
                         pnbnp/ppppp/5/5/5|rqbkr/ppppp/5/5/5 w";
const KM2_START: &str = "5/5/PPPPP/PNBNP/RKBQR|5/5/5/PPBPP/PNBNP|5/5/5/5/5|\
                         pnbnp/ppbpp/5/5/5|rqbkr/pnbnp/ppppp/5/5 w";

impl Position {
    /// Reads a position as people type it, and says why if it is not legal.
    pub fn read(geometry: Geometry, text: &str) -> Result<Self> {
        read_position(geometry, &text.replace('_', " ")).map_err(|why| {
            Error::input(format!("{} is not a position of {geometry}: {why}", quoted(text)))
        })
    }

    /// The start position. Chess without pawns has none.
    pub fn start(geometry: Geometry) -> Result<Self> {
        match geometry {
            Geometry::Km1 => Self::read(geometry, KM1_START),
            Geometry::Km2 => Self::read(geometry, KM2_START),
            Geometry::Chess => Err(Error::input(
                "chess without pawns has no start position; give a FEN and `--game chess`",
            )),
        }
    }
}

fn read_position(geometry: Geometry, text: &str) -> Result<Position, String> {
    let (board, side, fen_fields) = split_at_side(text)?;
    let men = read_men(geometry, &board)?;
    check_fen_fields(&fen_fields)?;
    for side in [Side::White, Side::Black] {
        match men.iter().filter(|man| (man.side, man.piece) == (side, Piece::King)).count() {
            0 => return Err(format!("{side}'s king is missing; White's is K and Black's k")),
            1 => {}
            kings => return Err(format!("{side} has {kings} kings, but needs exactly one")),
        }
    }
    let position = Position::from_men(geometry, men, side);
    if !position.is_legal() {
        let waiter = side.opponent();
        return Err(format!("the side not to move is in check: {side} could take {waiter}'s king"));
    }
    Ok(position)
}

/// The board without its spaces, the side to move, and the fields after that.
fn split_at_side(text: &str) -> Result<(String, Side, Vec<&str>), String> {
    let words: Vec<_> = text.split_whitespace().collect();
    // A lone `b` may also be a bishop among spaced letters, so the last such word counts.
    let found =
        words.iter().enumerate().rev().find_map(|(at, word)| match word.to_lowercase().as_str() {
            "w" | "white" => Some((at, Side::White)),
            "b" | "black" => Some((at, Side::Black)),
            _ => None,
        });
    let (at, side) =
        found.ok_or("the side to move is missing; add a space and `w` or `b` after the board")?;
    Ok((words[..at].concat(), side, words[at + 1..].to_vec()))
}

fn read_men(geometry: Geometry, board: &str) -> Result<Vec<Man>, String> {
    let width = usize::from(geometry.width());
    let levels = board.split('|').count();
    match (geometry.levels(), levels) {
        (1, 2..) => return Err("it has levels; for a cube, name the game km1 or km2".into()),
        (5, _) if levels != 5 => {
            return Err(format!("a cube has 5 levels, split by `|`, not {levels}"));
        }
        _ => {}
    }
    let mut men = Vec::new();
    for (level, ranks) in (0..).zip(board.split('|')) {
        let name = if levels > 1 { format!("level {}", level + 1) } else { "the board".into() };
        let height = ranks.split('/').count();
        if height != width {
            return Err(format!("{name} needs {width} ranks, split by `/`, but has {height}"));
        }
        for (rank, row) in (0..).zip(ranks.rsplit('/')) {
            let blame = |why: String| format!("rank {} of {name} {why}", rank + 1);
            let cells = read_rank(geometry, row).map_err(blame)?;
            if cells.len() != width {
                let fault = if cells.len() > width { "long" } else { "short" };
                return Err(blame(format!(
                    "is too {fault}: it has {} cells, not {width}",
                    cells.len()
                )));
            }
            men.extend((0..).zip(cells).filter_map(|(file, found)| {
                let (side, piece) = found?;
                Some(Man { side, piece, cell: geometry.cell([file, rank, level])? })
            }));
        }
    }
    Ok(men)
}

fn read_rank(geometry: Geometry, row: &str) -> Result<Vec<Option<(Side, Piece)>>, String> {
    let mut cells = Vec::new();
    for letter in row.chars() {
        let side = if letter.is_ascii_uppercase() { Side::White } else { Side::Black };
        match (letter, Piece::from_letter(letter)) {
            ('.', _) => cells.push(None),
            ('1'..='9', _) => cells.extend(('1'..=letter).map(|_| None)),
            (_, Some(Piece::Pawn)) if geometry == Geometry::Chess => {
                return Err("holds a pawn, but chess is supported without pawns only".into());
            }
            (_, Some(piece)) => cells.push(Some((side, piece))),
            (_, None) => {
                let letter = quoted(&letter.to_string());
                return Err(format!("holds {letter}; use K, Q, R, B, N, P, digits and dots"));
            }
        }
    }
    Ok(cells)
}

/// Passes over the castling, en passant and clock fields of FEN, as long as they grant no right.
fn check_fen_fields(fields: &[&str]) -> Result<(), String> {
    for (nth, &field) in fields.iter().enumerate() {
        let made_of = |letters: &str| field.chars().all(|letter| letters.contains(letter));
        let why = match nth {
            0 | 1 if field == "-" => continue,
            2 | 3 if made_of("0123456789") => continue,
            0 if made_of("KQkqABCDEFGHabcdefgh") => {
                "gives castling rights, but castling is not supported; write `-`"
            }
            1 => "stands for a capture en passant, which is not supported; write `-`",
            _ => "is not expected after the side to move; only FEN's `- - 0 1` may follow",
        };
        return Err(format!("{} {why}", quoted(field)));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use Geometry::*;

    const EMPTY: &str = "5/5/5/5/5";

    fn cube(first: &str, last: &str) -> String {
        format!("{first}|{EMPTY}|{EMPTY}|{EMPTY}|{last}")
    }

    #[test]
    fn positions_are_read_as_people_type_them() {
        let fen = "k7/8/8/8/8/8/8/K6b b - - 0 1";
        for typed in [
            "k7/8/8/8/8/8/8/K6b_b",
            " k7 / 8/8/8/8/8/44/K . . 4 b  B ",
            "k7/8/8/8/8/8/8/K6b black - - 31 90",
        ] {
            assert_eq!(Position::read(Chess, typed).unwrap().to_string(), fen);
        }
        for (geometry, text) in [(Km1, KM1_START), (Km2, KM2_START)] {
            let spaced = text.replace('|', " |\n ");
            assert_eq!(Position::read(geometry, &spaced).unwrap().to_string(), text);
        }
    }

    #[test]
    fn kings_may_touch_where_they_do_not_attack() {
        let by_an_edge = cube("5/5/5/1k3/K4", "5/5/5/5/5 w");
        let by_a_vertex = format!("5/5/5/5/K4|5/5/5/1k3/5|{EMPTY}|{EMPTY}|{EMPTY} w");
        let legal = |text: &str| [Km1, Km2].map(|geometry| Position::read(geometry, text).is_ok());
        assert_eq!((legal(&by_a_vertex), legal(&by_an_edge)), ([true, false], [false, true]));
    }

    #[test]
    fn impossible_positions_give_their_cause() {
        for (geometry, typed, cause) in [
            (Km1, cube("5/5/5/5/K4", "5/5/5/5/5 w"), "Black's king is missing"),
            (Km1, cube("5/5/5/5/K3K", "k4/5/5/5/5 w"), "White has 2 kings"),
            (Km2, cube("R4/5/5/5/K4", "k4/5/5/5/5 w"), "the side not to move is in check"),
            (Km1, cube("5/5/5/K4", "k4/5/5/5/5 w"), "level 1 needs 5 ranks"),
            (Km1, cube("5/5/5/5/K4", "k5/5/5/5/5 w"), "rank 5 of level 5 is too long"),
            (Km1, cube("5/5/5//K4", "k4/5/5/5/5 w"), "rank 2 of level 1 is too short"),
            (Km1, cube("5/5/5/5/KФ3", "k4/5/5/5/5 w"), "holds `Ф`"),
            (Km1, cube("5/5/5/5/K4", "k4/5/5/5/5"), "side to move is missing"),
            (Km1, "k4/5/5/5/K4 w".into(), "5 levels"),
            (Chess, cube("5/5/5/5/K4", "k4/5/5/5/5 w"), "km1 or km2"),
            (Chess, "k7/8/8/8/8/8/P7/K7 w - - 0 1".into(), "without pawns"),
            (Chess, "4k3/8/8/8/8/8/8/4K2R w K - 0 1".into(), "castling"),
            (Chess, "4k3/8/8/8/8/8/8/4K2R w - e6 0 1".into(), "en passant"),
            (Chess, "4k3/8/8/8/8/8/8/4K2R w - - 0 1 2".into(), "not expected"),
        ] {
            let message = Position::read(geometry, &typed).unwrap_err().to_string();
            assert!(message.contains(cause), "{typed}: {message}");
        }
    }
}
