//! `export`: the round trip through `check`, samples and filters.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use knightbreak::{Analysis, Position, Tablebase, Value};
use serde_json::Value as Json;

use crate::support::{BINARY, json_lines, knightbreak, shared_tables};

type Keeps<'a> = &'a dyn Fn(&Analysis) -> bool;

fn export(game: &str, options: &[&str]) -> String {
    let done = knightbreak(shared_tables(&[game])).args(["export", game]).args(options).assert();
    String::from_utf8(done.success().get_output().stdout.clone()).unwrap()
}

fn check(claims: String) -> String {
    let mut command = knightbreak(shared_tables(&["4x4"]));
    let done = command.args(["check", "-"]).write_stdin(claims).assert().success();
    String::from_utf8(done.get_output().stdout.clone()).unwrap()
}

fn positions(csv: &str) -> Vec<&str> {
    csv.lines().skip(1).map(|row| row.split(',').nth(1).unwrap()).collect()
}

#[test]
fn whole_games_come_back_all_true() {
    for (game, count, summary) in [
        ("4x4", 219_910, "219,910 claims: all true.\n"),
        ("3x6k2j3", 6 * (213 + 8739), "53,712 claims: all true.\n"),
        ("chess:KRvK", 175_168 + 223_944, "399,112 claims: all true.\n"),
    ] {
        let csv = export(game, &[]);
        assert_eq!(positions(&csv).into_iter().collect::<HashSet<_>>().len(), count, "{game}");
        assert_eq!(check(csv), summary);
    }
}

#[test]
fn samples_with_best_moves_come_back_all_true_in_every_format() {
    for game in ["4x4j3", "km1:KQvK", "km2:KPvK"] {
        for format in ["csv", "tsv", "jsonl"] {
            let claims = export(game, &["--sample", "300", "--best-move", "--format", format]);
            assert!(claims.contains("move"));
            assert_eq!(check(claims), "300 claims: all true.\n", "{game} as {format}");
        }
    }
}

#[test]
fn counts_by_value_and_of_reachable_positions_are_the_known_ones() {
    assert_eq!(positions(&export("4x4", &["--value", "draw", "--knights", "4"])).len(), 2 * 513);
    assert_eq!(positions(&export("km1:KBvK", &["--value", "win,loss"])).len(), 288 + 96);
    let csv = export("4x4", &["--reachable"]);
    let reachable = positions(&csv);
    assert_eq!(reachable.len(), 109_899);
    assert_eq!(reachable.iter().filter(|position| position.ends_with('w')).count(), 55_101);
}

#[test]
fn a_sample_depends_on_its_seed_alone_and_repeats_nothing() {
    let sample =
        |seed, threads| export("4x4", &["--sample", "5000", "--seed", seed, "--threads", threads]);
    let first = sample("1", "1");
    assert_eq!(first, sample("1", "5"));
    assert_ne!(first, sample("2", "1"));
    assert_eq!(positions(&first).into_iter().collect::<HashSet<_>>().len(), 5000);
    assert_eq!(positions(&export("4x4", &["--sample", "9999", "--knights", "1"])).len(), 2 * 136);
}

#[test]
fn each_filter_keeps_exactly_what_its_definition_says() {
    for (game, passes) in [("4x4k3", [" w", " b"]), ("3x4j2", [" w 2/2", " b 2/2"])] {
        let tablebase = Tablebase::open(shared_tables(&[game])).unwrap();
        let everything = export(game, &[]);
        let all: Vec<Analysis> = (positions(&everything).into_iter())
            .map(|text| tablebase.analyse(&text.parse().unwrap()).unwrap())
            .collect();
        let rank = |value: Value| value.cmp(&Value::Draw) as i32;
        let winners = |it: &Analysis| it.moves.iter().filter(|m| rank(m.value) > 0).count();
        let gains_by_passing = |it: &Analysis| {
            let text = it.position.to_string();
            let other = passes[usize::from(text.contains('w'))];
            let passed: Position =
                (text.split(' ').next().unwrap().to_owned() + other).parse().unwrap();
            -rank(tablebase.probe(&passed).unwrap()) > rank(it.value)
        };
        let filters: [(&[&str], Keeps); 6] = [
            (&["--only-move"], &|it| winners(it) == 1),
            (&["--only-capture"], &|it| winners(it) == 1 && it.moves[0].played.is_capture()),
            (&["--zugzwang"], &gains_by_passing),
            (&["--distance", "3..4"], &|it| matches!(it.value.distance(), Some(3 | 4))),
            (&["--distance", "3..", "--value", "loss"], &|it| matches!(it.value, Value::Loss(3..))),
            (&["--knights", "..2"], &|it| it.position.to_string().matches('N').count() <= 2),
        ];
        for (options, keeps) in filters {
            let wanted: Vec<_> =
                all.iter().filter(|it| keeps(it)).map(|it| it.position.to_string()).collect();
            assert!(!wanted.is_empty(), "{game} {options:?}");
            assert!(positions(&export(game, options)) == wanted, "{game} {options:?}");
        }
    }
}

#[test]
fn a_side_in_check_is_never_in_zugzwang() {
    // The rook wins whenever it has the move. A pass out of check would read an unused slot.
    assert_eq!(
        export("chess:KRvK", &["--zugzwang", "--value", "loss"]),
        "game,position,value,distance\n"
    );
}

#[test]
fn json_has_one_object_a_position() {
    let longest = json_lines(shared_tables(&["4x4"]), &["export", "4x4", "--distance", "17"]);
    assert!(!longest.is_empty());
    for object in longest {
        assert_eq!(object["game"], "4x4");
        assert_eq!((&object["value"], &object["distance"]), (&Json::from("win"), &Json::from(17)));
    }
}

#[test]
fn bad_requests_are_refused_before_any_output() {
    for (args, code, cause) in [
        (&["8x8r4j3"][..], 3, "knightbreak build 8x8r4j3"),
        (&["4x4", "--knights", "5"], 2, "1 to 4 knights"),
        (&["km1:KQvK", "--knights", "1"], 2, "is for Knight Break"),
        (&["4x4", "--distance", "9..5"], 2, "rising range"),
        (&["4x4", "--seed", "1"], 2, "--sample"),
        (&["4x4k3", "--reachable"], 2, "no start position"),
    ] {
        let done =
            knightbreak(shared_tables(&["4x4"])).arg("export").args(args).assert().code(code);
        assert!(done.get_output().stdout.is_empty());
        assert!(String::from_utf8_lossy(&done.get_output().stderr).contains(cause), "{args:?}");
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut command = Command::new(BINARY);
    command.args(["export", "4x4", "--tables"]).arg(shared_tables(&["4x4"]));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let header = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(header, "game,position,value,distance");
    let ended = child.wait_with_output().unwrap();
    assert!(ended.status.success() && ended.stderr.is_empty(), "{ended:?}");
}
