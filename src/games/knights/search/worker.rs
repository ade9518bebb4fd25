//! The search itself, as one thread runs it.
//!
//! In every node that it meets, the mover has no win within the turn: the turn before was safe.

use super::memo::{Entry, Win};
use super::order::Killers;
use super::team::{Stopped, Team};
use crate::games::knights::generator::arena::{Arena, Node, Step, Turn};
use crate::store::Reader;

/// The cache of table blocks that each thread has. It doubles on tables with long distances.
pub const READER_BYTES: usize = 2 << 20;
const WORK_BETWEEN_POLLS: u64 = 512;
const LIKELY_TURNS: usize = 32;

/// The answer to whether the attacker wins a node within some depth.
#[derive(Clone, Copy, Debug, Default)]
pub struct Finding {
    pub win: Option<Win>,
    /// The mover's turn, if the answer is in the mover's favour and no table gave it.
    pub turn: Turn,
}

type Answer = Result<Finding, Stopped>;

/// One thread's own state.
pub struct Worker<'a> {
    pub team: &'a Team<'a>,
    pub arena: Arena,
    reader: Option<Reader>,
    /// Last turns of the defender's that have served.
    pub parries: Killers<8>,
    /// Earlier turns of the defender's that have served.
    pub defences: Killers<16>,
    /// The turns looked at so far.
    pub work: u64,
    /// The amount of work at which to give up.
    pub most_work: u64,
    next_poll: u64,
    /// The depth of the attacker's nodes whose progress this thread reports, or 0.
    pub shown_depth: u32,
}

impl<'a> Worker<'a> {
    pub fn new(team: &'a Team<'a>) -> Self {
        Self {
            team,
            arena: team.arena,
            reader: None,
            parries: Killers::new(),
            defences: Killers::new(),
            work: 0,
            most_work: u64::MAX,
            next_poll: WORK_BETWEEN_POLLS,
            shown_depth: 0,
        }
    }

    /// Whether the attacker can force, within `depth` jumps, a win or a won position of the tables.
    /// The last of those jumps must be one of the attacker's.
    #[inline(always)]
    pub fn search(&mut self, node: Node, depth: u32) -> Answer {
        self.count_work(1)?;
        let jumps = self.arena.jumps;
        let soonest = node.left + if node.attacking { jumps + 1 } else { 1 };
        if node.me.is_empty() || depth < soonest {
            Ok(Finding::default())
        } else if self.team.endings.hold(node) {
            let win = |distance| Win { depth: soonest as u16, distance: distance as u16 };
            Ok(Finding { win: self.look_up(node)?.map(win), turn: Turn::default() })
        } else if !node.attacking && depth <= node.left + jumps {
            Ok(self.parry(node, depth))
        } else {
            self.recall_or_search(node, depth)
        }
    }

    /// The distance of the attacker's win in a node that the tables hold, if the attacker wins.
    pub fn look_up(&mut self, node: Node) -> Result<Option<u32>, Stopped> {
        let reader = self.reader.get_or_insert_with(|| Reader::new(READER_BYTES));
        self.team.endings.distance(&self.arena, node, reader).map_err(|error| self.team.fail(error))
    }

    /// Counts work, and now and then asks whether to stop.
    #[inline(always)]
    pub fn count_work(&mut self, turns: usize) -> Result<(), Stopped> {
        self.work += turns as u64;
        if self.work >= self.next_poll {
            self.next_poll = self.work + WORK_BETWEEN_POLLS;
            self.team.poll()?;
            if self.work > self.most_work {
                return Err(Stopped);
            }
        }
        Ok(())
    }

    fn recall_or_search(&mut self, node: Node, depth: u32) -> Answer {
        let (key, mirrored) = self.arena.fold(node);
        let known = self.team.memo.get(key).unwrap_or_default();
        let (ruled_out, turn) =
            (known.ruled_out.into(), self.arena.mirror_if(mirrored, known.turn()));
        let win = known.win().filter(|win| u32::from(win.depth) <= depth);
        if win.is_some() || ruled_out >= depth {
            return Ok(Finding { win, turn });
        }
        let before = self.work;
        let found = match node.attacking {
            true => self.attack(node, depth, ruled_out)?,
            false => self.defend(node, depth, turn)?,
        };
        let turn = self.arena.mirror_if(mirrored, found.turn);
        self.team.memo.put(&Entry::new(key, depth, found.win, turn, self.work - before));
        Ok(found)
    }

    fn attack(&mut self, node: Node, depth: u32, ruled_out: u32) -> Answer {
        let round = 2 * self.arena.jumps;
        let won =
            |step: &Step, win: Win| Finding { win: Some(win.after(node.left)), turn: step.turn };
        if depth - node.left <= round {
            let threat = self.unanswerable_threat(node, depth)?;
            return Ok(threat.map_or(Finding::default(), |(step, win)| won(&step, win)));
        }
        // A quicker win costs far less to find, and makes a smaller proof.
        if ruled_out < depth - round
            && let quicker @ Finding { win: Some(_), .. } = self.search(node, depth - round)?
        {
            return Ok(quicker);
        }
        let mut found = Finding::default();
        self.try_all(node, depth, |step, win| win.map(|win| found = won(step, win)).is_some())?;
        Ok(found)
    }

    fn defend(&mut self, node: Node, depth: u32, hint: Turn) -> Answer {
        let (arena, rest) = (self.arena, depth - node.left);
        let held = |step: &Step| Finding { win: None, turn: step.turn };
        for step in self.shortlist(node, rest, hint) {
            if self.search(arena.after(node, &step), rest)?.win.is_none() {
                self.defences.promote(step.turn);
                return Ok(held(&step));
            }
        }
        // The turns that are not safe lose within the attacker's next.
        let (mut slowest, mut defence) = (Win::at(arena.jumps), None);
        self.try_all(node, depth, |step, win| {
            match win {
                Some(win) => slowest = slowest.slower(win),
                None => defence = Some(held(step)),
            }
            defence.is_some()
        })?;
        let lost = Finding { win: Some(slowest.after(node.left)), turn: Turn::default() };
        Ok(defence.unwrap_or(lost))
    }

    /// Searches every safe turn, the most promising first, until `settles` says that one will do.
    ///
    /// All threads run the same search. They part here, since each puts off what another is doing.
    fn try_all(
        &mut self,
        node: Node,
        depth: u32,
        mut settles: impl FnMut(&Step, Option<Win>) -> bool,
    ) -> Result<(), Stopped> {
        let (team, rest) = (self.team, depth - node.left);
        let mut steps = self.arena.safe_turn_list(node);
        self.count_work(steps.len())?;
        self.arena.sort(&mut steps);
        let (listed, shown) = (steps.len(), depth == self.shown_depth && node.attacking);
        if shown {
            // Past the likeliest turns, a scattered order makes the work done a fair sample of all.
            steps[LIKELY_TURNS.min(listed)..]
                .sort_by_key(|step| self.arena.after(node, step).scatter());
            team.begin(listed);
        }
        let mut next = 0;
        while let Some(&step) = steps.get(next) {
            let child = self.arena.after(node, &step);
            let claim = team.claim(child, rest);
            if claim.is_none() && (1..listed).contains(&next) {
                steps.push(step);
            } else if settles(&step, self.search(child, rest)?.win) {
                break;
            } else if shown {
                team.advance();
            }
            next += 1;
        }
        Ok(())
    }
}
