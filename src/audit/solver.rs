//! Asking a solver about positions: by the audit's own protocol of one line each way, or by UCI.

use std::ffi::OsString;
use std::time::Duration;

use super::answer::{Answer, Reply};
use super::breakdown::{Breakdown, LONGEST_ANSWER};
use super::pipes::Pipes;
use super::playout::Playout;
use super::uci::{self, Engine, Uci};
use crate::base::{Progress, Result};
use crate::catalog::Position;

/// A running solver.
pub struct Solver<'a> {
    pipes: Pipes<'a>,
    timeout: Duration,
    /// What is known of it, if it speaks UCI.
    engine: Option<Engine<'a>>,
}

impl<'a> Solver<'a> {
    /// Starts a program with its arguments. Each answer may take `timeout`.
    pub fn start(
        words: &[OsString],
        uci: Option<&'a Uci>,
        timeout: Duration,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let longest_line = if uci.is_some() { uci::LONGEST_LINE } else { LONGEST_ANSWER };
        let pipes = Pipes::start(words, longest_line, progress)?;
        Ok(Self { pipes, timeout, engine: uci.map(|uci| Engine::new(uci, timeout)) })
    }

    /// Asks about a position, which may be where a game stands.
    pub fn ask(
        &mut self,
        position: &Position,
        game: Option<&Playout>,
    ) -> Result<Result<Reply, Breakdown>> {
        let Self { pipes, timeout, engine } = self;
        if let Some(engine) = engine {
            return engine.ask(pipes, position, game);
        }
        if let Some(line) = pipes.first_line() {
            return Ok(Err(Breakdown::Surplus(line)));
        }
        pipes.send(&position.to_string());
        if let Some(line) = pipes.receive(*timeout)? {
            return Ok(Ok(Reply { answer: Answer::read(&line), line }));
        }
        Ok(Err(if pipes.floods() {
            Breakdown::Flood
        } else if pipes.has_ended() {
            pipes.let_it_end()?;
            Breakdown::Crash(pipes.status())
        } else if let Some(part) = pipes.first_line() {
            Breakdown::Unended(part)
        } else {
            pipes.let_it_end()?;
            pipes.first_line().map_or(Breakdown::Hang(*timeout), Breakdown::Unflushed)
        }))
    }

    /// Lets the solver go after the last answer, and tells if it then misbehaves.
    pub fn finish(&mut self) -> Result<Option<Breakdown>> {
        if self.engine.is_some() {
            self.pipes.send("quit");
        }
        self.pipes.let_it_end()?;
        let crash = self.pipes.status().filter(|status| !status.success());
        let surplus = self.pipes.first_line().filter(|_| self.engine.is_none());
        Ok(surplus.map(Breakdown::Surplus).or(crash.map(|status| Breakdown::Crash(Some(status)))))
    }

    /// The name that it has given, if it speaks UCI.
    pub fn name(&self) -> Option<String> {
        self.engine.as_ref()?.name.clone()
    }

    /// The last lines of its standard error.
    pub fn stderr(&self) -> String {
        self.pipes.stderr()
    }
}
