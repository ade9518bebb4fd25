//! Every way to win within a turn, as the squares that it needs.

use crate::base::ones;
use crate::game::Side;
use crate::games::knights::KnightReferee;

/// A side wins within so many jumps if it has these knights, and no enemy is on the `clear` squares.
#[derive(Clone, Copy)]
pub struct Line {
    pub knights: u64,
    pub clear: u64,
    pub jumps: u32,
}

/// A side's lines of up to a whole turn, those of fewest squares first.
///
/// A winning knight runs through a door to a goal. A capture costs the knight that makes it, so in
/// three jumps one other knight has time to clear the goal or the door, and no more can help.
pub fn lines_of(referee: &KnightReferee, side: Side) -> Vec<Line> {
    let next_to = |square: u64| {
        let reach = referee.reach(square.trailing_zeros() as usize) & referee.ground(side);
        ones(reach).map(|square| 1u64 << square)
    };
    let mut lines = Vec::new();
    let mut add = |knights, clear, jumps| lines.push(Line { knights, clear, jumps });
    for goal in ones(referee.goal(side)).map(|square| 1 << square) {
        for door in next_to(goal) {
            add(door, goal, 1);
            next_to(goal).filter(|&taker| taker < door).for_each(|taker| add(door | taker, 0, 2));
            for runner in next_to(door) {
                add(runner, door | goal, 2);
                // The taker may stand on the door itself, since it leaves first.
                next_to(goal).for_each(|taker| add(runner | taker, door & !taker, 3));
                for taker in next_to(door).filter(|&taker| taker < runner) {
                    add(runner | taker, goal, 3);
                }
                for origin in next_to(runner).filter(|&origin| origin != door) {
                    add(origin, runner | door | goal, 3);
                }
            }
        }
    }
    lines.retain(|line| line.jumps <= referee.jumps_a_turn());
    lines.sort_by_key(|line| (line.knights | line.clear).count_ones());
    lines
}

/// Adds each set of White's that has none of these lines against a set of Black's.
pub fn harmless_sets(referee: &KnightReferee, lines: &[Line], black: u64, sets: &mut Vec<u64>) {
    let (mut squares, mut partners) = (referee.ground(Side::White) & !black, [0; 64]);
    for line in lines.iter().filter(|line| (line.clear | line.knights) & black == 0) {
        let (first, others) = (line.knights.trailing_zeros(), line.knights & (line.knights - 1));
        squares &= if others == 0 { !line.knights } else { !0 };
        partners[63 - line.knights.leading_zeros() as usize] |= 1 << first;
    }
    extend(0, squares, black.count_ones(), &partners, sets);
}

/// Adds knights from the highest square down, since those near the goal rule out the most.
fn extend(set: u64, mut squares: u64, missing: u32, partners: &[u64; 64], sets: &mut Vec<u64>) {
    if missing == 0 {
        return sets.push(set);
    }
    while squares.count_ones() >= missing {
        let square = squares.ilog2() as usize;
        squares ^= 1 << square;
        extend(set | 1 << square, squares & !partners[square], missing - 1, partners, sets);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::knights::generator::samples::{crowded, scattered};
    use crate::games::knights::{KnightState, Position};

    fn wins_within(referee: &KnightReferee, state: KnightState, jumps: u32) -> bool {
        state.mover & referee.goal(state.side) != 0
            || jumps > 0
                && referee.jumps(state).any(|jump| {
                    let after = referee.play(KnightState { jumps_left: 2, ..state }, jump);
                    wins_within(referee, after, jumps - 1)
                })
    }

    #[test]
    fn the_lines_are_the_wins_that_trying_every_jump_finds() {
        let mut first_at = [0; 5];
        let positions = scattered(7, 12).take(1500).chain(scattered(7, 4).take(1500));
        for (nth, position) in positions.chain(crowded(7).take(50)).enumerate() {
            let side = [Side::White, Side::Black][nth % 2];
            let referee = KnightReferee::new(position.board, 3);
            let state = referee.state(&Position { side, ..position });
            let stands = |it: &Line| it.knights & !state.mover | it.clear & state.waiter == 0;
            let quickest =
                lines_of(&referee, side).into_iter().filter(stands).map(|it| it.jumps).min();
            assert_eq!(
                quickest,
                (1..=3).find(|&jumps| wins_within(&referee, state, jumps)),
                "{position}"
            );
            first_at[quickest.unwrap_or(4) as usize] += 1;
        }
        assert!(first_at[1..].iter().all(|&count| count > 50), "{first_at:?}");
    }
}
