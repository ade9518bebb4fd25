//! What a cluster does to a build: shared disks that misbehave, signals, and limits.
#![cfg(target_os = "linux")]

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use knightbreak::unstable::engine::Method;
use rustix::process::{Pid, Signal, kill_process};
use tempfile::tempdir;

use crate::building::{METHODS, assert_same_bytes, in_checkout};
use crate::resuming::{await_checkpoint, build_some, build_some_by};
use crate::support::{BINARY, knightbreak, shared_tables};

/// The library that `tests/data/faults.c` makes. Rust needs a C compiler anyway, to link.
static FAULTS: LazyLock<PathBuf> = LazyLock::new(|| {
    let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join("faults.so");
    let mut compile = Command::new("cc");
    compile
        .args(["-shared", "-fPIC", "-w", "-o"])
        .arg(&library)
        .arg(in_checkout("tests/data/faults.c"));
    assert!(compile.arg("-ldl").status().unwrap().success());
    library
});

fn said(done: &Output) -> String {
    String::from_utf8_lossy(&done.stderr).into_owned()
}

/// Builds under a fault, expects an exit code, and gives the messages.
fn build_under(fault: &str, folder: &Path, args: &[&str], code: i32) -> String {
    let mut build = knightbreak(folder);
    build.env("LD_PRELOAD", &*FAULTS).env("FAULT", fault).arg("build").args(args);
    said(build.assert().code(code).get_output())
}

/// Runs the binary in a shell, after some commands that set the scene.
fn after(scene: &str, folder: &Path, args: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{scene}; exec \"$0\" {args}"), BINARY]);
    shell.env("KNIGHTBREAK_TABLES", folder).stdin(Stdio::null()).stdout(Stdio::null());
    shell.stderr(Stdio::piped());
    shell
}

#[test]
fn a_build_never_looks_up_a_table_before_it_is_there() {
    for method in METHODS {
        let folder = tempdir().unwrap();
        build_under("stale", folder.path(), &["4x4", "--method", method], 0);
        assert_same_bytes(folder.path(), &["4x4"]);
    }
}

#[test]
fn a_file_system_without_locks_gets_a_notice() {
    for error in [libc::ENOLCK, libc::ENOSYS, 524] {
        let folder = tempdir().unwrap();
        assert!(
            build_under(&format!("lock={error}"), folder.path(), &["4x4"], 0).contains("no locks")
        );
        assert_same_bytes(folder.path(), &["4x4"]);
    }
}

#[test]
fn a_checkpoint_that_cannot_be_read_is_kept() {
    for method in [Method::Counters, Method::Lanes] {
        let folder = tempdir().unwrap();
        assert!(build_some(folder.path(), "4x5-k3", u32::MAX, 1).0);
        assert!(!build_some_by(Some(method), folder.path(), "4x5-k4", 9, 1).0);
        for file in ["scratch/checkpoint", "scratch/state-"] {
            let message = build_under(&format!("read={file}"), folder.path(), &["4x5k4"], 3);
            assert!(message.contains("Input/output error"), "{message}");
        }
        assert!(build_under("", folder.path(), &["4x5k4"], 0).contains("from its checkpoint"));
        assert_same_bytes(folder.path(), &["4x5k4"]);
    }
}

#[test]
fn a_write_that_fails_at_close_leaves_no_table_and_no_checkpoint() {
    for (file, interval) in [(".draft-", "600"), ("state-", "0")] {
        let folder = tempdir().unwrap();
        build_under(&format!("close={file}"), folder.path(), &["4x4", "--checkpoint", interval], 3);
        assert!(!folder.path().join("4x4-k1.kbt").exists());
        let left = folder.path().join("4x4-k1.scratch").read_dir().unwrap();
        assert!(left.map(|file| file.unwrap().file_name()).eq(["lock"]));
    }
}

