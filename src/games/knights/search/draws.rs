//! Proving that a side never wins, however long play goes on.
//!
//! No search of bounded depth can show that. A **fortress** does: a set of positions that holds
//! every safe turn of the attacker and one of the defender, so that play need never leave it.

use std::ops::ControlFlow::{Break, Continue};

use foldhash::HashSet;

use super::team::{Stopped, Team};
use super::worker::Worker;
use crate::games::knights::generator::arena::{Node, Step, Turn};

/// The memory that each position of a fortress may take, while its set grows.
pub const NODE_BYTES: u64 = 128;

/// A strategy with which the defender never loses.
#[derive(Default)]
pub struct Fortress {
    /// The defender's turn in each of its positions. If it moves at the root, that comes first.
    pub answers: Vec<(Node, Turn)>,
    /// The most knights a side in a position that is left to the tables.
    pub tables: u32,
}

/// Looks for a fortress of up to `most` positions around the root.
///
/// The defender plays turns that hold out for `turns` turns. If that is too short a view, some
/// position turns out to be lost, and the answer is `None`, which proves nothing.
pub fn fortress(
    team: &Team,
    worker: &mut Worker,
    root: Node,
    turns: u32,
    most: usize,
) -> Result<Option<Fortress>, Stopped> {
    let arena = &team.arena;
    let (mut inside, mut pending) = (HashSet::from_iter([arena.fold(root).0]), vec![root]);
    let mut fortress = Fortress::default();
    while let Some(node) = pending.pop() {
        let steps = if team.endings.hold(node) {
            if worker.look_up(node)?.is_some() {
                return Ok(None);
            }
            fortress.tables = fortress.tables.max(node.me.count());
            continue;
        } else if node.attacking {
            arena.safe_turn_list(node)
        } else {
            let Some(step) = defence(team, worker, node, turns, &inside)? else { return Ok(None) };
            fortress.answers.push((node, step.turn));
            vec![step]
        };
        worker.count_work(steps.len())?;
        if inside.len() + steps.len() > most {
            return Err(Stopped);
        }
        let children = steps.iter().map(|step| arena.fold(arena.after(node, step)).0);
        pending.extend(children.filter(|&child| child.me.any() && inside.insert(child)));
    }
    Ok(Some(fortress))
}

/// A safe turn that needs no new position, or else one that holds out.
fn defence(
    team: &Team,
    worker: &mut Worker,
    node: Node,
    turns: u32,
    inside: &HashSet<Node>,
) -> Result<Option<Step>, Stopped> {
    let (arena, mut tried) = (&team.arena, 0);
    let known = arena.safe_turns(node, arena.jumps, &mut |step| {
        tried += 1;
        let stays = step.me.is_empty() || inside.contains(&arena.fold(arena.after(node, &step)).0);
        if stays { Break(step) } else { Continue(()) }
    });
    worker.count_work(tried)?;
    if let Break(step) = known {
        return Ok(Some(step));
    }
    let found = worker.search(node, node.left + (2 * turns - 1) * arena.jumps)?;
    Ok(found.win.is_none().then(|| Step::made(node, found.turn)))
}
