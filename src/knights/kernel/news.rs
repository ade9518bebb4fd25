//! Un-moves: how a settled node reaches the nodes that have a move to it.

use super::KnightKernel;
use super::edges::Edges;
use super::layer::Layer;
use super::layout::skip_to;
use crate::game::{Bits, Hits, Outcome, Post, Task};
use crate::knights::calm::Row;
use crate::knights::tactics::threat_origins;
use crate::knights::{leaps, squares};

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
        let (turn, len) = (kernel.turn, kernel.layout.shards()[shard].len);
        for plane in 0..turn.jumps {
            let (first, mut rows) = (plane * len, kernel.layout.rows(shard));
            let turn_passes = plane + 1 == turn.jumps;
            let (left, outcome) =
                if turn_passes { (1, outcome.opposite()) } else { (plane + 2, outcome) };
            let hits = &mut hits[outcome as usize];
            while let Some(&next) = entries.first().filter(|&&entry| entry < first + len) {
                rows = skip_to(rows, |row| first + row.slot <= next);
                let parents = Layer::with_left(turn, rows[0].you, rows[0].node.into(), left);
                let (row, start) = (parents.row, first + rows[0].slot);
                let quiet = kernel.edges.within(row.free | parents.openable);
                let end = start + parents.lens[0] as u32;
                while let Some((&entry, rest)) = entries.split_first().filter(|(e, _)| **e < end) {
                    entries = rest;
                    let spares = kernel.unranker.set(row.spare, (entry - start).into());
                    let me = row.guards | bits.deposit(spares, row.free);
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

impl<P: Post> Task for Announce<'_, P> {
    #[inline(always)]
    fn run(mut self, bits: impl Bits) {
        let (kernel, turn) = (self.kernel, self.kernel.turn);
        let mut rows = kernel.layout.rows(self.shard);
        while let Some(&next) = self.nodes.first() {
            rows = skip_to(rows, |row| row.node <= next);
            let mut layer = Layer::first(turn, rows[0].you, rows[0].node.into());
            while layer.left < turn.jumps {
                let parents = layer.next(turn);
                self.mid_turn(bits, &layer, &parents, rows[0].slot);
                layer = parents;
            }
            self.turn_start(bits, &layer);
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
                if parents.holds(me ^ ends) {
                    let parent = parents.node(bits, kernel.ranker, me ^ ends);
                    self.post.hit(self.shard, parent, self.outcome);
                }
            }
        }
    }

    /// A node stands for its mirror image too, unless its row is symmetric and so holds that image.
    /// Each image goes to the row of the side to move, if that row is the one kept of its pair.
    #[inline(always)]
    fn turn_start(&mut self, bits: impl Bits, layer: &Layer) {
        let board = self.kernel.turn.board;
        let waiter = board.flip(layer.row.you);
        let waiter_image = board.mirror(waiter);
        while let Some(node) = self.take_below(layer.end()) {
            let mover = board.flip(layer.set(bits, &self.kernel.unranker, node));
            let mover_image = board.mirror(mover);
            let is_calm = node < layer.starts[1];
            let kept = std::hint::select_unpredictable(mover <= mover_image, waiter, waiter_image);
            if waiter != waiter_image || mover <= mover_image {
                self.pass_back(bits, kept, mover.min(mover_image), is_calm);
            }
            if waiter != waiter_image && mover == mover_image {
                self.pass_back(bits, waiter_image, mover, is_calm);
            }
        }
    }

    /// Tells the turn before, in which `me` has just made the last jump.
    #[inline(always)]
    fn pass_back(&mut self, bits: impl Bits, me: u64, you: u64, is_calm: bool) {
        let (kernel, turn) = (self.kernel, self.kernel.turn);
        let row = Row::new(turn.board, you);
        let start = kernel.layout.address(bits, you);
        let shard = start.shard as usize;
        if is_calm {
            let plane = (turn.jumps - 1) * kernel.layout.shards()[shard].len;
            let offset = kernel.ranker.rank(bits.extract(me, row.free)) as u32;
            return self.post.entry(shard, plane + start.slot + offset, self.outcome);
        }
        let attacker = me & leaps(turn.board.far() & !you);
        let rest = me ^ attacker;
        for origin in squares(threat_origins(turn, rest, attacker, you)) {
            let offset = kernel.ranker.rank(bits.extract(rest | origin, row.free)) as u32;
            self.post.hit(shard, start.node + offset, self.outcome.opposite());
        }
    }
}
