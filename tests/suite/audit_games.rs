//! `audit` plays games out. Each game that a report shows is replayed against the tables.

use knightbreak::{Position, Tablebase, Value};
use serde_json::{Value as Json, json};

use crate::audit::audit;
use crate::support::{BINARY, knightbreak, shared_tables};

const GAME: &str = "4x4k2";
const ENGINES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/engines.py");

fn audit_engine(name: &str, options: &[&str]) -> Json {
    let options = [&["--timeout", "300", "--sample", "300"], options].concat();
    audit(GAME, &options, &["python3", ENGINES, name])
}

/// The positions of a spoilt game, whose defence must be the best there is.
fn replayed(failure: &Json) -> Vec<(Position, Value)> {
    let tablebase = Tablebase::open(shared_tables(&[GAME])).unwrap();
    let start: Position = failure["position"].as_str().unwrap().parse().unwrap();
    let mut positions = vec![start];
    for text in failure["moves"].as_array().unwrap() {
        let now = tablebase.analyse(positions.last().unwrap()).unwrap();
        let rated = now.moves.iter().find(|it| it.played.as_str() == text).unwrap();
        assert!(now.position.side() == start.side() || rated.value == now.value, "{failure}");
        positions.push(rated.played.after());
    }
    positions.into_iter().map(|it| (it, tablebase.probe(&it).unwrap())).collect()
}

#[test]
fn a_player_that_keeps_every_value_but_stalls_fails_with_its_loop() {
    let report = audit_engine("stalling", &[]);
    let (wins, draws) = (&report["games"]["wins"], &report["games"]["draws"]);
    assert_eq!((&report["result"], &report["wrong"]), (&json!("failed"), &json!(0)));
    assert_eq!(
        wins["converted"].as_u64().unwrap() + wins["loop"].as_u64().unwrap(),
        wins["played"]
    );
    assert_eq!(draws["held"], draws["played"]);
    let failures = report["games"]["failures"].as_array().unwrap();
    assert_eq!(failures.len(), 3);
    for failure in failures {
        let (game, first) = (replayed(failure), failure["loop_start"].as_u64().unwrap() as usize);
        assert!(first + 1 < game.len() && game[first] == game[game.len() - 1], "{failure}");
        assert!(game[first].1 > Value::Draw);
    }
    assert_eq!(audit_engine("stalling", &["--games", "0"])["result"], "passed");

    let mut command = knightbreak(shared_tables(&[GAME]));
    let done = command.args(["audit", GAME, "--", "python3", ENGINES, "stalling"]).assert().code(1);
    let text = String::from_utf8_lossy(&done.get_output().stdout);
    assert!(text.contains("Spoilt game 1 of") && text.contains(" Loop "), "{text}");
}

#[test]
fn a_perfect_player_wins_and_holds_all_with_any_jumps_a_turn() {
    let best_move = "while read -r it; do \"$0\" probe \"$it\" --json \
                     | grep -o '\"move\":\"[a-z0-9]*' | head -1 | cut -c9-; done";
    for game in ["4x4", "3x6j3"] {
        let options = ["--timeout", "300", "--sample", "40", "--games", "4"];
        let report = audit(game, &options, &["sh", "-c", best_move, BINARY]);
        let games = &report["games"];
        let counts = json!([report["result"], games["wins"]["converted"], games["draws"]["held"]]);
        assert_eq!(counts, json!(["passed", 4, 4]), "{report}");
    }
}

#[test]
fn a_game_ends_at_the_first_move_that_throws_the_value_away() {
    let report = audit_engine("random", &["--show", "200"]);
    let failures = report["games"]["failures"].as_array().unwrap();
    let mistakes: Vec<_> = failures.iter().filter(|it| it["kind"] == "mistake").collect();
    let counts = ["wins", "draws"].map(|it| report["games"][it]["mistake"].as_u64().unwrap());
    assert!(counts[0] > 0 && counts[1] > 0 && counts[0] + counts[1] == mistakes.len() as u64);
    for failure in mistakes {
        let game = replayed(failure);
        let [.., (_, before), (_, after)] = game[..] else { panic!("{failure}") };
        assert_eq!(before.name(), game[0].1.name());
        assert!(
            after >= Value::Draw
                && before >= Value::Draw
                && (before, after) != (Value::Draw, Value::Draw)
        );
        assert_eq!(failure["mistake"]["number"], game.len() - 1);
    }
}

#[test]
fn a_solver_that_says_more_than_moves_plays_only_when_asked_to() {
    assert!(audit_engine("modest", &[])["games"].is_null());
    assert_eq!(audit_engine("modest", &["--games", "9"])["result"], "failed");
    let games = &audit_engine("sound-search", &["--games", "2"])["games"];
    assert_eq!(
        json!([games["wins"]["forfeit"], games["failures"][0]["code"]]),
        json!([2, "no_move"])
    );
}

#[test]
fn a_replayed_log_has_the_same_games() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let (log, solver) = (log.path().to_str().unwrap(), ["python3", ENGINES, "random"]);
    let first = audit(GAME, &["--seed", "7", "--log", log], &solver);
    assert_eq!(first["games"]["wins"]["played"], 100);
    assert_eq!(audit(GAME, &["--replay", log], &solver)["games"], first["games"]);
}

#[test]
fn a_breakdown_in_a_game_is_reported_with_what_came_before() {
    let dies_later = "for n in 1 2 3 4 5 6 7 8 9; do read p; echo a1a1; done; read p; exit 5";
    let report = audit(GAME, &["--sample", "9"], &["sh", "-c", dies_later]);
    assert_eq!(json!([report["answers"], report["breakdown"]["kind"]]), json!([9, "crash"]));
    assert!(report["breakdown"]["position"].is_string());
}
