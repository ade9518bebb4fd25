//! The command `solve`: its answers, its limits, and going on after a stop.

use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use knightbreak::Value;
use knightbreak::unstable::base::{CpuPath, Progress, Silent};
use knightbreak::unstable::games::knights::Variant;
use knightbreak::unstable::games::knights::search::{Checkpoint, Options, Solver, solve};
use serde_json::json;

use crate::support::{json_failure, json_lines, knightbreak, shared_tables, text};

fn answer(tables: &Path, args: &[&str]) -> serde_json::Value {
    json_lines(tables, &[&["solve"], args].concat()).remove(0)
}

fn verdict(answer: &serde_json::Value) -> serde_json::Value {
    json!(
        ["value", "winner", "distance", "distance_exact", "turns_searched"].map(|key| &answer[key])
    )
}

#[test]
fn a_win_is_reported_only_within_the_turns_asked_for() {
    let none = tempfile::tempdir().unwrap();
    for (args, expected) in [
        (&["4x4", "--turns", "4"][..], json!(["unknown", null, null, false, 4])),
        (&["4x4", "--turns", "5"], json!(["loss", "black", 10, true, 5])),
        (&["4x4", "--moves", "a1c2"], json!(["win", "black", 9, true, 5])),
        (&["4x4j3", "--turns", "1"], json!(["loss", "black", 5, true, 1])),
        (&["4x4r2j3"], json!(["win", "white", 2, true, 1])),
        (&["N3/n3/4/4 b"], json!(["loss", "white", 0, true, 0])),
        (&["4/4/4/4 w"], json!(["draw", null, null, false, 0])),
        (&["8x8r4j3", "--turns", "2"], json!(["unknown", null, null, false, 2])),
    ] {
        assert_eq!(verdict(&answer(none.path(), args)), expected, "{args:?}");
    }
    assert_eq!(answer(none.path(), &["3x4"])["value"], "draw");
    assert!(text(none.path(), &["solve", "4x4"]).contains("loss: Black wins in 10 jumps"));
    assert_eq!(none.path().read_dir().unwrap().count(), 0);
}

#[test]
fn every_set_of_instructions_does_the_same_search() {
    let none = tempfile::tempdir().unwrap();
    let searches = CpuPath::available().into_iter().map(|path| {
        let mut command = knightbreak(none.path());
        command.env("KNIGHTBREAK_CPU", path.name());
        let done =
            command.args(["solve", "6x6r2j3", "--threads", "1", "--json"]).assert().success();
        let answer: serde_json::Value = serde_json::from_slice(&done.get_output().stdout).unwrap();
        json!([verdict(&answer), answer["turn"], answer["positions"]])
    });
    let searches: Vec<_> = searches.collect();
    assert!(searches.iter().all(|search| search == &searches[0] && search[0][0] == "win"));
}

#[test]
fn a_position_of_the_tables_needs_no_search() {
    let found = answer(shared_tables(&["4x4"]), &["4x4", "--turns", "1"]);
    assert_eq!(verdict(&found), json!(["loss", "black", 10, true, 0]));
}

#[test]
fn a_search_that_runs_out_of_time_is_saved_until_it_is_done() {
    let folder = tempfile::tempdir().unwrap();
    let stopped = answer(folder.path(), &["4x6", "--time", "0"]);
    assert_eq!([&stopped["value"], &stopped["stopped"]], [&json!("unknown"), &json!(true)]);
    let saved = folder.path().read_dir().unwrap().next().unwrap().unwrap().path();

    let other = ["solve", "4x4", "--state", saved.to_str().unwrap()];
    assert!(json_failure(folder.path(), &other, 2).to_string().contains("holds the search of"));
    let whole = std::fs::read(&saved).unwrap();
    std::fs::write(&saved, &whole[..whole.len() - 1]).unwrap();
    assert!(json_failure(folder.path(), &["solve", "4x6"], 2).to_string().contains("delete it"));
    std::fs::write(&saved, whole).unwrap();

    assert_eq!(answer(folder.path(), &["4x6", "--turns", "2"])["value"], "unknown");
    assert!(saved.exists());
    assert_eq!(verdict(&answer(folder.path(), &["4x6"])), json!(["win", "white", 19, true, 10]));
    assert!(!saved.exists());
}

/// Interrupts once it has been asked so many times.
struct Impatient(AtomicU64);

impl Progress for Impatient {
    fn interrupted(&self) -> bool {
        self.0.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_err()
    }
}

