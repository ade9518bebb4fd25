//! `export`: the round trip through `check`, samples and filters.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use knightbreak::{Analysis, Position, Tablebase, Value};
use serde_json::Value as Json;

use crate::support::{
    BINARY, json_failure, json_lines, knightbreak, open_tables, shared_tables, text,
};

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
        (&["8x8r4j3"][..], 3, "knightbreak solve"),
        (&["4x4", "--knights", "5"], 2, "1 to 4 knights"),
        (&["km1:KQvK", "--knights", "1"], 2, "is for Knight Break"),
        (&["4x4", "--distance", "9..5"], 2, "rising range"),
        (&["4x4", "--seed", "1"], 2, "--sample"),
        (&["4x4", "--reachable", "--distinct"], 2, "not both"),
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

fn cells(csv: &str) -> impl Iterator<Item = Vec<&str>> {
    csv.lines().skip(1).map(|row| row.split(',').collect())
}

/// How many wins and losses of at least this distance the tables' headers count.
fn tallied(game: &str, least: u64) -> usize {
    let stats = &json_lines(shared_tables(&[game]), &["stats", game, "--calm"])[0];
    let bars = stats["tables"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|it| it["histogram"].as_array().unwrap());
    let long = bars.filter(|bar| bar["distance"].as_u64().unwrap() >= least);
    long.map(|bar| bar["wins"].as_u64().unwrap() + bar["losses"].as_u64().unwrap()).sum::<u64>()
        as usize
}

#[test]
fn calm_positions_are_those_that_the_tables_count() {
    for game in ["4x4", "3x4j2"] {
        let csv = export(game, &["--calm", "--distance", "0.."]);
        assert_eq!(positions(&csv).len(), 2 * tallied(game, 0), "{game}");
    }
}

#[test]
fn best_moves_are_all_that_keep_the_value() {
    let csv = export("4x4j2", &["--sample", "300", "--balanced", "--best-moves", "--best-move"]);
    let tablebase = Tablebase::open(shared_tables(&["4x4j2"])).unwrap();
    for row in cells(&csv) {
        let moves = tablebase.analyse(&row[1].parse().unwrap()).unwrap().moves;
        let keeping = moves.iter().filter(|rated| rated.value.name() == row[2]);
        assert!(keeping.map(|rated| rated.played.as_str()).eq(row[5].split(' ')), "{row:?}");
        assert!(row[5].starts_with(row[4]));
    }
    assert_eq!(check(csv), "300 claims: all true.\n");
}

#[test]
fn a_balanced_sample_is_the_audits_and_obeys_filters() {
    let (asked, size) =
        (tempfile::NamedTempFile::new().unwrap(), ["--sample", "200", "--seed", "5"]);
    let solver = r#"while read -r it; do echo "$it" >> "$0"; echo unknown; done"#;
    let mut audit = knightbreak(shared_tables(&["4x4"]));
    audit.args(["audit", "4x4"]).args(size).args(["--", "sh", "-c", solver]).arg(asked.path());
    audit.assert().code(3);
    let (asked, csv) = (
        std::fs::read_to_string(asked).unwrap(),
        export("4x4", &[&size[..], &["--balanced"]].concat()),
    );
    assert_eq!(positions(&csv).into_iter().collect::<HashSet<_>>(), asked.lines().collect());
    assert!(cells(&csv).filter(|row| row[3] == "1").count() < 50);

    let wins = export("4x4", &["--sample", "200", "--balanced", "--calm", "--value", "win"]);
    let all_wins = export("4x4", &["--calm", "--value", "win"]);
    assert_eq!(positions(&wins).len(), 200);
    assert!(wins.lines().all(|row| all_wins.contains(row)));
}

#[test]
fn rare_positions_are_drawn_from_the_tables_each_once() {
    for (game, colours) in [("5x5", 2), ("km2:KRvKP", 1)] {
        let least = (1..).find(|&least| tallied(game, least) < 5000).unwrap();
        let (range, count) = (format!("{least}.."), colours * tallied(game, least));
        let sample = |size| export(game, &["--calm", "--distance", &range, "--sample", size]);
        let csv = sample("100000");
        assert!(count > 0 && positions(&csv).len() == count, "{game}");
        assert_eq!(positions(&csv).into_iter().collect::<HashSet<_>>().len(), count, "{game}");
        assert!(csv.starts_with(&sample("30")));
    }
}

