//! A child process that takes all its descendants with it when it is dropped.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpid};

/// The solver's process, with pipes to all three of its standard streams.
pub struct Process {
    /// The process, which leads a process group of its own.
    pub child: Child,
    /// Children that this process had before, as a shell's `> >(tee log)` gives it.
    others: Vec<Pid>,
}

impl Process {
    pub fn start(mut command: Command) -> io::Result<Self> {
        let others = strays::children();
        strays::adopt_from(&mut command);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Ok(Self { child: command.process_group(0).spawn()?, others })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        kill_process_group(Pid::from_child(&self.child), Signal::KILL).ok();
        self.child.kill().ok();
        self.child.wait().ok();
        // Each stray that ends hands its own children over to this process.
        loop {
            let strays = strays::children().into_iter().filter(|id| !self.others.contains(id));
            if strays.filter(|&id| kill_and_reap(id)).count() == 0 {
                return;
            }
        }
    }
}

/// Tells whether the child has ended. One that runs as another user may refuse to.
fn kill_and_reap(child: Pid) -> bool {
    let reap = || rustix::io::retry_on_intr(|| waitpid(Some(child), WaitOptions::empty()));
    kill_process(child, Signal::KILL).is_ok() && reap().is_ok()
}

/// Descendants that leave the group, as `setsid` and `timeout` do, can be found only on Linux.
#[cfg(target_os = "linux")]
mod strays {
    use rustix::process::{getpid, set_child_subreaper, set_parent_process_death_signal};

    use super::{Command, CommandExt, Pid, Signal};

    /// Makes the command's orphans children of this process, and ends it if this process is killed.
    pub fn adopt_from(command: &mut Command) {
        // Where either call is refused, the group is still killed.
        set_child_subreaper(Some(getpid())).ok();
        let follow_parent = || {
            set_parent_process_death_signal(Some(Signal::KILL)).ok();
            Ok(())
        };
        // SAFETY: the hook makes one system call, and neither allocates nor locks.
        unsafe { command.pre_exec(follow_parent) };
    }

    /// The children of this process.
    pub fn children() -> Vec<Pid> {
        let own_child = |entry: std::fs::DirEntry| {
            let id = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
            // The name, in brackets, may hold anything. The state and the parent follow it.
            let stat = std::fs::read(entry.path().join("stat")).ok()?;
            let stat = String::from_utf8_lossy(&stat);
            let parent = stat.rsplit_once(')')?.1.split_whitespace().nth(1)?;
            (parent.parse() == Ok(std::process::id())).then_some(id)
        };
        std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(own_child).collect()
    }
}

#[cfg(not(target_os = "linux"))]
mod strays {
    pub fn adopt_from(_: &mut super::Command) {}

    pub fn children() -> Vec<super::Pid> {
        Vec::new()
    }
}
