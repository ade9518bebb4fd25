//! What every form of a move shares: its man, its cells, and why it may not be legal.

use crate::base::{Error, Result};
use crate::game::Rules;
use crate::games::cube::cells::has;
use crate::games::cube::piece::latin;
use crate::games::cube::{Move, Piece, Position};

/// A kind of man by its English or Russian letters, or by its figurine.
pub fn read_piece(name: &[char]) -> Option<Piece> {
    match latin(&String::from_iter(name)).chars().collect::<Vec<_>>()[..] {
        // Russian letters, typed with the Latin ones that look like them.
        ['k' | 'n', 'p'] | ['♔' | '♚'] => Some(Piece::King),
        ['c' | '♗' | '♝'] => Some(Piece::Bishop),
        ['♕' | '♛'] => Some(Piece::Queen),
        ['♖' | '♜'] => Some(Piece::Rook),
        ['♘' | '♞'] => Some(Piece::Knight),
        [letter] => Piece::from_letter(letter),
        _ => None,
    }
}

/// The file, rank and level of a cell's name, from 0. They may be off the board.
pub fn read_coordinates(name: &[char]) -> Option<[u8; 3]> {
    let (level, file, rank) = match *name {
        [level, file, rank] => (level, file, rank),
        [file, rank] => ('1', file, rank),
        _ => return None,
    };
    let file = file.is_ascii_lowercase().then(|| file as u8 - b'a')?;
    let number = |digit: char| digit.to_digit(10).map(|number| (number as u8).wrapping_sub(1));
    Some([file, number(rank)?, number(level)?])
}

/// The move if it is legal, and its man is of the kind named.
pub fn check(position: &Position, named: Option<Piece>, chosen: Move) -> Result<Move> {
    if position.ending().is_some() {
        return Err(Error::coded("game_over", "the game is over"));
    }
    let [from, to] = [chosen.from, chosen.to].map(|cell| chosen.geometry.cell_name(cell));
    let side = position.side();
    let own = |cell| position.man_at(cell).filter(|man| man.side == side).map(|man| man.piece);
    let piece = own(chosen.from).ok_or_else(|| {
        Error::coded("no_man", format!("{side} is to move and has no man on {from}"))
            .with("square", &from)
    })?;
    if let Some(named) = named.filter(|&named| named != piece) {
        let message = format!("the man on {from} is a {}, not a {}", piece.name(), named.name());
        Err(Error::coded("other_man", message).with("square", from).with("found", piece.name()))
    } else if let Some(other) = own(chosen.to) {
        let message = format!("{side}'s own {} stands on {to}", other.name());
        Err(Error::coded("own_man", message).with("square", to))
    } else if !has(position.targets(chosen.from), chosen.to) {
        let message = format!("the {} on {from} cannot reach {to}", piece.name());
        Err(Error::coded("out_of_reach", message).with("from", from).with("to", to))
    } else if !position.play(chosen).is_legal() {
        Err(Error::coded("exposes_king", format!("it leaves {side}'s king in check")))
    } else {
        Ok(chosen)
    }
}
