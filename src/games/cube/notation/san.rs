//! Standard algebraic notation, in which a chess move names its man and its target: `Qa4+`, `Rad1`.

use super::legality::{check, read_coordinates, read_piece};
use crate::base::{Error, Result};
use crate::game::Rules;
use crate::games::cube::cells::has;
use crate::games::cube::{Cell, Geometry, Man, Move, Piece, Position};

/// What SAN says of a move. Marks of capture and check are not held against it.
pub struct San {
    piece: Piece,
    /// The file or the rank that the man leaves, as the axis and the coordinate on it.
    origin: Option<(usize, u8)>,
    to: Cell,
}

impl San {
    /// Reads a move's letters, in lower case and without their marks.
    pub fn read(letters: &[char]) -> Option<Self> {
        let (before, to) = letters.split_last_chunk::<2>()?;
        let to = Geometry::Chess.cell(read_coordinates(to)?)?;
        if let Some(piece) = read_piece(before) {
            return Some(Self { piece, origin: None, to });
        }
        let (&origin, name) = before.split_last()?;
        let axis = usize::from(origin.is_ascii_digit());
        let coordinates = read_coordinates(&[[origin, '1'], ['a', origin]][axis])?;
        Geometry::Chess.cell(coordinates)?;
        Some(Self { piece: read_piece(name)?, origin: Some((axis, coordinates[axis])), to })
    }

    /// The one legal move that it stands for.
    pub fn find(&self, position: &Position) -> Result<Move> {
        let (geometry, side) = (position.geometry(), position.side());
        let is_named = |man: &Man| {
            let stands_there = |(axis, at): (usize, u8)| geometry.coordinates(man.cell)[axis] == at;
            (man.side, man.piece) == (side, self.piece) && self.origin.is_none_or(stands_there)
        };
        let named = position.men().filter(is_named);
        let tries: Vec<_> =
            named.map(|man| Move { geometry, from: man.cell, to: self.to }).collect();
        let mut legal = tries.clone();
        legal.retain(|&chosen| check(position, None, chosen).is_ok());
        // Where none is legal, the man that comes nearest has the most telling cause.
        let reaches = |chosen: &&Move| has(position.targets(chosen.from), chosen.to);
        match (&legal[..], tries.iter().find(reaches).or(tries.first())) {
            (&[chosen], _) => Ok(chosen),
            ([], Some(&nearest)) => check(position, None, nearest),
            ([], None) => Err(self.no_such_man(position)),
            (candidates, _) => {
                let candidates: Vec<_> = candidates.iter().map(Move::to_string).collect();
                let message = format!("it is ambiguous; write {}", candidates.join(" or "));
                Err(Error::coded("ambiguous_move", message).with("candidates", candidates))
            }
        }
    }

    fn no_such_man(&self, position: &Position) -> Error {
        let place = match self.origin {
            None => String::new(),
            Some((0, file)) => format!(" on the {}-file", char::from(b'a' + file)),
            Some((_, rank)) => format!(" on rank {}", rank + 1),
        };
        let (side, piece) = (position.side(), self.piece.name());
        Error::coded("no_such_man", format!("{side} is to move and has no {piece}{place}"))
            .with("man", piece)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Notation;

    fn chess(fen: &str) -> Position {
        Position::read(Geometry::Chess, fen).unwrap()
    }

    /// SAN as its standard has it written: with the least of the origin that tells the men apart.
    fn written(position: &Position, chosen: Move) -> String {
        let piece = |it: &Move| position.man_at(it.from).unwrap().piece;
        let is_rival =
            |it: &Move| *it != chosen && it.to == chosen.to && piece(it) == piece(&chosen);
        let rivals: Vec<_> = position.moves().into_iter().filter(is_rival).collect();
        let text = chosen.to_string();
        let tells_apart = |part: &std::ops::Range<usize>| {
            rivals.iter().all(|rival| rival.to_string()[part.clone()] != text[part.clone()])
        };
        let origin = [0..0, 0..1, 1..2, 0..2].into_iter().find(tells_apart).unwrap();
        let capture = if position.captures(chosen) { "x" } else { "" };
        format!("{}{}{capture}{}", piece(&chosen).letter(), &text[origin], &text[2..])
    }

    #[test]
    fn every_move_of_a_random_game_is_read_back() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut position = chess("rn3bkb/8/8/8/Q4Q2/8/8/Q1RK1RNN w");
        let mut lengths = std::collections::BTreeSet::new();
        for _ in 0..100 {
            for chosen in position.moves() {
                let san = written(&position, chosen);
                assert_eq!(position.read_move(&san).unwrap(), chosen, "{san} in {position}");
                lengths.insert(san.replace('x', "").len());
            }
            position = random.choice(position.moves()).map_or(position, |it| position.play(it));
        }
        assert_eq!(Vec::from_iter(lengths), [3, 4, 5]);
    }

    #[test]
    fn it_is_read_as_people_type_it() {
        let bishops = chess("7k/8/8/8/8/3B4/8/K2B4 w");
        for (chosen, spellings) in [
            ("a1b2", &["Kb2", "kb2", "Крb2", "♔b2", "K:b2+!?"][..]),
            ("d1c2", &["B1c2", "Bd1c2", "С1с2", "♗1c2"]),
            ("d3e4", &["Be4", "be4", "Bde4"]),
        ] {
            for typed in spellings {
                assert_eq!(bishops.read_move(typed).unwrap().to_string(), chosen, "{typed}");
            }
        }
        // A man that is pinned is no candidate.
        assert_eq!(chess("r6k/8/8/8/8/8/R6R/K7 b").read_move("Kg8").unwrap().to_string(), "h8g8");
        assert_eq!(chess("r5k1/8/8/8/8/8/R6R/K7 w").read_move("Rd2").unwrap().to_string(), "h2d2");
    }

    #[test]
    fn a_refusal_gives_its_cause() {
        for (typed, cause) in [
            ("Rd1", "ambiguous; write b1d1 or h1d1"),
            ("Qd1", "White is to move and has no queen"),
            ("Rcd1", "no rook on the c-file"),
            ("R5d1", "no rook on rank 5"),
            ("Ka4", "the king on a2 cannot reach a4"),
            ("Ka3", "leaves White's king in check"),
            ("b1c2", "the rook on b1 cannot reach c2"),
            ("e4", "as in `Kd2` or `e1d2`"),
            ("O-O", "as in `Kd2` or `e1d2`"),
        ] {
            let message = chess("8/8/8/8/k7/8/K7/1R5R w").read_move(typed).unwrap_err().to_string();
            assert!(message.contains(cause), "{typed}: {message}");
        }
    }
}
