//! With several jumps a turn: the nodes of a row that are worth seeding.
//!
//! Threatened positions in mid-turn outnumber the calm ones, and have no entries. One matters only
//! if a node has a jump to it, and on crowded boards nearly all its parents are short wins.

use std::ops::Range;

use super::KnightKernel;
use super::batch::{BATCH, Batch};
use super::layer::{Class, Layer};
use crate::base::Bits;

/// A bit for each node, from the row's first. The calm nodes with one jump left are all needed, and
/// may lack theirs.
#[derive(Default)]
pub struct Needed {
    words: Vec<u64>,
    row_start: u32,
}

impl Needed {
    /// Works down from the start of the turn, in the row that has this first layer.
    #[inline(always)]
    pub fn find(
        &mut self,
        kernel: &KnightKernel,
        bits: impl Bits,
        batch: &mut Batch,
        first: &Layer,
    ) {
        let ruleset = kernel.ruleset;
        let mut layers = [*first; 3];
        let layers = &mut layers[..ruleset.jumps as usize];
        for nth in 1..layers.len() {
            layers[nth] = layers[nth - 1].next(ruleset);
        }
        self.row_start = first.starts[0] as u32;
        self.words.clear();
        self.words.resize((layers[layers.len() - 1].end() - first.starts[0]) as usize / 64 + 1, 0);
        for [children, layer] in layers.array_windows().rev() {
            layer.for_each_class(
                bits,
                ruleset,
                #[inline(always)]
                |class| {
                    if class.holes.is_empty() || layer.left == ruleset.jumps {
                        self.add_all_but_short_wins(kernel, bits, batch, class, layer.left);
                    }
                    self.add_children(kernel, bits, class, children);
                },
            );
        }
    }

    /// Takes the next needed node out of a range, with those before it.
    #[inline(always)]
    pub fn next_in(&self, nodes: &mut Range<u32>) -> Option<u32> {
        while nodes.start < nodes.end {
            let at = nodes.start - self.row_start;
            let rest = self.words[at as usize / 64] >> (at % 64);
            if rest != 0 {
                nodes.start += rest.trailing_zeros();
                return nodes.next();
            }
            nodes.start += 64 - at % 64;
        }
        None
    }

    #[inline(always)]
    fn add_if(&mut self, node: u32, is_needed: bool) {
        let at = node - self.row_start;
        self.words[at as usize / 64] |= u64::from(is_needed) << (at % 64);
    }

    #[inline(always)]
    fn add_all_but_short_wins(
        &mut self,
        kernel: &KnightKernel,
        bits: impl Bits,
        batch: &mut Batch,
        class: &Class,
        left: u32,
    ) {
        let (mut choices, mut first) = (class.choices(), class.nodes.start);
        while batch.fill(bits, &class.row, &mut choices) {
            batch.mark_short_wins(kernel.ruleset, class.row.you, left);
            for (node, &mark) in (first..).zip(&batch.marks[..batch.len]) {
                self.add_if(node, mark == 0);
            }
            first += BATCH as u32;
        }
    }

    /// No child is a short win, or its parent would be one.
    #[inline(always)]
    fn add_children(
        &mut self,
        kernel: &KnightKernel,
        bits: impl Bits,
        class: &Class,
        children: &Layer,
    ) {
        let (edges, row, mut nodes) = (&kernel.edges, &children.row, class.nodes.clone());
        // From the calm, only a guard that leaves makes a threatened position.
        let quiet = edges.within(row.open());
        let jumps = if class.holes.is_empty() { quiet & edges.leaving(row.guards) } else { quiet };
        while let Some(node) = self.next_in(&mut nodes) {
            let me = class.set(bits, &kernel.unranker, node);
            for ends in edges.ends(edges.leaving(me) & jumps) {
                if children.holds(me ^ ends) {
                    self.add_if(children.node(bits, kernel.ranker, me ^ ends), true);
                }
            }
        }
    }
}
