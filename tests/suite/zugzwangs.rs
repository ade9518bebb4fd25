//! `stats --zugzwangs`, and `export` with `--mutual` and `--distinct`.

use std::collections::HashSet;
use std::path::Path;

use knightbreak::unstable::game::Rules;
use knightbreak::unstable::games::cube::{self, Geometry};
use knightbreak::unstable::games::knights;
use knightbreak::{Tablebase, Value};
use serde_json::Value as Json;

use crate::forgery::copy_of;
use crate::support::{every_position, json_lines, open_tables, rows, shared_tables, text};

fn exported(tables: &Path, game: &str, flags: &str) -> Vec<String> {
    let rows =
        json_lines(tables, &Vec::from_iter(["export", game].into_iter().chain(flags.split(' '))));
    rows.iter().map(|row| row["position"].as_str().unwrap().to_owned()).collect()
}

fn counted(tables: &Path, game: &str) -> Vec<Json> {
    let counts = &json_lines(tables, &["stats", game, "--zugzwangs"])[0];
    assert_eq!(counts["scope"], "zugzwangs");
    counts["tables"].as_array().unwrap().clone()
}

fn chess(text: &str) -> cube::Position {
    cube::Position::read(Geometry::Chess, text).unwrap()
}

#[test]
fn those_of_knight_break_are_what_probing_every_position_finds() {
    let mut met = HashSet::new();
    for game in ["4x4", "3x5k4", "4x4j2", "3x5k3j3"] {
        let tablebase = Tablebase::open(shared_tables(&[game])).unwrap();
        let points = |it: knights::Position| match tablebase.probe(&it.into()).unwrap() {
            Value::Win(_) => 1,
            Value::Draw => 0,
            Value::Loss(_) => -1,
        };
        let gain = |it: knights::Position| -points(it.passed().unwrap()) - points(it);
        let images = |it: &knights::Position| -> HashSet<_> {
            it.images().into_iter().flat_map(|it| [it, it.colours_swapped()]).collect()
        };
        let all = every_position(game).into_iter().map(|it| it.to_string().parse().unwrap());
        let plain: HashSet<knights::Position> = all.filter(|&it| gain(it) > 0).collect();
        let is_mutual = |it: &knights::Position| gain(it.passed().unwrap()) > 0;

        let other_kind = game.contains('j').then(|| open_tables(&[game]));
        for tables in [tablebase.folder()].into_iter().chain(other_kind) {
            let listed = |flags| -> Vec<knights::Position> {
                exported(tables, game, flags).iter().map(|it| it.parse().unwrap()).collect()
            };
            let distinct = listed("--zugzwang --distinct");
            let whole: Vec<_> = distinct.iter().flat_map(images).collect();
            assert_eq!(whole.len(), plain.len(), "{game}");
            assert!(HashSet::from_iter(whole) == plain, "{game}");
            let mutual: Vec<_> = distinct.iter().copied().filter(is_mutual).collect();
            assert_eq!(listed("--mutual --distinct"), mutual, "{game}");
            let sampled = listed("--zugzwang --distinct --sample 9999");
            assert!(HashSet::<_>::from_iter(sampled) == distinct.iter().copied().collect());

            for row in counted(tables, game) {
                let is_here = |it: &&knights::Position| {
                    row["knights"] == it.white.count() && row["jumps_left"] == it.jumps_left
                };
                let here = || distinct.iter().filter(is_here);
                assert_eq!(row["zugzwangs"], here().count(), "{game} {row}");
                assert_eq!(
                    row["mutual"],
                    here().filter(|it| is_mutual(it)).count(),
                    "{game} {row}"
                );
                assert_eq!(row["full_point"], here().filter(|&&it| gain(it) == 2).count());
            }
        }
        met.extend(plain.iter().map(|&it| (is_mutual(&it), gain(it))));
    }
    assert!([(true, 1), (true, 2), (false, 1)].iter().all(|kind| met.contains(kind)), "{met:?}");
}

/// The list is that of Scid's `tcl/tools/tablebase.tcl`, which `docs/export.md` cites.
#[test]
fn the_mutual_ones_of_chess_are_the_published_ones() {
    let published = rows("mutual_zugzwangs.tsv");
    for (ending, count) in [("KRvKB", 5), ("KRvKN", 18)] {
        let game = &format!("chess:{ending}");
        let boards = published.iter().filter(|row| row[0] == ending);
        let both_sides = boards.flat_map(|row| ["w", "b"].map(|side| format!("{} {side}", row[1])));
        let expected: HashSet<_> = both_sides.flat_map(|text| chess(&text).images()).collect();
        let found = exported(shared_tables(&[game]), game, "--mutual --distinct");
        assert_eq!(found.len(), 2 * count);
        assert!(expected == found.iter().flat_map(|text| chess(text).images()).collect());
    }
    let counts = counted(shared_tables(&["chess:KRvKB"]), "chess:KRvKB");
    let figures = counts.iter().map(|row| [&row["zugzwangs"], &row["mutual"], &row["full_point"]]);
    assert!(figures.eq([[5, 5, 0]; 2]));
}

#[test]
fn distinct_positions_of_an_ending_stand_for_all_once() {
    for (game, like_sides) in [("chess:KRvK", false), ("chess:KvK", true)] {
        let listed = |flags| exported(shared_tables(&[game]), game, flags);
        let flags = if like_sides { "--value=draw" } else { "--distance=..4" };
        let all: HashSet<_> = listed(flags).iter().map(|text| chess(text)).collect();
        let mut whole = Vec::new();
        for position in listed(&format!("{flags} --distinct")).iter().map(|text| chess(text)) {
            let mut images = HashSet::<_>::from_iter(position.images());
            images.extend(position.colours_swapped().images().into_iter().filter(|_| like_sides));
            whole.extend(images);
        }
        assert!(!all.is_empty() && whole.len() == all.len() && all == HashSet::from_iter(whole));
    }
    assert_eq!(counted(shared_tables(&["chess:KvK"]), "chess:KvK").len(), 1);
}

#[test]
fn the_counts_are_kept_and_say_what_they_count() {
    let copy = copy_of("4x4");
    let shown = text(copy.path(), &["stats", "4x4", "--zugzwangs"]);
    assert!(shown.contains("Images count once") && shown.contains("full point"), "{shown}");
    assert!(copy.path().join("4x4-k4.zugzwangs.counts").exists());
    assert_eq!(text(copy.path(), &["stats", "4x4", "--zugzwangs"]), shown);
}
