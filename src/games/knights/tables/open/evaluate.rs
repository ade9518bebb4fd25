//! The value of any position, from the entries of open starts.

use std::ops::ControlFlow::{Break, Continue};

use crate::base::{Code, Result, Score, Value};
use crate::games::knights::generator::arena::{Arena, Node};

/// The value of an unfinished position. `stored` reads the entry of an open start.
pub fn value(
    arena: &Arena,
    node: Node,
    mut stored: impl FnMut(Node) -> Result<Code>,
) -> Result<Value> {
    if let Some(jumps) = (1..=node.left).find(|&jumps| arena.you_fall(node.me, node.you, jumps)) {
        return Ok(Value::Win(jumps));
    }
    if node.left == arena.jumps {
        return stored(node).map(Code::value);
    }
    let mut best = None;
    let outcome = arena.safe_turns(node, arena.jumps, &mut |step| {
        let code =
            if step.me.is_empty() { Ok(Code::DRAW) } else { stored(arena.after(node, &step)) };
        code.map_or_else(Break, |code| {
            best = best.max(Some(code.score().times(-1)));
            Continue(())
        })
    });
    outcome.break_value().map_or(Ok(()), Err)?;
    let score = best.map(|best| best.after_moves(node.left));
    Ok(score.unwrap_or_else(|| Score::loss(arena.holds_out(node))).value())
}
