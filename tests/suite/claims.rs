//! `check`: verdicts, refutations, conventions and exit codes.

use fastrand::Rng;
use knightbreak::{Analysis, Position, RatedMove, Tablebase, Value};
use serde_json::{Value as Json, json};

use crate::support::{json_lines, knightbreak, shared_tables};

/// The exit code, the lines of JSON, and all that was printed.
pub fn check(options: &[&str], file: impl Into<Vec<u8>>) -> (i32, Vec<Json>, String) {
    let mut command = knightbreak(shared_tables(&["4x4"]));
    let output = command.args(["check", "-"]).args(options).write_stdin(file).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let rows = text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    (output.status.code().unwrap(), rows, text + &String::from_utf8(output.stderr).unwrap())
}

pub fn verdicts(options: &[&str], file: impl Into<Vec<u8>>) -> Vec<String> {
    let (_, rows, _) = check(&[options, &["--json"]].concat(), file);
    rows.iter().map(|row| row["verdict"].as_str().unwrap().to_owned()).collect()
}

/// A claim, with the fault that was planted in it and the place of the move at fault.
struct Planted {
    claim: Json,
    position: Position,
    fault: Option<&'static str>,
    mistake: Option<(usize, String)>,
}

fn plant(tablebase: &Tablebase, row: &Json, random: &mut Rng) -> Planted {
    let position =
        Position::parse(row["position"].as_str().unwrap(), row["game"].as_str()).unwrap();
    let Analysis { value, moves, .. } = tablebase.analyse(&position).unwrap();
    let mut claim = json!({ "game": row["game"], "position": row["position"] });
    let keeps = |rated: &RatedMove, value: Value| rated.value.name() == value.name();
    let (mut fault, mut mistake) = (None, None);
    match (random.u8(..5), random.choice(&moves)) {
        (0, _) | (_, None) => {
            claim["value"] = random.choice(["win", "draw", "loss"]).into();
            fault = (claim["value"] != value.name()).then_some("value");
        }
        (1, _) => {
            let distance =
                (value.distance().unwrap_or(4) + random.u32(..4)).saturating_sub(2).max(1);
            claim["distance"] = distance.into();
            fault = (Some(distance) != value.distance()).then_some("distance");
        }
        (kind @ (2 | 3), Some(rated)) => {
            claim["move"] = rated.played.as_str().into();
            if kind == 3 {
                (claim["value"], claim["distance"]) =
                    (value.name().into(), value.distance().into());
                fault = (rated.value != value).then_some("not_best");
            }
            fault = if keeps(rated, value) { fault } else { Some("move") };
            mistake = fault.map(|_| (0, rated.played.to_string()));
        }
        _ => {
            let (mut now, mut score) = (position, Vec::new());
            for nth in 0..random.usize(1..12) {
                let Analysis { value, mut moves, .. } = tablebase.analyse(&now).unwrap();
                let careful = random.u8(..5) > 0;
                moves.retain(|rated| keeps(rated, value) || !careful);
                let Some(rated) = random.choice(moves) else { break };
                mistake =
                    mistake.or((!keeps(&rated, value)).then(|| (nth, rated.played.to_string())));
                score.push(rated.played.to_string());
                now = rated.played.after();
            }
            claim["score"] = score.into();
            fault = mistake.as_ref().map(|_| "score");
        }
    }
    Planted { claim, position, fault, mistake }
}

/// Plays a refutation through. It must be legal, be best play after any mistake, and end as it says.
fn replay(tablebase: &Tablebase, planted: &Planted, refutation: &Json) {
    let moves: Vec<_> =
        refutation["moves"].as_array().unwrap().iter().flat_map(Json::as_str).collect();
    let best_from = planted.mistake.as_ref().map_or(0, |(index, _)| index + 1);
    let mut path = vec![planted.position];
    for (index, text) in moves.iter().enumerate() {
        let analysis = tablebase.analyse(&path[index]).unwrap();
        let rated =
            |text: &str| analysis.moves.iter().find(|it| it.played.as_str() == text).unwrap();
        if index >= best_from {
            assert_eq!(rated(text).value, analysis.value);
        } else if index + 1 == best_from {
            let mistake = &refutation["mistake"];
            assert_eq!(planted.mistake, Some((index, text.to_string())));
            assert_eq!(
                (&mistake["number"], &mistake["played"]),
                (&json!(best_from), &json!(rated(text)))
            );
            assert_eq!(rated(mistake["better"]["move"].as_str().unwrap()).value, analysis.value);
            assert!(rated(text).value < analysis.value);
        } else {
            assert_eq!(planted.claim["score"][index], *text);
        }
        path.push(rated(text).played.after());
    }
    let (start, last) = (path[best_from], path.pop().unwrap());
    let value = tablebase.probe(&start).unwrap();
    match refutation["end"].as_str().unwrap() {
        "repetition" => assert!(value == Value::Draw && path[best_from..].contains(&last)),
        "draw" => assert_eq!((value, last.ending()), (Value::Draw, Some(Value::Draw))),
        _ => {
            assert_eq!(value.distance(), Some((moves.len() - best_from) as u32));
            let last_mover_won = last.ending().unwrap() == Value::Win(0);
            assert_eq!(last_mover_won == (last.side() == start.side()), value > Value::Draw);
        }
    }
}

