//! Short wins that bitboards find without a move list. Nothing here branches, so loops vectorise.

use super::board::{Board, leaps, leaps_twice};
use super::calm::Row;
use super::evaluate::Turn;

/// Whether I, with no threat yet and two jumps in hand, win with the second. Exact.
#[inline(always)]
pub fn wins_in_two(board: Board, me: u64, you: u64) -> bool {
    let steps_in = leaps(me) & board.hot(you) & !you;
    let breaks_through = leaps_twice(me) & board.far();
    steps_in | breaks_through != 0
}

/// The empty squares where a threat of mine cannot be parried by one jump, in a calm position.
///
/// A threat is parried by filling its only hole, or by a capture. A knight on your home rank
/// cannot capture while another knight of mine attacks its square. The knight that made the
/// threat is never that other one, since three squares cannot all be a knight's move apart.
#[inline(always)]
pub fn deadly_squares(board: Board, me: u64, you: u64) -> u64 {
    let holes = board.far() & !you;
    let unfillable = leaps_twice(holes) | leaps(holes & !leaps(you));
    let capturers = you & !(leaps(me) & board.far());
    unfillable & !leaps(capturers) & !you & board.all()
}

/// With one jump a turn: whether I win a calm position by a quiet threat that has no parry.
/// That is a win in 3, the shortest there is from a calm position.
#[inline(always)]
pub fn wins_by_threat(board: Board, me: u64, you: u64) -> bool {
    leaps(me & !board.besieged(you)) & deadly_squares(board, me, you) != 0
}

/// The distance of the short wins that [`wins_shortly`] finds.
#[inline(always)]
pub fn short_distance(turn: Turn) -> u32 {
    if turn.jumps == 1 { 3 } else { 2 }
}

/// Whether a calm position is one of the short wins that a build finds by bitboards alone.
#[inline(always)]
pub fn wins_shortly(turn: Turn, me: u64, you: u64, left: u32) -> bool {
    match (turn.jumps, left) {
        (1, _) => wins_by_threat(turn.board, me, you),
        (_, 1) => false,
        _ => wins_in_two(turn.board, me, you),
    }
}

/// The squares from which my one threatening knight may have come, out of a calm position.
/// Some from which I had a short win are left out, and no others. `rest` are my other knights.
#[inline(always)]
pub fn threat_origins(turn: Turn, rest: u64, attacker: u64, you: u64) -> u64 {
    let row = Row::new(turn.board, you);
    let origins = leaps(attacker) & row.free & !rest;
    if turn.jumps > 1 {
        return origins;
    }
    let winning = leaps(deadly_squares(turn.board, rest, you));
    if winning & rest & !row.guards == 0 { origins & !winning } else { 0 }
}
