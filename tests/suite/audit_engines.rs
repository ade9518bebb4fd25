//! `audit` on solvers that only play, search to a limited depth, or remember wrongly.
//!
//! Each report is held against a count that the test makes from the log and the tables.

use std::collections::BTreeMap;

use knightbreak::{Analysis, Tablebase, Value};
use serde_json::{Value as Json, json};

use crate::audit::audit;
use crate::support::{json_failure, knightbreak, shared_tables};

const GAME: &str = "4x4k3";
const ENGINES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/engines.py");

fn log_lines(path: &str) -> Vec<Json> {
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The report, and each answer with the truth about its position.
fn audit_engine(name: &str) -> (Json, Vec<(String, Analysis)>) {
    let log = tempfile::NamedTempFile::new().unwrap();
    let log = log.path().to_str().unwrap();
    let report = audit(GAME, &["--timeout", "300", "--log", log], &["python3", ENGINES, name]);
    let tablebase = Tablebase::open(shared_tables(&[GAME])).unwrap();
    let with_truth = |line: &Json| {
        let position = line["position"].as_str().unwrap().parse().unwrap();
        (line["answer"].as_str().unwrap().to_owned(), tablebase.analyse(&position).unwrap())
    };
    let answers: Vec<_> = log_lines(log).iter().map(with_truth).collect();
    assert_eq!((answers.len(), &report["answers"]), (1000, &json!(1000)), "{report}");
    (report, answers)
}

/// Checks the report's rates, and gives the positions that had a bad move and the mistakes made.
fn rates_are_true(report: &Json, answers: &[(String, Analysis)]) -> [usize; 2] {
    let (mut tables, mut distances) = (BTreeMap::new(), BTreeMap::new());
    let mut all = [0; 2];
    for (answer, Analysis { position, value, moves, .. }) in answers {
        let bad: Vec<_> = moves.iter().filter(|it| it.value.name() != value.name()).collect();
        if !bad.is_empty() {
            let erred = bad.iter().any(|it| answer.ends_with(it.played.as_str()));
            let table = format!("4x4-k{}", position.to_string().matches('N').count());
            let table = tables.entry(table).or_insert([0; 2]);
            for counts in [&mut all, table, distances.entry(value.distance()).or_insert([0; 2])] {
                *counts = [counts[0] + 1, counts[1] + usize::from(erred)];
            }
        }
    }
    let moves = &report["moves"];
    let counts = |rate: &Json| json!([rate["positions"], rate["mistakes"]]);
    let listed = |list: &str, key: &str| -> Json {
        moves[list].as_array().unwrap().iter().map(|it| json!([it[key], counts(it)])).collect()
    };
    assert_eq!((counts(moves), &moves["left_out"]), (json!(all), &json!(answers.len() - all[0])));
    assert_eq!(listed("tables", "name"), json!(Vec::from_iter(tables)));
    assert_eq!(listed("distances", "distance"), json!(Vec::from_iter(distances)));
    assert!((moves["rate"].as_f64().unwrap() - all[1] as f64 / all[0] as f64).abs() < 1e-9);
    all
}

#[test]
fn a_random_player_is_rated_only_where_it_could_go_wrong() {
    let (report, answers) = audit_engine("random");
    let [positions, mistakes] = rates_are_true(&report, &answers);
    let counts = ["right", "wrong", "no_choice"].map(|name| &report[name]);
    assert_eq!(json!(counts), json!([positions - mistakes, mistakes, 1000 - positions]));
    assert_eq!(report["failures"][0]["refutation"]["fault"], "move");
    assert!(!report["patterns"].to_string().contains("value is right"), "{report}");

    let share_of_bad = |(_, truth): &(_, Analysis)| {
        let bad = truth.moves.iter().filter(|it| it.value.name() != truth.value.name());
        bad.count() as f64 / truth.moves.len() as f64
    };
    let true_rate = answers.iter().map(share_of_bad).sum::<f64>() / positions as f64;
    let [low, high] = [0, 1].map(|end| report["moves"]["interval"][end].as_f64().unwrap());
    assert!(low < true_rate && true_rate < high && high - low < 0.1, "{true_rate}: {report}");
}

#[test]
fn a_perfect_player_passes_with_no_mistake() {
    let (report, answers) = audit_engine("perfect");
    let [positions, mistakes] = rates_are_true(&report, &answers);
    assert_eq!((&report["result"], &report["right"]), (&json!("passed"), &json!(positions)));
    let high = report["moves"]["interval"][1].as_f64().unwrap();
    assert!(mistakes == 0 && 0.0 < high && high < 0.02, "{report}");
}

#[test]
fn a_move_after_unknown_is_rated_and_fails_nobody_unless_it_is_illegal() {
    let (report, answers) = audit_engine("modest");
    assert!(rates_are_true(&report, &answers)[1] > 100);
    assert_eq!((&report["result"], &report["unknown"]), (&json!("inconclusive"), &json!(1000)));

    let always = |line| {
        audit(GAME, &["--sample", "9"], &["sh", "-c", "while read p; do echo \"$0\"; done", line])
    };
    for line in ["unknown a1a1", "unknown 0 a1a1", "a1a1", "(none)"] {
        let report = always(line);
        assert!(report["wrong"] == 9 && report["failures"][0]["code"].is_string(), "{report}");
    }
    for line in ["unknown (out of time)", "unknown 5000 nodes", "unknown -1 -", "unknown 0"] {
        assert_eq!(always(line)["unknown"], 9, "{line}");
    }
}

#[test]
fn a_player_of_endings_may_have_no_move() {
    let report = audit("chess:KRvK", &[], &["sh", "-c", "while read p; do echo 0000; done"]);
    assert!(report["no_choice"].as_u64() > Some(0) && report["right"] == 0, "{report}");
    assert_eq!(report["failures"][0]["code"], "no_move");
}

/// How many answers `unknown 4` are true, and how many false.
fn horizons(answers: &[(String, Analysis)]) -> [usize; 2] {
    let unknown = || answers.iter().filter(|(answer, _)| answer == "unknown 4");
    let missed =
        unknown().filter(|(_, it)| it.value.distance().is_some_and(|far| far <= 4)).count();
    [unknown().count() - missed, missed]
}

#[test]
fn a_sound_search_of_limited_depth_passes() {
    let (report, answers) = audit_engine("sound-search");
    let [holding, _] = horizons(&answers);
    assert!(answers.iter().any(|(_, truth)| truth.value == Value::Win(5)));
    assert_eq!(report["horizons"], json!({ "true": holding, "false": 0 }));
    assert_eq!((&report["result"], &report["unknown"]), (&json!("passed"), &json!(holding)));
}

#[test]
fn a_search_that_misses_wins_cannot_hide_behind_unknown() {
    let (report, answers) = audit_engine("narrow-search");
    let [holding, missed] = horizons(&answers);
    assert!(answers.iter().any(|(answer, it)| answer == "unknown 4" && it.value == Value::Loss(4)));
    assert_eq!(report["horizons"], json!({ "true": holding, "false": missed }));
    assert_eq!((&report["result"], &report["wrong"]), (&json!("failed"), &json!(missed)));
    assert!(report["patterns"].to_string().contains("where a side wins within N"), "{report}");
    let failure = &report["failures"][0];
    assert_eq!(failure["refutation"]["fault"], "horizon");
    assert_eq!(failure["distance"], failure["refutation"]["moves"].as_array().unwrap().len());
    assert_eq!(failure["alone"]["verdict"], "wrong");
}

#[test]
fn a_pattern_covers_the_unknown_and_the_impossible_answers_too() {
    let (report, answers) = audit_engine("poor-at-draws");
    let draws = || answers.iter().filter(|(_, truth)| truth.value == Value::Draw);
    let (all, unknown) = (draws().count(), draws().filter(|(it, _)| it == "unknown").count());
    let wrong = all - unknown;
    let sentence =
        format!("It is wrong on {wrong} of the {all} draws, and answers `unknown` on {unknown}.");
    assert!(report["patterns"].as_array().unwrap().contains(&sentence.into()), "{report}");
}

#[test]
fn a_faulty_cache_is_named_and_its_log_replays_the_fault() {
    let folder = tempfile::tempdir().unwrap();
    let [log, again] = ["log", "again"].map(|name| folder.path().join(name));
    let [log, again] = [&log, &again].map(|path| path.to_str().unwrap());
    let solver = ["python3", ENGINES, "faulty-cache"];
    let first = audit("4x4k1", &["--log", log], &solver);
    let failures = first["failures"].as_array().unwrap();
    assert!(failures.len() == 3 && failures.iter().all(|it| it["alone"]["comes_right"] == true));

    let second = audit("4x4k1", &["--replay", log, "--log", again], &solver);
    assert_eq!((&second["failures"], &second["changed"]), (&first["failures"], &json!(0)));
    assert_eq!((&second["tables"], log_lines(again)), (&first["tables"], log_lines(log)));

    // The two questions about one board are enough to set it off.
    let board = failures[0]["position"].as_str().unwrap().split(' ').next().unwrap();
    let lines = log_lines(log).into_iter().map(|line| format!("{line}\r\n"));
    let pair: String = lines.filter(|line| line.contains(&format!("\"{board} "))).collect();
    std::fs::write(again, pair).unwrap();
    let mut command = knightbreak(shared_tables(&["4x4k1"]));
    let done =
        command.args(["audit", "4x4k1", "--replay", again, "--"]).args(solver).assert().code(1);
    let text = String::from_utf8_lossy(&done.get_output().stdout).replace('\n', " ");
    assert!(
        text.contains("1 came right") && text.contains("2 answers: 1 right, 1 wrong"),
        "{text}"
    );

    let mended = audit("4x4k1", &["--replay", log], &["python3", ENGINES, "perfect"]);
    assert_eq!((&mended["result"], &mended["changed"]), (&json!("passed"), &first["answers"]));
}

#[test]
fn a_log_keeps_the_last_question_and_destroys_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let [log, claims] = ["log", "claims"].map(|name| folder.path().join(name));
    let [log, claims] = [&log, &claims].map(|path| path.to_str().unwrap());
    // An ending's sample starts with finished positions, which belong to no table by themselves.
    for options in [&["--log", log][..], &["--log", log], &["--replay", log]] {
        let report = audit("chess:KRvK", options, &["sh", "-c", "read p; echo loss 0; read p"]);
        assert_eq!((&report["right"], &report["breakdown"]["kind"]), (&json!(1), &json!("crash")));
        let answers: Json = log_lines(log).iter().map(|line| line["answer"].clone()).collect();
        assert_eq!(answers, json!(["loss 0", null]));
    }

    std::fs::write(claims, "{\"position\":\"4x4\",\"value\":-1}\n").unwrap();
    for (options, code) in [
        (&["--log", claims][..], "log_in_the_way"),
        (&["--log", log, "--replay", log], "log_in_the_way"),
        (&["--replay", log], "bad_log"),
        (&["--replay", claims], "bad_log"),
        (&["--replay", "/dev/null"], "bad_log"),
        (&["--replay", log, "--all"], "usage"),
    ] {
        let args = [&["audit", GAME], options, &["--", "true"]].concat();
        assert_eq!(json_failure(shared_tables(&[GAME]), &args, 2)["code"], code, "{options:?}");
    }
    assert_eq!((log_lines(log).len(), &log_lines(claims)[0]["value"]), (2, &json!(-1)));
}
