//! Nodes in mid-turn that have no open move, so that seeding alone gives their value.
//!
//! With long turns most nodes are such, while most of their parents are short wins. So the few other
//! parents read them as exits, and they are never un-moved.

use std::hint::select_unpredictable;

use super::layer::Layer;
use crate::base::Score;
use crate::engine::counters::Seeds;
use crate::games::knights::Ruleset;

/// Stands for the value of a node that is left to the engine.
const OPEN: Score = Score::WORST;

/// Passes the nodes of one row on to the engine, and keeps the values of the foregone ones.
#[derive(Default)]
pub struct Foregone {
    /// By node, from the row's first.
    values: Vec<Score>,
    row_start: u32,
    /// The layer that is being seeded, unless it starts a turn. Its parents then lie in other rows.
    mid_turn: Option<MidTurn>,
}

/// The calm nodes of a layer, which come first, and their entries.
#[derive(Clone, Copy)]
struct MidTurn {
    first_node: u32,
    calm: u32,
    plane: usize,
    first_entry: u32,
}

impl Foregone {
    #[inline(always)]
    pub fn enter_layer(&mut self, ruleset: Ruleset, layer: &Layer, first_entry: u32) {
        let (first_node, calm) = (layer.starts[0] as u32, layer.lens[0] as u32);
        let plane = layer.left as usize - 1;
        if layer.left == 1 {
            self.row_start = first_node;
        }
        let mid_turn = MidTurn { first_node, calm, plane, first_entry };
        self.mid_turn = (layer.left < ruleset.jumps).then_some(mid_turn);
        let len = layer.end() as usize - self.row_start as usize;
        if self.mid_turn.is_some() && self.values.len() < len {
            self.values.resize(len, OPEN);
        }
    }

    /// See [`Seeds::add`].
    #[inline(always)]
    pub fn add(&mut self, seeds: &mut impl Seeds, node: u32, open_moves: u32, exit: Score) {
        let Some(layer) = self.mid_turn else { return seeds.add(node, open_moves, exit) };
        let value = if open_moves == 0 { exit } else { OPEN };
        self.values[(node - self.row_start) as usize] = value;
        if value == OPEN {
            seeds.add(node, open_moves, exit);
        } else if node - layer.first_node < layer.calm {
            seeds.foregone(layer.plane, layer.first_entry + (node - layer.first_node), value);
        }
    }

    /// Whether a jump to a node that has been added is open, and otherwise its worth as an exit.
    #[inline(always)]
    pub fn jump_to(&self, child: u32) -> (bool, Score) {
        let value = self.values[(child - self.row_start) as usize];
        (value == OPEN, select_unpredictable(value == OPEN, Score::WORST, value.before_own_move()))
    }
}
