//! A panel before its first pass: which rows it has, and what is settled from the outset.
//!
//! A position in which the mover attacks a goal that is not held is won at once, so it needs no
//! place. Most pairs of sets are such, and whole runs of rows are passed over by their goals alone.

use super::jump::Settled;
use super::panel::Panel;
use super::rows::{ABSENT, Directory};
use super::rules::{Prospects, Tactics};
use super::sets::Sets;
use super::state::Layer;
use super::vector::Lanes;
use crate::base::{CpuPath, ones};

/// The layers of a panel, with no children yet, and the wins in two jumps of each.
pub fn parents(
    cpu: CpuPath,
    sets: &Sets,
    (panel, tactics): (&Panel, &dyn Tactics),
    jumps: usize,
) -> (Vec<Layer>, Vec<Settled>) {
    let empty = |_| Layer { open: vec![Lanes::NONE; ABSENT], ..Layer::default() };
    let mut layers: Vec<_> = (0..jumps).map(empty).collect();
    let mut wins: Vec<_> = (0..jumps).map(|_| Settled::default()).collect();
    let (mut rows, mut movers, mut undecided) = ([0; 64], [0; 64], [Lanes::NONE; 64]);
    let mut prospects = [Prospects::default(); 64];
    cpu.call(
        #[inline(always)]
        |_| {
            for (word, &attacked) in sets.attacked_by_all.iter().enumerate() {
                if attacked & !panel.bounds.held != 0 {
                    continue;
                }
                let mut len = 0;
                for row in 64 * word..64 * word + 64 {
                    let mover = sets.squares[row];
                    let lanes =
                        panel.holding(sets.goals[row].attacked).without(panel.on_any(mover));
                    (rows[len], movers[len], undecided[len]) = (row as u32, mover, lanes);
                    len += usize::from(lanes.any() & (mover != 0));
                }
                tactics.prospects(&movers[..len], &mut prospects[..len]);
                for (nth, (layer, wins)) in layers.iter_mut().zip(&mut wins).enumerate() {
                    for at in 0..len {
                        let mut open = undecided[at];
                        if nth + 1 == jumps {
                            open &= prospects[at].starts_turn;
                        }
                        if nth > 0 {
                            wins.push(rows[at], open & prospects[at].wins_in_two);
                            open = open.without(prospects[at].wins_in_two);
                        }
                        if open.any() {
                            layer.parents.push(rows[at]);
                            layer.open.push(open);
                        }
                    }
                }
            }
        },
    );
    layers.iter_mut().for_each(|layer| layer.live = layer.open.len() - ABSENT);
    (layers, wins)
}

/// Gives a layer its children, and returns their safe lanes. After the last jump of a turn, which
/// is the one that has `tactics`, those where the waiting side wins at once are not safe.
pub fn children(
    cpu: CpuPath,
    sets: &Sets,
    (panel, tactics): (&Panel, Option<&dyn Tactics>),
    directory: &mut Directory,
    layer: &mut Layer,
) -> Vec<Lanes> {
    layer.capturable = panel.men_on.to_vec();
    let (mut safe, mut movers) = (vec![Lanes::NONE; ABSENT], [0; 64]);
    let mut survivals = [panel.used; 64];
    cpu.call(
        #[inline(always)]
        |_| {
            layer.children = directory.neighbours_of(sets, &layer.parents);
            for [number, bits] in &mut layer.children.0 {
                let len = bits.count_ones() as usize;
                if let Some(tactics) = tactics {
                    for (mover, bit) in movers.iter_mut().zip(ones(*bits)) {
                        *mover = sets.squares[64 * *number as usize + bit];
                    }
                    tactics.survivals(&movers[..len], &mut survivals[..len]);
                }
                for (bit, &lanes) in ones(*bits).zip(&survivals) {
                    if lanes.any() {
                        safe.push(lanes);
                    } else {
                        *bits ^= 1 << bit;
                    }
                }
            }
        },
    );
    layer.children.0.retain(|&[_, bits]| bits != 0);
    safe
}