#[test]
fn an_old_scratch_folder_does_not_spoil_a_whole_folder_that_cannot_be_written() {
    let folder = tempdir().unwrap();
    knightbreak(folder.path()).args(["build", "4x4"]).assert().success();
    // Root may write anywhere, but nobody can open a folder as the file of a lock.
    std::fs::create_dir_all(folder.path().join("4x4-k4.scratch/lock")).unwrap();
    knightbreak(folder.path()).args(["build", "4x4"]).assert().success();
}

/// A build that is at work on its last tier, and has a checkpoint of it.
fn at_work(scene: &str, folder: &Path, method: &str) -> Child {
    knightbreak(folder).args(["build", "4x5k5"]).assert().success();
    let args = format!("build 4x5k6 --threads 1 --checkpoint 0.005 --method {method}");
    let mut command = after(scene, folder, &args);
    let restore = || {
        for signal in [libc::SIGINT, libc::SIGHUP] {
            // SAFETY: it installs no code, and may be called between `fork` and `exec`.
            unsafe { libc::signal(signal, libc::SIG_DFL) };
        }
        Ok(())
    };
    // SAFETY: as above. The tests may themselves run in the background, with these ignored.
    let mut build = unsafe { command.pre_exec(restore) }.spawn().unwrap();
    assert!(await_checkpoint(&mut build, folder));
    build
}

#[test]
fn each_request_to_stop_saves_the_work_even_if_it_comes_twice() {
    let signals = [Signal::INT, Signal::TERM, Signal::USR1, Signal::HUP];
    for (signal, method) in signals.into_iter().zip(METHODS.into_iter().cycle()) {
        let folder = tempdir().unwrap();
        let build = at_work(":", folder.path(), method);
        for _ in 0..2 {
            kill_process(Pid::from_child(&build), signal).unwrap();
            std::thread::sleep(Duration::from_micros(200));
        }
        let done = build.wait_with_output().unwrap();
        assert!(done.status.code() == Some(130) && said(&done).contains("saved"), "{done:?}");
        let done = knightbreak(folder.path()).args(["build", "4x5k6"]).assert().success();
        assert!(said(done.get_output()).contains("from its checkpoint"));
        assert_same_bytes(folder.path(), &["4x5k6"]);
    }
}

#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    let folder = tempdir().unwrap();
    let build = at_work("trap '' HUP", folder.path(), "counters");
    kill_process(Pid::from_child(&build), Signal::HUP).unwrap();
    assert!(build.wait_with_output().unwrap().status.success());
}

#[test]
fn a_limit_on_memory_ends_in_the_result_or_in_exit_3() {
    let (ready, mut results) = (shared_tables(&["km1:KQvK"]), 0);
    for limit in ["-v 40000", "-v 60000", "-v 150000", "-d 6000", "-d 12000", "-d 30000"] {
        let folders = [(); 2].map(|()| tempdir().unwrap());
        for (folder, args) in [
            (folders[0].path(), "build 4x5k5 --threads 2 --method counters"),
            (folders[1].path(), "build 4x5k5 --threads 2 --method lanes"),
            (ready, "verify km1:KQvK --threads 2"),
        ] {
            let done = after(&format!("ulimit {limit}"), folder, args).output().unwrap();
            results += u32::from(done.status.success());
            let refused = done.status.code() == Some(3) && said(&done).contains("error: ");
            assert!(done.status.success() || refused, "{limit}, {args}: {done:?}");
        }
    }
    assert!((3..18).contains(&results), "{results}");
}

#[test]
fn threads_that_do_not_fit_under_the_cap_are_never_started() {
    let folder = tempdir().unwrap();
    // The stacks of all those threads would pass this limit several times.
    let args = "build 4x5k4 --memory 14M --threads 1024";
    let done = after("ulimit -v 400000", folder.path(), args).output().unwrap();
    assert!(done.status.success() && said(&done).contains("of the threads"), "{done:?}");
}
