//! Which questions to ask, and in what order: one turn deeper each time, for each side.

use std::sync::OnceLock;

use super::budget::Budget;
use super::draws;
use super::draws::{Fortress, NODE_BYTES};
use super::memo::Win;
use super::solution::Solution;
use super::team::{Stopped, Team};
use super::worker::{Finding, Worker};
use crate::base::Value;
use crate::game::{Rules, Side};
use crate::games::knights::Position;
use crate::games::knights::generator::arena::{Node, Turn};

/// Questions are put to one thread until they have cost this much, since threads take time to start.
const WORK_ALONE: u64 = 2000;
/// The work that a fortress may take besides its share.
const FORTRESS_WORK: u64 = 1000;

/// The jumps of both sides until one side has played so many turns, the current one included.
pub fn depth_of_turns(position: &Position, side: Side, turns: u32) -> u32 {
    let later_turns = 2 * (turns - 1) + u32::from(side != position.side);
    position.jumps_left + later_turns * position.jumps
}

/// What is known of one side's chances.
#[derive(Clone, Copy)]
struct Chances {
    side: Side,
    /// It is proved never to win.
    hopeless: bool,
    /// How many turns ahead its opponent looks while building a fortress.
    foresight: Option<u32>,
}

/// The state of a search of one position, whose mover cannot win within the turn.
pub struct Deepening<'a> {
    team: &'a Team<'a>,
    position: Position,
    budget: Budget,
    /// Where the fortresses against White and against Black are kept, for a proof.
    fortresses: &'a [OnceLock<Fortress>; 2],
    workers: Vec<Worker<'a>>,
    solution: Solution,
}

impl<'a> Deepening<'a> {
    pub fn new(
        team: &'a Team<'a>,
        position: Position,
        budget: Budget,
        fortresses: &'a [OnceLock<Fortress>; 2],
    ) -> Self {
        let workers = (0..budget.threads).map(|_| Worker::new(team)).collect();
        let (mut turn, mut now) = (Vec::new(), position);
        while let Some(&jump) =
            now.moves().first().filter(|_| turn.len() < position.jumps_left as usize)
        {
            turn.push(jump);
            now = now.play(jump);
        }
        let solution = Solution {
            value: None,
            distance_exact: false,
            turns_searched: 0,
            turn,
            positions: 0,
            stopped: false,
        };
        Self { team, position, budget, fortresses, workers, solution }
    }

    /// Searches up to this many turns of each side.
    pub fn run(mut self, most_turns: u32) -> Solution {
        let stopped = self.deepen(most_turns).is_err();
        Solution { stopped, positions: self.work(), ..self.solution }
    }

    fn deepen(&mut self, most_turns: u32) -> Result<(), Stopped> {
        let mover = self.position.side;
        let mut sides = [mover, mover.opponent()].map(|side| Chances {
            side,
            hopeless: false,
            foresight: None,
        });
        let (mut last_cost, mut all_costs) = (0, 0);
        for turns in 1..=most_turns {
            let before = self.work();
            for Chances { side, .. } in sides.into_iter().filter(|chances| !chances.hopeless) {
                let depth = depth_of_turns(&self.position, side, turns);
                let found = self.ask(side, depth, format!("A win for {side} by turn {turns}"))?;
                if let Some(win) = found.win {
                    self.solution.turns_searched = turns;
                    return self.shorten(side, win, found.turn);
                }
            }
            self.solution.turns_searched = turns;
            // Once a turn more costs little more, the search is running out of new positions.
            let cost = self.work() - before;
            all_costs += cost;
            if cost <= 2 * last_cost {
                // Where turns have come to cost next to nothing, the share must still grow.
                let share = all_costs.max(2 * cost);
                for chances in sides.iter_mut().filter(|chances| !chances.hopeless) {
                    self.seek_fortress(chances, turns, share + FORTRESS_WORK)?;
                }
            }
            if sides.iter().all(|chances| chances.hopeless) {
                self.solution.value = Some(Value::Draw);
                break;
            }
            last_cost = cost;
        }
        Ok(())
    }

    /// Asks for a quicker win, until there is none.
    fn shorten(&mut self, winner: Side, mut win: Win, mut turn: Turn) -> Result<(), Stopped> {
        let Position { jumps, jumps_left, side: mover, .. } = self.position;
        let mut distance = u32::MAX;
        loop {
            if u32::from(win.distance) < distance {
                distance = win.distance.into();
                let value = if winner == mover { Value::Win } else { Value::Loss };
                self.solution.value = Some(value(distance));
                if winner == mover {
                    self.choose(turn);
                }
            }
            // A win that needs the first jump of a turn could only be bettered a whole turn sooner.
            let depth = u32::from(win.depth);
            let quicker = match (depth - jumps_left - 1) % jumps {
                0 => Finding::default(),
                _ => self.ask(
                    winner,
                    depth - 1,
                    format!("A win for {winner} by jump {}", depth - 1),
                )?,
            };
            let Some(quicker_win) = quicker.win else {
                self.solution.distance_exact = distance == depth;
                return Ok(());
            };
            (win, turn) = (quicker_win, quicker.turn);
        }
    }

    fn ask(&mut self, attacker: Side, depth: u32, stage: String) -> Result<Finding, Stopped> {
        let threads = if self.work() < WORK_ALONE { 1 } else { self.workers.len() };
        let root = Node::of(&self.position, attacker);
        let found = self.team.ask(&mut self.workers[..threads], stage, |worker, reports| {
            let attacks_at = if root.attacking { depth } else { depth - root.left };
            worker.shown_depth = if reports { attacks_at } else { 0 };
            let found = worker.search(root, depth);
            worker.shown_depth = 0;
            found
        })?;
        if !root.attacking && found.win.is_none() {
            self.choose(found.turn);
        }
        Ok(found)
    }

    fn seek_fortress(
        &mut self,
        chances: &mut Chances,
        turns: u32,
        work: u64,
    ) -> Result<(), Stopped> {
        let (team, worker) = (self.team, &mut self.workers[0]);
        let root = Node::of(&self.position, chances.side);
        // An attempt that ran out of work is taken up with the same foresight, to reuse its searches.
        let foresight = *chances.foresight.get_or_insert(turns);
        team.progress.begin(&format!("A fortress against {}", chances.side), None);
        worker.most_work = worker.work + work;
        let most = (self.budget.positions / NODE_BYTES) as usize;
        let outcome = draws::fortress(team, worker, root, foresight, most);
        worker.most_work = u64::MAX;
        match outcome {
            Ok(Some(fortress)) => {
                chances.hopeless = true;
                if !root.attacking {
                    self.choose(fortress.answers[0].1);
                }
                self.fortresses[chances.side as usize].get_or_init(|| fortress);
            }
            Ok(None) => chances.foresight = None,
            Err(Stopped) => team.poll()?,
        }
        Ok(())
    }

    fn choose(&mut self, turn: Turn) {
        self.solution.turn = self.team.arena.jumps_of(turn, self.position.side);
    }

    fn work(&self) -> u64 {
        self.workers.iter().map(|worker| worker.work).sum()
    }
}
