//! The kernel that any game gets from its rules and its index alone.
//!
//! Each entry is a node. Parents come from the game's un-moves if it has them. Otherwise every move
//! of the tier is played once and listed backward, and each rank keeps that whole list in memory.

use std::sync::Arc;

use rayon::prelude::*;

use super::kernel::{Costs, Hits, Kernel, Post, Seeds, Shard, shard_target};
use crate::base::{Code, Error, Outcome, Result, Score};
use crate::engine::lower::Lookup;
use crate::game::{Index, Rules, Slot, Tabulated, Tier};

/// A link has 31 bits for its entry.
const MOST_ENTRIES: u64 = 1 << 31;

/// The positions of a tier that have a move to this one.
pub type Unmoves<T> = fn(&T, &<T as Tier>::Position) -> Vec<<T as Tier>::Position>;

/// A move within the tier, as one of its ends sees it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Link(u32);

impl Link {
    fn new(entry: u32, turn_passes: bool) -> Self {
        Self(entry << 1 | u32::from(turn_passes))
    }

    /// The other end, numbered through all planes.
    fn entry(self) -> u32 {
        self.0 >> 1
    }

    fn turn_passes(self) -> bool {
        self.0 & 1 == 1
    }
}

/// Where a move leads.
enum Child {
    Inside(Slot),
    Outside(Score),
}

enum Parents<T: Tier> {
    Unmoved(Unmoves<T>),
    /// Each move as its child's entry and a link to its parent, sorted.
    Listed(Vec<(u32, Link)>),
}

/// See [`Kernel`]. It needs [`Tabulated::value`] to read one entry at most: the position's own.
pub struct GenericKernel<T: Tier> {
    tier: T,
    index: T::Index,
    below: Vec<(T, Arc<T::Index>)>,
    shards: Vec<Shard>,
    parents: Parents<T>,
}

impl<T: Tier> GenericKernel<T> {
    /// `below` has the index of each of [`Tier::below`], in order.
    pub fn new(tier: T, below: Vec<Arc<T::Index>>, unmoves: Option<Unmoves<T>>) -> Result<Self> {
        let (index, planes) = (tier.index()?, tier.planes() as u64);
        let (slots, entries) = (index.slots(), index.slots() * planes);
        if entries > MOST_ENTRIES {
            return Err(Error::Resources(format!(
                "{} has {entries} entries, and a game with no kernel of its own may have \
                 {MOST_ENTRIES}; choose a smaller game",
                tier.name()
            )));
        }
        let target = shard_target(entries.into()) / planes;
        let shard = |first: u64| {
            let len = target.min(slots - first) as u32;
            Shard { first, len, nodes: len * planes as u32 }
        };
        let shards = (0..slots.max(1)).step_by(target as usize).map(shard).collect();
        let below = tier.below().into_iter().zip(below).collect();
        let parents = unmoves.map_or(Parents::Listed(Vec::new()), Parents::Unmoved);
        let mut kernel = Self { tier, index, below, shards, parents };
        if unmoves.is_none() {
            kernel.parents = Parents::Listed(kernel.list_moves_backward(entries as u32));
        }
        Ok(kernel)
    }

    /// A guess that suits games with a handful of moves in each position.
    pub fn costs(tier: T, has_unmoves: bool) -> Costs {
        const LISTED_BYTES_PER_ENTRY: f64 = 48.0;
        let size = tier.size();
        let list = if has_unmoves { 0.0 } else { LISTED_BYTES_PER_ENTRY * size.entries() as f64 };
        Costs {
            kernel_bytes: size.index_bytes + list,
            nodes_per_entry: 1.0,
            state_per_entry: 8.0,
            nanos_per_entry: 2000.0,
        }
    }

    fn list_moves_backward(&self, entries: u32) -> Vec<(u32, Link)> {
        let moves_of = |parent: u32| {
            let position = self.index.position(self.slot(parent));
            let links = position.map(|position| self.moves(&position, &mut |_, _| Code::DRAW).0);
            let backward = move |to: Link| (to.entry(), Link::new(parent, to.turn_passes()));
            links.into_iter().flatten().map(backward)
        };
        let mut moves: Vec<_> = (0..entries).into_par_iter().flat_map_iter(moves_of).collect();
        moves.par_sort_unstable();
        moves
    }

    fn slot(&self, entry: u32) -> Slot {
        let (entry, slots) = (u64::from(entry), self.index.slots());
        Slot { plane: (entry / slots) as usize, index: entry % slots }
    }

