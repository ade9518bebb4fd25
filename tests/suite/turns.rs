//! `build --method turns`, and its tables of open starts held against those of calm positions.

use std::path::Path;

use knightbreak::unstable::base::{Code, CpuPath};
use knightbreak::unstable::engine::Method;
use knightbreak::unstable::game::{Index, Numbering, Slot, Tier};
use knightbreak::unstable::games::knights::{Board, KnightTier, Variant};
use knightbreak::{Position, Tablebase, Value};
use serde_json::{Value as Json, json};
use tempfile::{NamedTempFile, TempDir, tempdir};

use crate::building::in_checkout;
use crate::forgery::Forgery;
use crate::resuming::build_some_by;
use crate::support::{
    BINARY, json_failure, json_lines, knightbreak, open_tables, rows, shared_tables, text,
};

/// Each has several shards and long games, and the second has draws.
pub const GAMES: [&str; 2] = ["4x6k5j3", "3x6k4j2"];

/// Asserts that the folder holds just the games' tables of open starts, as a plain build has them.
pub fn assert_same_open_bytes(folder: &Path, games: &[&str]) {
    let paths = text(open_tables(games), &[&["tables", "--paths"], games].concat());
    assert_eq!(paths.lines().count(), folder.read_dir().unwrap().count());
    for path in paths.lines().map(Path::new) {
        let own = std::fs::read(folder.join(path.file_name().unwrap())).unwrap();
        assert!(own == std::fs::read(path).unwrap(), "{path:?} differs");
    }
}

fn built(game: &str, method: &str) -> TempDir {
    let folder = tempdir().unwrap();
    knightbreak(folder.path()).args(["build", game, "--method", method]).assert().success();
    folder
}

#[test]
fn the_counts_of_open_starts_are_the_known_ones() {
    let known = rows("turns_counts.tsv");
    for (game, board) in [("4x6k6j3", "4x6j3"), ("5x6k6j3", "5x6j3"), ("6x6k6j3", "6x6j3")] {
        let stats = &json_lines(open_tables(&[game]), &["stats", game, "--open"])[0];
        assert_eq!(stats["scope"], "open");
        let known: Vec<_> = known.iter().filter(|row| row[0] == board).take(6).collect();
        assert_eq!(stats["tables"].as_array().unwrap().len(), known.len());
        for (tier, row) in stats["tables"].as_array().unwrap().iter().zip(known) {
            let fields = ["knights", "positions", "wins", "draws", "losses", "longest_win"];
            assert_eq!(fields.map(|field| tier[field].to_string().replace("null", "-")), row[1..]);
        }
    }
}

/// Holds one kind against the other on every so manyth calm position, and on random legal ones.
fn compare_kinds(folders: [&Path; 2], game: &str, most_calm: u64, legal: usize) {
    let [calm, open] = folders.map(|folder| Tablebase::open(folder).unwrap());
    let agree = |position: Position| {
        assert_eq!(open.probe(&position).unwrap(), calm.probe(&position).unwrap(), "{position}");
    };
    let mut random = fastrand::Rng::with_seed(1);
    for tier in game.parse::<Variant>().unwrap().tiers() {
        let (index, numbering) = (tier.index().unwrap(), tier.numbering());
        for plane in 0..tier.planes() {
            for at in (0..index.slots()).step_by(index.slots().div_ceil(most_calm) as usize) {
                agree(index.position(Slot { plane, index: at }).unwrap().into());
            }
            for _ in 0..legal {
                agree(
                    numbering.position(plane, random.u128(..numbering.numbers())).unwrap().into(),
                );
            }
        }
    }
}

#[test]
fn both_kinds_agree_on_every_board_and_the_open_starts_are_proved() {
    let mut games = vec!["3x5r2j3".to_owned(), "4x4r2j2".into(), "3x6k5j3".into()];
    for (board, jumps) in Board::every().flat_map(|board| [(board, 2), (board, 3)]) {
        let tiers =
            (1..=board.most_knights()).map(|knights| KnightTier::new(board, jumps, knights));
        let small = |tier: &KnightTier| tier.knights == 1 || tier.size().entries() < 100_000;
        games.push(tiers.take_while(small).last().unwrap().game());
    }
    let games: Vec<_> = games.iter().map(String::as_str).collect();
    let folders = [shared_tables(&games), open_tables(&games)];
    for game in games {
        compare_kinds(folders, game, 150, 50);
        knightbreak(folders[1]).args(["verify", game]).assert().success();
    }
}

#[test]
#[ignore = "it takes minutes in release mode"]
fn both_kinds_agree_on_every_calm_position_of_full_boards() {
    for game in ["4x5r2j3", "5x4r2j3", "3x6r3j3", "3x7r3j3"] {
        compare_kinds([shared_tables(&[game]), open_tables(&[game])], game, u64::MAX, 42_000);
    }
}