#[test]
fn a_sample_of_rare_positions_has_the_threatened_ones_too() {
    // Each is just large enough not to be walked.
    for (game, tables) in [("5x5", shared_tables(&["5x5"])), ("4x6k5j3", open_tables(&["4x6k5j3"]))]
    {
        let stats = &json_lines(tables, &["stats", game])[0];
        let bars = stats["tables"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|row| row["histogram"].as_array().unwrap());
        let bars: Vec<_> = bars
            .map(|bar| ["distance", "wins", "losses"].map(|it| bar[it].as_u64().unwrap()))
            .collect();
        let from = |least| {
            bars.iter().filter(|bar| bar[0] >= least).map(|bar| 2 * (bar[1] + bar[2])).sum::<u64>()
        };
        let least = (1..).find(|&least| from(least) < 3000).unwrap();
        let sample = |calm: &[&str]| {
            let range = format!("{least}..");
            let args = [&["export", game, "--distance", &range, "--sample", "5000"], calm].concat();
            json_lines(tables, &args)
                .iter()
                .map(|row| row["position"].to_string())
                .collect::<Vec<_>>()
        };
        let all = sample(&[]);
        assert_eq!(
            [all.len(), HashSet::<_>::from_iter(&all).len()],
            [from(least) as usize; 2],
            "{game}"
        );
        assert!(game != "5x5" || sample(&["--calm"]).len() < all.len());
    }
}

#[test]
fn filters_that_contradict_each_other_are_refused_at_once() {
    for filters in [
        "--distance 3.. --value draw",
        "--only-move --value loss,draw",
        "--only-capture --distance 0",
        "--zugzwang --value win",
        "--zugzwang --value win,draw --distance 3",
    ] {
        let args: Vec<_> = ["export", "5x5r2"].into_iter().chain(filters.split(' ')).collect();
        let error =
            json_failure(tempfile::tempdir().unwrap().path(), &args, 2)["error"].to_string();
        assert!(error.contains("no position can pass"), "{filters}: {error}");
    }
}

#[test]
fn a_distance_says_that_it_drops_draws_and_can_keep_them() {
    let filters = ["--value", "draw,win", "--distance", "3.."];
    let mut command = knightbreak(shared_tables(&["3x4"]));
    let done = command.args(["export", "3x4"]).args(filters).assert().success();
    assert!(String::from_utf8_lossy(&done.get_output().stderr).contains("--keep-draws"));
    let count = |options: &[&str]| positions(&export("3x4", options)).len();
    let (draws, kept) = (count(&["--value", "draw"]), [&filters[..], &["--keep-draws"]].concat());
    assert!(draws > 0 && count(&kept) == count(&filters) + draws);
}

#[test]
fn moves_are_listed_with_no_table() {
    let empty = tempfile::tempdir().unwrap();
    assert_eq!(text(empty.path(), &["moves", "1n2/4/4/N3 w"]), "a1b3\na1c2\n");
    assert_eq!(text(empty.path(), &["moves", "N3/4/n3/4 b"]), "");
    let listed = json_lines(empty.path(), &["moves", "4/1n2/4/N3 w"]);
    assert_eq!(
        listed[0],
        serde_json::json!({ "move": "a1b3", "capture": true, "position": "4/4/4/4 b" })
    );
    assert_eq!(
        json_lines(empty.path(), &["moves", "km1"]).len().to_string() + "\n",
        text(empty.path(), &["perft", "km1", "1"])
    );
}

#[test]
fn a_calm_sample_that_is_large_enough_has_each_calm_position_once() {
    for (game, filter) in
        [("4x4", "--reachable"), ("4x4", "--knights=2.."), ("3x6k2j3", "--distance=1..")]
    {
        let sorted = |options: &[&str]| {
            let csv = export(game, &[&["--calm", filter], options].concat());
            let mut rows = Vec::from_iter(csv.lines().map(String::from));
            rows.sort_unstable();
            rows
        };
        let all = sorted(&[]);
        assert!(all.len() > 100);
        assert_eq!(sorted(&["--sample=100000"]), all, "{game}");
    }
}
