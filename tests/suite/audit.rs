//! `audit`: the example solver, broken solvers, and solvers that break the protocol.

use std::collections::HashSet;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use knightbreak::{Position, Tablebase};
use serde_json::Value as Json;

use crate::support::{BINARY, knightbreak, shared_tables};

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/example_solver.py");
const BROKEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/broken_solver.py");
const KNOWS_NOTHING: &str = "while read position; do echo unknown; done";

/// The report, whose result must agree with the exit code.
pub fn audit(game: &str, options: &[&str], solver: &[&str]) -> Json {
    let mut command = knightbreak(shared_tables(&[game]));
    command.args(["audit", game, "--json"]).args(options).arg("--").args(solver);
    let output = command.output().unwrap();
    let report: Json = serde_json::from_slice(&output.stdout).unwrap();
    let code = match report["result"].as_str() {
        Some("passed") => 0,
        Some("inconclusive") => 3,
        _ => 1,
    };
    assert_eq!(output.status.code(), Some(code), "{report}");
    report
}

/// The positions that a solver is asked about.
fn questions(game: &str, options: &[&str]) -> Vec<String> {
    let log = tempfile::NamedTempFile::new().unwrap();
    let script = "while read position; do echo \"$position\" >&3; echo unknown; done 3>\"$0\"";
    let report = audit(game, options, &["sh", "-c", script, log.path().to_str().unwrap()]);
    let asked: Vec<_> = std::fs::read_to_string(&log).unwrap().lines().map(String::from).collect();
    assert_eq!(
        (&report["result"], &report["unknown"]),
        (&"inconclusive".into(), &asked.len().into())
    );
    assert_eq!(asked.iter().collect::<HashSet<_>>().len(), asked.len());
    asked
}

#[test]
fn a_solver_that_commits_to_nothing_does_not_pass() {
    for answer in ["unknown", "unknown 0", "unknown (out of time)"] {
        let solver = ["sh", "-c", "while read position; do echo \"$0\"; done", answer];
        let mut command = knightbreak(shared_tables(&["4x4"]));
        command.args(["audit", "4x4", "--sample", "20", "--"]).args(solver).assert().code(3);
    }
}

#[test]
fn the_example_solver_passes() {
    for game in ["4x4", "3x4j2", "3x4r2j3"] {
        let report = audit(game, &["--timeout", "300"], &["python3", EXAMPLE]);
        assert_eq!(
            (&report["result"], &report["right"]),
            (&"passed".into(), &1000.into()),
            "{report}"
        );
    }
}

#[test]
fn probe_passes_as_a_solver_of_endings() {
    for (game, geometry) in [("km2:3", "km2"), ("chess:KRvK", "chess")] {
        let report = audit(game, &[], &[BINARY, "probe", "-", "--no-moves", "--game", geometry]);
        assert_eq!(report["right"], 1000, "{report}");
    }
}

macro_rules! caught {
    ($($name:ident: $game:literal, $mistake:literal, $pattern:literal;)*) => {$(
        #[test]
        fn $name() {
            is_caught($game, $mistake, $pattern);
        }
    )*};
}

caught! {
    catches_a_capture_on_the_far_rank_that_wins: "4x4", "far-capture-wins", "far rank";
    catches_a_capture_that_removes_only_the_victim: "4x4k3", "capturer-stays", "";
    catches_endless_play_as_a_loss: "4x4", "endless-play-loses", "All are draws";
    catches_a_turn_cut_short: "4x4k3j2", "turn-cut-short", "";
    catches_a_fixed_depth: "4x4", "fixed-depth", "distance of at least 15";
    catches_distances_off_by_one: "4x4", "off-by-one", "is 1 too short";
}

