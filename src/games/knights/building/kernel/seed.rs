//! Forward moves: each node's count of moves within the graph, and the best of its others.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::KnightKernel;
use super::batch::{BATCH, Batch};
use super::edges::{Edges, MoveList};
use super::exits::Exits;
use super::foregone::Foregone;
use super::layer::{Class, Layer};
use super::needed::Needed;
use super::parries::BEST_THREAT;
use crate::base::{Bits, Score, Task};
use crate::engine::counters::{Lookup, Seeds};
use crate::games::knights::tables::calm::Row;
use crate::games::knights::tables::combinations::in_order;
use crate::games::knights::tables::tactics::win_within_turn;
use crate::games::knights::{Squares, leaps, leaps_twice};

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
        let mut seeder = Seeder {
            kernel,
            bits,
            exits: Exits::new(kernel, bits, below),
            seeds,
            batch: Batch::new(),
            nodes: [0; BATCH],
            moves: [Edges::default(); BATCH],
            list: MoveList::new(&kernel.edges),
            open_moves: [0; BATCH],
            unrests: [Edges::default(); BATCH],
            short_replies: Vec::new(),
            needed: Needed::default(),
            foregone: Foregone::default(),
        };
        let len = kernel.layout.shards()[shard].len;
        for start in kernel.layout.rows(shard) {
            let entries = |left: u32| (left - 1) * len + start.slot;
            seeder.row(Layer::first(kernel.ruleset, start.you, start.node.into()), entries);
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
    /// For each set of the batch: its node, the edges that leave it, and how many of them are open.
    nodes: [u32; BATCH],
    moves: [Edges; BATCH],
    open_moves: [u32; BATCH],
    /// Its last jumps that lead to the tables below by way of a threat.
    unrests: [Edges; BATCH],
    list: MoveList<'a>,
    /// For each calm set of the row: the distance of your short win if my turn ends there, or 0.
    short_replies: Vec<u8>,
    needed: Needed,
    foregone: Foregone,
}

