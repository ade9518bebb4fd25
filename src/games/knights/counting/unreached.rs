//! Finding what play can reach, by way of the few positions that it cannot.
//!
//! Half of the legal positions have the wrong parity. Nearly all the others come by a capture from
//! a reached position of the tier above. That is in doubt only where no two empty squares are a
//! jump apart, or where an unreached position has a capture that leads there. So moves are played
//! out only among those, and in the top tier, where all is in doubt but the start.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::node::{LIGHT, Node};
use super::node_set::{NodeSet, Row, open_to_me};
use crate::base::{AnyBits, Bits, CpuPath, Progress, Result, share};
use crate::game::Tier;
use crate::games::knights::tables::subsets::{count_subsets, subsets};
use crate::games::knights::{KnightTier, Ruleset, Squares, leaps, squares};

const JOBS_A_BATCH: usize = 256;

/// What play reaches of one tier.
pub struct ReachedTier {
    pub tier: KnightTier,
    /// That of the start.
    parity: u32,
    /// The nodes of that parity that it does not reach, or during the search has not yet reached.
    unreached: NodeSet,
}

impl ReachedTier {
    #[inline(always)]
    pub fn holds(&self, bits: impl Bits, node: Node) -> bool {
        node.parity() == self.parity && !self.unreached.has(self.unreached.place(bits, node))
    }

    /// How many nodes of a row it reaches. Your set must be no greater than its mirror image.
    pub fn len_of(&self, bits: impl Bits, row @ (phase, you): Row) -> u64 {
        let (open, knights) = (open_to_me(self.tier.board, you), self.tier.knights);
        let fewest_light = self.parity ^ Node { me: Squares::NONE, you, phase }.parity();
        let ways = |light| {
            count_subsets(open & LIGHT, light) * count_subsets(open & !LIGHT, knights - light)
        };
        (fewest_light..=knights).step_by(2).map(ways).sum::<u64>()
            - self.unreached.len_of(bits, row)
    }

    /// Searches the tier of the start, or else the one below a tier that has been searched.
    pub fn search(
        tier: KnightTier,
        start: Node,
        above: Option<&Self>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        progress.begin(&format!("playing through {}", tier.name()), None);
        let reached = Self { tier, parity: start.parity(), unreached: NodeSet::new(tier) };
        let ruleset = Ruleset { board: tier.board, jumps: tier.jumps };
        let (pending, cpu) = (NodeSet::new(tier), CpuPath::chosen()?);
        let search = Search { reached: &reached, pending, ruleset, cpu, progress };
        match above {
            Some(above) => search.begin_below(above)?,
            None => search.begin_at(start)?,
        }
        search.play_out()?;
        drop(search);
        Ok(reached)
    }
}

struct Search<'a> {
    reached: &'a ReachedTier,
    /// The nodes that were in doubt, have been reached, and have jumps yet to be played.
    pending: NodeSet,
    ruleset: Ruleset,
    cpu: CpuPath,
    progress: &'a dyn Progress,
}

