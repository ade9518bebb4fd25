//! A search from start to end: its options, its files and its answer.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::budget::Budget;
use super::checkpoint::Checkpoint;
use super::deepening::{Deepening, depth_of_turns};
use super::draws::Fortress;
use super::endings::Endings;
use super::memo::Memo;
use super::proof::{Horizon, NoWinWriter};
use super::team::{Stopped, Team};
use super::{defence, strategy};
use crate::base::{CpuPath, Error, Progress, Result, Value};
use crate::game::Rules;
use crate::games::knights::generator::arena::{Arena, Node};
use crate::games::knights::{Jump, Position};
use crate::store::Reader;

/// The most turns of each side that a search looks ahead.
pub const MOST_TURNS: u32 = 100;

/// The limits of a search.
#[derive(Clone, Debug)]
pub struct Options {
    /// The turns of each side to look ahead, the current one included.
    pub turns: u32,
    /// When to stop, if there is no answer by then.
    pub time: Option<Duration>,
    /// The most threads to use.
    pub threads: usize,
    /// The cap on memory in bytes, of which only what is needed is used. 32 MiB is always enough
    /// where there are no tables.
    pub memory: u64,
    /// The folder of the tables at which to stop.
    pub tables: Option<PathBuf>,
    /// Whether the proof of a win goes on where the tables begin, and so needs none.
    pub spell_out: bool,
    /// The file in which to save the search, and from which to go on.
    pub state: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            turns: MOST_TURNS,
            time: None,
            threads: 1,
            memory: 64 << 20,
            tables: None,
            spell_out: false,
            state: None,
        }
    }
}

/// What a search has proved, and a turn to play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The value for the side to move, if it is proved. Its distance is an upper bound.
    pub value: Option<Value>,
    /// Whether that distance is proved to be the true one.
    pub distance_exact: bool,
    /// Within this many turns of its own, neither side can force a win other than that reported.
    pub turns_searched: u32,
    /// The rest of the mover's turn, which is empty only in a finished position. It keeps a win or
    /// a draw that is reported. Otherwise it holds out for as long as any is known to.
    pub turn: Vec<Jump>,
    /// The positions looked at.
    pub positions: u64,
    /// Whether the time limit or an interrupt ended the search.
    pub stopped: bool,
}

/// The extent of a proof that has been written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Written {
    /// The number of its answers.
    pub answers: u64,
    /// It rests on the tables of up to this many knights a side.
    pub tables: usize,
}

/// Searches one position. A stopped search is no error: it tells what it had proved by then.
pub fn solve(position: &Position, options: &Options, progress: &dyn Progress) -> Result<Solution> {
    Solver::new(position, options, progress)?.solve()
}

/// A search, which remembers enough to write a proof afterwards.
pub struct Solver<'a> {
    position: Position,
    turns: u32,
    spell_out: bool,
    deadline: Option<Instant>,
    budget: Budget,
    cpu: CpuPath,
    memo: Memo,
    endings: Endings,
    /// Those found against White and against Black.
    fortresses: [OnceLock<Fortress>; 2],
    checkpoint: Option<Checkpoint>,
    progress: &'a dyn Progress,
}

impl<'a> Solver<'a> {
    /// Opens the tables, and takes up any saved search. The clock starts here.
    pub fn new(position: &Position, options: &Options, progress: &'a dyn Progress) -> Result<Self> {
        let deadline = options.time.and_then(|time| Instant::now().checked_add(time));
        let folder = options.tables.as_deref();
        let tiers = folder.map_or(Vec::new(), |folder| Endings::present(folder, position));
        let budget = Budget::new(options.memory, options.threads, position.jumps, &tiers)?;
        let endings =
            folder.map_or(Ok(Endings::default()), |folder| Endings::open(folder, &tiers))?;
        let memo = Memo::new(budget.memo, budget.threads);
        let checkpoint = (options.state.as_deref())
            .map(|path| Checkpoint::new(path, *position, endings.digests(), budget.checkpoint));
        if let Some(checkpoint) = &checkpoint {
            checkpoint.load(&memo, progress)?;
        }
        let (position, turns) = (*position, options.turns.min(MOST_TURNS));
        let cpu = CpuPath::chosen()?;
        let fortresses = Default::default();
        Ok(Self {
            position,
            turns,
            spell_out: options.spell_out,
            deadline,
            budget,
            cpu,
            memo,
            endings,
            fortresses,
            checkpoint,
            progress,
        })
    }

