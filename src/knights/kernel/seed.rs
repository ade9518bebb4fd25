//! Forward moves: each node's count of moves within the graph, and the best of its others.

use super::KnightKernel;
use super::batch::{BATCH, Batch};
use super::edges::Edges;
use super::exits::Exits;
use super::layer::{Layer, MOST_HOLES};
use crate::game::{Bits, Lookup, Score, Seeds, Task};
use crate::knights::board::leaps_twice;
use crate::knights::calm::Row;
use crate::knights::combinations::{choose, in_order};
use crate::knights::leaps;
use crate::knights::tactics::{short_distance, wins_in_two};

pub struct Seed<'a, L, S> {
    pub kernel: &'a KnightKernel,
    pub shard: usize,
    pub below: &'a mut L,
    pub seeds: &'a mut S,
}

impl<L: Lookup, S: Seeds> Task for Seed<'_, L, S> {
    #[inline(always)]
    fn run(self, bits: impl Bits) {
        let Self { kernel, shard, below, seeds } = self;
        let exits = Exits::new(kernel, bits, below);
        let (batch, short_replies) = (Batch::new(), Vec::new());
        let mut seeder = Seeder { kernel, bits, exits, seeds, batch, short_replies };
        for start in kernel.layout.rows(shard) {
            seeder.row(Layer::first(kernel.turn, start.you, start.node.into()));
        }
    }
}

/// The edges that are worth a look, for all my sets with the same holes.
struct Useful {
    /// Quiet jumps that make no threat.
    quiet: Edges,
    /// Threats with the last jump, to positions that are nodes unless you win them shortly.
    threats: Edges,
    /// Threats with the last jump that only a capture can parry.
    forks: Edges,
    captures: Edges,
}

struct Seeder<'a, B, L, S> {
    kernel: &'a KnightKernel,
    bits: B,
    exits: Exits<'a, B, L>,
    seeds: &'a mut S,
    batch: Batch,
    /// For each calm set of the row: whether you win shortly, if my turn ends there.
    short_replies: Vec<bool>,
}

