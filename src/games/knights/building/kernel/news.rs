//! Un-moves: how a settled node reaches the nodes that have a move to it.

use super::KnightKernel;
use super::batch::Sieve;
use super::edges::Edges;
use super::layer::Layer;
use super::layout::skip_to;
use crate::base::{Bits, Outcome, Task};
use crate::engine::counters::{Hits, Post};
use crate::games::knights::tables::calm::Row;
use crate::games::knights::tables::tactics::{threat_origins, wins_in_two};
use crate::games::knights::{CalmIndex, Squares, squares};

/// Un-moves from entries. The entry of a turn's start lies in the row of the turn before it.
pub struct Absorb<'a> {
    pub kernel: &'a KnightKernel,
    pub shard: usize,
    pub entries: &'a [u32],
    pub outcome: Outcome,
    pub hits: &'a mut Hits,
}

impl Task for Absorb<'_> {
    #[inline(always)]
    fn run(self, bits: impl Bits) {
        let Self { kernel, shard, mut entries, outcome, hits } = self;
        let (ruleset, len) = (kernel.ruleset, kernel.layout.shards()[shard].len);
        for plane in 0..ruleset.jumps {
            let (first, mut rows) = (plane * len, kernel.layout.rows(shard));
            let turn_passes = plane + 1 == ruleset.jumps;
            let (left, outcome) =
                if turn_passes { (1, outcome.opposite()) } else { (plane + 2, outcome) };
            let hits = &mut hits[outcome as usize];
            while let Some(&next) = entries.first().filter(|&&entry| entry < first + len) {
                rows = skip_to(rows, |row| first + row.slot <= next);
                let parents = Layer::with_left(ruleset, rows[0].you, rows[0].node.into(), left);
                let (row, start) = (parents.row, first + rows[0].slot);
                let quiet = kernel.edges.within(row.free | parents.openable);
                let end = start + parents.lens[0] as u32;
                while let Some((&entry, rest)) = entries.split_first().filter(|(e, _)| **e < end) {
                    entries = rest;
                    let spares = kernel.unranker.set(row.spare, (entry - start).into());
                    let me = row.set(bits, spares);
                    for ends in kernel.edges.ends(kernel.edges.leaving(me) & quiet) {
                        hits.push(parents.node(bits, kernel.ranker, me ^ ends));
                    }
                }
            }
        }
    }
}

/// Sends each calm node to its entry. A threatened node has none, so it hits its parents itself.
pub struct Announce<'a, P> {
    pub kernel: &'a KnightKernel,
    pub shard: usize,
    pub nodes: &'a [u32],
    pub outcome: Outcome,
    pub post: &'a mut P,
}

/// A position at the start of a turn, as the turn before sees it: `me` has made its last jump.
#[derive(Clone, Copy, Default)]
struct Letter {
    me: Squares,
    you: Squares,
}

/// Letters are posted after this many nodes, while they are still in the first-level cache.
const NODES_A_POST: usize = 128;
/// A node may stand for two images.
const MOST_LETTERS: usize = 2 * NODES_A_POST;

/// The letters of calm positions, and of threatened ones.
type Letters = [Sieve<Letter>; 2];

impl<P: Post> Task for Announce<'_, P> {
    #[inline(always)]
    fn run(mut self, bits: impl Bits) {
        let (kernel, ruleset, all) = (self.kernel, self.kernel.ruleset, self.nodes);
        let mut rows = kernel.layout.rows(self.shard);
        let mut letters = [Sieve::new(), Sieve::new()];
        let mut threats = [[Squares::NONE; MOST_LETTERS]; 3];
        for nodes in all.chunks(NODES_A_POST) {
            self.nodes = nodes;
            while let Some(&next) = self.nodes.first() {
                rows = skip_to(rows, |row| row.node <= next);
                let mut layer = Layer::first(ruleset, rows[0].you, rows[0].node.into());
                while layer.left < ruleset.jumps {
                    let parents = layer.next(ruleset);
                    self.mid_turn(bits, &layer, &parents, rows[0].slot);
                    layer = parents;
                }
                self.turn_start(bits, &layer, &mut letters);
            }
            let [calm, threatened] = &mut letters;
            self.post_entries(bits, calm.items());
            self.post_hits(bits, threatened.items(), &mut threats);
            letters.iter_mut().for_each(Sieve::clear);
        }
    }
}

