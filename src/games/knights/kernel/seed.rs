//! Forward moves: each node's count of moves within the graph, and the best of its others.

use std::hint::select_unpredictable;

use super::KnightKernel;
use super::batch::{BATCH, Batch};
use super::edges::{Edges, MoveList};
use super::exits::Exits;
use super::layer::{Layer, MOST_HOLES};
use super::parries::BEST_THREAT;
use crate::base::{Bits, Score, Task};
use crate::engine::counters::{Lookup, Seeds};
use crate::games::knights::board::leaps_twice;
use crate::games::knights::calm::Row;
use crate::games::knights::combinations::{choose, in_order};
use crate::games::knights::leaps;
use crate::games::knights::tactics::{short_distance, wins_in_two};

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
            moves: [Edges::default(); BATCH],
            list: MoveList::new(&kernel.edges),
            open_moves: [0; BATCH],
            unrests: [Edges::default(); BATCH],
            short_replies: Vec::new(),
        };
        for start in kernel.layout.rows(shard) {
            seeder.row(Layer::first(kernel.ruleset, start.you, start.node.into()));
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
    /// For each set of the batch, the edges that leave it, and how many of them lead to nodes.
    moves: [Edges; BATCH],
    open_moves: [u32; BATCH],
    /// Its last jumps that lead to the tables below by way of a threat.
    unrests: [Edges; BATCH],
    list: MoveList<'a>,
    /// For each calm set of the row: whether you win shortly, if my turn ends there.
    short_replies: Vec<bool>,
}

