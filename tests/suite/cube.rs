//! Kubus Magikus and pawnless chess, against the figures of independent solvers.

use std::collections::HashSet;

use knightbreak::unstable::base::hash;
use knightbreak::unstable::game::{Index, Rules, Slot, Tier, perft};
use knightbreak::unstable::games::cube::{self, Ending, Geometry};
use knightbreak::{Position, Tablebase, Value};
use serde_json::json;

use crate::support::{json_lines, knightbreak, rows, shared_tables};

/// Builds the ending of each row, which its first two columns name.
fn tables_for(rows: &[Vec<String>]) -> &'static std::path::Path {
    let games: HashSet<_> = rows.iter().map(|row| format!("{}:{}", row[0], row[1])).collect();
    shared_tables(&games.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn perft_matches_every_known_count() {
    for row in rows("cube_perft.tsv") {
        let position =
            cube::Position::read(Geometry::from_name(&row[0]).unwrap(), &row[1]).unwrap();
        assert_eq!(position.to_string(), row[1]);
        assert_eq!(perft(&position, row[2].parse().unwrap()).to_string(), row[3], "{row:?}");
    }
}

#[test]
fn stats_match_every_known_count() {
    let rows = rows("cube_counts.tsv");
    let tables = tables_for(&rows);
    for row in rows {
        let stats = &json_lines(tables, &["stats", &format!("{}:{}", row[0], row[1])])[0];
        let mut planes = stats["tables"].as_array().unwrap().iter();
        let found = planes.find(|found| found["material"] == *row[1] && found["side"] == *row[2]);
        let counts = ["positions", "wins", "draws", "losses", "longest_win"]
            .map(|name| found.unwrap()[name].to_string().replace("null", "-"));
        assert_eq!(counts, row[3..], "{row:?}");
    }
}

#[test]
fn probes_match_every_known_position_in_both_colours() {
    let rows = rows("cube_positions.tsv");
    let tablebase = Tablebase::open(tables_for(&rows)).unwrap();
    for row in rows {
        let position =
            cube::Position::read(Geometry::from_name(&row[0]).unwrap(), &row[2]).unwrap();
        for position in [position, position.colours_swapped()] {
            let value = tablebase.probe(&position.into()).unwrap();
            assert_eq!(
                (value.name(), value.distance()),
                (&*row[3], row[4].parse().ok()),
                "{row:?}"
            );
        }
    }
}

#[test]
fn chess_has_the_published_longest_mates() {
    for (material, moves) in [("KQvK", 10), ("KRvK", 16), ("KBNvK", 33), ("KQvKR", 35)] {
        let game = format!("chess:{material}");
        let tables = shared_tables(&[&game]);
        let stats = &json_lines(tables, &["stats", &game])[0];
        let mut planes = stats["tables"].as_array().unwrap().iter();
        let white = planes.find(|row| row["material"] == material && row["side"] == "w").unwrap();
        assert_eq!(white["longest_win"], json!(2 * moves - 1));
        let longest =
            Position::parse(white["longest_win_example"].as_str().unwrap(), Some("chess"));
        let line = Tablebase::open(tables).unwrap().line(&longest.unwrap()).unwrap();
        assert_eq!(line.moves.len(), 2 * moves - 1);
        assert_eq!(line.moves.last().unwrap().played.after().ending(), Some(Value::Loss(0)));
    }
}

#[test]
fn a_games_name_stands_for_its_start_and_other_positions_need_their_game() {
    let km1 = Position::parse("km1", None).unwrap();
    assert_eq!((km1.moves().len(), Position::parse("KM2", None).unwrap().moves().len()), (28, 42));
    for game in ["km1", " KM1", "km1:KQvKR", "km1:4"] {
        assert_eq!(Position::parse(&km1.to_string(), Some(game)).unwrap(), km1);
    }
    for (text, game, cause) in [
        (&*km1.to_string(), None, "--game km1"),
        ("k7/8/8/8/8/8/8/KQ6 w - - 0 1", None, "--game"),
        ("km1", Some("km2"), "name one game"),
        ("chess", None, "no start position"),
        ("km1:4", None, "no start position"),
        ("km1", Some("km3"), "not a game"),
    ] {
        let message = Position::parse(text, game).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn finished_positions_and_bare_kings_need_no_table_and_crowds_have_none() {
    let empty = tempfile::tempdir().unwrap();
    let tablebase = Tablebase::open(empty.path()).unwrap();
    let probe = |fen| tablebase.probe(&Position::parse(fen, Some("chess")).unwrap());
    assert_eq!(probe("k7/1Q6/1K6/8/8/8/8/8 b").unwrap(), Value::Loss(0));
    assert_eq!(probe("k7/1Q6/1K6/8/8/8/8/4RRRR b").unwrap(), Value::Loss(0));
    assert_eq!(probe("k7/2Q5/1K6/8/8/8/8/8 b").unwrap(), Value::Draw);
    assert_eq!(probe("k7/8/1K6/8/8/8/8/8 w").unwrap(), Value::Draw);
    let missing = probe("K7/8/1k6/8/8/8/8/7r w").unwrap_err().to_string();
    assert!(missing.contains("build chess:KRvK"), "{missing}");
    let refused = knightbreak(empty.path()).args(["probe", "km1"]).assert().code(2);
    assert!(String::from_utf8_lossy(&refused.get_output().stderr).contains("40 men"));
}

/// Tables that were built by any release must stay readable, so these slots may never move.
#[test]
fn the_index_is_frozen() {
    for (name, slots, digest) in [
        ("chess-KRBvKR", 121_110_528, 0xdb96df4895815750),
        ("chess-KQRRvK", 59_609_088, 0xceadb3534b43b7a2),
        ("km1-KRRRvK", 124_240_250, 0xe79847fc6f8344ba),
        ("km1-KNPvK", 6_109_375, 0xb00a5c0adb876a37),
        ("km2-KBBvKQ", 388_468_750, 0x5e0e46562b8c6aa0),
    ] {
        let index = Ending::from_name(name).unwrap().index().unwrap();
        let sampled = (0..index.slots()).step_by(index.slots() as usize / 997);
        let positions =
            sampled.map(|at| index.position(Slot { plane: at as usize % 2, index: at }));
        let text: String =
            positions.map(|found| found.map_or("-".into(), |at| at.to_string())).collect();
        assert_eq!((index.slots(), hash(text.as_bytes())), (slots, digest), "{name}");
    }
}
