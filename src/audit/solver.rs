//! Talking to a solver, one line each way at a time, without ever being blocked by it.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::breakdown::{Breakdown, LONGEST_ANSWER};
use super::process::Process;
use crate::base::{Error, Progress, Result, quoted};

/// How long a solver has to end by itself, once its input or its output is closed.
const GRACE: Duration = Duration::from_secs(2);
/// How soon an interrupt or the solver's end is noticed.
const GLANCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
const AT_ONCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 0 };
/// How much of the end of its standard error is kept.
const STDERR_BYTES: usize = 2048;

/// A running solver.
pub struct Solver<'a> {
    process: Process,
    timeout: Duration,
    progress: &'a dyn Progress,
    /// What is yet to be written to it.
    unsent: Vec<u8>,
    /// What it has written and has not been taken as an answer.
    heard: Vec<u8>,
    stderr: Vec<u8>,
}

impl<'a> Solver<'a> {
    /// Starts a program with its arguments. Each answer may take `timeout`.
    pub fn start(
        words: &[OsString],
        timeout: Duration,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let (program, args) =
            words.split_first().ok_or(Error::input("name a solver after `--`"))?;
        let mut command = Command::new(program);
        command.args(args);
        let process = Process::start(command).map_err(|error| {
            let cause =
                format!("cannot start the solver {}: {error}", quoted(&program.to_string_lossy()));
            match error.raw_os_error() {
                Some(libc::EAGAIN | libc::ENOMEM | libc::EMFILE | libc::ENFILE) => {
                    Error::Resources(cause + "; raise the limit (see `ulimit -a`)")
                }
                _ => Error::input(format!(
                    "{cause}; after `--`, give the program and its arguments as separate words, \
                     such as `-- python3 solver.py` or `-- ./solver`"
                )),
            }
        })?;
        let (unsent, heard, stderr) = Default::default();
        Ok(Self { process, timeout, progress, unsent, heard, stderr })
    }

    /// Sends a line, and gives the line that comes back.
    pub fn ask(&mut self, question: &str) -> Result<Result<String, Breakdown>> {
        if let Some(line) = self.first_line() {
            return Ok(Err(Breakdown::Surplus(line)));
        }
        self.heard.clear();
        self.unsent = format!("{question}\n").into_bytes();
        // A process that it started may keep the output open after it has crashed.
        self.wait(self.timeout, |solver| {
            solver.unsent.is_empty() && solver.answer_length().is_some()
                || solver.output_is_over()
                || solver.status().is_some_and(|status| !status.success())
        })?;

        if let Some(length) = self.answer_length().filter(|&length| length <= LONGEST_ANSWER) {
            let line = self.first_line().unwrap_or_default();
            self.heard.drain(..length);
            return Ok(Ok(line));
        }
        Ok(Err(if self.heard.len() > LONGEST_ANSWER {
            Breakdown::Flood
        } else if self.output_is_over() || self.status().is_some() {
            self.let_it_end()?;
            Breakdown::Crash(self.status())
        } else if let Some(part) = self.first_line() {
            Breakdown::Unended(part)
        } else {
            self.let_it_end()?;
            self.first_line().map_or(Breakdown::Hang(self.timeout), Breakdown::Unflushed)
        }))
    }

    /// Closes the input after the last answer, and tells if the solver then misbehaves.
    pub fn finish(&mut self) -> Result<Option<Breakdown>> {
        self.let_it_end()?;
        let crash = self.status().filter(|status| !status.success());
        let crash = crash.map(|status| Breakdown::Crash(Some(status)));
        Ok(self.first_line().map(Breakdown::Surplus).or(crash))
    }

    /// The last lines of its standard error.
    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&self.stderr).trim_end().to_owned()
    }

    /// The bytes up to the end of the first line that is not blank, if that has ended.
    fn answer_length(&self) -> Option<usize> {
        let start = self.heard.iter().position(|byte| !byte.is_ascii_whitespace())?;
        let end = self.heard[start..].iter().position(|&byte| byte == b'\n').map(|at| start + at);
        end.or(self.process.child.stdout.is_none().then_some(self.heard.len()))
    }

    fn first_line(&self) -> Option<String> {
        let text = String::from_utf8_lossy(&self.heard);
        text.trim_start_matches('\u{feff}').trim().lines().next().map(String::from)
    }

    fn output_is_over(&self) -> bool {
        self.heard.len() > LONGEST_ANSWER || self.process.child.stdout.is_none()
    }

    fn status(&mut self) -> Option<ExitStatus> {
        self.process.child.try_wait().ok().flatten()
    }

    fn let_it_end(&mut self) -> Result<()> {
        self.process.child.stdin = None;
        self.wait(GRACE, |it| it.status().is_some() || it.heard.len() > LONGEST_ANSWER)?;
        // Its last words may still be in the pipes, which hold 64 KiB.
        (0..16).try_for_each(|_| self.exchange(AT_ONCE))
    }

    fn wait(&mut self, limit: Duration, done: impl Fn(&mut Self) -> bool) -> Result<()> {
        let start = Instant::now();
        while !done(self) && start.elapsed() < limit {
            self.progress.go_on()?;
            self.exchange(GLANCE)?;
        }
        // What came while this process was not looking has not come late.
        if self.answer_length().is_none() { self.exchange(AT_ONCE) } else { Ok(()) }
    }

    /// Waits until a pipe is ready, and serves each that is.
    fn exchange(&mut self, limit: Timespec) -> Result<()> {
        let child = &mut self.process.child;
        let pipes = [
            watch(child.stdin.as_ref().filter(|_| !self.unsent.is_empty()), PollFlags::OUT),
            watch(
                child.stdout.as_ref().filter(|_| self.heard.len() <= LONGEST_ANSWER),
                PollFlags::IN,
            ),
            watch(child.stderr.as_ref(), PollFlags::IN),
        ];
        let [takes_input, has_output, has_stderr] = ready(pipes, limit)?;
        if let Some(input) = child.stdin.as_mut().filter(|_| takes_input) {
            // A ready pipe takes a short line at once. If it is broken, no answer will come.
            input.write_all(&std::mem::take(&mut self.unsent)).ok();
        }
        if has_output {
            read_once(&mut child.stdout, &mut self.heard);
        }
        if has_stderr {
            read_once(&mut child.stderr, &mut self.stderr);
            self.stderr.drain(..self.stderr.len().saturating_sub(STDERR_BYTES));
        }
        Ok(())
    }
}

fn watch(pipe: Option<&impl AsFd>, events: PollFlags) -> Option<PollFd<'_>> {
    pipe.map(|pipe| PollFd::new(pipe, events))
}

/// Which of the pipes are ready, once one is, the time is up or a signal has come.
fn ready(pipes: [Option<PollFd<'_>>; 3], limit: Timespec) -> Result<[bool; 3]> {
    let mut watched: Vec<_> = pipes.iter().flatten().cloned().collect();
    match poll(&mut watched, Some(&limit)) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(Error::Resources(format!("cannot wait for the solver: {error}"))),
    }
    let mut answers = watched.iter().map(|pipe| !pipe.revents().is_empty());
    Ok(pipes.map(|pipe| pipe.is_some() && answers.next() == Some(true)))
}

/// Reads from a pipe that is ready, and closes it at its end.
fn read_once(pipe: &mut Option<impl Read>, into: &mut Vec<u8>) {
    let mut buffer = [0; 4096];
    match pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) {
        Some(Ok(length @ 1..)) => into.extend_from_slice(&buffer[..length]),
        Some(Err(error)) if error.kind() == io::ErrorKind::Interrupted => {}
        _ => *pipe = None,
    }
}
