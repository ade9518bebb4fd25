//! Drawing each side's defence out of a search, for the proof of a draw or of a bound.
//!
//! A fortress has its answers already. For a bound they are found a turn at a time, so that a
//! position is met first where it must hold longest, and needs just one answer.

use std::io::Write;

use foldhash::HashMap;

use super::draws::Fortress;
use super::proof::{Answer, Draft, Header, Hold, Horizon};
use super::team::{Stopped, Team};
use super::worker::Worker;
use crate::base::Error;
use crate::game::Side;
use crate::games::knights::Position;
use crate::games::knights::generator::arena::{Node, Step, Turn};

/// The memory that each position may take in the map of those that have been met, while it grows.
const MET_BYTES: u64 = 112;
/// The same in a list of those that wait for an answer.
const WAITING_BYTES: u64 = 48;

struct Defence<'a> {
    team: &'a Team<'a>,
    worker: Worker<'a>,
    writer: &'a mut Draft<dyn Write>,
    /// The turns for which each of the defender's positions is, or will be, answered.
    met: HashMap<Node, u32>,
    most_met: usize,
    most_waiting: usize,
    /// The most knights a side in a position that is left to the tables.
    tables: u32,
}

/// Drafts the proof that nobody wins within the horizon, in any amount of memory.
///
/// `fortresses` are those against White and against Black. What the search has forgotten is
/// searched again.
pub fn prove(
    team: &Team,
    position: &Position,
    horizon: Horizon,
    fortresses: [Option<&Fortress>; 2],
    memory: u64,
    writer: &mut Draft<dyn Write>,
) -> Result<Header, Stopped> {
    let turns = horizon.turns();
    let mut defence = Defence::new(team, writer, turns.unwrap_or(1), memory);
    team.progress.begin("Writing the proof", None);
    defence.copy(fortresses.into_iter().flatten())?;
    // The side that is not to move comes first: its defender's first position has the most turns.
    for attacker in [position.side.opponent(), position.side] {
        let root = Node::of(position, attacker);
        if fortresses[attacker as usize].is_none() && !defence.needs_no_answer(root) {
            defence.start(root, turns.ok_or_else(|| defence.lost())?)?;
        }
    }
    let digests = team.endings.digests()[..defence.tables as usize].to_vec();
    Ok(writer.header_of_no_win(*position, horizon, digests))
}

/// Adds the defence against one side alone, for so many turns.
pub fn add(
    team: &Team,
    root: Node,
    turns: u32,
    memory: u64,
    writer: &mut Draft<dyn Write>,
) -> Result<(), Stopped> {
    Defence::new(team, writer, turns, memory).start(root, turns)
}

impl<'a> Defence<'a> {
    fn new(team: &'a Team<'a>, writer: &'a mut Draft<dyn Write>, turns: u32, memory: u64) -> Self {
        Self {
            team,
            worker: Worker::new(team),
            writer,
            met: HashMap::default(),
            most_met: (memory / 2 / MET_BYTES) as usize,
            most_waiting: (memory / 2 / WAITING_BYTES / u64::from(turns)) as usize,
            tables: 0,
        }
    }

    /// Where two fortresses share a position, the answer of either serves both.
    fn copy<'f>(&mut self, fortresses: impl Iterator<Item = &'f Fortress>) -> Result<(), Stopped> {
        let mut answers = Vec::new();
        for fortress in fortresses {
            self.tables = self.tables.max(fortress.tables);
            answers.extend(&fortress.answers);
        }
        answers.sort_unstable_by_key(|&&(node, _): &&(Node, Turn)| node);
        answers.dedup_by_key(|(node, _)| *node);
        answers.into_iter().try_for_each(|&(node, turn)| self.write(node, turn, Horizon::FOREVER))
    }

    fn start(&mut self, root: Node, turns: u32) -> Result<(), Stopped> {
        let mut waiting = Vec::new();
        if root.attacking {
            self.meet_attacks(root, turns, &mut waiting);
        } else {
            self.meet(root, turns, &mut waiting);
        }
        self.answer(waiting, turns - u32::from(root.attacking))
    }

    /// Answers positions of the defender that must hold for so many turns, and all that follow.
    fn answer(&mut self, mut nodes: Vec<Node>, turns: u32) -> Result<(), Stopped> {
        let Some(horizon) = Horizon::of(turns).filter(|_| !nodes.is_empty()) else { return Ok(()) };
        let (arena, mut waiting) = (self.team.arena, Vec::new());
        nodes.sort_unstable();
        for node in nodes {
            let found = self.worker.search(node, node.left + (2 * turns - 1) * arena.jumps)?;
            if found.win.is_some() {
                return Err(self.lost());
            }
            let step = Step::made(node, found.turn);
            self.write(node, step.turn, horizon)?;
            self.meet_attacks(arena.after(node, &step), turns, &mut waiting);
            if waiting.len() >= self.most_waiting {
                self.answer(std::mem::take(&mut waiting), turns - 1)?;
            }
        }
        self.answer(waiting, turns - 1)
    }

    fn meet_attacks(&mut self, node: Node, turns: u32, waiting: &mut Vec<Node>) {
        let arena = self.team.arena;
        // The checker finds the answers for the last turn by itself.
        if turns > 2 && !self.needs_no_answer(node) {
            for step in arena.safe_turn_list(node) {
                self.meet(arena.after(node, &step), turns - 1, waiting);
            }
        }
    }

    fn meet(&mut self, node: Node, turns: u32, waiting: &mut Vec<Node>) {
        let (node, _) = self.team.arena.fold(node);
        if turns < 2 || self.needs_no_answer(node) || self.met.get(&node) >= Some(&turns) {
            return;
        }
        // A position that is forgotten is answered twice, which costs least near the horizon.
        if self.met.len() >= self.most_met {
            let fewest = self.met.values().copied().min();
            self.met.retain(|_, turns| Some(*turns) > fewest);
        }
        self.met.insert(node, turns);
        waiting.push(node);
    }

    /// Whether the board is bare, or the position is left to the tables.
    fn needs_no_answer(&mut self, node: Node) -> bool {
        let is_held = self.team.endings.hold(node);
        if is_held {
            self.tables = self.tables.max(node.me.count());
        }
        is_held || node.me.is_empty()
    }

    fn write(&mut self, node: Node, turn: Turn, horizon: Horizon) -> Result<(), Stopped> {
        let (team, arena) = (self.team, self.team.arena);
        let jumps = arena.jumps_of(turn, Side::White);
        let answer = Answer::new(&arena.position(node, Side::White), &jumps);
        self.writer.add(Hold { answer, horizon }).map_err(|error| team.fail(error))?;
        if self.writer.answers().is_multiple_of(1024) {
            team.progress.detail(&format!("{} answers", self.writer.answers()));
        }
        Ok(())
    }

    fn lost(&self) -> Stopped {
        let cause = "the defence could not be found again; delete the saved search and solve anew";
        self.team.fail(Error::Resources(cause.into()))
    }
}
