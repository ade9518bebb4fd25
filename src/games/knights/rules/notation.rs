//! Positions and jumps as text.

use std::fmt;
use std::str::FromStr;

use super::variant::MOST_JUMPS;
use crate::base::{Error, Result, quoted};
use crate::game::{Notation, Rules, Side, bare_move, missing_side, wrong_side};
use crate::games::knights::{Board, Jump, Position, Squares, leaps};

const EXAMPLE: &str = "nnnn/4/4/NNNN w";

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let spaced = text.replace('_', " ");
        read_position(&spaced).map_err(|mistake| {
            let side = wrong_side(&spaced, |board| read_board(board).is_ok());
            // Reading stops at the first `b`, which in a position of chess may be a bishop.
            let whole =
                || read_board(spaced.split_once(" w").or(spaced.rsplit_once(" b"))?.0).err();
            side.or_else(whole).unwrap_or(mistake).in_text(text, "is not a position")
        })
    }
}

fn read_position(text: &str) -> Result<Position> {
    let (ranks, fields) = text.split_at(text.find(['w', 'W', 'b', 'B']).unwrap_or(text.len()));
    let (board, white, black) = read_board(ranks)?;
    let fields = fields.split('/').map(str::trim).collect::<Vec<_>>().join("/").to_lowercase();
    let (side, fields) = [("white", Side::White), ("black", Side::Black)]
        .into_iter()
        .find_map(|(name, side)| {
            Some((side, fields.strip_prefix(name).or(fields.strip_prefix(&name[..1]))?))
        })
        .ok_or_else(missing_side)?;
    let (jumps_left, jumps) = read_turn(fields)?;
    expect_legal(Position { board, jumps, jumps_left, side, white, black })
}

impl Position {
    /// The position with these files and ranks, jumps left and jumps, and sets of White and Black.
    #[inline(always)]
    pub fn from_sets(
        [files, ranks]: [u32; 2],
        [jumps_left, jumps]: [u32; 2],
        [white, black]: [Squares; 2],
        side: Side,
    ) -> Result<Self> {
        let board = Board::of_size(files, ranks)?;
        if !(1 <= jumps_left && jumps_left <= jumps && jumps <= MOST_JUMPS) {
            return Err(wrong_turn(&format!("{jumps_left}/{jumps}")));
        }
        if (white & black | (white | black) & !board.all()).any() {
            return Err(Error::input(
                "each knight needs a square of its own on the board, as bit 8 * rank + file",
            ));
        }
        expect_legal(Self { board, jumps, jumps_left, side, white, black })
    }
}

/// Refuses knights that no game has, though each stands on a square of its own.
#[inline(always)]
pub fn expect_legal(position: Position) -> Result<Position> {
    let Position { board, white, black, .. } = position;
    if white.count() != black.count() {
        return Err(unequal_counts(white.count(), black.count()));
    }
    if (white & board.far() | black & board.home()).several() {
        let message = "more than one knight stands on its far rank, but the first to arrive ends \
                    the game; White (N) starts at the bottom, which is written last";
        return Err(Error::coded("several_arrived", message));
    }
    Ok(position)
}

#[cold]
fn unequal_counts(whites: u32, blacks: u32) -> Error {
    let message = format!(
        "the counts are unequal: White has {whites} knights and Black {blacks}, \
         but a capture removes one of each"
    );
    Error::coded("unequal_counts", message).with("white", whites).with("black", blacks)
}

fn read_board(text: &str) -> Result<(Board, Squares, Squares)> {
    let height = text.split('/').count();
    if !Board::HEIGHTS.contains(&(height.min(99) as u32)) {
        let ranks = if height == 1 { "rank" } else { "ranks" };
        let message = format!(
            "it has {height} {ranks}, but a board has 4 to 8, split by `/` as in `{EXAMPLE}`; \
             a game other than Knight Break must be named"
        );
        return Err(Error::coded("board_height", message).with("found", height));
    }
    let (mut white, mut black, mut widths) =
        (Squares::NONE, Squares::NONE, Vec::with_capacity(height));
    for (rank, row) in text.rsplit('/').enumerate() {
        let mut file = 0usize;
        for letter in row.chars().filter(|letter| !letter.is_whitespace()) {
            let square = Squares(if file < 8 { 1 << (8 * rank + file) } else { 0 });
            match letter {
                'N' => white |= square,
                'n' => black |= square,
                '.' => {}
                '1'..='9' => file += letter as usize - '1' as usize,
                _ => {
                    let message = format!(
                        "rank {} holds {}, but Knight Break has only N, n, digits and dots; \
                         a chess position needs its game named: add `--game chess`",
                        rank + 1,
                        quoted(&letter.to_string())
                    );
                    let mistake = Error::coded("unknown_letter", message);
                    return Err(mistake.with("rank", rank + 1).with("found", letter));
                }
            }
            file += 1;
        }
        widths.push(file);
    }
    // The odd one out is the likely mistake, so the commonest length counts as the width.
    let share = |width: &&usize| widths.iter().filter(|other| other == width).count();
    let width = widths.iter().max_by_key(share).copied().unwrap_or(0);
    if let Some(rank) = widths.iter().position(|&other| other != width) {
        let (found, rank) = (widths[rank], rank + 1);
        let fault = if found > width { "long" } else { "short" };
        let message = format!("rank {rank} is too {fault}: it has {found} squares, not {width}");
        let mistake = Error::coded("rank_length", message).with("rank", rank);
        return Err(mistake.with("found", found).with("expected", width));
    }
    let board = Board::new(width.min(99) as u32, height as u32).ok_or_else(|| {
        let message = format!("its ranks have {width} squares, but a board has 3 to 8 files");
        Error::coded("board_width", message).with("found", width)
    })?;
    Ok((board, white, black))
}

