//! White's turns that leave Black with no line, for one set of Black's at a time.
//!
//! Each of Black's lines is a bit. A line stands until a knight of White's is on one of its clear
//! squares, or one of its knights has been taken.

use super::lines::Line;
use crate::base::ones;
use crate::games::knights::KnightReferee;

/// A bit for each line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bits<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Bits<WORDS> {
    const NONE: Self = Self([0; WORDS]);

    #[inline(always)]
    fn with(mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for word in 0..WORDS {
            self.0[word] = combine(self.0[word], other.0[word]);
        }
        self
    }

    #[inline(always)]
    fn and(self, other: &Self) -> Self {
        self.with(other, |own, other| own & other)
    }

    #[inline(always)]
    fn but(self, other: &Self) -> Self {
        self.with(other, |own, other| own & !other)
    }

    #[inline(always)]
    fn xor(self, other: &Self) -> Self {
        self.with(other, |own, other| own ^ other)
    }

    /// A bit for each word that has any.
    #[inline(always)]
    fn used_words(&self) -> u32 {
        let mut used = 0;
        for word in 0..WORDS {
            used |= u32::from(self.0[word] != 0) << word;
        }
        used
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.used_words() == 0
    }

    #[inline(always)]
    fn first(&self) -> Option<usize> {
        let word = self.used_words().trailing_zeros() as usize;
        Some(64 * word + self.0.get(word)?.trailing_zeros() as usize)
    }

    fn set(&mut self, line: usize) {
        self.0[line / 64] |= 1 << (line % 64);
    }
}

/// A position within White's turn.
#[derive(Clone, Copy)]
struct Stage<const WORDS: usize> {
    white: u64,
    black: u64,
    /// The lines whose knights are all there.
    manned: Bits<WORDS>,
    /// The ones and the twos of how many knights block each line.
    ones: Bits<WORDS>,
    twos: Bits<WORDS>,
    /// The squares of the last jump, or 0.
    from: u64,
    to: u64,
}

impl<const WORDS: usize> Stage<WORDS> {
    #[inline(always)]
    fn standing(&self) -> Bits<WORDS> {
        self.manned.but(&self.ones).but(&self.twos)
    }

    #[inline(always)]
    fn block(&mut self, lines: &Bits<WORDS>) {
        (self.twos, self.ones) = (self.twos.xor(&self.ones.and(lines)), self.ones.xor(lines));
    }

    /// The knights that may jump to a square. Jumps on four different squares can be made in either
    /// order, so they are tried only in the order of their targets.
    #[inline(always)]
    fn origins(&self, referee: &KnightReferee, to: usize) -> u64 {
        let is_in_order = (1 << to >= self.to) | (1 << to == self.from);
        referee.reach(to) & self.white & if is_in_order { !0 } else { self.to }
    }
}

/// One set of Black's, which has at most `64 * WORDS` lines.
pub struct Defences<'a, const WORDS: usize> {
    referee: &'a KnightReferee,
    black: u64,
    /// For each square, the lines that need it clear, and those that need a knight on it.
    needs: Box<[[Bits<WORDS>; 2]; 64]>,
    /// The lines of at most 1, 2 and 3 jumps.
    within: [Bits<WORDS>; 3],
    /// Each line's squares, on one of which White must land.
    squares: Vec<u64>,
}

impl<'a, const WORDS: usize> Defences<'a, WORDS> {
    pub fn new(referee: &'a KnightReferee) -> Self {
        let (needs, within) = (Box::new([[Bits::NONE; 2]; 64]), [Bits::NONE; 3]);
        Self { referee, black: 0, needs, within, squares: Vec::new() }
    }

    /// Turns to a set, given all of Black's lines. It fails if the set has too many of them.
    pub fn face(&mut self, lines: &[Line], black: u64) -> bool {
        self.needs.fill([Bits::NONE; 2]);
        (self.black, self.within) = (black, [Bits::NONE; 3]);
        self.squares.clear();
        for (nth, line) in lines.iter().filter(|line| line.knights & !black == 0).enumerate() {
            if nth == 64 * WORDS {
                return false;
            }
            ones(line.clear).for_each(|square| self.needs[square][0].set(nth));
            ones(line.knights).for_each(|square| self.needs[square][1].set(nth));
            self.within[line.jumps as usize - 1..].iter_mut().for_each(|lines| lines.set(nth));
            self.squares.push(line.knights | line.clear);
        }
        true
    }

    /// Lists the ends of White's turns, as `[white, black]`, at which Black has no win within
    /// `replies` jumps. Some come twice. It may stop once it has `enough`.
    #[inline(always)]
    pub fn ends(&self, white: u64, replies: u32, enough: usize, ends: &mut Vec<[u64; 2]>) {
        let (manned, none, black) = (self.within[replies as usize - 1], Bits::NONE, self.black);
        let mut start = Stage { white, black, manned, ones: none, twos: none, from: 0, to: 0 };
        ones(white).for_each(
            #[inline(always)]
            |square| start.block(&self.needs[square][0]),
        );
        ends.clear();
        if self.referee.jumps_a_turn() == 2 {
            return self.two_more(&start, ends);
        }
        for to in ones(self.referee.attacked_by(white) & !white) {
            for from in ones(start.origins(self.referee, to)) {
                self.two_more(&self.after(&start, from, to), ends);
                if ends.len() >= enough {
                    return;
                }
            }
        }
    }

