//! `audit --uci`: a perfect engine, engines that lie, hang or die, and Stockfish.

use serde_json::{Value as Json, json};

use crate::audit::audit;
use crate::support::{BINARY, json_failure, shared_tables};

const GAME: &str = "chess:KRvK";
const TOY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/uci-engine.py");
/// Where Debian puts it.
const STOCKFISH: &str = "/usr/games/stockfish";

/// The perfect engine, which takes so many moves off its mates.
fn audit_toy(shorter: &str, games: &str) -> Json {
    let options = ["--uci", "--timeout", "300", "--sample", "40", "--games", games];
    audit(
        GAME,
        &options,
        &["python3", TOY, BINARY, shared_tables(&[GAME]).to_str().unwrap(), shorter],
    )
}

/// An engine in the shell, which keeps what it is told in `$0` and runs `go` for each search.
fn engine(go: &str) -> String {
    format!(
        "while read -r line; do echo \"$line\" >>\"$0\"; case $line in
           uci) printf 'id name Mock\\r\\noption name Move Overhead type spin\\r\\nuciok\\r\\n';;
           isready) echo readyok;; quit) exit;; go*) {go};;
         esac; done"
    )
}

#[test]
fn a_perfect_engine_passes() {
    let report = audit_toy("0", "3");
    let (engine, games) = (&report["engine"], &report["games"]);
    let found = json!([
        report["result"],
        engine["name"],
        games["wins"]["converted"],
        games["draws"]["held"]
    ]);
    assert_eq!(found, json!(["passed", "Toy", 3, 3]), "{report}");
    assert!(engine["mates"]["exact"].as_u64() > Some(20) && engine["mates"]["longer"] == 0);
}

#[test]
fn a_mate_may_be_longer_than_the_shortest_but_not_shorter() {
    let (long, short) = (audit_toy("-1", "0"), audit_toy("1", "0"));
    assert_eq!((&long["result"], &short["result"]), (&json!("passed"), &json!("failed")));
    let changed = &long["engine"]["mates"]["longer"];
    assert_eq!((&short["wrong"], &short["engine"]["mates"]["false"]), (changed, changed));
    assert_eq!(short["failures"][0]["refutation"]["fault"], "distance");
    assert!(short["patterns"].to_string().contains("is 1 too short"), "{short}");
}

#[test]
fn a_mate_for_the_wrong_side_or_in_a_draw_is_false_and_a_retracted_one_is_no_claim() {
    let mates = |go: &str| {
        let script = engine(&format!("echo info score mate 99; {go}; echo bestmove 0000"));
        let options = ["--uci", "--sample", "30", "--games", "0"];
        audit(GAME, &options, &["sh", "-c", &script, "/dev/null"])["engine"]["mates"].clone()
    };
    let [for_it, against_it] = [mates("true"), mates("echo info score mate -99")];
    let [wins, losses] = [&for_it, &against_it].map(|it| it["longer"].as_u64().unwrap());
    assert!(wins > 0 && losses > 0 && wins + losses < 30 && for_it["false"] == 30 - wins);
    assert_eq!(mates("echo info score cp 5"), json!({ "exact": 0, "longer": 0, "false": 0 }));
}

#[test]
fn the_engine_is_told_its_options_and_limits_in_the_protocols_order() {
    let told = tempfile::NamedTempFile::new().unwrap();
    let script = engine("echo 'bestmove (none)'");
    let options =
        "--uci,--sample=1,--games=0,--show=0,--depth=3,--nodes=9,--option=move overhead=5";
    let options: Vec<_> = options.split(',').collect();
    let report = audit(GAME, &options, &["sh", "-c", &script, told.path().to_str().unwrap()]);
    assert_eq!(json!([report["engine"]["name"], report["breakdown"]]), json!(["Mock", null]));
    let told = std::fs::read_to_string(told).unwrap();
    let (before, after) = told.split_once(" - - 0 1\n").unwrap();
    let greeting = "uci\nsetoption name move overhead value 5\nucinewgame\nisready\nposition fen ";
    assert!(before.starts_with(greeting) && after == "go depth 3 nodes 9\nquit\n", "{told}");
}

#[test]
fn an_engine_that_hangs_or_dies_is_reported() {
    for (script, timeout, kind, words) in [
        ("exec sleep 600".into(), "0.2", "hang", "no `uciok` came within 0.2 s"),
        ("echo uciok; exec sleep 600".into(), "3", "hang", "no `readyok`"),
        (engine("yes info depth 1"), "3", "hang", "no `bestmove` came within 3.05 s. Its last"),
        (engine("echo info string oh; kill -KILL $$"), "300", "crash", "`info string oh`"),
        (engine("echo oops >&2; exit 7"), "300", "crash", "oops"),
        ("true".into(), "300", "crash", "before it said `uciok`"),
        ("cat /dev/zero".into(), "300", "flood", "in one line"),
    ] {
        let report =
            audit(GAME, &["--uci", "--timeout", timeout], &["sh", "-c", &script, "/dev/null"]);
        assert_eq!(report["breakdown"]["kind"], kind, "{script}: {report}");
        assert!(report["breakdown"].to_string().contains(words), "{script}: {report}");
    }
}

#[test]
fn what_cannot_work_is_refused() {
    let script = engine("true");
    for (options, cause) in [
        (&["4x4", "--uci"][..], "4x4 is not chess"),
        (&[GAME, "--uci", "--option", "Hush=1"], "no option `Hush`"),
        (&[GAME, "--uci", "--option", "Hash=1\nquit"], "on one line"),
        (&[GAME, "--uci", "--unit", "turns"], "cannot be used with"),
        (&[GAME, "--depth", "5"], "--uci"),
    ] {
        let args = [&["audit"], options, &["--", "sh", "-c", &script, "/dev/null"]].concat();
        let error = json_failure(shared_tables(&[GAME]), &args, 2);
        assert!(error["error"].as_str().unwrap().contains(cause), "{error}");
    }
}

#[test]
#[ignore = "it needs Debian's package stockfish"]
fn stockfish_claims_true_mates_and_hears_of_a_repetition() {
    let told = tempfile::NamedTempFile::new().unwrap();
    let script = format!("tee \"$0\" | {STOCKFISH}");
    let options = ["--uci", "--timeout=300", "--nodes=2000", "--sample=200", "--games=10"];
    let report = audit(GAME, &options, &["sh", "-c", &script, told.path().to_str().unwrap()]);
    let (engine, games) = (&report["engine"], &report["games"]);
    assert!(engine["name"].as_str().unwrap().starts_with("Stockfish"), "{report}");
    assert_eq!(
        json!([report["breakdown"], report["answers"], report["wrong"]]),
        json!([null, 200, 0])
    );
    assert!(engine["mates"]["exact"].as_u64() > Some(0) && games["wins"]["converted"] != 0);
    assert!(games["wins"]["forfeit"] == 0 && games["draws"]["held"] == 10, "{report}");
    // With so few nodes it wanders.
    assert!(std::fs::read_to_string(told).unwrap().contains(" 0 1 moves "));
}