/// Reads `left/J`, and passes over the castling, en passant and clock fields of FEN.
fn read_turn(fields: &str) -> Result<(u32, u32)> {
    let (mut turn, mut fen_fields) = (None, 0);
    for field in fields.split_whitespace() {
        let is_clock = field.bytes().all(|byte| byte.is_ascii_digit());
        match (field.split_once('/'), fen_fields) {
            (Some((left, jumps)), _) if turn.is_none() => {
                let numbers = left.parse().ok().zip(jumps.parse().ok());
                let fits = |&(left, jumps): &_| 1 <= left && left <= jumps && jumps <= MOST_JUMPS;
                turn = Some(numbers.filter(fits).ok_or_else(|| wrong_turn(field))?);
            }
            (None, 0 | 1) if field == "-" => fen_fields += 1,
            (None, 2 | 3) if is_clock => fen_fields += 1,
            _ => {
                let message = format!(
                    "{} is not expected after the side to move; only the jumps left, \
                     such as `2/3`, and FEN's `- - 0 1` may follow",
                    quoted(field)
                );
                return Err(Error::coded("extra_text", message).with("found", field));
            }
        }
    }
    Ok(turn.unwrap_or((1, 1)))
}

fn wrong_turn(field: &str) -> Error {
    let mend = "write jumps left over jumps a turn, from 1/1 to 3/3";
    Error::coded("wrong_turn", format!("{} is no part of a turn; {mend}", quoted(field)))
        .with("found", field)
}

fn letter_at(position: &Position, rank: u32, file: u32) -> Option<char> {
    let square = 8 * rank + file;
    let white = position.white.has(square).then_some('N');
    white.or(position.black.has(square).then_some('n'))
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut text, mut length) = ([0; 80], 0);
        for rank in (0..self.board.height()).rev() {
            // Each further empty square writes over the digit of the last, which needs no branch.
            let mut empty = 0;
            for square in 8 * rank..8 * rank + self.board.width() {
                let (white, black) = (self.white.has(square), self.black.has(square));
                empty = (empty + 1) * u8::from(!(white | black));
                length -= usize::from(empty > 1);
                text[length] = [b'0' + empty, b'N', b'n']
                    [usize::from(white) + 2 * usize::from(black & !white)];
                length += 1;
            }
            text[length] = if rank > 0 { b'/' } else { b' ' };
            length += 1;
        }
        // A proof's header is checked by reading this text back, so any count must give a digit.
        let [left, jumps] = [self.jumps_left, self.jumps].map(|count| b'0' + count.min(9) as u8);
        text[length..length + 5].copy_from_slice(&[
            self.side.letter() as u8,
            b' ',
            left,
            b'/',
            jumps,
        ]);
        length += if self.jumps > 1 { 5 } else { 1 };
        f.pad(str::from_utf8(&text[..length]).map_err(|_| fmt::Error)?)
    }
}

impl Notation for Position {
    /// The board with its coordinates, one rank a line.
    fn diagram(&self) -> String {
        let files = || 0..self.board.width();
        let mut text = String::new();
        for rank in (0..self.board.height()).rev() {
            text += &format!("{} ", rank + 1);
            text.extend(files().flat_map(|file| [' ', letter_at(self, rank, file).unwrap_or('.')]));
            text.push('\n');
        }
        text += "  ";
        text.extend(files().flat_map(|file| [' ', char::from(b'a' + file as u8)]));
        text + "\n"
    }

    /// Reads `a1c2`, `a1-c2`, `Na1xc2` and the like, and says why if the jump is not legal.
    fn read_move(&self, text: &str) -> Result<Jump> {
        legal_jump(self, text).map_err(|it| it.in_text(text, "cannot be played"))
    }
}

fn square_letters(square: u8) -> [u8; 2] {
    [b'a' + square % 8, b'1' + square / 8]
}

fn square_name(square: u8) -> String {
    square_letters(square).map(char::from).iter().collect()
}

impl fmt::Display for Jump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letters = [self.from, self.to].map(square_letters);
        f.pad(str::from_utf8(letters.as_flattened()).map_err(|_| fmt::Error)?)
    }
}

