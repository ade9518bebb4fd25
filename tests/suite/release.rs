//! What the first release built and printed, which every later one must too.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::support::{json_lines, knightbreak};

/// Larger games are left to `scripts/digests.py`.
const MOST_ENTRIES: u64 = 1_500_000;

fn records<T: for<'a> Deserialize<'a>>(lines: &str) -> impl Iterator<Item = T> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap())
}

#[test]
fn quick_games_have_their_published_digests() {
    let folder = tempfile::tempdir().unwrap();
    let published = records::<Value>(include_str!("../../docs/results.jsonl"));
    // An open start takes many times as long as a calm position.
    let is_quick = |record: &Value| {
        let weight = if record["kind"] == "open" { 10 } else { 1 };
        weight * record["entries"].as_u64().unwrap() <= MOST_ENTRIES
    };
    let quick: Vec<_> = published.filter(|record| is_quick(record)).collect();
    assert!(quick.len() > 50);
    for record in quick {
        let game = record["game"].as_str().unwrap();
        let method = match record["kind"].as_str() {
            Some("open") => "turns",
            _ if game.contains('j') => "counters",
            _ => "auto",
        };
        let built = &json_lines(folder.path(), &["build", game, "--method", method])[0];
        assert_eq!(built["digest"], record["digest"], "{game}");
        assert_eq!(built["published"], true, "{game}");
        for field in ["value", "winner", "distance"] {
            assert_eq!(built[field], record[field], "the {field} of {game}");
        }
    }
}

/// One recorded run of the release. Never change a record to make a test pass.
#[derive(Deserialize)]
struct Run {
    args: Vec<String>,
    input: String,
    exit: i32,
    output: Value,
}

/// Where `found` first departs from `pinned`. It may have more fields, and `*` stands for anything.
fn departure(pinned: &Value, found: &Value, path: &str) -> Option<String> {
    match (pinned, found) {
        (Value::String(any), _) if any == "*" => None,
        (Value::Object(pinned), Value::Object(found)) => pinned.iter().find_map(|(key, pinned)| {
            let path = format!("{path}.{key}");
            let missing = || Some(format!("{path} is missing"));
            found.get(key).map_or_else(missing, |found| departure(pinned, found, &path))
        }),
        (Value::Array(pinned), Value::Array(found)) if pinned.len() == found.len() => {
            let mut pairs = pinned.iter().zip(found).enumerate();
            pairs.find_map(|(at, (pinned, found))| {
                departure(pinned, found, &format!("{path}[{at}]"))
            })
        }
        _ => (pinned != found).then(|| format!("{path} is {found}, and was {pinned}")),
    }
}

#[test]
fn commands_keep_their_json_and_exit_codes() {
    let (folder, root) = (tempfile::tempdir().unwrap(), env!("CARGO_MANIFEST_DIR"));
    std::fs::create_dir(folder.path().join("damaged")).unwrap();
    std::fs::write(folder.path().join("damaged/4x4-k1.kbt"), "not a table").unwrap();
    let mut departures = Vec::new();
    // Each run sees the files that those before it have left.
    for run in records::<Run>(include_str!("../data/release.jsonl")) {
        let args = run.args.iter().map(|arg| arg.replace("ROOT", root));
        let mut command = knightbreak(Path::new("tables"));
        command.current_dir(folder.path()).arg("--json").args(args).write_stdin(run.input);
        let done = command.output().unwrap();
        let output = records::<Value>(std::str::from_utf8(&done.stdout).unwrap()).collect();
        let departed = departure(&run.exit.into(), &done.status.code().into(), "the exit code")
            .or_else(|| departure(&run.output, &output, "output"));
        departures.extend(departed.map(|how| format!("{}: {how}", run.args.join(" "))));
    }
    assert!(departures.is_empty(), "{}", departures.join("\n"));
}

#[test]
fn a_pin_allows_new_fields_and_nothing_else() {
    let pinned = serde_json::json!({ "value": [1], "seconds": "*" });
    let departs = |text| departure(&pinned, &serde_json::from_str(text).unwrap(), "").is_some();
    assert!(!departs(r#"{ "value": [1], "seconds": 2, "code": 3 }"#));
    assert!(departs(r#"{ "value": [2], "seconds": 2 }"#));
    assert!(departs(r#"{ "value": [1, 1], "seconds": 2 }"#));
    assert!(departs(r#"{ "value": [1] }"#));
}
