//! Knight Break's figures, held against those of independent solvers.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::support::{answers, json_lines, knightbreak, rows, shared_tables};

fn tables() -> &'static Path {
    shared_tables(&[
        "3x4r2", "3x6r3", "3x6r3j2", "3x6r3j3", "4x4r2", "4x4r2j2", "4x4r2j3", "5x4r2", "4x6",
        "5x5k4", "8x4k3", "8x8k2",
    ])
}

/// The fields as the data files write them.
fn cells(object: &Value, fields: &[&str]) -> Vec<String> {
    let cell = |field: &&str| match &object[field] {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    };
    fields.iter().map(cell).collect()
}

#[test]
fn start_positions_have_their_values() {
    let rows = rows("knights_starts.tsv");
    let answers = answers(tables(), rows.iter().map(|row| &row[0]));
    for (row, answer) in rows.iter().zip(answers) {
        assert_eq!(cells(&answer, &["position", "value", "distance"]), row[1..]);
    }
}

#[test]
fn first_moves_have_their_values() {
    let rows = rows("knights_moves.tsv");
    let games: Vec<_> = rows.chunk_by(|a, b| a[0] == b[0]).collect();
    let answers = answers(tables(), games.iter().map(|rows| &rows[0][1]));
    for (rows, answer) in games.iter().zip(answers) {
        let moves = answer["moves"].as_array().unwrap().iter();
        let mut ours: Vec<_> = moves.map(|it| cells(it, &["move", "value", "distance"])).collect();
        let mut theirs: Vec<_> = rows.iter().map(|row| row[2..].to_vec()).collect();
        ours.sort();
        theirs.sort();
        assert_eq!(ours, theirs, "{}", rows[0][0]);
    }
}

#[test]
fn sampled_positions_have_their_values() {
    let rows = rows("knights_positions.tsv");
    let answers = answers(tables(), rows.iter().map(|row| &row[1]));
    for (row, answer) in rows.iter().zip(answers) {
        assert_eq!(cells(&answer, &["position", "value", "distance"]), row[1..]);
    }
}

fn assert_counts(file: &str, labels: &[&str], flags: &[&str]) {
    let counts = ["positions", "wins", "draws", "losses", "longest_win", "longest_loss"];
    let mut games = BTreeMap::<_, Vec<_>>::new();
    for row in rows(file) {
        games.entry(row[0].clone()).or_default().push(row[1..].to_vec());
    }
    for (board, theirs) in games {
        let game = format!("{board}k{}", theirs.last().unwrap()[0]);
        let stats = &json_lines(tables(), &[&["stats", &game], flags].concat())[0];
        let ours = stats["tables"].as_array().unwrap().iter();
        let ours: Vec<_> = ours.map(|row| cells(row, &[labels, &counts].concat())).collect();
        assert_eq!(ours, theirs, "{game}");
    }
}

#[test]
fn legal_counts_are_right() {
    assert_counts("knights_counts.tsv", &["knights", "jumps_left"], &[]);
}

#[test]
fn calm_counts_are_right() {
    assert_counts("knights_calm_counts.tsv", &["knights"], &["--calm"]);
}

#[test]
fn reachable_counts_are_right() {
    let stats = &json_lines(shared_tables(&["4x4"]), &["stats", "4x4", "--reachable"])[0];
    let positions = |side: &str| -> u64 {
        let rows = stats["tables"].as_array().unwrap().iter().filter(|row| row["side"] == side);
        rows.map(|row| row["positions"].as_u64().unwrap()).sum()
    };
    assert_eq!(stats["scope"], "reachable");
    assert_eq!((positions("w"), positions("w") + positions("b")), (55_101, 109_899));
}

#[test]
fn perft_prints_the_right_number_alone() {
    for row in rows("knights_perft.tsv") {
        let done = knightbreak(Path::new("none")).args(["perft", &row[0], &row[1]]).assert();
        done.success().stdout(format!("{}\n", row[2]));
    }
}
