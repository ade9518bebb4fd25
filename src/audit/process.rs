//! A child process that takes all its descendants with it when it is dropped.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// The solver's process, with pipes to all three of its standard streams.
pub struct Process {
    /// The process, which leads a process group of its own.
    pub child: Child,
    /// Children that this process had before, as a shell's `> >(tee log)` gives it.
    others: Vec<libc::pid_t>,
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
        kill(-(self.child.id() as libc::pid_t));
        self.child.kill().ok();
        self.child.wait().ok();
        // Each stray that ends hands its own children over to this process.
        loop {
            let strays = strays::children().into_iter().filter(|id| !self.others.contains(id));
            if strays.filter(|&id| kill(id) && reap(id)).count() == 0 {
                return;
            }
        }
    }
}

/// Kills a process, or a group if the number is negative, and tells whether that was allowed.
fn kill(id: libc::pid_t) -> bool {
    // SAFETY: the call touches no memory.
    unsafe { libc::kill(id, libc::SIGKILL) == 0 }
}

fn reap(id: libc::pid_t) -> bool {
    // SAFETY: a null pointer is how to decline the status.
    unsafe { libc::waitpid(id, std::ptr::null_mut(), 0) == id }
}

/// Descendants that leave the group, as `setsid` and `timeout` do, can be found only on Linux.
#[cfg(target_os = "linux")]
mod strays {
    use super::{Command, CommandExt};

    /// Makes the command's orphans children of this process, and ends it if this process is killed.
    pub fn adopt_from(command: &mut Command) {
        // SAFETY: the call sets a flag of this process and touches no memory.
        unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong) };
        let follow_parent = || {
            // SAFETY: likewise.
            unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) };
            Ok(())
        };
        // SAFETY: the hook makes one system call, and neither allocates nor locks.
        unsafe { command.pre_exec(follow_parent) };
    }

    /// The children of this process.
    pub fn children() -> Vec<libc::pid_t> {
        let own_child = |entry: std::fs::DirEntry| {
            let id = entry.file_name().to_str()?.parse().ok()?;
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

    pub fn children() -> Vec<libc::pid_t> {
        Vec::new()
    }
}