    /// The lines that a jump to a square stops.
    #[inline(always)]
    fn stopped(&self, stage: &Stage<WORDS>, to: usize) -> &Bits<WORDS> {
        &self.needs[to % 64][(stage.black >> to & 1) as usize]
    }

    /// Where White must land if these lines stand.
    #[inline(always)]
    fn parries(&self, standing: &Bits<WORDS>) -> Option<u64> {
        standing.first().map(|line| self.squares[line])
    }

    #[inline(always)]
    fn after(&self, stage: &Stage<WORDS>, from: usize, to: usize) -> Stage<WORDS> {
        let (mut next, left) = (*stage, &self.needs[from % 64][0]);
        next.ones = next.ones.xor(left);
        next.twos = next.twos.xor(&next.ones.and(left));
        (next.from, next.to) = (1 << from, 1 << to);
        next.white ^= next.from;
        if stage.black & next.to == 0 {
            next.white |= next.to;
            next.block(self.stopped(stage, to));
        } else {
            next.black ^= next.to;
            next.manned = next.manned.but(self.stopped(stage, to));
        }
        next
    }

    #[inline(always)]
    fn two_more(&self, stage: &Stage<WORDS>, ends: &mut Vec<[u64; 2]>) {
        if stage.white == 0 {
            return ends.push([0, 0]);
        }
        let standing = stage.standing();
        // Leaving a square stops no line, so the two targets between them must stop all that stand.
        // One is a square of the first line. These are the squares that the other may be.
        let mut targets = self.referee.attacked_by(stage.white) & !stage.white;
        if let Some(parries) = self.parries(&standing) {
            let mut useful = 0;
            for parry in ones(parries) {
                let rest = standing.but(self.stopped(stage, parry));
                let Some(seconds) = self.parries(&rest) else {
                    useful = !0;
                    break;
                };
                for second in ones(seconds) {
                    // After a capture, another knight may land on the same square.
                    let is_capture = (stage.black & !(1 << parry)) >> second & 1;
                    let stops_all =
                        rest.but(&self.needs[second % 64][is_capture as usize]).is_empty();
                    useful |= (1 << parry | 1 << second) * u64::from(stops_all);
                }
            }
            targets &= useful;
        }
        for to in ones(targets) {
            for from in ones(stage.origins(self.referee, to)) {
                self.one_more(&self.after(stage, from, to), ends);
            }
        }
    }

    #[inline(always)]
    fn one_more(&self, stage: &Stage<WORDS>, ends: &mut Vec<[u64; 2]>) {
        let Stage { white, black, .. } = *stage;
        if white == 0 {
            return ends.push([0, 0]);
        }
        let (standing, weak) = (stage.standing(), stage.manned.and(&stage.ones).but(&stage.twos));
        let targets = self.parries(&standing).unwrap_or(!0) & self.referee.attacked_by(white);
        for to in ones(targets & !white) {
            let stopped = self.stopped(stage, to);
            if !standing.but(stopped).is_empty() {
                continue;
            }
            let (weak, landed) = (weak.but(stopped), 1 << to);
            for from in ones(stage.origins(self.referee, to)) {
                if weak.and(&self.needs[from % 64][0]).is_empty() {
                    ends.push([white ^ 1 << from | landed & !black, black & !landed]);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::game::Side;
    use crate::games::knights::generator::samples::{crowded, scattered};
    use crate::games::knights::verify::open::lines::lines_of;
    use crate::games::knights::{KnightState, Position, Squares};

    fn plain_ends(referee: &KnightReferee, state: KnightState, ends: &mut BTreeSet<[u64; 2]>) {
        for next in referee.jumps(state).map(|jump| referee.play(state, jump)) {
            match referee.position(next) {
                Position { side: Side::White, white: Squares(1..), .. } => {
                    plain_ends(referee, next, ends)
                }
                end => drop(ends.insert([end.white.0, end.black.0])),
            }
        }
    }

    #[test]
    fn the_ends_are_those_of_every_turn_that_leaves_no_line() {
        let (mut ends, mut found) = (Vec::new(), 0);
        // Its only defence takes a knight and then guards that square.
        let twice_on_one_square = "nnnn/N3/nn2/Nn1N/N2N/1N1N w 3/3".parse().unwrap();
        let positions =
            scattered(8, 8).take(2500).chain(crowded(8).take(2)).chain([twice_on_one_square]);
        for position in positions.filter(|it| it.jumps > 1 && it.jumps_left == it.jumps) {
            let (white, black) = (position.white.0, position.black.0);
            let referee = KnightReferee::new(position.board, position.jumps);
            let stands = |it: &Line, own: u64, other| it.knights & !own | it.clear & other == 0;
            if lines_of(&referee, Side::White).iter().any(|it| stands(it, white, black)) {
                continue;
            }
            let (lines, mut plain) = (lines_of(&referee, Side::Black), BTreeSet::new());
            let mut defences = Defences::<32>::new(&referee);
            assert!(lines.len() <= 64 * 32 && defences.face(&lines, black));
            plain_ends(&referee, referee.state(&position), &mut plain);
            let lines = Vec::from_iter(lines.iter().filter(|it| it.knights & !black == 0));
            for replies in 1..=position.jumps {
                plain.retain(|&[white, black]| {
                    !lines.iter().any(|it| it.jumps <= replies && stands(it, black, white))
                });
                defences.ends(white, replies, usize::MAX, &mut ends);
                assert!(BTreeSet::from_iter(ends.drain(..)) == plain, "{position}");
            }
            found += plain.len();
        }
        assert!(found > 10_000, "{found}");
    }
}