fn is_caught(game: &str, mistake: &str, pattern: &str) {
    let report = audit(game, &["--timeout", "300", "--show", "20"], &["python3", BROKEN, mistake]);
    assert!(report["wrong"].as_u64() > Some(0) && report["breakdown"].is_null(), "{report}");
    assert!(report["patterns"].to_string().contains(pattern), "{}", report["patterns"]);
    let size = |failure: &Json| {
        assert!(failure["refutation"]["moves"][0].is_string(), "{failure}");
        let knights = failure["position"].as_str().unwrap().matches('N').count();
        (knights, failure["distance"].as_u64().unwrap_or(u64::MAX))
    };
    assert!(report["failures"].as_array().unwrap().iter().map(size).is_sorted());
}

#[test]
fn another_convention_is_named() {
    let solver = ["python3", BROKEN, "white-view"];
    let report = audit("4x4k2", &[], &solver);
    assert_eq!(report["convention"]["flags"], "--perspective white");
    assert!(report["patterns"].to_string().contains("Black to move"));
    assert_eq!(audit("4x4k2", &["--perspective", "white"], &solver)["result"], "passed");
}

#[test]
fn the_sample_is_seeded_and_spread() {
    let asked = questions("3x6j3", &[]);
    assert_eq!(asked.len(), 1000);
    assert_eq!(asked, questions("3x6j3", &["--seed", "0"]));
    assert_ne!(asked, questions("3x6j3", &["--seed", "1"]));
    let tablebase = Tablebase::open(shared_tables(&["3x6j3"])).unwrap();
    let value = |text: &String| tablebase.probe(&text.parse().unwrap()).unwrap();
    let count = |holds: &dyn Fn(&String) -> bool| asked.iter().filter(|text| holds(text)).count();
    for third in 1..=3 {
        assert!(count(&|text| text.matches('N').count() == third) > 250);
        assert!(count(&|text| text.ends_with(&format!("{third}/3"))) > 250);
        assert!(count(&|text| value(text).name() == ["win", "draw", "loss"][third - 1]) > 200);
    }
    assert!((400..600).contains(&count(&|text| text.contains('w'))));
    // The game's longest win is in 14.
    assert!((1..=14).all(|distance| count(&|text| value(text).distance() == Some(distance)) > 0));
}

#[test]
fn the_sample_of_an_ending_finds_its_rare_mates() {
    // One position in 8,000 is decided here.
    let tablebase = Tablebase::open(shared_tables(&["km1:KBvK"])).unwrap();
    let value =
        |text: &String| tablebase.probe(&Position::parse(text, Some("km1")).unwrap()).unwrap();
    let asked = questions("km1:KBvK", &["--sample", "50"]);
    let values: HashSet<_> = asked.iter().map(|text| value(text).to_string()).collect();
    assert_eq!(values, ["win in 1", "loss in 0", "draw"].map(String::from).into());
}

#[test]
fn all_and_reachable_ask_about_what_export_lists() {
    let exported = |options: &[&str]| -> HashSet<String> {
        let args = [&["export", "3x4"], options].concat();
        let rows = crate::support::json_lines(shared_tables(&["3x4"]), &args);
        rows.iter().map(|row| row["position"].as_str().unwrap().to_owned()).collect()
    };
    let asked = |options: &[&str]| questions("3x4", options).into_iter().collect::<HashSet<_>>();
    assert!(asked(&["--all"]) == exported(&[]));
    assert!(asked(&["--sample", "1000000"]) == exported(&[]));
    assert!(asked(&["--all", "--reachable"]) == exported(&["--reachable"]));
    assert!(asked(&["--sample", "200", "--reachable"]).is_subset(&exported(&["--reachable"])));
}

#[test]
fn an_impossible_answer_is_wrong_and_the_audit_goes_on() {
    let report =
        audit("4x4", &["--sample", "9"], &["sh", "-c", "while read p; do echo win 1 a1a1; done"]);
    assert_eq!(report["wrong"], 9);
    assert!(report["failures"][0]["error"].as_str().unwrap().contains("cannot be played"));
}

