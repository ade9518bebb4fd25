//! The short search that gives a value to the positions that tables leave out.
//!
//! Under threat, the mover wins within the turn, parries, or loses to the next jump. A parry never
//! makes a threat, so every line soon ends in a calm position, which has an entry.
//!
//! Probes and the kernel's exits both use this search, and `kernel::parries` is its batched form.
//! `verify::search` and its batched form `verify::sweep` do the same job on purpose: a proof that
//! shared this code would share its faults.

use super::tactics::win_within_turn;
use crate::base::Score;
use crate::games::knights::{Ruleset, Squares, jump, leaps, squares};

/// A source of the values of calm positions.
pub trait Stored {
    /// The value for `me`, who is to move.
    fn calm(&mut self, me: Squares, you: Squares, jumps_left: u32) -> Score;
}

/// The value of a legal or bare position for `me`, who is to move.
#[inline(always)]
pub fn score(
    ruleset: Ruleset,
    me: Squares,
    you: Squares,
    left: u32,
    stored: &mut impl Stored,
) -> Score {
    <Depth3 as Search>::score(ruleset, me, you, left, stored)
}

/// The worth of a jump of mine that has led to these sets, with `left` jumps in hand before it.
#[inline(always)]
pub fn after_jump(
    ruleset: Ruleset,
    me: Squares,
    you: Squares,
    left: u32,
    stored: &mut impl Stored,
) -> Score {
    <Depth3 as Search>::after_jump(ruleset, me, you, left, stored)
}

/// The search, unrolled by types. Recursion would stop it from being compiled into each CPU path.
trait Search {
    fn under_threat(
        ruleset: Ruleset,
        me: Squares,
        you: Squares,
        left: u32,
        stored: &mut impl Stored,
    ) -> Score;

    #[inline(always)]
    fn score(
        ruleset: Ruleset,
        me: Squares,
        you: Squares,
        left: u32,
        stored: &mut impl Stored,
    ) -> Score {
        if me.is_empty() {
            Score::DRAW
        } else if (me & ruleset.board.hot(you)).any() {
            Score::win(1)
        } else if (ruleset.board.besieged(you) & !me).is_empty() {
            stored.calm(me, you, left)
        } else {
            Self::under_threat(ruleset, me, you, left, stored)
        }
    }

    #[inline(always)]
    fn after_jump(
        ruleset: Ruleset,
        me: Squares,
        you: Squares,
        left: u32,
        stored: &mut impl Stored,
    ) -> Score {
        let board = ruleset.board;
        let (mover, waiter, next_left) = if left > 1 {
            (me, you, left - 1)
        } else {
            (board.flip(you), board.flip(me), ruleset.jumps)
        };
        let score = Self::score(ruleset, mover, waiter, next_left, stored);
        if left > 1 { score.before_own_move() } else { score.before_their_move() }
    }
}

/// After a whole turn under threat.
struct Parried;
/// One more jump under threat, before the search `Rest`.
struct Deeper<Rest>(Rest);
type Depth3 = Deeper<Deeper<Deeper<Parried>>>;

impl Search for Parried {
    #[inline(always)]
    fn under_threat(_: Ruleset, _: Squares, _: Squares, _: u32, _: &mut impl Stored) -> Score {
        unreachable!("a parry never makes a threat")
    }
}

impl<Rest: Search> Search for Deeper<Rest> {
    #[inline(always)]
    fn under_threat(
        ruleset: Ruleset,
        me: Squares,
        you: Squares,
        left: u32,
        stored: &mut impl Stored,
    ) -> Score {
        let board = ruleset.board;
        if let distance @ 1.. = win_within_turn(board, me, you, left) {
            return Score::win(distance.into());
        }
        let holes = board.besieged(you) & !me;
        // The last jump must fill a hole or take an attacker. Any other loses at once.
        let targets = if left == 1 { holes | leaps(holes) & you } else { board.all() & !me };
        let mut best = Score::loss(left + 1);
        for to in squares(targets & leaps(me)) {
            for from in squares(leaps(to) & me) {
                let (me, you) = jump(me, you, from, to);
                best = best.max(Rest::after_jump(ruleset, me, you, left, stored));
            }
        }
        best
    }
}