#[test]
fn threads_instructions_and_caps_do_not_change_the_bytes() {
    let refusal = json_failure(
        tempdir().unwrap().path(),
        &["build", GAMES[0], "--method=turns", "--memory=1M"],
        3,
    );
    let least = refusal["error"].as_str().unwrap().split('`').nth(1).unwrap().replace(' ', "=");
    for (nth, path) in CpuPath::available().into_iter().enumerate() {
        let folder = tempdir().unwrap();
        let mut build = knightbreak(folder.path());
        build.env("KNIGHTBREAK_CPU", path.name()).args(["build", "--method", "turns"]).args(GAMES);
        build
            .arg([&*least, "--threads=1", "--threads=7", "--threads=3"][nth % 4])
            .assert()
            .success();
        assert_same_open_bytes(folder.path(), &GAMES);
    }
}

#[test]
fn every_stop_keeps_the_work_done() {
    for (table, game) in [("4x6j3-open-k5", GAMES[0]), ("3x6j2-open-k4", GAMES[1])] {
        let (folder, mut random, mut resumed) =
            (tempdir().unwrap(), fastrand::Rng::with_seed(1), 0);
        for stops in 0.. {
            let (steps, threads) = (random.u32(12..30), random.usize(1..4));
            let (finished, notices) =
                build_some_by(Some(Method::Turns), folder.path(), table, steps, threads);
            resumed += u32::from(notices.contains("from its checkpoint"));
            assert!(stops < 1000, "the build of {game} makes no headway");
            if finished {
                break;
            }
        }
        assert!(resumed > 2, "{game}: {resumed}");
        assert_same_open_bytes(folder.path(), &[game]);
    }
}

#[test]
fn auto_picks_turns_where_it_gains_and_keeps_to_the_kind_that_is_there() {
    let method = |folder: &Path, game| {
        let plan = json_lines(folder, &["build", "--dry-run", game, "--memory", "16G"]).remove(0);
        plan["tables"].as_array().unwrap().last().unwrap()["method"].clone()
    };
    let empty = tempdir().unwrap();
    for game in ["4x6r3j3", "5x6k7j3", "6x6r3j3", "8x5r2j3", "5x5r2j2"] {
        assert_eq!(method(empty.path(), game), "turns", "{game}");
    }
    for game in ["4x4j3", "3x8k5j3", "8x8k3j2", "5x5r2"] {
        assert_ne!(method(empty.path(), game), "turns", "{game}");
    }
    assert_eq!(method(built("4x4j3", "turns").path(), "4x4j3"), "turns");
    assert_eq!(method(empty.path(), "6x5k5j3"), "turns");
    assert_ne!(method(built("6x5k5j3", "lanes").path(), "6x5k5j3"), "turns");
    let refusal = json_failure(empty.path(), &["build", "4x4", "--method", "turns"], 2);
    assert!(refusal["error"].as_str().unwrap().contains("leave out `--method`"), "{refusal}");
}

#[test]
fn the_plan_is_near_to_the_number_of_open_starts() {
    let (folder, known) = (tempdir().unwrap(), rows("turns_counts.tsv"));
    for (game, board) in [("4x6r3j3", "4x6j3"), ("5x6r3j3", "5x6j3"), ("6x6k8j3", "6x6j3")] {
        let plan = &json_lines(folder.path(), &["build", game, "--method=turns", "--dry-run"])[0];
        let planned: f64 = plan["entries"].as_str().unwrap().parse().unwrap();
        let counts = known.iter().filter(|row| row[0] == board);
        let open: f64 = counts.map(|row| row[2].parse::<f64>().unwrap()).sum();
        assert!((0.75..1.33).contains(&(planned / open)), "{game}: {planned} for {open}");
        assert_eq!(plan["entries_exact"], false);
    }
}

#[test]
fn commands_answer_alike_from_both_kinds() {
    let game = "3x5r2j3";
    let folders = [built(game, "counters"), built(game, "turns")];
    let both = |args: &str| {
        folders.each_ref().map(|folder| json_lines(folder.path(), &Vec::from_iter(args.split(' '))))
    };
    for args in [
        "probe 3x5r2j3 --moves a2b4",
        "line 3x5r2j3",
        "export 3x5r2j3 --sample 300 --best-moves",
        "export 3x5r2j3 --sample 300 --calm",
        "export 3x5r2j3 --distance 14..",
    ] {
        let [calm, open] = both(args);
        assert!(!calm.is_empty() && calm == open, "{args}");
    }
    for scope in ["", " --calm", " --reachable"] {
        let [calm, open] = both(&format!("stats {game}{scope}")).map(|stats| {
            let rows = stats[0]["tables"].as_array().unwrap().iter();
            let counts =
                rows.map(|row| json!([row["jumps_left"], row["positions"], row["histogram"]]));
            (stats[0]["scope"].clone(), counts.collect::<Vec<_>>())
        });
        assert_eq!(calm, open, "{scope}");
    }
    let [calm, open] = both("solve 3x5r2j3");
    assert_eq!((&open[0]["distance"], &open[0]["positions"]), (&calm[0]["distance"], &json!(1)));
    let [_, balanced] = both("export 3x5r2j3 --sample 500 --balanced");
    let is_long_mid_turn = |row: &&Json| {
        row["distance"].as_u64() > Some(12) && !row["position"].as_str().unwrap().ends_with("3/3")
    };
    assert!(balanced.iter().filter(is_long_mid_turn).count() > 20);
}