#[test]
fn a_search_that_is_stopped_again_and_again_loses_little_work() {
    let folder = tempfile::tempdir().unwrap();
    let start = "3x6r3j2".parse::<Variant>().unwrap().start().unwrap();
    let whole = solve(&start, &Options::default(), &Silent).unwrap();
    let (mut positions, mut stops) = (0, 0);
    loop {
        let impatient = Impatient(60.into());
        let solver = Solver::new(&start, &Options::default(), &impatient).unwrap();
        let checkpoint = Checkpoint::resume(&folder.path().join("state"), &solver).unwrap();
        let part = checkpoint.solve(&solver, &|| false).unwrap();
        positions += part.positions;
        assert!(positions < 2 * whole.positions);
        if !part.stopped {
            assert_eq!((part.value, part.distance_exact), (Some(Value::Win(26)), true));
            break;
        }
        assert!(part.value.is_none_or(|value| matches!(value, Value::Win(26..))));
        stops += 1;
    }
    assert!(stops >= 3, "{stops}");
}

#[test]
fn bad_requests_are_refused_with_the_mend() {
    let none = tempfile::tempdir().unwrap();
    let lost = none.path().join("no such folder/proof");
    for (args, code, mend) in [
        (&["km1"][..], 2, "Knight Break alone"),
        (&["8x8k4"], 2, "no start position"),
        (&["4x4", "--turns", "0"], 2, "1..=100"),
        (&["4x4", "--time", "soon"], 2, "seconds"),
        (&["4x4", "--proof", lost.to_str().unwrap()], 2, "check the path"),
        (&["4x4", "--proof", none.path().to_str().unwrap()], 2, "not a file"),
        (&["8x8r4j3", "--memory", "1M"], 3, "needs at least --memory "),
    ] {
        let error = json_failure(none.path(), &[&["solve"], args].concat(), code).to_string();
        assert!(error.contains(mend), "{args:?}: {error}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupted_search_prints_one_object() {
    use std::process::{Command, Stdio};
    let none = tempfile::tempdir().unwrap();
    let mut command = Command::new(crate::support::BINARY);
    command.args(["solve", "8x8r4j3", "--json", "--tables"]).arg(none.path());
    let search = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    // Threads start only once the signal is caught.
    let threads = || std::fs::read_dir(format!("/proc/{}/task", search.id())).unwrap().count();
    while threads() < 2 {
        std::thread::yield_now();
    }
    assert!(Command::new("kill").arg(search.id().to_string()).status().unwrap().success());
    let done = search.wait_with_output().unwrap();
    let answer: serde_json::Value = serde_json::from_slice(&done.stdout).unwrap();
    assert_eq!((done.status.code(), &answer["stopped"]), (Some(130), &true.into()));
}

#[test]
fn a_proof_replaces_only_a_proof() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("notes");
    let args = ["solve", "4x4", "--proof", path.to_str().unwrap()];
    std::fs::write(&path, "my notes").unwrap();
    assert!(json_failure(folder.path(), &args, 2).to_string().contains("would be lost"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "my notes");

    std::fs::write(&path, "").unwrap();
    for _ in 0..2 {
        json_lines(folder.path(), &args);
        assert!(std::fs::read(&path).unwrap().starts_with(b"KNIGHTBP"));
    }
}

#[test]
fn a_damaged_table_gives_an_error_and_no_value() {
    let (truth, folder) = (shared_tables(&["4x4"]), tempfile::tempdir().unwrap());
    for name in ["4x4-k1.kbt", "4x4-k2.kbt", "4x4-k3.kbt"] {
        let mut bytes = std::fs::read(truth.join(name)).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    assert!(json_failure(folder.path(), &["solve", "4x4"], 3).to_string().contains("damaged"));
}

/// Runs the binary in an empty folder under a limit of the shell's.
/// It gives the last object printed, and the number of files that are left.
fn under_limit(limit: &str, args: &str, code: i32) -> (serde_json::Value, usize) {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("ulimit {limit}; exec \"$0\" --json --tables . {args}");
    let mut shell = assert_cmd::Command::new("sh");
    shell.current_dir(folder.path()).args(["-c", &script, crate::support::BINARY]);
    let done = shell.assert().code(code);
    let mut objects = serde_json::Deserializer::from_slice(&done.get_output().stdout).into_iter();
    (objects.by_ref().last().unwrap().unwrap(), folder.path().read_dir().unwrap().count())
}

#[test]
#[cfg(target_os = "linux")]
fn a_search_does_not_reserve_its_whole_cap() {
    for args in ["solve 4x4", "solve 4x4 --memory 8G"] {
        let (answer, _) = under_limit("-v 500000", args, 0);
        assert_eq!(verdict(&answer), json!(["loss", "black", 10, true, 5]));
    }
}

#[test]
fn a_proof_past_the_limit_on_file_size_leaves_no_draft() {
    for args in ["solve 4x6 --proof p", "solve 7x5 --proof p"] {
        let (error, files) = under_limit("-f 1", args, 3);
        assert_eq!((error["code"].as_str(), files), (Some("io"), 0), "{error}");
    }
}