    fn entry(&self, slot: Slot) -> u32 {
        (slot.plane as u64 * self.index.slots() + slot.index) as u32
    }

    fn slot_of_node(&self, shard: usize, node: u32) -> Slot {
        let Shard { first, len, .. } = self.shards[shard];
        Slot { plane: (node / len) as usize, index: first + u64::from(node % len) }
    }

    fn child(&self, child: &T::Position, below: &mut impl FnMut(usize, Slot) -> Code) -> Child {
        let mut inside = None;
        let value = child.value(&mut |tier, stored| {
            if tier == self.tier {
                inside = Some(self.index.slot(stored));
                return Ok(Code::DRAW);
            }
            let table = self.below.iter().position(|(lower, _)| *lower == tier);
            let table = table.expect("`Tier::below` must list every tier that a move leads to");
            Ok(below(table, self.below[table].1.slot(stored)))
        });
        let value = value.expect("a position that a move leads to must have a value");
        inside.map_or(Child::Outside(Code::from(value).score()), Child::Inside)
    }

    /// The entries that a position's moves lead to, each once, and the best of its other moves.
    fn moves(
        &self,
        position: &T::Position,
        below: &mut impl FnMut(usize, Slot) -> Code,
    ) -> (Vec<Link>, Score) {
        let mut exit = position.ending().map_or(Score::WORST, |value| Code::from(value).score());
        let mut links = Vec::new();
        for child in position.moves().into_iter().map(|chosen| position.play(chosen)) {
            let turn_passes = child.side() != position.side();
            match self.child(&child, below) {
                Child::Inside(slot) => links.push(Link::new(self.entry(slot), turn_passes)),
                Child::Outside(score) if turn_passes => exit = exit.max(score.before_their_move()),
                Child::Outside(score) => exit = exit.max(score.before_own_move()),
            }
        }
        (distinct(links), exit)
    }

    fn parents(&self, slot: Slot) -> Vec<Link> {
        match &self.parents {
            Parents::Listed(moves) => {
                let entry = self.entry(slot);
                let from = &moves[moves.partition_point(|&(child, _)| child < entry)..];
                from.iter()
                    .take_while(|(child, _)| *child == entry)
                    .map(|&(_, link)| link)
                    .collect()
            }
            Parents::Unmoved(unmoves) => {
                let Some(child) = self.index.position(slot) else { return Vec::new() };
                let link = |parent: &T::Position| {
                    Link::new(self.entry(self.index.slot(parent)), parent.side() != child.side())
                };
                distinct(unmoves(&self.tier, &child).iter().map(link).collect())
            }
        }
    }
}

/// Mirror images share an entry, so two moves may be one link. Both ends must count it once.
fn distinct(mut links: Vec<Link>) -> Vec<Link> {
    links.sort_unstable();
    links.dedup();
    links
}

impl<T: Tier> Kernel for GenericKernel<T> {
    fn shards(&self) -> &[Shard] {
        &self.shards
    }

    fn seed(&self, shard: usize, below: &mut impl Lookup, seeds: &mut impl Seeds) {
        let mut below = |table, slot| Code::from(below.get(table, slot).value());
        for node in 0..self.shards[shard].nodes {
            if let Some(position) = self.index.position(self.slot_of_node(shard, node)) {
                let (links, exit) = self.moves(&position, &mut below);
                seeds.add(node, links.len() as u32, exit);
            }
        }
    }

    fn announce(&self, shard: usize, nodes: &[u32], outcome: Outcome, post: &mut impl Post) {
        for &node in nodes {
            post.entry(shard, node, outcome);
            for link in self.parents(self.slot_of_node(shard, node)) {
                let Slot { plane, index } = self.slot(link.entry());
                let home = self.shards.partition_point(|shard| shard.first <= index) - 1;
                let Shard { first, len, .. } = self.shards[home];
                let outcome = if link.turn_passes() { outcome.opposite() } else { outcome };
                post.hit(home, plane as u32 * len + (index - first) as u32, outcome);
            }
        }
    }

    fn absorb(&self, _: usize, _: &[u32], _: Outcome, _: &mut Hits) {}

    fn describe(&self, shard: usize, _: &mut [Code], weights: &mut [u8]) {
        for (node, weight) in (0..).zip(weights) {
            *weight = self.index.position(self.slot_of_node(shard, node)).is_some().into();
        }
    }
}
