//! Drawing a winning strategy out of a search.

use foldhash::HashMap;

use super::proof::{Answer, MOST_ANSWERS, WinProof};
use super::team::{Stopped, Team};
use super::worker::{READER_BYTES, Worker};
use crate::base::Error;
use crate::game::{Rules, Side};
use crate::games::knights::Position;
use crate::games::knights::generator::arena::{Node, Step, Turn};
use crate::store::Reader;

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
    /// Reads the tables, if they are only to choose the answers.
    guide: Option<Reader>,
}

/// The proof of a position that is won within `depth`. What the search has forgotten is searched again.
pub fn prove(
    team: &Team,
    position: &Position,
    winner: Side,
    depth: u32,
    memory: u64,
    spell_out: bool,
) -> Result<WinProof, Stopped> {
    let (arena, root) = (team.arena, Node::of(position, winner));
    let most_turns = MOST_ANSWERS.min((memory / ANSWER_BYTES) as usize);
    let mut strategy = Strategy {
        team,
        worker: Worker::new(team),
        turns: HashMap::default(),
        most_turns,
        tables: 0,
        guide: spell_out.then(|| Reader::new(READER_BYTES)),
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
        let is_held = self.team.endings.hold(node);
        if is_held && self.guide.is_none() {
            self.tables = self.tables.max(node.me.count());
            return Ok(());
        }
        if !node.attacking {
            let defences = arena.safe_turn_list(node);
            return (defences.iter()).try_for_each(|step| {
                self.cover(arena.after(node, step), depth.saturating_sub(node.left))
            });
        }
        let (node, _) = arena.fold(node);
        if self.turns.get(&node).is_some_and(|&(covered, _)| covered <= depth || is_held) {
            return Ok(());
        }
        let Some((depth, step)) = self.answer(node, depth)? else {
            let cause = "the win could not be found again; delete the saved search and solve anew";
            return Err(self.team.fail(Error::Resources(cause.into())));
        };
        self.turns.insert(node, (depth, step.turn));
        if self.turns.len() > self.most_turns {
            let most = self.most_turns;
            let mend = if most < MOST_ANSWERS { "raise --memory" } else { "build more tables" };
            let cause = format!("the proof needs over {most} answers; {mend}");
            return Err(self.team.fail(Error::Resources(cause)));
        }
        if self.turns.len().is_multiple_of(1024) {
            self.team.progress.detail(&format!("{} answers", self.turns.len()));
        }
        self.cover(arena.after(node, &step), depth.saturating_sub(node.left))
    }

    /// A winning turn, and the depth within which it wins.
    fn answer(&mut self, node: Node, depth: u32) -> Result<Option<(u32, Step)>, Stopped> {
        let (team, arena) = (self.team, &self.team.arena);
        let Some(reader) = self.guide.as_mut().filter(|_| team.endings.hold(node)) else {
            let found = self.worker.search(node, depth)?;
            return Ok(found.win.map(|win| win.depth.into()).zip(Step::replay(node, found.turn)));
        };
        team.progress.go_on().map_err(|error| team.fail(error))?;
        let mut wins = Vec::new();
        for step in arena.safe_turn_list(node).into_iter().filter(|step| step.me.any()) {
            let distance = team.endings.distance(arena, arena.after(node, &step), reader);
            wins.extend(
                distance.map_err(|error| team.fail(error))?.map(|it| (it + node.left, step)),
            );
        }
        // Of the quickest wins, that with the fewest defences to answer keeps the proof small.
        let quickest = wins.iter().map(|win| win.0).min();
        let unanswered = |(_, step): &(u32, Step)| {
            let defender = arena.after(node, step);
            let next =
                arena.safe_turn_list(defender).into_iter().map(|it| arena.after(defender, &it));
            next.filter(|&next| !self.turns.contains_key(&arena.fold(next).0)).count()
        };
        Ok(wins.into_iter().filter(|win| Some(win.0) == quickest).min_by_key(unanswered))
    }
}