    /// Searches until there is an answer or a limit is reached.
    pub fn solve(&self) -> Result<Solution> {
        if let Some(plain) = self.without_search()? {
            return Ok(plain);
        }
        let team = self.team(self.deadline);
        let solution =
            Deepening::new(&team, self.position, self.budget, &self.fortresses).run(self.turns);
        let failure = team.failure();
        if let Some(checkpoint) = &self.checkpoint
            && (solution.stopped || checkpoint.exists())
            && checkpoint.save(&self.memo, self.progress)
            && solution.stopped
        {
            let path = checkpoint.path().display();
            self.progress.notice(&format!("Saved in {path}; run the same command to go on"));
        }
        failure.map(|()| solution)
    }

    /// Writes the proof of a solution of this search: of its value, or else of the turns searched.
    /// If there were none, there is nothing to prove. No time limit applies.
    pub fn prove(&self, solution: &Solution, path: &Path) -> Result<Option<Written>> {
        let (position, memory, team) = (&self.position, self.budget.positions, self.team(None));
        let won = |value: Value| position.side.winner(value).zip(value.distance());
        let written = if let Some((winner, distance)) = solution.value.and_then(won) {
            let turns = solution.turns_searched.max(1);
            let searched = depth_of_turns(position, winner, turns);
            let depth = if solution.distance_exact { distance } else { distance.min(searched) };
            strategy::prove(&team, position, winner, depth, memory, self.spell_out).and_then(
                |proof| {
                    proof.write(path).map_err(|error| team.fail(error))?;
                    Ok(Written { answers: proof.answers.len() as u64, tables: proof.tables.len() })
                },
            )
        } else {
            let draw = solution.value.map(|_| Horizon::FOREVER);
            let Some(horizon) = draw.or(Horizon::of(solution.turns_searched)) else {
                return Ok(None);
            };
            let fortresses = self.fortresses.each_ref().map(OnceLock::get);
            defence::prove(&team, position, horizon, fortresses, memory, path)
        };
        team.failure()?;
        written.map(Some).map_err(|Stopped| Error::Interrupted)
    }

    /// Adds the mover's defence for so many turns to a proof in the making. It is an error if
    /// there is none. This serves to sample a proof that is too large to write.
    pub fn add_defence(&self, turns: u32, writer: &mut NoWinWriter) -> Result<()> {
        let attacker = self.position.side.opponent();
        let (team, root) = (self.team(None), Node::of(&self.position, attacker));
        let added = defence::add(&team, root, turns, self.budget.positions, writer);
        team.failure()?;
        added.map_err(|Stopped| Error::Interrupted)
    }

    /// Deletes the saved search, once nothing more is wanted of it.
    pub fn forget(self) {
        if let Some(checkpoint) = self.checkpoint {
            checkpoint.discard();
        }
    }

    fn team(&self, deadline: Option<Instant>) -> Team<'_> {
        Team {
            arena: Arena::of(&self.position),
            cpu: self.cpu,
            memo: &self.memo,
            endings: &self.endings,
            progress: self.progress,
            deadline,
            checkpoint: self.checkpoint.as_ref(),
            signals: Default::default(),
        }
    }

    /// The answer if the game is over, is won within this turn, or is in the tables.
    fn without_search(&self) -> Result<Option<Solution>> {
        let position = &self.position;
        let (arena, node) = (Arena::of(position), Node::of(position, position.side));
        let (value, turn, turns_searched) = if let Some(value) = position.ending() {
            (value, Vec::new(), 0)
        } else if let Some(step) = arena.win_at_once(node) {
            let turn = arena.jumps_of(step.turn, position.side);
            (Value::Win(turn.len() as u32), turn, 1)
        } else if self.endings.hold(node) {
            let reader = &mut Reader::new(0);
            (self.endings.value(position, reader)?, self.endings.best_turn(position, reader)?, 0)
        } else {
            return Ok(None);
        };
        let (value, distance_exact) = (Some(value), value != Value::Draw);
        Ok(Some(Solution {
            value,
            distance_exact,
            turns_searched,
            turn,
            positions: 1,
            stopped: false,
        }))
    }
}