impl<B: Bits, L: Lookup, S: Seeds> Seeder<'_, B, L, S> {
    #[inline(always)]
    fn row(&mut self, mut layer: Layer) {
        let (turn, row) = (self.kernel.turn, layer.row);
        self.exits.enter_row(row.you);
        self.short_replies.clear();
        let mut choices = in_order(row.spare, row.len(0));
        while self.batch.fill(self.bits, &row, &mut choices) {
            self.batch.mark_short_replies(turn, row.you);
            self.short_replies.extend_from_slice(&self.batch.marks[..self.batch.len]);
        }
        let mut children = layer;
        loop {
            for count in (0..=MOST_HOLES).filter(|&count| layer.lens[count] > 0) {
                let classes = choose(layer.openable.count_ones(), count as u32);
                for (class, holes) in (0..).zip(in_order(count as u32, classes)) {
                    let first = layer.starts[count] + class * layer.lens[count];
                    let holes = self.bits.deposit(holes, layer.openable);
                    self.class(&layer, &children, holes, first as u32);
                }
            }
            if layer.left == turn.jumps {
                return;
            }
            (children, layer) = (layer, layer.next(turn));
        }
    }

    /// Seeds the nodes of a layer that have these holes.
    #[inline(always)]
    fn class(&mut self, layer: &Layer, children: &Layer, holes: u64, mut first: u32) {
        let (turn, you) = (self.kernel.turn, layer.row.you);
        let attackers = leaps(holes) & you;
        if layer.left == turn.jumps && attackers.count_ones() > 1 {
            return;
        }
        let useful = self.useful(layer, holes);
        let row = Row { guards: layer.row.guards ^ holes, ..layer.row };
        let count = holes.count_ones();
        let mut choices = in_order(row.spare.wrapping_add(count), layer.lens[count as usize]);
        let mut places = [0; BATCH];
        while self.batch.fill(self.bits, &row, &mut choices) {
            if turn.jumps == 1 && holes != 0 {
                self.batch.mark_needless(turn, you, attackers);
            } else {
                self.batch.mark_short_wins(turn, you, layer.left);
            }
            for &place in self.batch.unmarked(&mut places) {
                let me = self.batch.sets[usize::from(place)];
                let (open_moves, exit) = if layer.left == 1 {
                    self.last_jump(&layer.row, &useful, me)
                } else {
                    self.earlier_jump(children, &useful, me)
                };
                self.seeds.add(first + u32::from(place), open_moves, exit);
            }
            first += BATCH as u32;
        }
    }

    #[inline(always)]
    fn useful(&self, layer: &Layer, holes: u64) -> Useful {
        let (edges, turn, row) = (&self.kernel.edges, self.kernel.turn, &layer.row);
        let none = Edges::default();
        if layer.left > 1 {
            let (quiet, captures) = (edges.within(row.open()), edges.leaving(row.you));
            return Useful { quiet, threats: none, forks: none, captures };
        }
        // The last jump must leave no hole. So a guard may leave only to take its one attacker.
        let single = row.guards & !leaps_twice(row.you);
        let capturers = edges.leaving(row.free | single);
        if holes != 0 {
            let quiet = edges.leaving(row.free) & edges.leaving(holes);
            let captures = capturers & edges.leaving(leaps(holes & single) & row.you);
            return Useful { quiet, threats: none, forks: none, captures };
        }
        let hot = turn.board.hot(row.you) & !row.you;
        let forking = if turn.jumps == 1 { leaps_twice(turn.board.far() & !row.you) } else { 0 };
        let from_free = edges.leaving(row.free);
        Useful {
            quiet: edges.within(row.free),
            threats: from_free & edges.leaving(hot & !forking),
            forks: from_free & edges.leaving(hot & forking),
            captures: capturers & edges.leaving(row.you),
        }
    }

    #[inline(always)]
    fn last_jump(&mut self, row: &Row, useful: &Useful, me: u64) -> (u32, Score) {
        let (kernel, turn) = (self.kernel, self.kernel.turn);
        let moves = kernel.edges.leaving(me);
        let (mut open_moves, mut tried) = (0, (moves & useful.quiet).count());
        for ends in kernel.edges.ends(moves & useful.quiet) {
            let child = kernel.ranker.rank(self.bits.extract(me ^ ends, row.free));
            open_moves += u32::from(!self.short_replies[child as usize]);
        }
        let threats = moves & useful.threats;
        tried += threats.count();
        if turn.jumps == 1 {
            open_moves += threats.count();
        } else {
            let replier = turn.board.flip(row.you);
            for ends in kernel.edges.ends(threats) {
                open_moves +=
                    u32::from(!wins_in_two(turn.board, replier, turn.board.flip(me ^ ends)));
            }
        }

        // A jump that is not looked at loses to the next, and one that is not open to a short win.
        let shortly_lost = Score::loss(short_distance(turn) + 1);
        let mut exit = if tried > 0 { shortly_lost } else { Score::loss(2) };
        for ends in kernel.edges.ends(moves & useful.captures) {
            exit = exit.max(self.exits.capture(me, ends, 1));
        }
        for ends in kernel.edges.ends(moves & useful.forks) {
            exit = exit.max(self.exits.search(me ^ ends, row.you, 1));
        }
        // An open jump to a calm position lasts at least as long, which saves the engine a timer.
        let outlasted = exit <= shortly_lost && open_moves > threats.count();
        (open_moves, if outlasted { Score::WORST } else { exit })
    }

    /// With no win in 2, I have no quiet jump that makes a threat.
    #[inline(always)]
    fn earlier_jump(&mut self, children: &Layer, useful: &Useful, me: u64) -> (u32, Score) {
        let (kernel, you, left) = (self.kernel, children.row.you, children.left + 1);
        let moves = kernel.edges.leaving(me);
        if left == 3 {
            for ends in kernel.edges.ends(moves & (useful.quiet | useful.captures)) {
                if wins_in_two(kernel.turn.board, me ^ ends & !you, you & !ends) {
                    return (0, Score::win(3));
                }
            }
        }
        let (mut open_moves, mut exit) = (0, Score::WORST);
        for ends in kernel.edges.ends(moves & useful.quiet) {
            if children.holds(me ^ ends) {
                open_moves += 1;
            } else {
                exit = exit.max(self.exits.search(me ^ ends, you, left));
            }
        }
        for ends in kernel.edges.ends(moves & useful.captures) {
            exit = exit.max(self.exits.capture(me, ends, left));
        }
        // No move loses sooner than to the first jump of your turn.
        let outlasted = exit <= Score::loss(left + 1) && open_moves > 0;
        (open_moves, if outlasted { Score::WORST } else { exit })
    }
}