impl<B: Bits, L: Lookup, S: Seeds> Seeder<'_, B, L, S> {
    #[inline(always)]
    fn row(&mut self, mut layer: Layer) {
        let (ruleset, row) = (self.kernel.ruleset, layer.row);
        self.exits.enter_row(row.you);
        self.short_replies.clear();
        let mut choices = in_order(row.spare, row.len(0));
        while self.batch.fill(self.bits, &row, &mut choices) {
            self.batch.mark_short_replies(ruleset, row.you);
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
            if layer.left == ruleset.jumps {
                return;
            }
            (children, layer) = (layer, layer.next(ruleset));
        }
    }

    /// Seeds the nodes of a layer that have these holes.
    #[inline(always)]
    fn class(&mut self, layer: &Layer, children: &Layer, holes: u64, mut first: u32) {
        let (ruleset, you) = (self.kernel.ruleset, layer.row.you);
        let attackers = leaps(holes) & you;
        if layer.left == ruleset.jumps && attackers.count_ones() > 1 {
            return;
        }
        let useful = self.useful(layer, holes);
        let row = Row { guards: layer.row.guards ^ holes, ..layer.row };
        let count = holes.count_ones();
        let mut choices = in_order(row.spare.wrapping_add(count), layer.lens[count as usize]);
        let mut places = [0; BATCH];
        while self.batch.fill(self.bits, &row, &mut choices) {
            if ruleset.jumps == 1 && holes != 0 {
                self.batch.mark_needless(ruleset, you, attackers);
            } else {
                self.batch.mark_short_wins(ruleset, you, layer.left);
            }
            self.batch.drop_marked(&mut places);
            for (moves, &me) in self.moves.iter_mut().zip(self.batch.sets()) {
                *moves = self.kernel.edges.leaving(me);
            }
            if layer.left == 1 {
                self.last_jump(&layer.row, &useful);
            } else {
                self.earlier_jump(children, &useful);
            }
            for (at, &place) in places[..self.batch.len].iter().enumerate() {
                self.seeds.add(first + u32::from(place), self.open_moves[at], self.exits.best[at]);
            }
            first += BATCH as u32;
        }
    }

    #[inline(always)]
    fn useful(&self, layer: &Layer, holes: u64) -> Useful {
        let (edges, ruleset, row) = (&self.kernel.edges, self.kernel.ruleset, &layer.row);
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
        let hot = ruleset.board.hot(row.you) & !row.you;
        let forking =
            if ruleset.jumps == 1 { leaps_twice(ruleset.board.far() & !row.you) } else { 0 };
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
        let moves = &self.moves[..self.batch.len];
        // A jump that is not looked at loses to the next, and one that is not open to a short win.
        let shortly_lost = Score::loss(short_distance(ruleset) + 1);
        for (best, &moves) in self.exits.best.iter_mut().zip(moves) {
            let tried = (moves & (useful.quiet | useful.threats)).count();
            *best = select_unpredictable(tried > 0, shortly_lost, Score::loss(2));
        }
        self.last_exits(useful);

        let (sets, moves) = (self.batch.sets(), &self.moves[..self.batch.len]);
        self.list.fill(moves.iter().map(|&moves| moves & useful.quiet));
        self.open_moves[..sets.len()].fill(0);
        for (at, ends) in self.list.iter() {
            let child = row.offset(self.bits, kernel.ranker, sets[at] ^ ends);
            self.open_moves[at] += u32::from(!self.short_replies[child as usize]);
        }
        // An open jump to a calm position outlasts a short loss, which saves the engine a timer.
        for (best, &open) in self.exits.best.iter_mut().zip(&self.open_moves[..sets.len()]) {
            *best = select_unpredictable((*best <= shortly_lost) & (open > 0), Score::WORST, *best);
        }

        if ruleset.jumps == 1 {
            for (open, &moves) in self.open_moves.iter_mut().zip(moves) {
                *open += (moves & useful.threats).count();
            }
        } else if useful.threats.count() > 0 {
            self.list.fill(moves.iter().map(|&moves| moves & useful.threats));
            let replier = ruleset.board.flip(row.you);
            for (at, ends) in self.list.iter() {
                let lost = wins_in_two(ruleset.board, replier, ruleset.board.flip(sets[at] ^ ends));
                self.open_moves[at] += u32::from(!lost);
            }
        }
    }

    /// Rates the last jumps that lead to the tables below.
    #[inline(always)]
    fn last_exits(&mut self, useful: &Useful) {
        let (kernel, ruleset) = (self.kernel, self.kernel.ruleset);
        let (sets, moves) = (self.batch.sets(), &self.moves[..self.batch.len]);
        // A capture on the far rank makes a threat if a second knight attacks that square.
        let unrest = |attacked_twice: u64| match kernel.knights {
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
        let (sets, moves) = (self.batch.sets(), &mut self.moves[..self.batch.len]);
        self.open_moves[..sets.len()].fill(0);
        self.exits.best[..sets.len()].fill(Score::WORST);
        if left == 3 {
            for (at, moves) in moves.iter_mut().enumerate() {
                for ends in kernel.edges.ends(*moves & (useful.quiet | useful.captures)) {
                    if wins_in_two(kernel.ruleset.board, sets[at] ^ ends & !you, you & !ends) {
                        (self.exits.best[at], *moves) = (Score::win(3), Edges::default());
                        break;
                    }
                }
            }
        }
        self.list.fill(moves.iter().map(|&moves| moves & useful.captures));
        self.list.retain(|at, ends| {
            let is_calm = kernel.ruleset.board.is_calm(sets[at] & !ends, you & !ends);
            if !is_calm || kernel.knights == 1 {
                self.exits.add_other(at, sets[at], ends);
            }
            is_calm && kernel.knights > 1
        });
        self.exits.add_calm_captures(sets, &self.list, left);
        self.list.fill(moves.iter().map(|&moves| moves & useful.quiet));
        for (at, ends) in self.list.iter() {
            if children.holds(sets[at] ^ ends) {
                self.open_moves[at] += 1;
            } else {
                self.exits.add_other(at, sets[at], ends);
            }
        }
        self.exits.rate_others(left);
        // No move loses sooner than to the first jump of your turn.
        for (best, &open) in self.exits.best.iter_mut().zip(&self.open_moves[..sets.len()]) {
            let outlasted = (*best <= Score::loss(left + 1)) & (open > 0);
            *best = select_unpredictable(outlasted, Score::WORST, *best);
        }
    }
}
