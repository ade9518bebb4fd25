//! Reading positions.

use super::fen;
use crate::base::{Error, Result, quoted};
use crate::game::{Rules, Side, missing_side, wrong_side};
use crate::games::cube::cells::has;
use crate::games::cube::{Geometry, Man, Piece, Position};

const KM1_START: &str = "5/5/5/PPPPP/RKBQR|5/5/5/PPPPP/PNBNP|5/5/5/5/5|\
                         pnbnp/ppppp/5/5/5|rqbkr/ppppp/5/5/5 w";
const KM2_START: &str = "5/5/PPPPP/PNBNP/RKBQR|5/5/5/PPBPP/PNBNP|5/5/5/5/5|\
                         pnbnp/ppbpp/5/5/5|rqbkr/pnbnp/ppppp/5/5 w";

impl Position {
    /// Reads a position as people type it, and says why if it is not legal.
    pub fn read(geometry: Geometry, text: &str) -> Result<Self> {
        let spaced = text.replace('_', " ");
        let spaced = fen::without_command(&spaced);
        read_position(geometry, spaced).map_err(|mistake| {
            let side = wrong_side(spaced, |board| read_men(geometry, board).is_ok());
            side.unwrap_or(mistake).in_text(text, &format!("is not a position of {geometry}"))
        })
    }

    /// The start position. Chess without pawns has none.
    pub fn start(geometry: Geometry) -> Result<Self> {
        match geometry {
            Geometry::Km1 => Self::read(geometry, KM1_START),
            Geometry::Km2 => Self::read(geometry, KM2_START),
            Geometry::Chess => {
                let message =
                    "chess without pawns has no start position; give a FEN and `--game chess`";
                Err(Error::coded("no_start", message).with("game", geometry.name()))
            }
        }
    }
}

fn read_position(geometry: Geometry, text: &str) -> Result<Position> {
    // A text that is no board of this game lacks more than its side to move.
    let no_board = || read_men(geometry, &String::from_iter(text.split_whitespace())).err();
    let (board, side, fen_fields) = split_at_side(text).map_err(|it| no_board().unwrap_or(it))?;
    let men = read_men(geometry, &board)?;
    for side in [Side::White, Side::Black] {
        match men.iter().filter(|man| (man.side, man.piece) == (side, Piece::King)).count() {
            0 => {
                let message = format!("{side}'s king is missing; White's is K and Black's k");
                return Err(Error::coded("missing_king", message).with("side", side.name()));
            }
            1 => {}
            kings => {
                let message = format!("{side} has {kings} kings, but needs exactly one");
                let mistake = Error::coded("several_kings", message);
                return Err(mistake.with("side", side.name()).with("found", kings));
            }
        }
    }
    fen::check_extras(geometry, &men, &fen_fields)?;
    let position = Position::from_men(geometry, men, side);
    match attacker_of_waiting_king(&position) {
        Some((attacker, king)) => Err(waiter_in_check(geometry, attacker, king)),
        None => Ok(position),
    }
}

/// A man of the side to move that could take the other king, and that king.
fn attacker_of_waiting_king(position: &Position) -> Option<(Man, Man)> {
    if position.is_legal() {
        return None;
    }
    let (own, others): (Vec<_>, Vec<_>) =
        position.men().partition(|man| man.side == position.side());
    let king = others.into_iter().find(|man| man.piece == Piece::King)?;
    let attacker = own.into_iter().find(|man| has(position.targets(man.cell), king.cell))?;
    Some((attacker, king))
}

fn waiter_in_check(geometry: Geometry, attacker: Man, king: Man) -> Error {
    let (mover, waiter, piece) = (attacker.side, king.side, attacker.piece.name());
    let [from, to] = [attacker.cell, king.cell].map(|cell| geometry.cell_name(cell));
    let message = format!(
        "the side not to move is in check: {mover}'s {piece} on {from} could take {waiter}'s \
         king on {to}"
    );
    Error::coded("waiter_in_check", message)
        .with("side", waiter.name())
        .with("attacker", piece)
        .with("from", from)
        .with("to", to)
}

