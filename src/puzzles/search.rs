//! Taking puzzles from a stream of positions.
//!
//! In most puzzles the key just takes a man that hangs. So such keys are held back, and are given
//! only as far as quiet ones are too rare.

use std::collections::{HashSet, VecDeque};
use std::ops::ControlFlow;

use super::judge::{Judge, is_quiet};
use super::puzzle::Puzzle;
use crate::base::{Progress, Result};
use crate::catalog::{Position, with_position};
use crate::game::{Side, Tabulated};

/// So many forcing keys are held back for each puzzle, but no more than so many in all.
const HELD_A_PUZZLE: usize = 200;
const MOST_HELD: usize = 20_000;

/// A search under way.
pub struct Search<'a> {
    judge: Judge<'a>,
    count: usize,
    admits: &'a dyn Fn(&Puzzle) -> bool,
    progress: &'a dyn Progress,
    /// One image of each position that has been found or is held.
    seen: HashSet<Position>,
    held: VecDeque<Position>,
    found: Vec<Puzzle>,
}

impl<'a> Search<'a> {
    /// A search for `count` puzzles that pass a filter.
    pub fn new(
        judge: Judge<'a>,
        count: usize,
        admits: &'a dyn Fn(&Puzzle) -> bool,
        progress: &'a dyn Progress,
    ) -> Self {
        let (seen, held, found) = Default::default();
        Self { judge, count, admits, progress, seen, held, found }
    }

    /// Looks at the start of a turn, and breaks off once there are enough puzzles.
    pub fn consider(&mut self, start: Position) -> Result<ControlFlow<()>> {
        self.progress.go_on()?;
        with_position!(start, start => self.sort_out(start))?;
        if self.held.len() > MOST_HELD.min(HELD_A_PUZZLE * (self.found.len() + 1)) {
            self.release_one()?;
        }
        Ok(if self.has_enough() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    /// The puzzles, when the stream has ended or been broken off.
    pub fn finish(mut self) -> Result<Vec<Puzzle>> {
        while !self.has_enough() && !self.held.is_empty() {
            self.progress.go_on()?;
            self.release_one()?;
        }
        Ok(self.found)
    }

    fn has_enough(&self) -> bool {
        self.found.len() == self.count
    }

    fn sort_out<P: Tabulated + Into<Position>>(&mut self, start: P) -> Result<()> {
        let start = if start.side() == Side::White { start } else { start.colours_swapped() };
        let Some(key) = self.judge.key(&start)? else { return Ok(()) };
        if start.images().into_iter().any(|image| self.seen.contains(&image.into())) {
            return Ok(());
        }
        self.seen.insert(start.into());
        // A key that wins at once is never quiet, and one of several jumps seldom is.
        let stipulation = self.judge.stipulation;
        if stipulation.turns > 1 && stipulation.turn_length == 1 && !is_quiet(start, &key) {
            self.held.push_back(start.into());
            return Ok(());
        }
        self.take(start)
    }

    fn release_one(&mut self) -> Result<()> {
        self.held.pop_front().map_or(Ok(()), |held| with_position!(held, start => self.take(start)))
    }

    fn take<P: Tabulated + Into<Position>>(&mut self, start: P) -> Result<()> {
        match self.judge.puzzle(start)? {
            Some(puzzle) if (self.admits)(&puzzle) => {
                self.found.push(puzzle);
                self.progress.advance(1);
            }
            _ => _ = self.seen.remove(&start.into()),
        }
        Ok(())
    }
}
