//! Drawing a winning strategy out of a search.

use foldhash::HashMap;

use super::arena::{Node, Step, Turn};
use super::proof::{Answer, MOST_ANSWERS, WinProof};
use super::team::{Stopped, Team};
use super::worker::Worker;
use crate::base::Error;
use crate::game::{Rules, Side};
use crate::games::knights::Position;

/// The memory that each answer may take, while its map grows and is then written out.
const ANSWER_BYTES: u64 = 160;

struct Strategy<'a> {
    team: &'a Team<'a>,
    worker: Worker<'a>,
    /// The winner's turn in each position, and the depth within which it wins. All that such a
    /// turn leads to has a smaller depth, so no line can come round again.
    turns: HashMap<Node, (u32, Turn)>,
    most_turns: usize,
    /// The most knights a side in a position that is left to the tables.
    tables: u32,
}

/// The proof of a position that is won within `depth`. What the search has forgotten is searched again.
pub fn prove(
    team: &Team,
    position: &Position,
    winner: Side,
    depth: u32,
    memory: u64,
) -> Result<WinProof, Stopped> {
    let (arena, root) = (team.arena, Node::of(position, winner));
    let most_turns = MOST_ANSWERS.min((memory / ANSWER_BYTES) as usize);
    let mut strategy = Strategy {
        team,
        worker: Worker::new(team),
        turns: HashMap::default(),
        most_turns,
        tables: 0,
    };
    team.progress.begin("Writing the proof", None);
    if position.ending().is_none() && arena.win_at_once(root).is_none() {
        strategy.cover(root, depth)?;
    }
    let answer = |(node, (_, turn))| {
        Answer::new(&arena.position(node, winner), &arena.jumps_of(turn, winner))
    };
    let mut answers: Vec<_> = strategy.turns.into_iter().map(answer).collect();
    answers.sort_unstable();
    let tables = team.endings.digests()[..strategy.tables as usize].to_vec();
    Ok(WinProof { position: *position, winner, tables, answers })
}

impl Strategy<'_> {
    fn cover(&mut self, node: Node, depth: u32) -> Result<(), Stopped> {
        let arena = self.team.arena;
        if self.team.endings.hold(node) {
            self.tables = self.tables.max(node.me.count_ones());
            return Ok(());
        }
        if !node.attacking {
            let defences = arena.safe_turn_list(node);
            return (defences.iter())
                .try_for_each(|step| self.cover(arena.after(node, step), depth - node.left));
        }
        let (node, _) = arena.fold(node);
        if self.turns.get(&node).is_some_and(|&(covered, _)| covered <= depth) {
            return Ok(());
        }
        let found = self.worker.search(node, depth)?;
        let (Some(win), Some(step)) = (found.win, Step::replay(node, found.turn)) else {
            let cause = "the win could not be found again; delete the saved search and solve anew";
            return Err(self.team.fail(Error::Resources(cause.into())));
        };
        self.turns.insert(node, (win.depth.into(), found.turn));
        if self.turns.len() > self.most_turns {
            let most = self.most_turns;
            let mend = if most < MOST_ANSWERS { "raise --memory" } else { "build more tables" };
            let cause = format!("the proof needs over {most} answers; {mend}");
            return Err(self.team.fail(Error::Resources(cause)));
        }
        if self.turns.len().is_multiple_of(1024) {
            self.team.progress.detail(&format!("{} answers", self.turns.len()));
        }
        self.cover(arena.after(node, &step), u32::from(win.depth) - node.left)
    }
}
