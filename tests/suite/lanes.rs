//! `build --method`: lanes and counters share no solving, so each is a second opinion on the other.

use std::path::Path;

use knightbreak::unstable::base::CpuPath;
use knightbreak::unstable::game::Tier;
use knightbreak::unstable::games::knights::{Board, KnightTier};
use serde_json::Value;
use tempfile::tempdir;

use crate::building::{assert_same_bytes, in_checkout};
use crate::support::{json_failure, json_lines, knightbreak};

/// Each has several panels, and they cover every length of turn.
pub const GAMES: [&str; 3] = ["4x5k4", "5x4k4j2", "3x6k4j3"];

/// The method of each table that a build makes.
fn methods_used(folder: &Path, args: &[&str]) -> Vec<String> {
    let games = json_lines(folder, &[&["build"], args].concat());
    let tables = games.iter().flat_map(|game| game["tables"].as_array().unwrap());
    tables.filter_map(|table| table["work"]["method"].as_str().map(String::from)).collect()
}

#[test]
fn both_methods_write_the_same_files_on_every_board_and_length_of_turn() {
    let mut games = Vec::new();
    for board in Board::every() {
        for jumps in 1..=3 {
            let tiers =
                (1..=board.most_knights()).map(|knights| KnightTier::new(board, jumps, knights));
            let small = |tier: &KnightTier| tier.knights <= 2 || tier.size().entries() < 100_000;
            games.push(tiers.take_while(small).last().unwrap().game());
        }
    }
    // Twins, a defender who wins or draws by a capture, pawns, and each geometry.
    games.extend(
        ["km2:KRRvK", "km1:KQvKP", "km1:KBPvK", "km2:KNvKB", "chess:KQvKR", "chess:KBNvK"]
            .map(String::from),
    );
    let games: Vec<_> = games.iter().map(String::as_str).collect();
    let [lanes, counters] = ["lanes", "counters"].map(|method| {
        let folder = tempdir().unwrap();
        let used = methods_used(folder.path(), &[&["--method", method], &games[..]].concat());
        assert!(used.len() > 2 * games.len() && used.iter().all(|used| used == method));
        folder
    });
    for file in counters.path().read_dir().unwrap().map(Result::unwrap) {
        let other = std::fs::read(lanes.path().join(file.file_name())).unwrap();
        assert!(other == std::fs::read(file.path()).unwrap(), "{:?} differs", file.file_name());
    }
}

#[test]
fn threads_and_instructions_do_not_change_the_bytes() {
    for (nth, path) in CpuPath::available().into_iter().enumerate() {
        let folder = tempdir().unwrap();
        let mut build = knightbreak(folder.path());
        build.env("KNIGHTBREAK_CPU", path.name()).args(["build", "--method", "lanes"]);
        build.args(["--threads", ["3", "1", "7", "2"][nth % 4]]).args(GAMES).assert().success();
        assert_same_bytes(folder.path(), &GAMES);
    }
}

#[test]
fn either_method_goes_on_from_the_tables_of_the_other_or_of_the_first_release() {
    for [first, second] in [["lanes", "counters"], ["counters", "lanes"]] {
        let folder = tempdir().unwrap();
        methods_used(folder.path(), &["4x5k3", "--method", first]);
        assert_eq!(methods_used(folder.path(), &["4x5k4", "--method", second]), [second]);
        assert_same_bytes(folder.path(), &["4x5k4"]);

        for name in ["4x4-k1.kbt", "4x4-k2.kbt", "4x4-k3.kbt"] {
            std::fs::copy(in_checkout("tests/data/format-1").join(name), folder.path().join(name))
                .unwrap();
        }
        assert_eq!(methods_used(folder.path(), &["4x4", "--method", second]), [second]);
        knightbreak(folder.path()).args(["verify", "4x4"]).assert().success();
    }
}

#[test]
fn the_plan_picks_lanes_for_sparse_tiers_and_counters_for_crowded_ones_and_tight_caps() {
    let folder = tempdir().unwrap();
    let top = |args: &[&str]| -> Value {
        let plan = json_lines(folder.path(), &[&["build", "--dry-run"], args].concat()).remove(0);
        plan["tables"].as_array().unwrap().last().unwrap().clone()
    };
    for (game, memory, method) in [
        ("8x8k4", "16G", "lanes"),
        ("8x8k4", "1G", "lanes"),
        ("8x8k3j2", "16G", "lanes"),
        ("6x6", "96M", "counters"),
        ("5x5r2", "16G", "counters"),
        ("chess:KQvKR", "16G", "lanes"),
        ("km1:KRBvKN", "200M", "counters"),
    ] {
        assert_eq!(top(&[game, "--memory", memory])["method"], method, "{game} {memory}");
    }
    assert_eq!(top(&["5x5r2", "--method", "lanes"])["method"], "lanes");
    assert_eq!(top(&["5x5r2"])["methods"].as_array().unwrap().len(), 2);
}

#[test]
fn a_method_that_does_not_serve_a_game_is_refused_before_any_work() {
    let folder = tempdir().unwrap();
    for (game, method) in [("km1:KQvK", "turns"), ("8x8r4j3", "lanes")] {
        let refusal = json_failure(folder.path(), &["build", "4x4j2", game, "--method", method], 2);
        assert!(refusal["error"].as_str().unwrap().contains("leave out `--method`"), "{refusal}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
