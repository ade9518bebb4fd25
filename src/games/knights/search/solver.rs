//! A search from start to end: its options, its answer and its proof. It has no clock of its own,
//! and writes no file.

use std::io::Write;
use std::sync::OnceLock;

use super::budget::Budget;
use super::deepening::{Deepening, depth_of_turns};
use super::draws::Fortress;
use super::endings::Endings;
use super::memo::Memo;
use super::proof::{Draft, Header, Horizon};
use super::solution::Solution;
use super::team::{Stopped, Team};
use super::{defence, strategy};
use crate::base::{CpuPath, Error, Progress, Result, Value};
use crate::game::Rules;
use crate::games::knights::Position;
use crate::games::knights::generator::arena::{Arena, Node};
use crate::store::{Folder, Reader};

/// The most turns of each side that a search looks ahead.
pub const MOST_TURNS: u32 = 100;

/// The limits of a search.
#[derive(Clone, Debug)]
pub struct Options {
    /// The turns of each side to look ahead, the current one included.
    pub turns: u32,
    /// The most threads to use.
    pub threads: usize,
    /// The cap on memory in bytes, of which only what is needed is used. 32 MiB is always enough
    /// where there are no tables.
    pub memory: u64,
    /// The folder of the tables at which to stop.
    pub tables: Option<Folder>,
    /// Whether the proof of a win goes on where the tables begin, and so needs none.
    pub spell_out: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { turns: MOST_TURNS, threads: 1, memory: 64 << 20, tables: None, spell_out: false }
    }
}

/// Searches one position. A stopped search is no error: it tells what it had proved by then.
pub fn solve(position: &Position, options: &Options, progress: &dyn Progress) -> Result<Solution> {
    Solver::new(position, options, progress)?.solve(&|| false)
}

/// A search, which remembers enough to write a proof afterwards.
pub struct Solver<'a> {
    pub(super) position: Position,
    turns: u32,
    spell_out: bool,
    pub(super) budget: Budget,
    cpu: CpuPath,
    pub(super) memo: Memo,
    pub(super) endings: Endings,
    /// Those found against White and against Black.
    fortresses: [OnceLock<Fortress>; 2],
    pub(super) progress: &'a dyn Progress,
}

impl<'a> Solver<'a> {
    /// Opens the tables.
    pub fn new(position: &Position, options: &Options, progress: &'a dyn Progress) -> Result<Self> {
        let folder = options.tables.as_ref();
        let tiers = folder.map_or(Vec::new(), |folder| Endings::present(folder, position));
        let budget = Budget::new(options.memory, options.threads, position.jumps, &tiers)?;
        Ok(Self {
            position: *position,
            turns: options.turns.min(MOST_TURNS),
            spell_out: options.spell_out,
            budget,
            cpu: CpuPath::chosen()?,
            memo: Memo::new(budget.memo, budget.threads),
            endings: folder.map_or(Ok(Endings::default()), |it| Endings::open(it, &tiers))?,
            fortresses: Default::default(),
            progress,
        })
    }

    /// Searches until there is an answer, a limit is reached, or `is_time` says to stop. Each
    /// thread asks that every few hundred turns.
    pub fn solve(&self, is_time: &(dyn Fn() -> bool + Sync)) -> Result<Solution> {
        if let Some(plain) = self.without_search()? {
            return Ok(plain);
        }
        let team = self.team(is_time);
        let solution =
            Deepening::new(&team, self.position, self.budget, &self.fortresses).run(self.turns);
        team.failure().map(|()| solution)
    }

    /// The bytes of the proof of a solution of this search, if it has proved anything.
    pub fn proof(&self, solution: &Solution) -> Result<Option<Vec<u8>>> {
        let mut draft = Draft::in_memory(self.budget.memo);
        Ok(self.draw_proof(solution, &mut draft)?.map(|header| draft.into_bytes(&header)))
    }

    /// Drafts the proof of a solution of this search: of its value, or else of the turns searched.
    /// If there were none, there is nothing to prove. No time limit applies.
    pub(super) fn draw_proof(
        &self,
        solution: &Solution,
        draft: &mut Draft<dyn Write>,
    ) -> Result<Option<Header>> {
        let (position, memory, team) =
            (&self.position, self.budget.positions, self.team(&|| false));
        let won = |value: Value| position.side.winner(value).zip(value.distance());
        let header = if let Some((winner, distance)) = solution.value.and_then(won) {
            let turns = solution.turns_searched.max(1);
            let searched = depth_of_turns(position, winner, turns);
            let depth = if solution.distance_exact { distance } else { distance.min(searched) };
            strategy::prove(&team, position, winner, depth, memory, self.spell_out)
                .and_then(|proof| draft.add_win(&proof).map_err(|error| team.fail(error)))
        } else {
            let draw = solution.value.map(|_| Horizon::FOREVER);
            let Some(horizon) = draw.or(Horizon::of(solution.turns_searched)) else {
                return Ok(None);
            };
            let fortresses = self.fortresses.each_ref().map(OnceLock::get);
            defence::prove(&team, position, horizon, fortresses, memory, draft)
        };
        team.failure()?;
        header.map(Some).map_err(|Stopped| Error::Interrupted)
    }

    /// Adds the mover's defence for so many turns to a proof in the making. It is an error if
    /// there is none. This serves to sample a proof that is too large to write.
    pub fn add_defence(&self, turns: u32, writer: &mut Draft<dyn Write>) -> Result<()> {
        let attacker = self.position.side.opponent();
        let (team, root) = (self.team(&|| false), Node::of(&self.position, attacker));
        let added = defence::add(&team, root, turns, self.budget.positions, writer);
        team.failure()?;
        added.map_err(|Stopped| Error::Interrupted)
    }

    fn team<'t>(&'t self, is_time: &'t (dyn Fn() -> bool + Sync)) -> Team<'t> {
        Team {
            arena: Arena::of(&self.position),
            cpu: self.cpu,
            memo: &self.memo,
            endings: &self.endings,
            progress: self.progress,
            is_time,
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