/// The board without its spaces, the side to move, and the fields after that.
fn split_at_side(text: &str) -> Result<(String, Side, Vec<&str>)> {
    let words: Vec<_> = text.split_whitespace().collect();
    // A lone `b` may also be a bishop among spaced letters, so the last such word counts.
    let found =
        words.iter().enumerate().rev().find_map(|(at, word)| match word.to_lowercase().as_str() {
            "w" | "white" => Some((at, Side::White)),
            "b" | "black" => Some((at, Side::Black)),
            _ => None,
        });
    let (at, side) = found.ok_or_else(missing_side)?;
    Ok((words[..at].concat(), side, words[at + 1..].to_vec()))
}

fn read_men(geometry: Geometry, board: &str) -> Result<Vec<Man>> {
    let width = usize::from(geometry.width());
    let levels = board.split('|').count();
    if levels != usize::from(geometry.levels()) {
        let message = match geometry.levels() {
            1 => "it has levels; for a cube, name the game km1 or km2".into(),
            expected => format!("a cube has {expected} levels, split by `|`, not {levels}"),
        };
        let mistake = Error::coded("level_count", message);
        return Err(mistake.with("found", levels).with("expected", geometry.levels()));
    }
    let mut men = Vec::new();
    for (level, ranks) in (0..).zip(board.split('|')) {
        let name = if levels > 1 { format!("level {}", level + 1) } else { "the board".into() };
        let on_level = |it: Error| if levels > 1 { it.with("level", level + 1) } else { it };
        let height = ranks.split('/').count();
        if height != width {
            let message = format!("{name} needs {width} ranks, split by `/`, but has {height}");
            let mistake = Error::coded("rank_count", message);
            return Err(on_level(mistake.with("found", height).with("expected", width)));
        }
        for (rank, row) in (0..).zip(ranks.rsplit('/')) {
            let cells = read_rank(geometry, row).map_err(|mistake| {
                on_level(mistake.with("rank", rank + 1))
                    .reworded(|why| format!("rank {} of {name} {why}", rank + 1))
            })?;
            men.extend((0..).zip(cells).filter_map(|(file, found)| {
                let (side, piece) = found?;
                Some(Man { side, piece, cell: geometry.cell([file, rank, level])? })
            }));
        }
    }
    Ok(men)
}

fn read_rank(geometry: Geometry, row: &str) -> Result<Vec<Option<(Side, Piece)>>> {
    let mut cells = Vec::new();
    for letter in row.chars() {
        let side = if letter.is_ascii_uppercase() { Side::White } else { Side::Black };
        match (letter, Piece::from_letter(letter)) {
            ('.', _) => cells.push(None),
            ('1'..='9', _) => cells.extend(('1'..=letter).map(|_| None)),
            (_, Some(piece)) => cells.push(Some((side, piece))),
            (_, None) => {
                let shown = quoted(&letter.to_string());
                let pawn = if geometry == Geometry::Chess { "" } else { " P," };
                let message = format!("holds {shown}; use K, Q, R, B, N,{pawn} digits and dots");
                return Err(Error::coded("unknown_letter", message).with("found", letter));
            }
        }
    }
    let (found, width) = (cells.len(), usize::from(geometry.width()));
    if found != width {
        let fault = if found > width { "long" } else { "short" };
        let message = format!("is too {fault}: it has {found} cells, not {width}");
        return Err(Error::coded("rank_length", message)
            .with("found", found)
            .with("expected", width));
    }
    Ok(cells)
}

#[cfg(test)]
mod tests {
    use Geometry::*;

    use super::*;

    const EMPTY: &str = "5/5/5/5/5";

    fn cube(first: &str, last: &str) -> String {
        format!("{first}|{EMPTY}|{EMPTY}|{EMPTY}|{last}")
    }

    #[test]
    fn positions_are_read_as_people_type_them() {
        let fen = "k7/8/8/8/8/8/8/K6b b - - 0 1";
        for typed in [
            "k7/8/8/8/8/8/8/K6b_b",
            "position fen k7/8/8/8/8/8/8/K6b b – —",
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
            (Km2, cube("R4/5/5/5/K4", "k4/5/5/5/5 w"), "White's rook on 1a5 could take"),
            (Chess, "k7/8/8/8/8/8/8/K7 x - - 0 1".into(), "`x` is not a side"),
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
