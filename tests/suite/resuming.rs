//! A build that is stopped in any way goes on, and ends in the same bytes.

use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use knightbreak::Error;
use knightbreak::unstable::base::Progress;
use knightbreak::unstable::catalog::TableId;
use knightbreak::unstable::engine::{Method, Options, build};
use tempfile::tempdir;

use crate::building::{METHODS, assert_same_bytes, in_checkout};
use crate::support::{BINARY, json_failure, json_lines, knightbreak};
use crate::turns::assert_same_open_bytes;

/// Interrupts a build after so many steps of its shards.
struct Stopwatch {
    steps_left: AtomicU32,
    notices: Mutex<String>,
}

impl Progress for Stopwatch {
    fn advance(&self, _: u64) {
        self.steps_left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).ok();
    }

    fn notice(&self, text: &str) {
        *self.notices.lock().unwrap() += text;
    }

    fn interrupted(&self) -> bool {
        self.steps_left.load(Relaxed) == 0
    }
}

/// Whether a build by counters finished, and its notices.
pub fn build_some(folder: &Path, table: &str, steps: u32, threads: usize) -> (bool, String) {
    build_some_by(Some(Method::Counters), folder, table, steps, threads)
}

pub fn build_some_by(
    method: Option<Method>,
    folder: &Path,
    table: &str,
    steps: u32,
    threads: usize,
) -> (bool, String) {
    let watch = Stopwatch { steps_left: steps.into(), notices: Mutex::default() };
    let options = Options { threads: Some(threads), method, ..Options::default() };
    let finished = match build(folder, &[TableId::from_name(table).unwrap()], &options, &watch) {
        Ok(_) => true,
        Err(Error::Interrupted) => false,
        Err(error) => panic!("{error}"),
    };
    (finished, watch.notices.into_inner().unwrap())
}