#[test]
fn planted_faults_are_all_found_and_rightly_refuted() {
    let mut random = Rng::with_seed(5);
    let mut faults = std::collections::BTreeSet::new();
    for game in ["4x4", "4x4j2", "3x6j3", "chess:KRvK", "km1:KQvK"] {
        let tables = shared_tables(&[game]);
        let tablebase = Tablebase::open(tables).unwrap();
        // Random positions would nearly all be won at once, or be dead draws.
        let kinds =
            [["--value", "draw"], ["--distance", "3.."], ["--value", "loss"], ["--seed", "1"]];
        let sample = |[flag, kind]: [&str; 2]| {
            json_lines(tables, &["export", game, "--sample", "60", flag, kind])
        };
        let rows = kinds.into_iter().flat_map(sample);
        let planted: Vec<_> = rows.map(|row| plant(&tablebase, &row, &mut random)).collect();

        let file: String = planted.iter().map(|it| format!("{}\n", it.claim)).collect();
        let (code, verdicts, _) = check(&["--json"], file);
        assert_eq!((code, verdicts.len()), (1, 240));
        for (planted, verdict) in planted.iter().zip(verdicts) {
            let truth = tablebase.probe(&planted.position).unwrap();
            assert_eq!(
                verdict["verdict"],
                planted.fault.is_none().to_string(),
                "{}",
                planted.claim
            );
            assert_eq!(verdict["refutation"]["fault"].as_str(), planted.fault, "{}", planted.claim);
            assert_eq!(
                (&verdict["value"], &verdict["distance"]),
                (&json!(truth.name()), &json!(truth.distance()))
            );
            if planted.fault.is_some() {
                replay(&tablebase, planted, &verdict["refutation"]);
            }
            faults.insert(planted.fault);
        }
    }
    assert_eq!(faults.len(), 6, "every kind of fault, and none, must have come up");
}

#[test]
fn another_convention_is_named_and_never_switched_to() {
    for (rows, flags) in [
        ("nnnn/4/4/NNNN w,loss,10\nnnnn/4/4/NNNN b,win,10", "--perspective white"),
        ("nnnn/4/4/NNNN w,loss,5\nnnnn/4/4/NNNN b,loss,5", "--unit turns"),
        ("nnnn/4/4/NNNN w,loss,5\nnnnn/4/4/NNNN b,win,5", "--perspective white --unit turns"),
    ] {
        let file = format!("position,value,distance\n{rows}\n");
        for format in [&[][..], &["--json"]] {
            let (code, _, report) = check(format, &*file);
            assert!(code == 1 && report.contains(&format!("`{flags}`")), "{report}");
        }
        let (code, _, report) = check(&flags.split(' ').collect::<Vec<_>>(), file);
        assert_eq!((code, &*report), (0, "2 claims: all true.\n"));
    }
    let (_, _, report) = check(&[], "position,value\nnnnn/4/4/NNNN w,win\nnnnn/4/4/NNNN b,win\n");
    assert!(!report.contains("--perspective"), "{report}");
}

#[test]
fn a_result_is_whites_view_under_either_perspective() {
    let file = "position,value\nnnnn/4/4/NNNN b,1-0\nnnnn/4/4/NNNN b,0-1\nnnnn/4/4/NNNN w,0-1\n";
    for perspective in ["mover", "white"] {
        assert_eq!(verdicts(&["--perspective", perspective], file), ["true", "false", "true"]);
    }
}

