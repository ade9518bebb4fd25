//! Jumps as sets of edges of the knight's graph, so that one flat loop visits a position's moves.
//!
//! An edge is a jump or an un-jump of mine exactly when one of its two ends holds a knight of mine.

use super::batch::BATCH;
use crate::base::BitVector;
use crate::games::knights::{Board, Squares, leaps, squares};

const LIGHT: Squares = Squares(0x55aa_55aa_55aa_55aa);

/// A set of edges. The largest board has 168, so the fourth word is empty.
pub type Edges = BitVector;

/// The edges of one board.
pub struct EdgeTable {
    /// For each rank, and each set of squares on it, the edges with an end there.
    by_rank: Vec<[Edges; 256]>,
    /// The two squares of each edge. Those that touch the far rank come last, as only captures
    /// use them, so the quiet jumps of boards up to 6×6 fit the first word.
    ends: [Squares; 256],
    /// The same, each with its mirror image.
    images: [[Squares; 2]; 256],
    words: usize,
    files: u8,
}

impl EdgeTable {
    pub fn new(board: Board) -> Self {
        let upward =
            |from: Squares| squares(leaps(from) & board.all()).filter(move |&to| to > from);
        let mut pairs: Vec<Squares> =
            squares(board.all()).flat_map(|from| upward(from).map(move |to| from | to)).collect();
        pairs.sort_unstable();
        let mut table = Self {
            by_rank: vec![[Edges::default(); 256]; board.height() as usize],
            ends: [Squares::NONE; 256],
            images: [[Squares::NONE; 2]; 256],
            files: board.home().on_rank(0),
            words: pairs.len().div_ceil(64),
        };
        for (edge, &pair) in pairs.iter().enumerate() {
            table.ends[edge] = pair;
            table.images[edge] = [pair, board.mirror(pair)];
            for (sets, on_rank) in table.by_rank.iter_mut().zip(pair.0.to_le_bytes()) {
                for set in
                    (0..=board.home().0 as usize).filter(|set| set & usize::from(on_rank) != 0)
                {
                    sets[set].0[edge / 64] |= 1 << (edge % 64);
                }
            }
        }
        table
    }

    /// The edges with exactly one end in the set.
    #[inline(always)]
    pub fn leaving(&self, mut set: Squares) -> Edges {
        let mut edges = Edges::default();
        for sets in &self.by_rank {
            edges = edges.zip(sets[usize::from(set.on_rank(0))], |a, b| a ^ b);
            set = set.down(1);
        }
        edges
    }

    /// The edges that end on those squares of the set that lie on the far rank.
    #[inline(always)]
    pub fn touching_far(&self, set: Squares) -> Edges {
        let far = self.by_rank.len() - 1;
        self.by_rank[far][usize::from(set.on_rank(far as u32) & self.files)]
    }

    /// The edges with both ends in the set. A jump always changes colour.
    #[inline(always)]
    pub fn within(&self, set: Squares) -> Edges {
        self.leaving(set & LIGHT) & self.leaving(set & !LIGHT)
    }

    /// The two squares of each of these edges.
    #[inline(always)]
    pub fn ends(&self, edges: Edges) -> Ends<'_> {
        Ends { ends: &self.ends, first: 0, word: edges.0[0], later: [edges.0[1], edges.0[2]] }
    }
}

/// The moves of a whole batch of sets, in one list.
///
/// A loop over one position's moves ends where the processor cannot foresee it. A loop over this
/// list runs on, so that the look-ups of many moves overlap.
pub struct MoveList<'a> {
    table: &'a EdgeTable,
    /// The set's place in its batch, and the edge.
    moves: Vec<[u8; 2]>,
    len: usize,
}

impl<'a> MoveList<'a> {
    const STRIDE: usize = 4;

    pub fn new(table: &'a EdgeTable) -> Self {
        Self { table, moves: vec![[0; 2]; BATCH * 64 * table.words + Self::STRIDE], len: 0 }
    }

    /// Lists the chosen edges of each set.
    #[inline(always)]
    pub fn fill(&mut self, chosen: impl Iterator<Item = Edges>) {
        let mut len = 0;
        for (place, edges) in chosen.enumerate() {
            for (first, mut word) in [0, 64, 128].into_iter().zip(edges.0).take(self.table.words) {
                let (mut at, end) = (len, len + word.count_ones() as usize);
                // It writes past the end, since whole strides make the loop's length predictable.
                loop {
                    for item in &mut self.moves[at..at + Self::STRIDE] {
                        *item = [place as u8, first + word.trailing_zeros() as u8];
                        word &= word.wrapping_sub(1);
                    }
                    at += Self::STRIDE;
                    if at >= end {
                        break;
                    }
                }
                len = end;
            }
        }
        self.len = len;
    }

    #[inline(always)]
    pub fn retain(&mut self, mut keep: impl FnMut(usize, Squares) -> bool) {
        let mut kept = 0;
        for at in 0..self.len {
            let item @ [place, edge] = self.moves[at];
            self.moves[kept] = item;
            kept += usize::from(keep(place.into(), self.table.ends[usize::from(edge)]));
        }
        self.len = kept;
    }

    /// Each move's place in the batch, and its two squares.
    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (usize, Squares)> {
        let ends = &self.table.ends;
        self.moves[..self.len].iter().map(|&[place, edge]| (place.into(), ends[usize::from(edge)]))
    }

    /// The same, with the mirror image of the two squares.
    #[inline(always)]
    pub fn with_images(&self) -> impl Iterator<Item = (usize, &[Squares; 2])> {
        let images = &self.table.images;
        self.moves[..self.len]
            .iter()
            .map(|&[place, edge]| (place.into(), &images[usize::from(edge)]))
    }
}

/// See [`EdgeTable::ends`].
pub struct Ends<'a> {
    ends: &'a [Squares; 256],
    first: u32,
    word: u64,
    later: [u64; 2],
}

impl Iterator for Ends<'_> {
    type Item = Squares;

    #[inline(always)]
    fn next(&mut self) -> Option<Squares> {
        while self.word == 0 {
            if self.later[0] | self.later[1] == 0 {
                return None;
            }
            (self.word, self.later) = (self.later[0], [self.later[1], 0]);
            self.first += 64;
        }
        let edge = (self.first + self.word.trailing_zeros()) as u8;
        self.word &= self.word - 1;
        Some(self.ends[usize::from(edge)])
    }
}