impl Search<'_> {
    fn begin_at(&self, start: Node) -> Result<()> {
        let KnightTier { board, knights, .. } = self.reached.tier;
        self.each(
            self.pending.rows(),
            #[inline(always)]
            |bits, (phase, you)| {
                for me in subsets(open_to_me(board, you), knights) {
                    self.doubt(bits, Node { me, you, phase });
                }
            },
        )?;
        self.reach(AnyBits::default(), start);
        Ok(())
    }

    fn begin_below(&self, above: &ReachedTier) -> Result<()> {
        let KnightTier { board, jumps, knights, .. } = self.reached.tier;
        let mut scattered = Vec::new();
        add_scattered(
            Squares::NONE,
            board.all(),
            board.all().count() - 2 * knights,
            &mut scattered,
        );
        self.each(
            scattered.into_iter(),
            #[inline(always)]
            |bits, empty: Squares| {
                let (at_home, held) = (board.home() & !empty, board.all() & !empty);
                let Some(others) = knights.checked_sub(at_home.count()) else { return };
                for me in subsets(board.middle() & !empty, others).map(|others| at_home | others) {
                    for phase in 0..2 * jumps {
                        self.doubt(bits, Node { me, you: held & !me, phase });
                    }
                }
            },
        )?;
        self.each(
            above.unreached.rows(),
            #[inline(always)]
            |bits, row| {
                for node in above.unreached.nodes(bits, row, false) {
                    node.children(self.ruleset, node.you, |child| self.doubt(bits, child));
                }
            },
        )?;
        self.each(
            self.pending.rows(),
            #[inline(always)]
            |bits, row| self.settle_by_parents(bits, row, above),
        )
    }

    /// Reaches each node of a row that is in doubt and has a reached parent.
    #[inline(always)]
    fn settle_by_parents(&self, bits: impl Bits, row: Row, above: &ReachedTier) {
        for node in self.reached.unreached.nodes(bits, row, false) {
            let is_reached = node.any_parent(
                self.ruleset,
                #[inline(always)]
                |parent| {
                    let is_above = parent.you.count() == above.tier.knights;
                    if is_above { above } else { self.reached }.holds(bits, parent)
                },
            );
            if is_reached {
                self.reach(bits, node);
            }
        }
    }

    /// Sweeps the tier until no jump leads from a reached node to one in doubt.
    fn play_out(&self) -> Result<()> {
        let goes_on = AtomicBool::new(true);
        while goes_on.swap(false, Relaxed) {
            self.each(
                self.pending.rows(),
                #[inline(always)]
                |bits, row| {
                    if self.play_row(bits, row) {
                        goes_on.store(true, Relaxed);
                    }
                },
            )?;
        }
        Ok(())
    }

    /// Plays the quiet jumps of a row's pending nodes, and tells whether any reached a new one.
    ///
    /// The children lie all over memory, so each step fetches ahead for the next.
    #[inline(always)]
    fn play_row(&self, bits: impl Bits, row: Row) -> bool {
        let (unreached, nodes) = (&self.reached.unreached, self.pending.nodes(bits, row, true));
        let mut children = Vec::with_capacity(16 * nodes.len());
        for node in nodes {
            node.children(
                self.ruleset,
                open_to_me(self.ruleset.board, node.you) & !node.me,
                #[inline(always)]
                |child| {
                    let place = unreached.place(bits, child);
                    unreached.prefetch(place);
                    children.push((child, place));
                },
            );
        }
        children.retain(|&(_, place)| unreached.has(place));
        children.iter().for_each(|&(_, place)| self.pending.prefetch(place));
        for &(child, _) in &children {
            self.reach(bits, child);
        }
        !children.is_empty()
    }

    #[inline(always)]
    fn doubt(&self, bits: impl Bits, node: Node) {
        if node.parity() == self.reached.parity {
            self.reached.unreached.set(bits, node, true);
        }
    }

    /// Threads may reach a node at once. At worst its jumps are then played twice.
    #[inline(always)]
    fn reach(&self, bits: impl Bits, node: Node) {
        self.reached.unreached.set(bits, node, false);
        self.pending.set(bits, node, true);
    }

    /// Does every job on the pool's threads, as compiled for this processor.
    fn each<Job>(
        &self,
        jobs: impl Iterator<Item = Job> + Send,
        work: impl Fn(AnyBits, Job) + Sync,
    ) -> Result<()> {
        let run = |(): &mut (), job| {
            self.cpu.call(
                #[inline(always)]
                |bits| work(bits, job),
            );
            Ok(1)
        };
        share(jobs, JOBS_A_BATCH, self.progress, || (), run).map(drop)
    }
}

/// Adds each set that has `more` of the open squares besides, of which no two are a jump apart.
fn add_scattered(set: Squares, mut open: Squares, more: u32, sets: &mut Vec<Squares>) {
    if more == 0 {
        return sets.push(set);
    }
    // Of two squares that are a jump apart, at most one can be taken. That bounds what may follow.
    let (mut unpaired, mut room) = (open, 0);
    while let Some(square) = squares(unpaired).next() {
        unpaired ^= square | (leaps(square) & unpaired).lowest();
        room += 1;
    }
    for square in squares(if room < more { Squares::NONE } else { open }) {
        open ^= square;
        add_scattered(set | square, open & !leaps(square), more - 1, sets);
    }
}