/// Waits until the build has a checkpoint, and tells whether it had one before it ended.
pub fn await_checkpoint(build: &mut Child, folder: &Path) -> bool {
    let has_checkpoint = |entry: std::fs::DirEntry| entry.path().join("checkpoint").exists();
    while build.try_wait().unwrap().is_none() {
        if folder.read_dir().unwrap().flatten().any(has_checkpoint) {
            return true;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    false
}

fn start(folder: &Path, game: &str, method: &str, threads: u32) -> Child {
    let mut command = Command::new(BINARY);
    command.args(["build", game, "--checkpoint", "0.005", "--threads", &threads.to_string()]);
    command.args(["--method", method]);
    command.arg("--tables").arg(folder).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

#[test]
fn every_stop_keeps_the_work_done_even_with_other_threads() {
    for (table, game, method) in [
        ("4x5-k4", "4x5k4", Method::Counters),
        ("3x6j3-k4", "3x6k4j3", Method::Counters),
        ("km1-KQvK", "km1:KQvK", Method::Counters),
        ("4x5-k4", "4x5k4", Method::Lanes),
        ("3x6j3-k4", "3x6k4j3", Method::Lanes),
        ("chess-KRvK", "chess:KRvK", Method::Lanes),
    ] {
        let (folder, mut random) = (tempdir().unwrap(), fastrand::Rng::with_seed(1));
        let mut stops = 0;
        while !build_some_by(
            Some(method),
            folder.path(),
            table,
            random.u32(1..12),
            random.usize(1..4),
        )
        .0
        {
            stops += 1;
            assert!(stops < 1000, "the build of {game} makes no headway");
        }
        assert!(stops > 2, "{game}: {stops}");
        assert_same_bytes(folder.path(), &[game]);
    }
}

#[test]
fn a_free_choice_keeps_to_the_method_of_a_checkpoint_and_a_named_method_starts_anew() {
    for [saved, other] in [[Method::Lanes, Method::Counters], [Method::Counters, Method::Lanes]] {
        for (method, notice) in [(None, "from its checkpoint"), (Some(other), "another method")] {
            let folder = tempdir().unwrap();
            assert!(build_some(folder.path(), "4x5-k3", u32::MAX, 1).0);
            assert!(!build_some_by(Some(saved), folder.path(), "4x5-k4", 9, 1).0);
            let (finished, notices) = build_some_by(method, folder.path(), "4x5-k4", u32::MAX, 2);
            assert!(finished && notices.contains(notice), "{notices}");
            assert_same_bytes(folder.path(), &["4x5k4"]);
        }
    }
}

#[test]
fn a_build_that_is_killed_again_and_again_ends_in_the_same_bytes() {
    for method in METHODS {
        let (folder, mut random, mut kills) = (tempdir().unwrap(), fastrand::Rng::with_seed(2), 0);
        for _ in 0..15 {
            let mut build = start(folder.path(), "4x5k6", method, random.u32(1..4));
            std::thread::sleep(Duration::from_millis(random.u64(..80)));
            build.kill().unwrap();
            kills += u32::from(build.wait().unwrap().signal().is_some());
        }
        assert!(kills > 0);
        assert!(start(folder.path(), "4x5k6", method, 2).wait().unwrap().success());
        assert_same_bytes(folder.path(), &["4x5k6"]);
    }
}

/// A limit on the size of files makes writes fail as a full disk does, and needs no root.
#[test]
fn a_full_disk_gives_exit_3_and_the_build_goes_on_once_there_is_room() {
    let folder = tempdir().unwrap();
    for (blocks, options) in
        [(1, ""), (40, "--checkpoint 0.001"), (100, "--memory 17M --method counters")]
    {
        let script = format!("ulimit -f {blocks}; exec \"$0\" build 4x5k6 {options}");
        let mut shell = Command::new("sh");
        let done = shell
            .args(["-c", &script, BINARY])
            .env("KNIGHTBREAK_TABLES", folder.path())
            .output()
            .unwrap();
        let message = String::from_utf8_lossy(&done.stderr);
        assert_eq!(done.status.code(), Some(3), "{message}");
        assert!(message.contains("allow larger files"), "{message}");
    }
    knightbreak(folder.path()).args(["build", "4x5k6"]).assert().success();
    assert_same_bytes(folder.path(), &["4x5k6"]);
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    files.sort();
    files
}

#[test]
fn a_damaged_checkpoint_is_noticed_and_redone() {
    let (folder, mut random) = (tempdir().unwrap(), fastrand::Rng::with_seed(3));
    assert!(build_some(folder.path(), "4x5-k3", u32::MAX, 1).0);
    for round in 0..12 {
        assert!(!build_some(folder.path(), "4x5-k4", 9, 1).0);
        let files = files_in(&folder.path().join("4x5-k4.scratch"));
        let victim = if round % 2 == 0 { &files[0] } else { &files[files.len() - 1] };
        let mut bytes = std::fs::read(victim).unwrap();
        let at = random.usize(..bytes.len());
        if round % 3 == 0 {
            bytes.truncate(at);
        } else {
            bytes[at] ^= 1 << random.u32(..8);
        }
        std::fs::write(victim, bytes).unwrap();
        let (finished, notices) = build_some(folder.path(), "4x5-k4", u32::MAX, 2);
        assert!(finished && notices.contains("is damaged"), "{victim:?}: {notices}");
        assert_same_bytes(folder.path(), &["4x5k4"]);
        std::fs::remove_file(folder.path().join("4x5-k4.kbt")).unwrap();
    }
}

/// A tier that each method and kernel is stopped in, in `tests/data/checkpoints`.
const STOPPED: [(&str, &str, Method); 5] = [
    ("4x5-k3", "4x5k3", Method::Counters),
    ("3x6j3-k3", "3x6k3j3", Method::Counters),
    ("km1-KQvK", "km1:KQvK", Method::Counters),
    ("5x4-k3", "5x4k3", Method::Lanes),
    ("3x6j2-open-k3", "3x6k3j2", Method::Turns),
];

/// Goes on from a stored checkpoint, and gives the notices.
fn resume_stored(stored: &str, (table, game, method): (&str, &str, Method)) -> String {
    let (folder, name) = (tempdir().unwrap(), format!("{table}.scratch"));
    std::fs::create_dir(folder.path().join(&name)).unwrap();
    for file in files_in(&in_checkout(stored).join(&name)) {
        std::fs::copy(&file, folder.path().join(&name).join(file.file_name().unwrap())).unwrap();
    }
    let (finished, notices) = build_some_by(Some(method), folder.path(), table, u32::MAX, 2);
    assert!(finished, "{notices}");
    match method {
        Method::Turns => assert_same_open_bytes(folder.path(), &[game]),
        _ => assert_same_bytes(folder.path(), &[game]),
    }
    notices
}

/// If this fails after a change to the engine or a method, raise `STATE_VERSION` and run
/// `cargo test -- --ignored store_checkpoints`.
#[test]
fn stored_checkpoints_of_this_state_are_resumed_rightly() {
    for stopped in STOPPED {
        let notices = resume_stored("tests/data/checkpoints", stopped);
        assert!(notices.contains("from its checkpoint"), "{notices}");
    }
}

#[test]
fn a_checkpoint_of_an_earlier_state_is_recognised_and_redone() {
    let notices = resume_stored("tests/data/old-checkpoint", STOPPED[0]);
    assert!(notices.contains("from another release"), "{notices}");
}

#[test]
#[ignore = "it rewrites tests/data/checkpoints"]
fn store_checkpoints() {
    for (table, _, method) in STOPPED {
        let (folder, name) = (tempdir().unwrap(), format!("{table}.scratch"));
        let build = |steps| build_some_by(Some(method), folder.path(), table, steps, 1).0;
        let remove_table = || std::fs::remove_file(folder.path().join(format!("{table}.kbt")));
        // The middle of the work has every kind of state.
        assert!(build(u32::MAX) && remove_table().is_ok());
        let (mut enough, scratch) = (2, folder.path().join(&name));
        while !build(enough) {
            std::fs::remove_dir_all(&scratch).unwrap();
            enough += 1 + enough / 4;
        }
        assert!(remove_table().is_ok() && !build(enough / 2));
        let stored = in_checkout("tests/data/checkpoints").join(&name);
        std::fs::remove_dir_all(&stored).ok();
        std::fs::create_dir_all(&stored).unwrap();
        for file in files_in(&scratch).into_iter().filter(|file| !file.ends_with("lock")) {
            std::fs::copy(&file, stored.join(file.file_name().unwrap())).unwrap();
        }
    }
}

#[test]
fn a_cap_that_is_too_low_for_a_checkpoint_is_refused_and_the_work_is_kept() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    assert!(build_some_by(Some(Method::Lanes), folder, "5x6-k3", u32::MAX, 2).0);
    assert!(!build_some_by(Some(Method::Lanes), folder, "5x6-k4", 9, 1).0);
    let plan = &json_lines(folder, &["build", "5x6k4", "--dry-run", "--method", "counters"])[0];
    let args = ["build", "5x6k4", "--memory", plan["least_memory"].as_str().unwrap()];
    let refusal = json_failure(folder, &args, 3);
    assert!(refusal["error"].as_str().unwrap().contains("a checkpoint by lanes"), "{refusal}");
    assert!(build_some_by(None, folder, "5x6-k4", 9, 1).1.contains("from its checkpoint"));
}