#[test]
fn claims_and_solvers_are_judged_by_open_starts() {
    let (calm, open) = (shared_tables(&["3x5r2j3"]), open_tables(&["3x5r2j3"]));
    let claims =
        text(calm, &["export", "3x5r2j3", "--sample", "2000", "--balanced", "--best-moves"]);
    knightbreak(open).args(["check", "-"]).write_stdin(&*claims).assert().code(0);
    knightbreak(open)
        .args(["check", "-"])
        .write_stdin(claims.replacen(",loss,", ",win,", 1))
        .assert()
        .code(1);
    let mut audit = knightbreak(open);
    audit.args([
        "audit",
        "3x5r2j3",
        "--sample",
        "200",
        "--",
        BINARY,
        "probe",
        "-",
        "--no-moves",
        "--tables",
    ]);
    audit.arg(calm).assert().code(0);
}

#[test]
fn counts_that_need_probes_first_say_what_they_will_cost() {
    let folder = built("3x5r2j3", "turns");
    let said = |flags: &[&str]| {
        let done =
            knightbreak(folder.path()).args(["stats", "3x5r2j3"]).args(flags).assert().success();
        String::from_utf8_lossy(&done.get_output().stderr).contains("will take roughly")
    };
    assert_eq!(
        [&["--open"][..], &["--calm"], &["--calm"], &[], &[]].map(said),
        [false, true, false, true, false]
    );
    let refusal = json_failure(shared_tables(&["4x4j3"]), &["stats", "4x4j3", "--open"], 3);
    assert!(refusal["error"].as_str().unwrap().contains("--method turns"), "{refusal}");
}

#[test]
fn one_folder_holds_both_kinds() {
    let folder = built("3x5r2j3", "turns");
    let folder = folder.path();
    knightbreak(folder).args(["build", "3x5j3", "--method", "counters"]).assert().success();
    compare_kinds([shared_tables(&["3x5r2j3"]), folder], "3x5r2j3", 100, 100);
    let listing = text(folder, &["tables"]);
    assert!(listing.contains("3x5r2j3, open starts") && listing.contains("3x5j3 "), "{listing}");
    assert_eq!(
        json_lines(folder, &["verify", "3x5r2j3"])[0]["tables"].as_array().unwrap().len(),
        9
    );
}

#[test]
fn a_proof_rests_on_either_kind_or_is_spelt_out() {
    let (folders, file) =
        ([built("3x5r2j3", "counters"), built("3x5r2j3", "turns")], NamedTempFile::new().unwrap());
    let (path, empty) = (file.path().to_str().unwrap(), tempdir().unwrap());
    for (writer, reader) in [(&folders[0], &folders[1]), (&folders[1], &folders[0])] {
        json_lines(writer.path(), &["solve", "3x5r2j3", "--proof", path]);
        assert_eq!(json_lines(reader.path(), &["check-proof", path])[0]["distance"], 15);
        json_failure(empty.path(), &["check-proof", path], 3);
        json_lines(writer.path(), &["solve", "3x5r2j3", "--proof", path, "--spell-out"]);
        assert_eq!(json_lines(empty.path(), &["check-proof", path])[0]["distance"], 15);
    }
}

#[test]
fn verify_finds_any_false_entry_and_a_false_directory() {
    let (folder, name, mut random) =
        (built("3x6k4j3", "turns"), "3x6j3-open-k4", fastrand::Rng::with_seed(3));
    let sound = Forgery::read(folder.path(), name);
    for _ in 0..12 {
        let slot = Slot { plane: 0, index: random.u64(..sound.slots as u64) };
        let others = [Value::Draw, Value::Loss(5), Value::Loss(6), Value::Win(9), Value::Loss(12)];
        let others = others.map(Code::from).into_iter().filter(|&code| code != sound.get(slot));
        sound
            .clone()
            .with(slot, random.choice(others.collect::<Vec<_>>()).unwrap())
            .write(folder.path());
        assert!(json_failure(folder.path(), &["verify", "3x6k4j3"], 1)["wrong"].as_u64() > Some(0));
    }
    let mut shifted = sound.clone();
    shifted.directory[0] += 1;
    shifted.write(folder.path());
    assert!(
        !knightbreak(folder.path()).args(["verify", "3x6k4j3"]).output().unwrap().status.success()
    );
    sound.write(folder.path());
    assert_eq!(
        json_lines(folder.path(), &["verify", "3x6k4j3", "--sample", "100"])[0]["mode"],
        "sample"
    );
}

#[test]
fn tables_of_format_2_stay_right() {
    for game in ["3x6k4j3", "3x5j2"] {
        let report = &json_lines(&in_checkout("tests/data/format-2"), &["verify", game])[0];
        assert!(report["entries"].as_u64() > Some(100), "{report}");
    }
}