fn legal_jump(position: &Position, text: &str) -> Result<Jump> {
    let bare = bare_move(text)?;
    let bare = bare.strip_prefix(['n', 'к']).unwrap_or(&bare);
    let &[a @ b'a'..=b'z', b @ b'0'..=b'9', c @ b'a'..=b'z', d @ b'0'..=b'9'] = bare.as_bytes()
    else {
        return Err(Error::coded(
            "not_a_move",
            "write the from-square and the to-square, as in `a1c2`",
        ));
    };
    let board = position.board;
    let square = |file: u8, rank: u8| {
        let (x, y) = (file - b'a', rank.wrapping_sub(b'1'));
        let on_board = u32::from(x) < board.width() && u32::from(y) < board.height();
        on_board.then(|| 8 * y + x).ok_or_else(|| {
            let square = String::from_iter([file, rank].map(char::from));
            Error::coded("off_board", format!("{square} is off the board")).with("square", square)
        })
    };
    let jump = Jump { from: square(a, b)?, to: square(c, d)? };
    let (mover, _) = position.mover_and_waiter();
    let side = position.side;
    let [from, to] = [jump.from, jump.to].map(square_name);
    if position.ending().is_some() {
        Err(Error::coded("game_over", "the game is over"))
    } else if !mover.has(jump.from) {
        let message = format!("{side} is to move and has no knight on {from}");
        Err(Error::coded("no_man", message).with("square", from))
    } else if !leaps(Squares::at(jump.from)).has(jump.to) {
        let mistake = Error::coded("out_of_reach", "it is not a knight's move");
        Err(mistake.with("from", from).with("to", to))
    } else if mover.has(jump.to) {
        let message = format!("{side}'s own knight stands on {to}");
        Err(Error::coded("own_man", message).with("square", to))
    } else {
        Ok(jump)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_are_read_as_people_type_them() {
        for (typed, text) in [
            ("  nnnn / 4 / 4 / NNNN \t W ", EXAMPLE),
            ("nnnn/..../1111/NNNN_w", EXAMPLE),
            ("n n n n/.2./4/N N N Nw", EXAMPLE),
            ("nnnn/4/4/NNNN white - - 0 1", EXAMPLE),
            ("nnnn/4/4/NNNN w 1/1", EXAMPLE),
            ("nnn/3/3/3/3/NNN_B_2 / 3 - -", "nnn/3/3/3/3/NNN b 2/3"),
            ("N3/n3/4/4 w 1/2", "N3/n3/4/4 w 1/2"),
        ] {
            assert_eq!(typed.parse::<Position>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn impossible_positions_give_their_cause() {
        for (typed, cause) in [
            ("nnnnn/4/4/NNNN w", "rank 4 is too long"),
            ("nnnn/4/3/NNNN w", "rank 2 is too short"),
            ("nnnn/4/4/NNN1 w", "White has 3 knights and Black 4"),
            ("NNNN/4/4/nnnn w", "far rank"),
            ("nnnn/4/NNNN w", "3 ranks"),
            ("9/9/9/9 w", "3 to 8 files"),
            ("nnnn/4/4/NNNN", "side to move"),
            ("nnnn/4/4/NNNN 1/2", "side to move is missing"),
            ("nnnn/4/4/NNNN x", "`x` is not a side"),
            ("nnnn/4/4/N N N N blue 1/2", "`blue` is not a side"),
            ("nnnn/4/4/NNNN_белые", "`белые` is not a side"),
            ("8/8/8/3B4/8/4k3/8/KN6 w", "`--game chess`"),
            ("nnnn/4/4/NNNK w", "`K`"),
            ("nnnn/4/4/NNNN w 3/2", "no part of a turn"),
            ("nnnn/4/4/NNNN w 0/2", "no part of a turn"),
            ("nnnn/4/4/NNNN w 2", "not expected"),
            ("nnnn/4/4/NNNN w 1/2 2/2", "not expected"),
        ] {
            let message = typed.parse::<Position>().unwrap_err().to_string();
            assert!(message.contains(cause), "{typed}: {message}");
        }
    }

    #[test]
    fn jumps_are_read_as_people_type_them_or_refused_with_the_cause() {
        let start: Position = EXAMPLE.parse().unwrap();
        for typed in ["a1c2", "a1-c2", "Na1xc2", "A1C2", "Кa1:c2!", "а1с2", "КА1хС2"] {
            assert_eq!(start.read_move(typed).unwrap().to_string(), "a1c2");
        }
        for (typed, cause) in [
            ("a1", "from-square"),
            ("a1e2", "e2 is off the board"),
            ("a0b2", "a0 is off the board"),
            ("a4b2", "no knight on a4"),
            ("a1a2", "not a knight's move"),
            ("А1Е2", "e2 is off the board"),
            ("А4В2", "no knight on a4"),
            ("а1б3", "`б` is a Cyrillic letter"),
        ] {
            let message = start.read_move(typed).unwrap_err().to_string();
            assert!(message.contains(cause), "{typed}: {message}");
        }
    }
}
