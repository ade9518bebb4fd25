//! A value in words.

use crate::base::Value;
use crate::catalog::Position;
use crate::claims::Convention;

/// Who is to move and who wins.
pub fn verdict(position: &Position, value: Value) -> String {
    let side = position.side();
    if position.ending().is_some() {
        return match side.winner(value) {
            Some(winner) => format!("The game is over: {winner} has won."),
            None => "The game is over: it is a draw.".into(),
        };
    }
    let to_move = match position.turn() {
        (_, 1) => format!("{side} to move"),
        (left, jumps) => format!("{side} to move, with {left} of {jumps} jumps left,"),
    };
    let span = |distance| Convention::default().span(position, distance);
    match value {
        Value::Win(distance) => format!("{to_move} wins in {}.", span(distance)),
        Value::Loss(distance) => format!("{to_move} loses in {}.", span(distance)),
        Value::Draw => format!("{to_move} draws: neither side can force a win."),
    }
}