impl<B: Bits, L: Lookup, S: Seeds> Seeder<'_, B, L, S> {
    #[inline(always)]
    fn row(&mut self, mut layer: Layer, first_entry: impl Fn(u32) -> u32) {
        let (ruleset, row) = (self.kernel.ruleset, layer.row);
        self.exits.enter_row(row.you);
        self.short_replies.clear();
        let mut choices = in_order(row.spare, row.len(0));
        while self.batch.fill(self.bits, &row, &mut choices) {
            self.batch.mark_short_replies(ruleset, row.you);
            self.short_replies.extend_from_slice(&self.batch.marks[..self.batch.len]);
        }
        if ruleset.jumps > 1 {
            self.needed.find(self.kernel, self.bits, &mut self.batch, &layer);
        }
        let mut children = layer;
        loop {
            self.foregone.enter_layer(ruleset, &layer, first_entry(layer.left));
            layer.for_each_class(
                self.bits,
                ruleset,
                #[inline(always)]
                |class| self.class(&layer, &children, class),
            );
            if layer.left == ruleset.jumps {
                return;
            }
            (children, layer) = (layer, layer.next(ruleset));
        }
    }

    #[inline(always)]
    fn class(&mut self, layer: &Layer, children: &Layer, class: &Class) {
        let (mut choices, mut rest, mut useful) = (class.choices(), class.nodes.clone(), None);
        let takes_all =
            layer.left == 1 && (class.holes.is_empty() || self.kernel.ruleset.jumps == 1);
        while !rest.is_empty() {
            if takes_all {
                self.batch.fill(self.bits, &class.row, &mut choices);
                self.drop_needless(class, rest.start);
                rest.start += BATCH as u32;
            } else {
                self.take_needed(class, &mut rest);
            }
            if self.batch.len == 0 {
                continue;
            }
            let useful = match useful {
                Some(ref useful) => useful,
                None => useful.insert(self.useful(layer, class.holes)),
            };
            for (moves, &me) in self.moves.iter_mut().zip(self.batch.sets()) {
                *moves = self.kernel.edges.leaving(me);
            }
            if layer.left == 1 {
                self.last_jump(&layer.row, useful);
            } else {
                self.earlier_jump(children, useful);
            }
            for (at, &node) in self.nodes[..self.batch.len].iter().enumerate() {
                self.foregone.add(self.seeds, node, self.open_moves[at], self.exits.best[at]);
            }
        }
    }

    /// Sifts a batch that has one jump left, and starts at this node.
    #[inline(always)]
    fn drop_needless(&mut self, class: &Class, first: u32) {
        let (ruleset, you) = (self.kernel.ruleset, class.row.you);
        match class.holes {
            Squares::NONE => self.batch.mark_short_wins(ruleset, you, 1),
            _ => self.batch.mark_needless(ruleset, you, class.attackers()),
        }
        self.batch.drop_marked(first, &mut self.nodes);
    }

    /// Fills the batch with the next needed nodes of a class.
    #[inline(always)]
    fn take_needed(&mut self, class: &Class, rest: &mut Range<u32>) {
        self.batch.len = 0;
        while self.batch.len < BATCH
            && let Some(node) = self.needed.next_in(rest)
        {
            self.nodes[self.batch.len] = node;
            self.batch.push(class.set(self.bits, &self.kernel.unranker, node));
        }
    }

    #[inline(always)]
    fn useful(&self, layer: &Layer, holes: Squares) -> Useful {
        let (edges, ruleset, row) = (&self.kernel.edges, self.kernel.ruleset, &layer.row);
        let none = Edges::default();
        if layer.left > 1 {
            let (quiet, captures) = (edges.within(row.open()), edges.leaving(row.you));
            return Useful { quiet, threats: none, forks: none, captures };
        }
        // The last jump must leave no hole. So a guard may leave only to take its one attacker.
        let single = row.guards & !leaps_twice(row.you);
        let capturers = edges.leaving(row.free | single);
        if holes.any() {
            let quiet = edges.leaving(row.free) & edges.leaving(holes);
            let captures = capturers & edges.leaving(leaps(holes & single) & row.you);
            return Useful { quiet, threats: none, forks: none, captures };
        }
        let hot = ruleset.board.hot(row.you) & !row.you;
        let forking = if ruleset.jumps == 1 {
            leaps_twice(ruleset.board.far() & !row.you)
        } else {
            Squares::NONE
        };
        let from_free = edges.leaving(row.free);
        Useful {
            quiet: edges.within(row.free),
            threats: from_free & edges.leaving(hot & !forking),
            forks: from_free & edges.leaving(hot & forking),
            captures: capturers & edges.leaving(row.you),
        }
    }

    #[inline(always)]
    fn last_jump(&mut self, row: &Row, useful: &Useful) {
        let (kernel, ruleset) = (self.kernel, self.kernel.ruleset);
        let (sets, moves) = (self.batch.sets(), &self.moves[..self.batch.len]);
        // A jump that is not looked at loses to the next.
        let mut slowest_reply = [1; BATCH];
        self.open_moves[..sets.len()].fill(0);
        self.list.fill(moves.iter().map(|&moves| moves & useful.quiet));
        for (at, ends) in self.list.iter() {
            let child = row.offset(self.bits, kernel.ranker, sets[at] ^ ends);
            let reply = self.short_replies[child as usize];
            self.open_moves[at] += u32::from(reply == 0);
            slowest_reply[at] = slowest_reply[at].max(reply);
        }
        if ruleset.jumps == 1 {
            for (open, &moves) in self.open_moves.iter_mut().zip(moves) {
                *open += (moves & useful.threats).count();
            }
        } else if useful.threats.count() > 0 {
            self.list.fill(moves.iter().map(|&moves| moves & useful.threats));
            let (board, replier) = (ruleset.board, ruleset.board.flip(row.you));
            for (at, ends) in self.list.iter() {
                let threatener = board.flip(sets[at] ^ ends);
                let reply = win_within_turn(board, replier, threatener, ruleset.jumps);
                self.open_moves[at] += u32::from(reply == 0);
                slowest_reply[at] = slowest_reply[at].max(reply);
            }
        }
        for (best, &reply) in self.exits.best.iter_mut().zip(&slowest_reply[..sets.len()]) {
            *best = Score::loss(u32::from(reply) + 1);
        }
        self.last_exits(useful);
        // An open jump leads to no short win, and any other win takes three jumps at least.
        self.drop_outlasted_exits(Score::loss(4));
    }

    /// Forgets exits that an open move is sure to outlast, which saves the engine their timers.
    #[inline(always)]
    fn drop_outlasted_exits(&mut self, soonest_loss: Score) {
        for (best, &open) in self.exits.best.iter_mut().zip(&self.open_moves[..self.batch.len]) {
            *best = select_unpredictable((*best <= soonest_loss) & (open > 0), Score::WORST, *best);
        }
    }

    /// Rates the last jumps that lead to the tables below.
    #[inline(always)]
    fn last_exits(&mut self, useful: &Useful) {
        let (kernel, ruleset) = (self.kernel, self.kernel.ruleset);
        let (sets, moves) = (self.batch.sets(), &self.moves[..self.batch.len]);
        // A capture on the far rank makes a threat if a second knight attacks that square.
        let unrest = |attacked_twice: Squares| match kernel.knights {
            1 => useful.captures | useful.forks,
            _ => kernel.edges.touching_far(attacked_twice) & useful.captures | useful.forks,
        };
        if unrest(ruleset.board.far()).count() == 0 {
            self.list.fill(moves.iter().map(|&moves| moves & useful.captures));
            return self.exits.add_calm_captures(sets, &self.list, 1);
        }
        let unrests = &mut self.unrests[..sets.len()];
        for ((edges, &me), &moves) in unrests.iter_mut().zip(sets).zip(moves) {
            *edges = moves & unrest(ruleset.board.far_attacks(me)[1]);
        }
        let captures = moves.iter().map(|&moves| moves & useful.captures);
        self.list.fill(captures.zip(&*unrests).map(|(edges, &unrest)| edges.without(unrest)));
        self.exits.add_calm_captures(sets, &self.list, 1);

        let enough = if ruleset.jumps == 1 { BEST_THREAT } else { Score::win(0) };
        let best = &self.exits.best;
        self.list.fill(unrests.iter().zip(best).map(|(edges, &best)| edges.only_if(best < enough)));
        self.list.iter().for_each(|(at, ends)| self.exits.add_other(at, sets[at], ends));
        self.exits.rate_others(1);
    }

    /// With no win in 2, I have no quiet jump that makes a threat.
    #[inline(always)]
    fn earlier_jump(&mut self, children: &Layer, useful: &Useful) {
        let (kernel, you, left) = (self.kernel, children.row.you, children.left + 1);
        let (sets, moves) = (self.batch.sets(), &self.moves[..self.batch.len]);
        self.open_moves[..sets.len()].fill(0);
        self.exits.best[..sets.len()].fill(Score::WORST);
        self.list.fill(moves.iter().map(|&moves| moves & useful.captures));
        self.list.retain(
            #[inline(always)]
            |at, ends| {
                let is_calm = kernel.ruleset.board.is_calm(sets[at] & !ends, you & !ends);
                if !is_calm || kernel.knights == 1 {
                    self.exits.add_other(at, sets[at], ends);
                }
                is_calm && kernel.knights > 1
            },
        );
        self.exits.add_calm_captures(sets, &self.list, left);
        self.list.fill(moves.iter().map(|&moves| moves & useful.quiet));
        for (at, ends) in self.list.iter() {
            if children.holds(sets[at] ^ ends) {
                let child = children.node(self.bits, kernel.ranker, sets[at] ^ ends);
                let (is_open, exit) = self.foregone.jump_to(child);
                self.open_moves[at] += u32::from(is_open);
                self.exits.best[at] = self.exits.best[at].max(exit);
            } else {
                self.exits.add_other(at, sets[at], ends);
            }
        }
        self.exits.rate_others(left);
        // No move loses sooner than to the first jump of your turn.
        self.drop_outlasted_exits(Score::loss(left + 1));
    }
}
