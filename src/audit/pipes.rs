//! Lines to and from a solver, which can never block this process.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::process::Process;
use crate::base::{Error, Progress, Result, quoted};

/// How long a solver has to end by itself, once its input or its output is closed.
const GRACE: Duration = Duration::from_secs(2);
/// How soon an interrupt or the solver's end is noticed.
const GLANCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
const AT_ONCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 0 };
/// How much of the end of its standard error is kept.
const STDERR_BYTES: usize = 2048;
/// What any pipe that is ready takes at once.
const ATOMIC_WRITE: usize = 512;

/// A running solver.
pub struct Pipes<'a> {
    process: Process,
    longest_line: usize,
    progress: &'a dyn Progress,
    /// What is yet to be written to it.
    unsent: Vec<u8>,
    /// What it has written and has not been taken as a line.
    heard: Vec<u8>,
    stderr: Vec<u8>,
}

impl<'a> Pipes<'a> {
    /// Starts a program with its arguments. A line of its output may have so many bytes.
    pub fn start(
        words: &[OsString],
        longest_line: usize,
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
        Ok(Self { process, longest_line, progress, unsent, heard, stderr })
    }

    /// Adds a line to what is written while this process waits.
    pub fn send(&mut self, line: &str) {
        self.unsent.extend(line.bytes().chain([b'\n']));
    }

    /// Waits for a line that is not blank, and takes it. None comes if the time is up, the solver
    /// has ended, or it [floods](Self::floods).
    pub fn receive(&mut self, limit: Duration) -> Result<Option<String>> {
        // A process that it started may keep the output open after it has crashed.
        self.wait(limit, |pipes| {
            pipes.unsent.is_empty() && pipes.line_length().is_some()
                || pipes.floods()
                || pipes.process.child.stdout.is_none()
                || pipes.status().is_some_and(|status| !status.success())
        })?;
        let length = self.line_length().filter(|&length| length <= self.longest_line);
        Ok(length.map(|length| {
            let line = self.first_line().unwrap_or_default();
            self.heard.drain(..=length.min(self.heard.len() - 1));
            line
        }))
    }

    /// The last lines of its standard error.
    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&self.stderr).trim_end().to_owned()
    }

    /// The bytes up to the end of the first line that is not blank, if that has ended.
    fn line_length(&self) -> Option<usize> {
        let start = self.heard.iter().position(|byte| !byte.is_ascii_whitespace())?;
        let end = self.heard[start..].iter().position(|&byte| byte == b'\n').map(|at| start + at);
        end.or(self.process.child.stdout.is_none().then_some(self.heard.len()))
    }

    /// The first line that has not been taken, whether or not it has ended.
    pub fn first_line(&self) -> Option<String> {
        let text = String::from_utf8_lossy(&self.heard);
        text.trim_start_matches('\u{feff}').trim().lines().next().map(String::from)
    }

    /// Whether more than the longest line is waiting to be taken.
    pub fn floods(&self) -> bool {
        self.heard.len() > self.longest_line
    }

    /// Whether the solver has ended, or closed its output.
    pub fn has_ended(&mut self) -> bool {
        self.process.child.stdout.is_none() || self.status().is_some()
    }

    /// How the solver has ended, if it has.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.process.child.try_wait().ok().flatten()
    }

    /// Closes the input, and gives the solver a moment to end.
    pub fn let_it_end(&mut self) -> Result<()> {
        self.exchange(AT_ONCE)?;
        self.process.child.stdin = None;
        self.wait(GRACE, |it| it.status().is_some() || it.floods())?;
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
        if self.line_length().is_none() { self.exchange(AT_ONCE) } else { Ok(()) }
    }

    /// Waits until a pipe is ready, and serves each that is.
    fn exchange(&mut self, limit: Timespec) -> Result<()> {
        let (floods, child) = (self.floods(), &mut self.process.child);
        let pipes = [
            watch(child.stdin.as_ref().filter(|_| !self.unsent.is_empty()), PollFlags::OUT),
            watch(child.stdout.as_ref().filter(|_| !floods), PollFlags::IN),
            watch(child.stderr.as_ref(), PollFlags::IN),
        ];
        let [takes_input, has_output, has_stderr] = ready(pipes, limit)?;
        if let Some(input) = child.stdin.as_mut().filter(|_| takes_input) {
            // If the pipe is broken, no answer will come.
            let part = self.unsent.drain(..self.unsent.len().min(ATOMIC_WRITE));
            input.write_all(part.as_slice()).ok();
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