#[test]
fn the_exit_code_is_the_lowest_that_applies() {
    let [right, wrong, invalid, unknown] = ["4x4,loss", "4x4,win", "4x4,maybe", "8x7,win"];
    for (rows, wanted, words) in [
        (&[right][..], 0, "1 claim: 1 true."),
        (&[right, unknown, "n7/8/8/8/8/8/N7 w,win"], 3, "knightbreak build 8x7\n3 claims"),
        (&[unknown, invalid], 2, "2 claims: 1 unknown, 1 invalid."),
        (&[unknown, invalid, wrong, right], 1, "4 claims: 1 true, 1 false, 1 unknown, 1 invalid."),
    ] {
        let (code, _, report) = check(&[], format!("position,value\n{}", rows.join("\n")));
        assert!(code == wanted && report.contains(words), "{code}: {report}");
    }
    let (code, rows, _) =
        check(&["--json", "--summary"], format!("position,value\n{wrong}\n{right}"));
    assert_eq!(
        (code, rows.len(), &rows[0]["claims"], &rows[0]["false"]),
        (1, 1, &json!(2), &json!(1))
    );
}

#[test]
fn a_damaged_table_makes_its_claims_unknown() {
    let folder = tempfile::tempdir().unwrap();
    knightbreak(folder.path()).args(["build", "4x4"]).assert().success();
    std::fs::write(folder.path().join("4x4-k4.kbt"), "spoilt").unwrap();
    let file = "position,value\n4x4,loss\nn3/4/4/N3 w,win\n";
    let (_, rows, report) = check(&["--json", "--tables", folder.path().to_str().unwrap()], file);
    assert!(
        rows[0]["verdict"] == "unknown" && report.contains("4x4-k4.kbt is damaged"),
        "{report}"
    );
    assert!(rows[1]["value"].is_string());
}

#[test]
fn probe_plays_through_the_line_that_people_are_shown() {
    let tables = shared_tables(&["4x4j3"]);
    let (_, _, report) = check(&[], "position,score\n4x4j3,a1b3 b1a3 a3b1 a4b2 b2a4 a4b2\n");
    let line = report.split_once("Play").unwrap().1.split_once(" and").unwrap().0;
    assert!(line.contains('?') && line.contains(','), "{report}");
    assert_eq!(json_lines(tables, &["probe", "4x4j3", "--moves", line])[0]["finished"], true);
}

#[test]
fn a_score_may_have_numbers_comments_and_a_result() {
    let line = json_lines(shared_tables(&["4x4"]), &["line", "4x4"]).remove(0);
    let moves: Vec<_> =
        line["moves"].as_array().unwrap().iter().flat_map(|it| it["move"].as_str()).collect();
    let turns = (1..)
        .zip(moves.chunks(2))
        .map(|(n, it)| format!("{n}. {}! {{a, b}} {n}...{} ", it[0], it[1]));
    let file = format!("position,score\n4x4,\"{}0-1\"\n", turns.collect::<String>());
    assert_eq!(verdicts(&[], file), ["true"]);
}

#[test]
fn every_mistake_of_a_score_is_given_and_counted_by_side() {
    let tablebase = Tablebase::open(shared_tables(&["4x4j2"])).unwrap();
    let mut random = Rng::with_seed(3);
    let (mut file, mut games) = (String::from("position,score\n"), Vec::new());
    for _ in 0..40 {
        let mut now: Position = "4x4j2".parse().unwrap();
        let (mut score, mut mistakes) = (Vec::new(), Vec::new());
        while now.ending().is_none() {
            let Analysis { value, moves, .. } = tablebase.analyse(&now).unwrap();
            let rated = random.choice(moves).unwrap();
            score.push(rated.played.to_string());
            if rated.value.name() != value.name() {
                mistakes.push((score.len(), now.side().to_string().to_lowercase()));
            }
            now = rated.played.after();
        }
        file += &format!("4x4j2,{}\n", score.join(" "));
        games.push(mistakes);
    }
    let (_, rows, _) = check(&["--json"], &*file);
    assert!(rows.len() == games.len() && games.iter().any(|mistakes| mistakes.len() > 2));
    for (row, mistakes) in rows.iter().zip(&games).filter(|(_, mistakes)| !mistakes.is_empty()) {
        let refutation = &row["refutation"];
        let listed = refutation["mistakes"].as_array().unwrap();
        let listed: Json = listed.iter().map(|it| json!([it["number"], it["side"]])).collect();
        assert_eq!(listed, json!(mistakes));
        let by = |side| mistakes.iter().filter(|(_, mover)| mover == side).count();
        let counts = json!({ "white": by("white"), "black": by("black") });
        assert_eq!(refutation["mistakes_by_side"], counts);
    }
    let all: usize = games.iter().map(Vec::len).sum();
    for format in [&[][..], &["--csv"]] {
        assert_eq!(check(format, &*file).2.matches("Move ").count(), all);
    }
}
