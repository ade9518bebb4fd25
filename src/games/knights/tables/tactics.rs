//! Short wins that bitboards find without a move list. Nothing here branches, so loops vectorise.

use std::hint::select_unpredictable;

use super::calm::Row;
use crate::games::knights::rules::board::Board;
use crate::games::knights::{Ruleset, Squares, leaps, leaps_twice};

/// Whether I, with no threat yet and two jumps in hand, win with the second. Exact.
#[inline(always)]
pub fn wins_in_two(board: Board, me: Squares, you: Squares) -> bool {
    let steps_in = leaps(me) & board.hot(you) & !you;
    let breaks_through = board.far_attacks(me)[1];
    (steps_in | breaks_through).any()
}

/// Whether I, with no win in 1 or 2 and three jumps in hand, win with the third. Exact.
///
/// A knight walks in by two jumps, or one clears the way for another. Or one faces a far square
/// that another attacks, which then takes its guard.
#[inline(always)]
pub fn wins_in_three(board: Board, me: Squares, you: Squares) -> bool {
    let (hot, steps) = (board.hot(you), leaps(me) & board.all() & !you);
    let walks_in = leaps(steps) & hot & !you;
    let clears_the_way = leaps_twice(me) & hot & you;
    let doubles_up = steps & board.facing(board.far_attacks(me)[0]);
    (walks_in | clears_the_way | doubles_up).any()
}

/// The empty squares where a threat of mine cannot be parried by one jump, in a calm position.
///
/// A threat is parried by filling its only hole, or by a capture. A knight on your home rank
/// cannot capture while another knight of mine attacks its square. The knight that made the
/// threat is never that other one, since three squares cannot all be a knight's move apart.
#[inline(always)]
pub fn deadly_squares(board: Board, me: Squares, you: Squares) -> Squares {
    let holes = board.far() & !you;
    let unfillable = leaps_twice(holes) | board.facing(holes & !leaps(you));
    let capturers = you & !board.far_attacks(me)[0];
    unfillable & !leaps(capturers) & !you & board.all()
}

/// Whether I can take a knight on the far rank and leave a threat that one jump cannot parry.
///
/// You cannot fill the hole, and cannot take its only attacker. The knight that made the capture
/// pins nothing for it, since two far squares have no more than one attacker in common.
#[inline(always)]
fn breaks_in(board: Board, me: Squares, you: Squares) -> bool {
    let [_, twice, thrice] = board.far_attacks(me);
    let unfillable = twice & !board.far_attacks(you)[0];
    (unfillable & thrice | board.facing(unfillable) & me & !leaps(you & !twice)).any()
}

/// With one jump a turn: whether I have a threat without a parry, in a calm position. Exact.
/// That is a win in 3, the shortest there is from a calm position.
#[inline(always)]
pub fn wins_by_threat(board: Board, me: Squares, you: Squares) -> bool {
    let steps_in = (leaps(me & !board.besieged(you)) & deadly_squares(board, me, you)).any();
    steps_in | breaks_in(board, me, you)
}

/// The distance of my win within this turn, or else 0. I must have no threat yet.
#[inline(always)]
pub fn win_within_turn(board: Board, me: Squares, you: Squares, left: u32) -> u8 {
    match left {
        1 => 0,
        2 => 2 * u8::from(wins_in_two(board, me, you)),
        _ => {
            let in_three = 3 * u8::from(wins_in_three(board, me, you));
            select_unpredictable(wins_in_two(board, me, you), 2, in_three)
        }
    }
}

/// The distance of a short win, which a build finds by bitboards alone, or else 0. With one jump a
/// turn, the position must be calm.
#[inline(always)]
pub fn short_win(ruleset: Ruleset, me: Squares, you: Squares, left: u32) -> u8 {
    match ruleset.jumps {
        1 => 3 * u8::from(wins_by_threat(ruleset.board, me, you)),
        _ => win_within_turn(ruleset.board, me, you, left),
    }
}

/// The squares from which my one threatening knight may have come, out of a calm position.
/// Some from which I had a short win are left out, and no others. `rest` are my other knights.
#[inline(always)]
pub fn threat_origins(ruleset: Ruleset, rest: Squares, attacker: Squares, you: Squares) -> Squares {
    let row = Row::new(ruleset.board, you);
    let origins = leaps(attacker) & row.free & !rest;
    if ruleset.jumps > 1 {
        return origins;
    }
    let winning = leaps(deadly_squares(ruleset.board, rest, you));
    let won_anyway = ((winning & rest & !row.guards).any()) | breaks_in(ruleset.board, rest, you);
    if won_anyway { Squares::NONE } else { origins & !winning }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Index, Rules, Slot, Tier};
    use crate::games::knights::{KnightTier, Position, jump, squares};

    fn after_each_jump(position: Position) -> impl Iterator<Item = Position> {
        position.moves().into_iter().map(move |jump| position.play(jump))
    }

    #[test]
    fn wins_within_a_turn_are_found_as_by_trying_jumps() {
        fn wins_within(board: Board, me: Squares, you: Squares, jumps: u8) -> bool {
            let tries = |from| squares(leaps(from) & board.all() & !me).map(move |to| (from, to));
            squares(me).flat_map(tries).any(|(from, to)| {
                let enters = (to & board.far() & !you).any();
                let (me, you) = jump(me, you, from, to);
                enters || jumps > 1 && wins_within(board, me, you, jumps - 1)
            })
        }
        let (mut random, mut met) = (fastrand::Rng::with_seed(9), [0; 4]);
        for board in Board::every() {
            for _ in 0..4000 {
                // Most of my knights stand back and most of yours guard, or all would win at once.
                let mut sparse =
                    |rounds| (0..rounds).fold(board.all(), |set, _| set & Squares(random.u64(..)));
                let you = board.far() & !sparse(3) | sparse(2) & board.middle();
                let me = (sparse(2) & board.all().down(3) | sparse(4)) & !you & !board.far();
                let plain = (1..=3).find(|&jumps| wins_within(board, me, you, jumps)).unwrap_or(0);
                if plain != 1 {
                    assert_eq!(win_within_turn(board, me, you, 3), plain, "{me:x?} {you:x?}");
                }
                met[usize::from(plain)] += 1;
            }
        }
        assert!(met.iter().all(|&count| count > 5000), "{met:?}");
    }

    #[test]
    fn a_threat_without_a_parry_is_found_as_by_trying_jumps() {
        let mut random = fastrand::Rng::with_seed(8);
        for board in Board::every() {
            let tiers = (1..=10).map(|knights| KnightTier::new(board, 1, knights));
            let small = |tier: &KnightTier| tier.size().index_bytes < 300_000.0;
            for tier in tiers.take(board.most_knights() as usize).take_while(small) {
                let index = tier.index().unwrap();
                for _ in 0..200 {
                    let slot = Slot { plane: 0, index: random.u64(..index.slots()) };
                    let position = index.position(slot).unwrap();
                    let threatens = |now: &Position| (now.white & board.hot(now.black)).any();
                    let plain = after_each_jump(position).any(|after| {
                        let safe = (board.besieged(after.black) & !after.white).is_empty();
                        safe && threatens(&after) && after_each_jump(after).all(|it| threatens(&it))
                    });
                    let found = wins_by_threat(board, position.white, position.black);
                    assert_eq!(found, plain, "{position}");
                }
            }
        }
    }
}
