//! A set of a tier's nodes, at one bit for each node and its mirror image, that threads share.
//!
//! The nodes with one phase and one set of yours form a row, which starts at a whole word. Of a row
//! and its mirror image only one is kept, and a symmetric row holds both twins.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::node::Node;
use crate::base::{Bits, ones, prefetch};
use crate::games::knights::tables::combinations::{Ranker, Unranker};
use crate::games::knights::tables::subsets::{count_subsets, subsets};
use crate::games::knights::{Board, KnightTier, Squares};

/// One phase and one set of yours.
pub type Row = (u32, Squares);

pub struct NodeSet {
    tier: KnightTier,
    ranker: &'static Ranker,
    unranker: Unranker,
    /// The first word of each set of yours within a phase, and then the words of a phase.
    starts: Vec<u32>,
    words: Vec<AtomicU64>,
}

impl NodeSet {
    /// The empty set.
    pub fn new(tier: KnightTier) -> Self {
        let (board, mut starts) = (tier.board, vec![0]);
        for you in subsets(board.all() & !board.home(), tier.knights) {
            let nodes = count_subsets(open_to_me(board, you), tier.knights);
            let words = if you <= board.mirror(you) { nodes.div_ceil(64) as u32 } else { 0 };
            starts.push(starts[starts.len() - 1] + words);
        }
        let words = (0..2 * tier.jumps * starts[starts.len() - 1]).map(|_| AtomicU64::new(0));
        let unranker = Unranker::new((board.all() & !board.far()).count(), tier.knights);
        Self { tier, ranker: Ranker::get(), unranker, starts, words: words.collect() }
    }

    /// The rows that are kept.
    pub fn rows(&self) -> impl Iterator<Item = Row> + use<> {
        let KnightTier { board, jumps, knights, .. } = self.tier;
        (0..2 * jumps).flat_map(move |phase| {
            let yours = subsets(board.all() & !board.home(), knights);
            yours.filter(move |&you| you <= board.mirror(you)).map(move |you| (phase, you))
        })
    }

    /// The number of a node's bit, which is the same in all sets of the tier.
    #[inline(always)]
    pub fn place(&self, bits: impl Bits, node: Node) -> usize {
        let (me, you) = self.tier.board.unmirrored(node.me, node.you);
        let nth = self.ranker.rank(me.among(bits, open_to_me(self.tier.board, you))) as usize;
        64 * self.words_of(bits, (node.phase, you)).start + nth
    }

    #[inline(always)]
    pub fn has(&self, place: usize) -> bool {
        self.words[place / 64].load(Relaxed) >> (place % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn prefetch(&self, place: usize) {
        prefetch(&self.words, place / 64);
    }

    /// Puts a node and its mirror image in, or takes them out.
    #[inline(always)]
    pub fn set(&self, bits: impl Bits, node: Node, is_in: bool) {
        let board = self.tier.board;
        let is_symmetric = node.you == board.mirror(node.you);
        for me in [node.me, board.mirror(node.me)].into_iter().take(1 + usize::from(is_symmetric)) {
            let place = self.place(bits, Node { me, ..node });
            let (word, bit) = (&self.words[place / 64], 1 << (place % 64));
            if is_in {
                word.fetch_or(bit, Relaxed)
            } else {
                word.fetch_and(!bit, Relaxed)
            };
        }
    }

    /// How many nodes a kept row has.
    pub fn len_of(&self, bits: impl Bits, row: Row) -> u64 {
        let words = &self.words[self.words_of(bits, row)];
        words.iter().map(|word| u64::from(word.load(Relaxed).count_ones())).sum()
    }

    /// The nodes of a kept row. With `drains` they are taken out.
    #[inline(always)]
    pub fn nodes(&self, bits: impl Bits, row @ (phase, you): Row, drains: bool) -> Vec<Node> {
        let (open, mut nodes) = (open_to_me(self.tier.board, you), Vec::new());
        for (nth, word) in self.words[self.words_of(bits, row)].iter().enumerate() {
            let held = word.load(Relaxed);
            for bit in ones(if drains && held != 0 { word.swap(0, Relaxed) } else { held }) {
                let packed = self.unranker.set(self.tier.knights, (64 * nth + bit) as u64);
                nodes.push(Node { me: open.chosen(bits, packed), you, phase });
            }
        }
        nodes
    }

    #[inline(always)]
    fn words_of(&self, bits: impl Bits, (phase, you): Row) -> Range<usize> {
        let board = self.tier.board;
        let nth = self.ranker.rank(you.among(bits, board.all() & !board.home())) as usize;
        let first = (phase * self.starts[self.starts.len() - 1]) as usize;
        first + self.starts[nth] as usize..first + self.starts[nth + 1] as usize
    }
}

/// The squares where a knight of mine may stand.
#[inline(always)]
pub fn open_to_me(board: Board, you: Squares) -> Squares {
    board.all() & !board.far() & !you
}
