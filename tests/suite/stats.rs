//! `stats`, and the counts that it keeps.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use knightbreak::unstable::base::Silent;
use knightbreak::unstable::game::Slot;
use knightbreak::unstable::stats::{Counts, Scope, Stats};
use knightbreak::{Position, Progress, Side, Tablebase, Value};

use crate::forgery::{Forgery, copy_of};
use crate::support::{every_position, json_failure, json_lines, knightbreak, shared_tables, text};

fn scope_at_hand(folder: &Path) -> Scope {
    Stats::at_hand(&Tablebase::open(folder).unwrap(), &"4x4".parse().unwrap()).unwrap().scope
}

/// Each value that occurs, with its count.
fn values(row: &Counts) -> impl Iterator<Item = (Value, u64)> {
    let decided = row.histogram.iter().flat_map(|bar| {
        [(Value::Win(bar.distance), bar.wins), (Value::Loss(bar.distance), bar.losses)]
    });
    decided.chain([(Value::Draw, row.draws)]).filter(|it| it.1 > 0)
}

#[test]
fn the_census_equals_probing_every_position() {
    for game in ["3x5k3", "4x4k3j2", "3x4r2j3"] {
        let copy = copy_of(game);
        let tablebase = Tablebase::open(copy.path()).unwrap();
        let (mut plain, mut fast) = (BTreeMap::new(), BTreeMap::new());
        for position in every_position(game).iter().filter(|it| it.side() == Side::White) {
            *plain.entry(tablebase.probe(position).unwrap()).or_insert(0) += 1;
        }
        for row in
            Stats::kept(&tablebase, &game.parse().unwrap(), Scope::Legal, &Silent).unwrap().tables
        {
            for (value, count) in values(&row) {
                *fast.entry(value).or_insert(0) += count;
            }
        }
        assert_eq!(fast, plain, "{game}");
    }
}

#[test]
fn examples_have_the_values_that_they_stand_for() {
    for (args, family) in [
        (&["4x4j3"][..], None),
        (&["4x4j2", "--calm"], None),
        (&["3x4r2j2", "--reachable"], None),
        (&["km1:KQvK"], Some("km1")),
    ] {
        let tablebase = Tablebase::open(shared_tables(&args[..1])).unwrap();
        let stats = &json_lines(tablebase.folder(), &[&["stats"], args].concat())[0];
        for row in stats["tables"].as_array().unwrap() {
            for (field, value) in [("win", Value::Win as fn(u32) -> Value), ("loss", Value::Loss)] {
                let Some(distance) = row[format!("longest_{field}")].as_u64() else { continue };
                let example = row[format!("longest_{field}_example")].as_str().unwrap();
                let position = Position::parse(example, family).unwrap();
                assert_eq!(
                    tablebase.probe(&position).unwrap(),
                    value(distance as u32),
                    "{example}"
                );
                assert_eq!(position.side() == Side::Black, row["side"] == "b", "{example}");
            }
        }
    }
}

#[test]
fn kept_counts_serve_until_they_are_damaged_or_stale() {
    let copy = copy_of("4x4");
    let (folder, kept) = (copy.path(), copy.path().join("4x4-k4.counts"));
    assert_eq!(scope_at_hand(folder), Scope::Calm);
    let first = json_lines(folder, &["stats", "4x4", "--threads", "1"]);
    assert_eq!(scope_at_hand(folder), Scope::Legal);

    let mut bytes = std::fs::read(&kept).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    std::fs::write(&kept, bytes).unwrap();
    assert_eq!(scope_at_hand(folder), Scope::Calm);
    assert_eq!(json_lines(folder, &["stats", "4x4", "--threads", "5"]), first);

    let changed =
        Forgery::read(folder, "4x4-k3").with(Slot { plane: 0, index: 0 }, Value::Win(99).into());
    changed.write(folder);
    assert_eq!(scope_at_hand(folder), Scope::Calm);
    assert_eq!(json_failure(folder, &["stats", "4x4"], 1)["tables"][2]["longest_win"], 99);
}

#[test]
fn counts_that_cannot_be_kept_are_still_given() {
    // Unlike a lack of permission, a folder in the file's place stops the superuser too.
    let copy = copy_of("4x4");
    std::fs::create_dir(copy.path().join("4x4-k4.counts")).unwrap();
    let done = knightbreak(copy.path()).args(["stats", "4x4"]).assert().success();
    assert!(String::from_utf8_lossy(&done.get_output().stdout).contains("109,955"));
    assert!(String::from_utf8_lossy(&done.get_output().stderr).contains("could not be kept"));
}

#[test]
fn a_reachable_set_that_is_too_large_is_refused_before_any_table_is_asked_for() {
    for game in ["6x6", "8x8r4j3"] {
        let error = json_failure(Path::new("none"), &["stats", game, "--reachable"], 3);
        assert!(error["error"].as_str().unwrap().contains("the limit is 1 GiB"), "{error}");
    }
}

#[test]
fn people_get_counts_a_histogram_examples_and_sizes() {
    let shown = text(shared_tables(&["4x4"]), &["stats", "4x4"]);
    for part in ["79,459", "########", "4 v 4  win in 17", "4x4-k4"] {
        assert!(shown.contains(part), "{shown}");
    }
}

#[test]
fn reachable_counts_equal_probing_all_that_play_reaches() {
    for game in ["4x4", "3x5r2j2", "3x4r2j3"] {
        let copy = copy_of(game);
        let tablebase = Tablebase::open(copy.path()).unwrap();
        let (mut seen, mut open) = (HashSet::new(), vec![game.parse::<Position>().unwrap()]);
        let mut plain = BTreeMap::new();
        while let Some(position) = open.pop() {
            if position.ending().is_none() && seen.insert(position) {
                open.extend(position.moves().iter().map(|played| played.after()));
                let key = (position.side() == Side::Black, tablebase.probe(&position).unwrap());
                *plain.entry(key).or_insert(0) += 1;
            }
        }
        let mut fast = BTreeMap::new();
        for row in Stats::reachable(&tablebase, &game.parse().unwrap(), &Silent).unwrap().tables {
            for (value, count) in values(&row) {
                *fast.entry((row.label.fields["side"] == "b", value)).or_insert(0) += count;
            }
        }
        assert_eq!(fast, plain, "{game}");
    }
}

#[test]
fn reachable_counts_are_kept_and_stand_beside_legal_ones_that_count_alike() {
    struct Impatient;
    impl Progress for Impatient {
        fn interrupted(&self) -> bool {
            true
        }
    }
    let copy = copy_of("4x4");
    let without_search = || {
        Stats::reachable(
            &Tablebase::open(copy.path()).unwrap(),
            &"4x4".parse().unwrap(),
            &Impatient,
        )
    };
    assert!(without_search().is_err());
    let shown = text(copy.path(), &["stats", "4x4", "--reachable"]);
    let total = shown.lines().find(|line| line.starts_with("total")).unwrap();
    assert!(total.split_whitespace().take(4).eq(["total", "109,899", "219,910", "49.97%"]));
    assert!(shown.contains("Longest wins of the reachable positions, in jumps"), "{shown}");
    assert_eq!(without_search().unwrap().tables[7].legal, Some(79_459));
}
