//! Errors as data: their codes and fields, the lists of them, and what the library returns.

use std::collections::BTreeMap;
use std::path::Path;

use knightbreak::{Error, Game, Position, Tablebase};
use serde_json::{Value, json};

use crate::support::json_failure;

const CUBE: &str = "5/5/5/5/K4|5/5/5/5/5|5/5/5/5/5|5/5/5/5/5|k4/5/5/5/5 w";

fn project_file(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

/// Each code of `docs/errors.md`, with its cell of fields.
fn documented() -> BTreeMap<String, String> {
    let row = |line: &str| {
        let (code, rest) = line.strip_prefix("| `")?.split_once("` |")?;
        Some((code.into(), rest.split('|').next()?.into()))
    };
    project_file("docs/errors.md").lines().filter_map(row).collect()
}

fn codes_in_source(path: &Path) -> Vec<String> {
    if path.is_dir() {
        return path
            .read_dir()
            .unwrap()
            .flat_map(|it| codes_in_source(&it.unwrap().path()))
            .collect();
    }
    let text: String = std::fs::read_to_string(path).unwrap().split_whitespace().collect();
    let calls = ["::coded(\"", "ErrorData::new(\""].map(|call| text.split(call).skip(1));
    calls.into_iter().flatten().map(|rest| rest.split('"').next().unwrap().into()).collect()
}

#[test]
fn the_docs_and_the_openapi_file_list_exactly_the_codes_of_the_source() {
    let mut raised = codes_in_source(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    raised.sort();
    raised.dedup();
    assert_eq!(Vec::from_iter(documented().into_keys()), raised, "docs/errors.md");

    let openapi: Value = serde_json::from_str(&project_file("src/web/openapi.json")).unwrap();
    let listed = openapi["components"]["schemas"]["ErrorCode"]["enum"].clone();
    let mut listed: Vec<String> = serde_json::from_value(listed).unwrap();
    listed.sort();
    assert_eq!(listed, raised, "ErrorCode in src/web/openapi.json");
}

#[test]
fn a_command_gives_the_code_and_the_documented_fields() {
    let (empty, documented) = (tempfile::tempdir().unwrap(), documented());
    let probe = |position, game| vec!["probe", position, "--game", game];
    let play = |position, game, moves| [probe(position, game), vec!["--moves", moves]].concat();
    let long_rank = CUBE.replace("k4", "k5");
    let long_text = "n".repeat(1025);
    let pinned = "r6k/8/8/8/8/8/R7/K7 w";
    for (args, code, fields) in [
        (vec!["probe"], "usage", json!({})),
        (vec!["export", "4x4", "--format", "csv"], "bad_input", json!({})),
        (vec!["build", "4y4"], "not_a_game", json!({})),
        (vec!["stats", "9x9"], "board_size", json!({})),
        (vec!["verify", "4x4j4"], "jump_count", json!({ "most": 3 })),
        (vec!["export", "4x4r3"], "starting_ranks", json!({ "most": 2 })),
        (vec!["audit", "4x4k9", "--", "true"], "knight_count", json!({ "most": 8 })),
        (vec!["build", "km1"], "no_ending", json!({ "game": "km1" })),
        (vec!["line", "km1:6"], "men_count", json!({ "most": 5 })),
        (vec!["build", "km1:KXvK"], "unknown_man", json!({ "found": "x" })),
        (vec!["build", "km1:KQvR"], "king_count", json!({})),
        (vec!["probe", "chess"], "no_start", json!({ "game": "chess" })),
        (vec!["probe", "8x8k4"], "no_start", json!({ "game": "8x8k4" })),
        (probe(&long_text, ""), "too_long", json!({ "most": 1024 })),
        (probe(CUBE, ""), "game_needed", json!({ "games": ["km1", "km2"] })),
        (probe("nnnn/4/4/NNNN w", "5x5"), "other_game", json!({})),
        (vec!["solve", "4/4/4 w"], "board_height", json!({ "found": 3 })),
        (probe("9/9/9/9 w", ""), "board_width", json!({ "found": 9 })),
        (probe("5/5 w", "km1"), "level_count", json!({ "found": 1, "expected": 5 })),
        (probe("8/8 w", "chess"), "rank_count", json!({ "found": 2, "expected": 8 })),
        (probe("4/4/4/3 w", ""), "rank_length", json!({ "rank": 1, "found": 3, "expected": 4 })),
        (
            probe(&long_rank, "km2"),
            "rank_length",
            json!({ "level": 5, "rank": 5, "found": 6, "expected": 5 }),
        ),
        (probe("4/4/3z/4 w", ""), "unknown_letter", json!({ "rank": 2, "found": "z" })),
        (
            probe("k7/8/8/8/8/8/P7/K7 w", "chess"),
            "pawn_in_chess",
            json!({ "rank": 2, "beyond_tables": "pawns" }),
        ),
        (probe("nnnn/4/4/NNNN", ""), "missing_side", json!({})),
        (probe("nnnn/4/4/NNNN x", ""), "wrong_side", json!({ "found": "x" })),
        (probe("nnnn/4/4/NNNN w 3/2", ""), "wrong_turn", json!({ "found": "3/2" })),
        (probe("k7/8/8/8/8/8/8/K7 w K", "chess"), "castling", json!({ "found": "K" })),
        (probe("k7/8/8/8/8/8/8/K7 w - e6", "chess"), "en_passant", json!({ "found": "e6" })),
        (probe("nnnn/4/4/NNNN w 2", ""), "extra_text", json!({ "found": "2" })),
        (probe("nnnn/4/4/NNN1 w", ""), "unequal_counts", json!({ "white": 3, "black": 4 })),
        (probe("NNNN/4/4/nnnn w", ""), "several_arrived", json!({})),
        (probe("8/8/8/8/8/8/8/K7 w", "chess"), "missing_king", json!({ "side": "black" })),
        (
            probe("k7/8/8/8/8/8/8/K6K w", "chess"),
            "several_kings",
            json!({ "side": "white", "found": 2 }),
        ),
        (
            probe("k7/8/8/8/8/8/8/KR5B w", "chess"),
            "waiter_in_check",
            json!({ "side": "black", "attacker": "bishop", "from": "h1", "to": "a8" }),
        ),
        (play("4x4", "", "a1"), "not_a_move", json!({})),
        (play("N3/n3/4/4 b", "", "a3b1"), "game_over", json!({})),
        (play("4x4", "", "a1e2"), "off_board", json!({ "square": "e2" })),
        (play("4x4", "", "a4b2"), "no_man", json!({ "square": "a4" })),
        (play(pinned, "chess", "Qa2a3"), "other_man", json!({ "square": "a2", "found": "rook" })),
        (play(pinned, "chess", "Qa3"), "no_such_man", json!({ "man": "queen" })),
        (
            play("7k/8/8/8/8/8/K7/R5R1 w", "chess", "Rd1"),
            "ambiguous_move",
            json!({ "candidates": ["a1d1", "g1d1"] }),
        ),
        (play(pinned, "chess", "a1a2"), "own_man", json!({ "square": "a2" })),
        (play("4x4", "", "a1a2"), "out_of_reach", json!({ "from": "a1", "to": "a2" })),
        (play(pinned, "chess", "a2b2"), "exposes_king", json!({})),
    ] {
        let error = json_failure(empty.path(), &args, 2);
        assert_eq!((&error["code"], &error["fields"]), (&json!(code), &fields), "{error}");
        // Every other piece between backquotes is a name, and one in brackets may be absent.
        let pieces: Vec<_> = documented[code].split('`').collect();
        let names = || pieces.chunks_exact(2).map(|it| (it[1], it[0].ends_with('(')));
        let given = fields.as_object().unwrap();
        assert!(names().all(|(name, optional)| optional || given.contains_key(name)), "{error}");
        assert!(given.keys().all(|key| names().any(|(name, _)| name == key)), "{error}");
    }
}

#[test]
fn a_missing_or_damaged_table_is_named_in_the_fields() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("4x4-k4.kbt");
    let error = json_failure(folder.path(), &["probe", "4x4"], 3);
    let fields = json!({ "path": path, "game": "4x4", "command": "knightbreak build 4x4" });
    assert_eq!((&error["code"], &error["fields"]), (&json!("missing_table"), &fields));

    std::fs::write(&path, "not a table").unwrap();
    let error = json_failure(folder.path(), &["probe", "4x4"], 3);
    assert_eq!((&error["code"], &error["fields"]), (&json!("damaged"), &json!({ "path": path })));
}

#[test]
fn the_library_gives_all_bad_input_as_input() {
    let empty = tempfile::tempdir().unwrap();
    let tablebase = Tablebase::open(empty.path()).unwrap();
    let [start, crowded] = ["4x4", "km1"].map(|name| Position::parse(name, None).unwrap());
    for (error, cause) in [
        (Position::parse("nnnn/4/4/NNN w", None).unwrap_err(), "rank 1 is too short"),
        (Position::parse(CUBE, Some("chess")).unwrap_err(), "it has levels"),
        (Position::parse(CUBE, Some("km3")).unwrap_err(), "is not a game"),
        (CUBE.parse::<Position>().unwrap_err(), "is a cube"),
        ("nnnn/4/4/NNNN x".parse::<Position>().unwrap_err(), "is not a side"),
        ("9x9".parse::<Game>().unwrap_err(), "3 to 8 files"),
        (start.parse_move("a1a2").unwrap_err(), "not a knight's move"),
        (crowded.parse_move("1a11a2").unwrap_err(), "own pawn"),
        (tablebase.probe(&crowded).unwrap_err(), "no table holds"),
        (tablebase.analyse(&crowded).unwrap_err(), "no table holds"),
        (tablebase.line(&crowded).unwrap_err(), "no table holds"),
    ] {
        assert!(matches!(&error, Error::Input(data) if data.error.contains(cause)), "{error:?}");
    }
    assert!(matches!(tablebase.probe(&start), Err(Error::MissingTable { .. })));
}
