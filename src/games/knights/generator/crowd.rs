//! The turns of many positions at a time, in flat loops that vectorise.
//!
//! Two jumps on four different squares can be made in either order. So once the jumps to a square
//! have been tried, that square **sleeps** after any other jump: only a knight that has moved since
//! may land there. That leaves out most orders of the same jumps, with no list of what was seen.

use std::ops::Range;

use super::arena::Arena;
use crate::base::{AnyBits, Masks};
use crate::games::knights::{Squares, jump, leaps};

/// The most positions that jump together. What they lead to should stay in the nearest cache.
pub const MOST_JUMPING: usize = 64;
/// Each has at most a jump along each edge of the knight's graph of the largest board.
const MOST_LANDED: usize = 168 * MOST_JUMPING;
const VECTOR: usize = 8;
/// Vectors may be written past the end.
const ROOM: usize = MOST_LANDED + MOST_JUMPING + VECTOR;

/// My sets and yours, and the number of the start that each position came from.
const MINE: usize = 0;
const YOURS: usize = 1;
const STARTS: usize = 2;
/// The knights of mine that have moved, and the other squares that sleep.
const MARKS: usize = 3;
/// Where the next jump may land, or during a jump where it may start.
const SQUARES: usize = 4;
type Columns = [[u64; ROOM]; 5];

/// Positions in which I have the same jumps left, and play upward.
pub struct Crowd {
    columns: Box<Columns>,
    len: usize,
}

impl Default for Crowd {
    fn default() -> Self {
        Self { columns: vec![[0; ROOM]; 5].try_into().expect("it has 5 columns"), len: 0 }
    }
}

impl Crowd {
    /// The most memory that it touches.
    pub const BYTES: usize = size_of::<Columns>();

    /// My sets, your sets and the numbers of their starts.
    #[inline(always)]
    pub fn columns(&self) -> [&[u64]; 3] {
        [MINE, YOURS, STARTS].map(|column| &self.columns[column][..self.len])
    }

    /// The parts that may jump together.
    pub fn parts(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let len = self.len;
        (0..len).step_by(MOST_JUMPING).map(move |first| first..len.min(first + MOST_JUMPING))
    }

    /// Becomes these positions, as `[me, you]`, before any jump.
    pub fn start(&mut self, starts: &[[Squares; 2]]) {
        for (at, &[me, you]) in starts.iter().enumerate() {
            for (column, word) in self.columns.iter_mut().zip([me.0, you.0, at as u64, 0]) {
                column[at] = word;
            }
        }
        self.len = starts.len();
    }

    /// Becomes all that one jump makes of a part of a crowd that has been kept hopeful.
    #[inline(always)]
    pub fn jump(&mut self, bits: AnyBits, before: &Self, part: Range<usize>) {
        self.len = part.len();
        for (column, earlier) in self.columns.iter_mut().zip(before.columns.iter()) {
            column[..MOST_JUMPING].copy_from_slice(&earlier[part.start..][..MOST_JUMPING]);
        }
        self.split::<true>(bits);
        self.update(
            #[inline(always)]
            |[me, you, marks, targets]| {
                let to = targets.lowest();
                let knights = if (marks & to).any() { me & marks } else { me };
                let (landed, left) = jump(me, you, Squares::NONE, to);
                [landed, left, marks & !to | to & !you, leaps(to) & knights]
            },
        );
        self.split::<false>(bits);
        self.update(
            #[inline(always)]
            |[me, you, marks, origins]| {
                [me ^ origins.lowest(), you, marks & !origins.lowest(), Squares::NONE]
            },
        );
    }

    /// Keeps the positions that may yet be made safe with `left` jumps, and finds their targets.
    #[inline(always)]
    pub fn keep_hopeful(&mut self, bits: AnyBits, arena: &Arena, left: u32) {
        self.update(
            #[inline(always)]
            |[me, you, marks, _]| {
                let [parries, others] = arena.landings(me, you, left, arena.jumps);
                let awake = !marks | leaps(me & marks);
                [me, you, marks, (parries | others) & awake]
            },
        );
        self.retain(bits);
    }

    /// Keeps the ends of turns after which you cannot win within yours.
    #[inline(always)]
    pub fn keep_safe(&mut self, bits: AnyBits, arena: &Arena) {
        self.update(
            #[inline(always)]
            |[me, you, marks, _]| {
                [me, you, marks, Squares((!arena.i_fall(me, you, arena.jumps)).into())]
            },
        );
        self.retain(bits);
    }

    /// Changes the sets, marks and squares of each position. Whole vectors are quicker than a tail.
    #[inline(always)]
    fn update(&mut self, change: impl Fn([Squares; 4]) -> [Squares; 4]) {
        let [mine, yours, _, marks, squares] = &mut *self.columns;
        for at in 0..self.len.min(MOST_LANDED).div_ceil(VECTOR) * VECTOR {
            let sets =
                [Squares(mine[at]), Squares(yours[at]), Squares(marks[at]), Squares(squares[at])];
            [Squares(mine[at]), Squares(yours[at]), Squares(marks[at]), Squares(squares[at])] =
                change(sets);
        }
    }