#[test]
fn each_breach_of_the_protocol_is_named() {
    for (script, timeout, kind, words) in [
        ("exec sleep 600", "0.2", "hang", "no answer within 0.2 s"),
        ("yes >&2", "0.2", "hang", "no answer"),
        ("cat >/dev/null; echo draw", "0.2", "unflushed", "flush"),
        ("read p; printf draw; read p", "3", "unflushed", "no end of line"),
        ("read p; echo unknown; echo oops >&2; exit 7", "300", "crash", "oops"),
        ("sleep 600 & kill -KILL $$", "300", "crash", "SIGKILL"),
        ("true", "300", "crash", "exited without an answer"),
        (&format!("{KNOWS_NOTHING}; exit 3"), "300", "crash", "exit status: 3"),
        ("yes draw", "300", "flood", "no position was waiting"),
        ("yes ''", "300", "flood", "4096 bytes"),
        ("cat /dev/zero", "300", "flood", "4096 bytes"),
        (&format!("{KNOWS_NOTHING}; echo draw"), "300", "flood", "out of step"),
        ("echo Welcome; cat", "300", "garbled", "`Welcome`"),
    ] {
        let report = audit("4x4", &["--sample", "20", "--timeout", timeout], &["sh", "-c", script]);
        assert_eq!(report["breakdown"]["kind"], kind, "{script}: {report}");
        assert!(report["breakdown"].to_string().contains(words), "{script}: {report}");
    }
}

#[test]
fn a_solvers_text_cannot_drive_the_terminal() {
    let script = "printf '\\033[2Jx' >&2; printf '\\033[31m\\n'; cat";
    let mut command = knightbreak(shared_tables(&["4x4"]));
    let done = command.args(["audit", "4x4", "--", "sh", "-c", script]).assert().code(1);
    let report = String::from_utf8_lossy(&done.get_output().stdout).into_owned();
    assert!(report.contains("[2Jx") && report.contains("[31m") && !report.contains('\u{1b}'));
}

#[test]
fn a_solver_that_cannot_start_is_bad_usage() {
    knightbreak(shared_tables(&["4x4"]))
        .args(["audit", "4x4", "--", "./no such solver"])
        .assert()
        .code(2);
}

#[test]
#[cfg(target_os = "linux")]
fn no_process_outlives_the_audit() {
    // One child stays in the solver's group, and one leaves it.
    let family =
        "sleep 600 & a=$!; setsid sleep 600 & echo $$ $a $! >\"$0.new\"; mv \"$0.new\" \"$0\"";
    let ends = [(KNOWS_NOTHING, None, 3), ("exit 1", None, 1)];
    let signals = ["TERM", "INT", "HUP", "QUIT", "USR2", "XCPU"].map(|it| ("wait", Some(it), 130));
    for (rest, signal, code) in ends.into_iter().chain(signals) {
        let folder = tempfile::tempdir().unwrap();
        let ids = folder.path().join("ids");
        // A shell that runs the tests in the background has them ignore SIGINT and SIGQUIT.
        let mut command = Command::new("env");
        command.args(["--default-signal", BINARY]);
        command.args(["audit", "4x4", "--timeout", "300", "--tables"]).arg(shared_tables(&["4x4"]));
        command.args(["--", "sh", "-c", &format!("{family}; {rest}")]).arg(&ids);
        let mut auditor = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while !ids.exists() && auditor.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(10));
        }
        if let Some(name) = signal {
            let signal = format!("kill -{name} {}", auditor.id());
            assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
        }
        assert_eq!(auditor.wait().unwrap().code(), Some(code), "{signal:?}");
        let ids = std::fs::read_to_string(ids).unwrap();
        assert_eq!(ids.split_whitespace().count(), 3);
        assert!(ids.split_whitespace().all(|id| !Path::new("/proc").join(id).exists()), "{rest}");
    }
}