impl<P: Post> Announce<'_, P> {
    #[inline(always)]
    fn take_below(&mut self, end: u64) -> Option<u64> {
        let (&node, rest) = self.nodes.split_first().filter(|(node, _)| u64::from(**node) < end)?;
        self.nodes = rest;
        Some(node.into())
    }

    #[inline(always)]
    fn mid_turn(&mut self, bits: impl Bits, layer: &Layer, parents: &Layer, slot: u32) {
        let kernel = self.kernel;
        let first_entry = (layer.left - 1) * kernel.layout.shards()[self.shard].len + slot;
        while let Some(node) = self.take_below(layer.starts[1]) {
            self.post.entry(
                self.shard,
                first_entry + (node - layer.starts[0]) as u32,
                self.outcome,
            );
        }
        let mut quiet: Option<Edges> = None;
        while let Some(node) = self.take_below(layer.end()) {
            let quiet = *quiet.get_or_insert_with(|| kernel.edges.within(layer.row.open()));
            let me = layer.set(bits, &kernel.unranker, node);
            for ends in kernel.edges.ends(kernel.edges.leaving(me) & quiet) {
                // Most parents are short wins, and a note to one would only take room.
                let is_short_win = wins_in_two(kernel.ruleset.board, me ^ ends, layer.row.you);
                if parents.holds(me ^ ends) & !is_short_win {
                    let parent = parents.node(bits, kernel.ranker, me ^ ends);
                    self.post.hit(self.shard, parent, self.outcome);
                }
            }
        }
    }

    /// A node stands for its mirror image too, unless its row is symmetric and so holds that image.
    /// Each image goes to the row of the side to move, if that row is the one kept of its pair.
    #[inline(always)]
    fn turn_start(&mut self, bits: impl Bits, layer: &Layer, letters: &mut Letters) {
        let board = self.kernel.ruleset.board;
        let me = board.flip(layer.row.you);
        let my_image = board.mirror(me);
        while let Some(node) = self.take_below(layer.end()) {
            let you = board.flip(layer.set(bits, &self.kernel.unranker, node));
            let your_image = board.mirror(you);
            let letters = &mut letters[usize::from(node >= layer.starts[1])];
            let kept = std::hint::select_unpredictable(you <= your_image, me, my_image);
            let letter = Letter { me: kept, you: you.min(your_image) };
            self.kernel.layout.prefetch(self.row_number(bits, letter));
            letters.offer(letter, (me != my_image) | (you <= your_image));
            if you == your_image && me != my_image {
                letters.offer(Letter { me: my_image, you }, true);
            }
        }
    }

    #[inline(always)]
    fn row_number(&self, bits: impl Bits, letter: Letter) -> usize {
        CalmIndex::row_number(bits, self.kernel.ranker, self.kernel.ruleset.board, letter.you)
    }

    #[inline(always)]
    fn post_entries(&mut self, bits: impl Bits, letters: &[Letter]) {
        let (kernel, ruleset) = (self.kernel, self.kernel.ruleset);
        for &letter in letters {
            let start = kernel.layout.address(self.row_number(bits, letter));
            let plane = (ruleset.jumps - 1) * kernel.layout.shards()[start.shard as usize].len;
            let offset = Row::new(ruleset.board, letter.you).offset(bits, kernel.ranker, letter.me);
            self.post.entry(start.shard as usize, plane + start.slot + offset as u32, self.outcome);
        }
    }

    /// Un-moves the knight that made the threat.
    #[inline(always)]
    fn post_hits(
        &mut self,
        bits: impl Bits,
        letters: &[Letter],
        [rests, origins, free]: &mut [[Squares; MOST_LETTERS]; 3],
    ) {
        let (kernel, ruleset) = (self.kernel, self.kernel.ruleset);
        let len = letters.len().min(MOST_LETTERS);
        for at in 0..len {
            let Letter { me, you } = letters[at];
            let attacker = me & ruleset.board.hot(you);
            (rests[at], free[at]) = (me ^ attacker, Row::new(ruleset.board, you).free);
            origins[at] = threat_origins(ruleset, me ^ attacker, attacker, you);
        }
        for (at, &letter) in letters[..len].iter().enumerate() {
            let start = kernel.layout.address(self.row_number(bits, letter));
            for origin in squares(origins[at]) {
                let offset =
                    Row::offset_among(bits, kernel.ranker, free[at], rests[at] | origin) as u32;
                self.post.hit(start.shard as usize, start.node + offset, self.outcome.opposite());
            }
        }
    }
}
