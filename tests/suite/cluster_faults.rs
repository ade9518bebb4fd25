//! What a cluster does to a build: shared disks that misbehave, signals, and limits.
#![cfg(target_os = "linux")]

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use knightbreak::unstable::catalog::TableId;
use knightbreak::unstable::engine::{Method, Options, Plan};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::tempdir;

use crate::building::{METHODS, assert_same_bytes, in_checkout};
use crate::forgery::copy_of;
use crate::resuming::{await_checkpoint, build_some, build_some_by};
use crate::support::{BINARY, json_lines, knightbreak, shared_tables};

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

/// The drafts in a folder and in those under it.
fn drafts(folder: &Path) -> usize {
    let count = |path: PathBuf| match path.is_dir() {
        true => drafts(&path),
        false => path.to_string_lossy().contains(".draft-").into(),
    };
    folder.read_dir().unwrap().map(|file| count(file.unwrap().path())).sum()
}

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
fn a_table_is_opened_without_asking_the_cache_about_its_name() {
    for method in METHODS {
        let folder = tempdir().unwrap();
        build_under("unasked", folder.path(), &["4x4", "--method", method], 0);
        assert_same_bytes(folder.path(), &["4x4"]);
    }
}

#[test]
fn a_pipe_in_place_of_a_file_is_refused_without_waiting_for_it() {
    let folder = tempdir().unwrap();
    for (args, code) in [("probe n3/4/4/N3_w", 3), ("check-proof \"$pipe\"", 2)] {
        let scene = "pipe=$KNIGHTBREAK_TABLES/4x4-k1.kbt; mkfifo \"$pipe\"";
        let done = after(scene, folder.path(), args).output().unwrap();
        assert!(done.status.code() == Some(code) && said(&done).contains("not a file"), "{done:?}");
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
fn a_file_system_need_not_sync_but_a_sync_that_fails_is_an_error() {
    for (error, code) in [(libc::ENOTSUP, 0), (libc::EINVAL, 0), (libc::ENOSYS, 0), (libc::EIO, 3)]
    {
        let folder = tempdir().unwrap();
        build_under(&format!("sync={error}"), folder.path(), &["3x4", "--checkpoint", "0"], code);
        assert_eq!(folder.path().join("3x4-k3.kbt").exists(), code == 0);
    }
}

#[test]
fn a_cgroup_bounds_the_default_cap_and_any_that_is_given() {
    let (group, folder) = (tempdir().unwrap(), copy_of("4x4"));
    let stat = format!("anon 0\nfile {0}\nshmem {0}\n", 400 << 20);
    let limit = (512 << 20).to_string();
    for (name, text) in [("listing", "0::/\n"), ("memory.max", &limit), ("memory.stat", &stat)] {
        std::fs::write(group.path().join(name), text).unwrap();
    }
    let scene =
        format!("export LD_PRELOAD='{}' CGROUP='{}'", FAULTS.display(), group.path().display());
    let run =
        |args: &str| after(&scene, folder.path(), args).stdout(Stdio::piped()).output().unwrap();

    let plan = run("build 6x6 --dry-run --json").stdout;
    let plan: serde_json::Value = serde_json::from_slice(&plan).unwrap();
    assert!(plan["memory_cap"].as_str().unwrap().parse::<u64>().unwrap() <= 112 << 20, "{plan}");
    let proof = format!("check-proof '{}'", in_checkout("tests/data/4x4-v2.kbp").display());
    for command in ["build 3x4", "verify 4x4", "solve 4x4", &proof] {
        let refused = run(&format!("{command} --memory 513M"));
        assert!(
            refused.status.code() == Some(3) && said(&refused).contains("cgroup"),
            "{refused:?}"
        );
        assert!(run(&format!("{command} --memory 512M")).status.success(), "{command}");
        assert!(run(command).status.success(), "{command}");
    }
}

#[test]
fn the_slurm_script_requeues_a_stopped_job_only_near_its_time_limit() {
    // Functions stand in for Slurm's commands.
    let slurm = r#"srun() { return "$STATUS"; }; scontrol() { echo "$@"; }
        squeue() { date -d "$LEFT seconds" +%FT%T; }; export -f srun scontrol squeue
        [ "$1" = old ] || export SLURM_JOB_END_TIME=$(($(date +%s) + LEFT))
        bash "$0" 4x4 tables"#;
    for version in ["old", "new"] {
        for (status, left, told) in [(130, 650, "requeue 7\n"), (130, 86_000, ""), (3, 500, "")] {
            let mut job = Command::new("bash");
            job.args(["-c", slurm]).arg(in_checkout("scripts/build.sbatch")).arg(version);
            job.env_remove("SLURM_JOB_END_TIME").env("SLURM_JOB_ID", "7");
            job.env("STATUS", status.to_string()).env("LEFT", left.to_string());
            let done = job.output().unwrap();
            assert!(
                done.status.code() == Some(status) && done.stdout == told.as_bytes(),
                "{done:?}"
            );
        }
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
    let signals = [Signal::INT, Signal::TERM, Signal::USR1, Signal::USR2, Signal::HUP];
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
    let args = "build 4x5k4 --memory 24M --threads 1024";
    let done = after("ulimit -v 400000", folder.path(), args).output().unwrap();
    assert!(done.status.success() && said(&done).contains("of the threads"), "{done:?}");
}

#[test]
fn memory_that_runs_out_while_a_table_is_written_leaves_no_draft() {
    for method in METHODS {
        let folder = tempdir().unwrap();
        let message = build_under("memory", folder.path(), &["4x4", "--method", method], 3);
        assert!(message.contains("refused more memory"), "{message}");
        assert_eq!(drafts(folder.path()), 0);
    }
}

/// Runs each kind of command under a limit, and gives how many of them were refused for it.
fn refusals_under(scene: &str) -> usize {
    let is_refused = |args: &&str| {
        let folder = copy_of("4x4");
        let data = in_checkout("tests/data");
        std::fs::copy(data.join("format-1/4x4-k2.kbt"), folder.path().join("4x4-k2.kbt")).unwrap();
        std::fs::copy(data.join("4x4-v2.kbp"), folder.path().join("draw")).unwrap();
        std::fs::write(folder.path().join("claims"), "position,value\n4x4,loss\n").unwrap();
        let mut command = after(scene, folder.path(), args);
        let done = command.current_dir(folder.path()).output().unwrap();
        // `check` tells of a table that it cannot open in its verdicts.
        let is_told = said(&done).contains("error: ") || args.starts_with("check ");
        let refused = done.status.code() == Some(3) && is_told;
        let is_orderly = (done.status.success() || refused) && !said(&done).contains("panicked");
        assert!(is_orderly && drafts(folder.path()) == 0, "{scene}, {args}: {done:?}");
        refused
    };
    let commands = [
        "build 4x4k5 --threads 2 --checkpoint 0 --method counters",
        "build 4x4k5 --threads 2 --checkpoint 0 --method lanes",
        "tables --recode --threads 2",
        "stats 4x4 --threads 2",
        "verify 4x4 --threads 2",
        "solve 4x4 --no-tables --proof win --threads 2",
        "check-proof draw --threads 2",
        "check claims --threads 2",
        "export 4x4 --sample 9 --threads 2",
        r#"audit 4x4k1 --all -- sh -c 'while read -r it; do
            [ "$it" = "n3/4/4/N3 w" ] && echo win || echo unknown; done'"#,
        "line 4x4",
    ];
    commands.into_iter().filter(is_refused).count()
}

/// Root is free of `ulimit -u`, so the library stands in for it.
fn with_threads(count: u32) -> String {
    format!("export LD_PRELOAD='{}' FAULT=threads={count}", FAULTS.display())
}

#[test]
fn limits_on_threads_and_files_end_every_command_in_its_result_or_in_exit_3() {
    let limits = ["ulimit -n 4", "ulimit -n 5", "ulimit -f 0", "ulimit -f 1"].map(String::from);
    for scene in [0, 2, 4].map(with_threads).into_iter().chain(limits) {
        assert!(refusals_under(&scene) > 0, "{scene}");
    }
    assert_eq!(refusals_under(&with_threads(50)), 0);
}

#[test]
fn threads_far_beyond_the_cores_are_never_started() {
    let cores = std::thread::available_parallelism().unwrap().get() as u32;
    // Each tier has a pool of its own, and the library counts every thread that ever starts.
    let (folder, scene) = (tempdir().unwrap(), with_threads(16 * cores));
    for command in ["build 3x4", "verify 3x4", "stats 3x4", "export 3x4", "perft 3x4 2"] {
        let args = format!("{command} --threads 1024");
        let done = after(&scene, folder.path(), &args).output().unwrap();
        assert!(done.status.success(), "{command}: {done:?}");
    }
}

#[test]
fn a_server_that_gets_no_thread_says_so() {
    let done = after(&with_threads(0), Path::new("."), "serve --bind 0").output().unwrap();
    assert!(done.status.code() == Some(3) && said(&done).starts_with("error: "), "{done:?}");
}

#[test]
fn a_search_takes_its_memory_only_when_it_needs_it() {
    let done = after("ulimit -v 500000", Path::new("."), "solve 4x4 --no-tables").output().unwrap();
    assert!(done.status.success(), "{done:?}");
}

#[test]
fn a_build_is_refused_before_it_starts_if_its_tables_or_a_due_checkpoint_cannot_fit() {
    let (folder, wanted) = (tempdir().unwrap(), [TableId::from_name("4x5-k5").unwrap()]);
    let refusal = |free, seconds| {
        let options = Options { checkpoint: Duration::from_secs(seconds), ..Options::default() };
        let plan = Plan::new(folder.path(), &wanted, options.means(1, &[])).unwrap();
        plan.check_with(folder.path(), Some(free)).err().map(|error| error.to_string())
    };
    assert!(refusal(8192, 600).unwrap().contains("too big"));
    assert!(refusal(49_152, 0).unwrap().contains("for a checkpoint"));
    assert_eq!(refusal(49_152, 600), None);
}

#[test]
fn the_plan_is_near_to_the_disk_that_the_tables_take() {
    let empty = tempdir().unwrap();
    for game in ["4x5k6", "4x5k5j3", "5x5k4j2", "chess:KQvKR", "chess:KRvKR", "km2:KQvK"] {
        let plan = &json_lines(empty.path(), &["build", game, "--dry-run"])[0];
        let planned: f64 = plan["disk"].as_str().unwrap().parse().unwrap();
        let built = &json_lines(shared_tables(&[game]), &["build", game])[0];
        let tables = built["tables"].as_array().unwrap();
        let taken: f64 = tables.iter().map(|table| table["bytes"].as_f64().unwrap()).sum();
        // Under a half, a build that fits could be refused.
        assert!((0.5..1.5).contains(&(taken / planned)), "{game}: {taken} of {planned}");
    }
}