    /// Drops the positions that have no squares.
    #[inline(always)]
    fn retain(&mut self, bits: AnyBits) {
        let (columns, len, mut kept) = (&mut *self.columns, self.len, 0);
        if let Some(masks) = bits.masks() {
            for at in (0..len).step_by(VECTOR) {
                kept += put_vectors(masks, columns, kept, vectors(columns, at), len - at);
            }
        } else {
            for at in 0..len {
                kept += put(columns, kept, words(columns, at));
            }
        }
        self.len = kept;
    }

    /// Appends copies, so that each square of each position is the lowest of one of them. With
    /// `SLEEP`, the lower squares sleep in each copy.
    #[inline(always)]
    fn split<const SLEEP: bool>(&mut self, bits: AnyBits) {
        let (columns, mut len, mut done) = (&mut *self.columns, self.len, 0);
        // A round takes only what was there before it, so that its steps do not wait on each other.
        while done < len {
            let round = std::mem::replace(&mut done, len)..len;
            if let Some(masks) = bits.masks() {
                for at in round.step_by(VECTOR) {
                    let mut copies = vectors(columns, at);
                    let moved = masks.move_lowest(copies[SQUARES], copies[MARKS]);
                    copies[SQUARES] = moved[0];
                    copies[MARKS] = if SLEEP { moved[1] } else { copies[MARKS] };
                    len += put_vectors(masks, columns, len, copies, done - at);
                }
            } else {
                for at in round {
                    let mut copy = words(columns, at);
                    let tried = Squares(copy[SQUARES]).lowest().0;
                    copy[SQUARES] ^= tried;
                    copy[MARKS] |= if SLEEP { tried } else { 0 };
                    len += put(columns, len, copy);
                }
            }
        }
        self.len = len;
    }
}

#[inline(always)]
fn words(columns: &Columns, at: usize) -> [u64; 5] {
    let [a, b, c, d, e] = columns;
    [a[at], b[at], c[at], d[at], e[at]]
}

/// Writes a position, and gives 1 if it has any squares and else 0.
#[inline(always)]
fn put(columns: &mut Columns, at: usize, words: [u64; 5]) -> usize {
    for column in 0..words.len() {
        columns[column][at] = words[column];
    }
    usize::from(words[SQUARES] != 0)
}

#[inline(always)]
fn vectors(columns: &Columns, at: usize) -> [[u64; VECTOR]; 5] {
    let mut vectors = [[0; VECTOR]; 5];
    for column in 0..vectors.len() {
        vectors[column].copy_from_slice(&columns[column][at..at + VECTOR]);
    }
    vectors
}

/// [`put`] for up to `count` positions, closing the gaps.
#[inline(always)]
fn put_vectors(
    masks: Masks,
    columns: &mut Columns,
    at: usize,
    vectors: [[u64; VECTOR]; 5],
    count: usize,
) -> usize {
    let kept = masks.nonzero(vectors[SQUARES]) & (0xff >> VECTOR.saturating_sub(count));
    for column in 0..vectors.len() {
        columns[column][at..at + VECTOR].copy_from_slice(&masks.keep(kept, vectors[column]));
    }
    kept.count_ones() as usize
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::ops::ControlFlow::Continue;

    use super::*;
    use crate::base::CpuPath;
    use crate::game::Side;
    use crate::games::knights::generator::arena::Node;
    use crate::games::knights::generator::samples::{crowded, scattered};

    /// Adds the ends of the turns of a crowd that has so many jumps left.
    fn add_ends(
        cpu: CpuPath,
        arena: &Arena,
        crowd: &mut Crowd,
        left: u32,
        ends: &mut Vec<[Squares; 2]>,
    ) {
        if left == 0 {
            cpu.call(|bits| crowd.keep_safe(bits, arena));
            let [mine, yours, _] = crowd.columns();
            return ends.extend(mine.iter().zip(yours).map(|(&me, &you)| [me, you].map(Squares)));
        }
        cpu.call(|bits| crowd.keep_hopeful(bits, arena, left));
        let mut next = Crowd::default();
        for part in crowd.parts() {
            cpu.call(|bits| next.jump(bits, crowd, part));
            add_ends(cpu, arena, &mut next, left - 1, ends);
        }
    }

    #[test]
    fn every_path_finds_the_turns_of_the_walk() {
        let mut turns = 0;
        for position in scattered(5, 12).take(1500).chain(crowded(5).take(20)) {
            let (arena, node) = (Arena::of(&position), Node::of(&position, Side::White));
            if arena.you_fall(node.me, node.you, node.left) || node.me.count() < node.left {
                continue;
            }
            let mut walked = BTreeSet::new();
            let _ = arena.safe_turns::<()>(node, arena.jumps, &mut |step| {
                walked.insert([step.me, step.you]);
                Continue(())
            });
            for cpu in CpuPath::available() {
                let (mut crowd, mut ends) = (Crowd::default(), Vec::new());
                crowd.start(&[[node.me, node.you]]);
                add_ends(cpu, &arena, &mut crowd, node.left, &mut ends);
                assert!(BTreeSet::from_iter(ends) == walked, "{position} {}", cpu.name());
            }
            turns += walked.len();
        }
        assert!(turns > 10_000, "{turns}");
    }
}
