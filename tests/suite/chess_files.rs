//! `check` on the files that chess programs write: EPD, FEN columns, SAN and the scale of five values.

use serde_json::{Value as Json, json};

use crate::claims::{check, verdicts};
use crate::support::{knightbreak, shared_tables};

const CHESS: [&str; 2] = ["--game", "chess"];
const MATES: &str = include_str!("../data/claims/mates.epd");
/// Kc7 mates in 2. Kb6 wins more slowly, and Rb8+ and Rb7 throw the win away.
const MATE_IN_2: &str = "k7/8/2K5/8/8/8/1R6/8 w - -";

/// The exit code, each row's object, and all that was printed.
fn check_chess(ending: &str, options: &[&str], file: &str) -> (i32, Vec<Json>, String) {
    shared_tables(&[ending]);
    check(&[&CHESS, options].concat(), file)
}

fn rows_and_verdicts(rows: &[Json]) -> Json {
    rows.iter().map(|row| json!([row["row"], row["verdict"]])).collect()
}

#[test]
fn an_epd_suite_is_read_as_it_stands() {
    let expected =
        json!([[2, "true"], [3, "true"], [4, "true"], [5, "true"], [6, "false"], [7, "true"]]);
    // EPD lays down its own conventions.
    for flags in [&["--json"][..], &["--json", "--perspective", "white", "--unit", "turns"]] {
        let (code, rows, report) = check_chess("chess:KQvKR", flags, MATES);
        assert_eq!((code, rows_and_verdicts(&rows)), (1, expected.clone()));
        assert_eq!(rows[4]["claimed"], "White wins in 1 turn");
        let summary = "Operations not checked: `id`.\n\
            Only the sign of `dtz` is checked, since it is no distance to mate.\n6 claims: 5 true, 1 false.\n";
        assert!(report.ends_with(summary) && !report.contains("title"), "{report}");
    }
}

#[test]
fn wdl_has_five_values_and_dtz_gives_only_its_sign() {
    let file = include_str!("../data/claims/five-values.csv");
    let (code, _, report) = check_chess("chess:KQvKR", &[], file);
    let summary = "Only the sign of `dtz` is checked, since it is no distance to mate.\n3 claims: all true.\n";
    assert_eq!((code, &*report), (0, summary));
    shared_tables(&["chess:KRvK"]);
    let rows = ["2", "1", "0", "-1", "-2", "3"].map(|wdl| format!("{MATE_IN_2},{wdl}\n"));
    let found = verdicts(&CHESS, "fen,wdl\n".to_owned() + &rows.concat());
    assert_eq!(found, ["true", "true", "false", "false", "false", "invalid"]);
}

#[test]
fn a_fen_column_may_hold_an_engines_command() {
    let file = include_str!("../data/claims/named-fen.csv");
    let (code, rows, _) = check_chess("chess:KQvKR", &["--json"], file);
    let expected = json!([[2, "true"], [3, "true"], [4, "invalid"]]);
    assert_eq!((code, rows_and_verdicts(&rows)), (2, expected));
    assert!(rows[2]["error"].as_str().unwrap().contains("fields after the side to move"));
}

#[test]
fn the_files_of_other_programs_get_their_verdicts() {
    shared_tables(&["chess:KRvK", "3x4"]);
    for (name, options, expected) in [
        ("wdl-beside-move.csv", &[][..], &["false"][..]),
        ("savetxt.csv", &[], &["true"]),
        ("as-typed.jsonl", &[], &["true", "true"]),
        ("lost-semicolon.epd", &CHESS, &["invalid", "invalid"]),
        ("semicolon-comment.csv", &CHESS, &["true"]),
        ("dtm.jsonl", &CHESS, &["true", "true", "false"]),
        ("spec-operations.epd", &CHESS, &["true", "false", "false", "true"]),
        ("movetext.csv", &CHESS, &["true"; 4]),
        ("games.pgn", &CHESS, &["true", "false"]),
        ("uci-moves.csv", &CHESS, &["true"]),
    ] {
        let path = format!("{}/tests/data/claims/{name}", env!("CARGO_MANIFEST_DIR"));
        let file = std::fs::read_to_string(path).unwrap();
        for file in [format!("\u{feff}{}", file.replace('\n', "\r\n")), file] {
            assert_eq!(verdicts(options, file), expected, "{name}");
        }
    }
}

#[test]
fn a_score_is_read_as_pgn_has_it() {
    let cases = [
        ("1. Kc7 Ka7; Rb7+ loses the rook\n2. Ra2# 1-0", "true"),
        ("1. Kc7 ; {\nKa7 2. Rb7+", "true"),
        ("1. Kb6 ; sound\nKb8 {; } 2. Kc6+ Ka7 3. Rb8", "false"),
        ("1 Kc7$1 +- (1. Rb8+ (1. Rb7 {)}) Kxb8) 1... Ka7 !? 2.Ra2# 1–0", "true"),
        ("1. Kc7 0-1", "true"),
        ("Kc7; Ka7; Rb8", "`;` starts a comment"),
        ("1. Kc7 (1. Rb8+ Ka7 2. Rb8", "not closed"),
        ("1. Kc7) Ka7", "has no `(`"),
        ("1. Kc7 Ka7 2. Ra2# 0-1", "mend the result"),
        ("-1", "has no move"),
        ("0-1", "has no move"),
        ("{no moves} *", "claims nothing"),
    ];
    let file = cases.map(|(score, _)| format!("{MATE_IN_2},\"{score}\"\n")).concat();
    let (_, rows, _) = check_chess("chess:KRvK", &["--json"], &format!("fen,score\n{file}"));
    assert_eq!(rows.len(), cases.len());
    for ((score, expected), row) in cases.iter().zip(rows) {
        let outcome = row["error"].as_str().or(row["verdict"].as_str()).unwrap();
        assert!(outcome.contains(expected), "{score}: {row}");
    }
    let score_first = format!("score,fen\n\"1. Kc7 ; Ka7\n\",{MATE_IN_2}\n");
    assert_eq!(verdicts(&CHESS, score_first), ["true"]);
    // In the other games it parts the moves.
    assert_eq!(verdicts(&[], "position,score\n4x4,a1c2; b4a2\n"), ["false"]);
}

#[test]
fn each_game_of_pgn_is_one_row() {
    let fen = format!("[FEN \"{MATE_IN_2}\"]");
    let file = format!(
        "[Event \"a \\\"b\\\" [c]\"]\n\n{fen}\n\n1. Kb6 {{1-0\n[Note \"x\"]\n}} Kb8 ; 1-0\n2. Kc6+ Ka7 3. Rb8 *\n\
         {{between games}}\n% passed over\n\
         [Event \"no result\"] {fen} 1. Kc7\n\
         [Event \"from the start\"]\n1. e4 e5 1/2-1/2\n\
         1. Rb8+ *\n\
         {fen}\n{fen}\n1. Kc7 {{never closed\n\n{fen}\n1. Rb8+ *\n"
    );
    let (_, rows, _) = check_chess("chess:KRvK", &["--json"], &file);
    let expected = json!([
        [1, "false"],
        [11, "true"],
        [12, "unknown"],
        [14, "invalid"],
        [15, "invalid"],
        [16, "invalid"],
        [19, "false"]
    ]);
    assert_eq!(rows_and_verdicts(&rows), expected);
}

#[test]
fn each_operation_makes_its_claim() {
    let (mated, stalemate) = ("k1R5/8/1K6/8/8/8/8/8 b - -", "k7/1R6/1K6/8/8/8/8/8 b - -");
    let cases = [
        (MATE_IN_2, "dm 2;", "true"),
        (MATE_IN_2, "0 1 DM 2", "true"),
        (MATE_IN_2, "; bm #2 ; 00:29; 9'9\" (a name); c0 \"a \\\"; dm 5;\";", "true"),
        (MATE_IN_2, "dm -2;", "value"),
        (MATE_IN_2, "dm 0;", "value"),
        (MATE_IN_2, "dm 3;", "distance"),
        (MATE_IN_2, "wdl 2; dm 2;", "true"),
        (MATE_IN_2, "bm Kc7 Kb6;", "true"),
        (MATE_IN_2, "bm Kc7, Rb8+;", "move"),
        (MATE_IN_2, "bm Kc7 Kb6; dm 2;", "not_best"),
        (MATE_IN_2, "am Rb8+ Rb7;", "true"),
        (MATE_IN_2, "am Rb8+ Kb6;", "avoided"),
        (MATE_IN_2, "am Kb6; dm 2;", "true"),
        (MATE_IN_2, "am Kc7; dm 2;", "avoided"),
        (mated, "dm 0;", "true"),
        (mated, "wdl 0; dm 0;", "two_values"),
        (stalemate, "dm 0;", "true"),
        (stalemate, "wdl -2; dm 0;", "value"),
        (MATE_IN_2, "dm two;", "bad_operation"),
        (MATE_IN_2, "bm; dm 2;", "bad_operation"),
        (MATE_IN_2, "bm Kc7; id \"x\" dm 5;", "bad_operation"),
        (MATE_IN_2, "bm Kc7; id \"x; dm 5;", "bad_input"),
        (MATE_IN_2, "dm 2; bm #3;", "distance"),
        (MATE_IN_2, "acd 20 dm 9; bm Kc7;", "bad_operation"),
        (MATE_IN_2, "bm Kc7; acd 20,dm 9;", "bad_operation"),
        (MATE_IN_2, "bm Kc7; \"dm 9\";", "bad_operation"),
        (MATE_IN_2, "bm Kc7 id \"x\";", "bad_operation"),
        (MATE_IN_2, "bm Kc7; #9;", "bad_operation"),
        (MATE_IN_2, "bm Kc7; M9;", "bad_operation"),
        (MATE_IN_2, "bm Kc7; mate in 9;", "bad_input"),
        (MATE_IN_2, "bm Kc7; best Rb8+;", "bad_input"),
        (MATE_IN_2, "bm Kc7; sm Rb8+; c9 \"0-1\"; id \"draw\";", "true"),
        (MATE_IN_2, "bm Kc7; dm9;", "distance"),
        (MATE_IN_2, "bm Kc7; dm=9;", "distance"),
        (MATE_IN_2, "dm 2; pm Rb8+;", "move"),
        (MATE_IN_2, "dm 2; ce 32764; dtm 3; pv;", "true"),
        (MATE_IN_2, "dm 2; ce 32762;", "distance"),
        (MATE_IN_2, "bm Kb6; ce 32764;", "not_best"),
        (MATE_IN_2, "bm Kc7; ce -32765;", "value"),
        (MATE_IN_2, "bm Kc7; ce 512;", "true"),
        (MATE_IN_2, "ce 512; dtz 3;", "bad_input"),
        (MATE_IN_2, "ce -32768;", "bad_operation"),
        (mated, "ce -32767;", "true"),
        (MATE_IN_2, "moves c6c7; dm -1;", "true"),
        (MATE_IN_2, "0 1 moves c6c7 dm 2;", "value"),
        (MATE_IN_2, "id \"x\";", "bad_input"),
        (MATE_IN_2, "bm Qa1;", "no_such_man"),
    ];
    let file = cases.map(|(position, operations, _)| format!("{position} {operations}\r\n"));
    let (_, rows, _) = check_chess("chess:KRvK", &["--json"], &file.concat());
    assert_eq!(rows.len(), cases.len());
    for ((_, operations, expected), row) in cases.iter().zip(rows) {
        let outcomes = [&row["refutation"]["fault"], &row["code"], &row["verdict"]];
        let outcome = outcomes.into_iter().find_map(Json::as_str);
        assert_eq!(outcome, Some(*expected), "{operations}: {row}");
    }
    assert_eq!(verdicts(&[], "nnnn/4/4/NNNN w dm -5; bm a1c2;"), ["true"]);
}

#[test]
fn rows_that_no_table_could_hold_are_unknown_and_counted_by_cause() {
    let pawn = "4k3/8/8/pP6/8/8/8/4K3 w - a6 bm bxa6;\n";
    let others = "4k3/8/8/8/8/8/8/4K2R w K - bm O-O;\n\
        1nb1k3/8/8/8/8/8/8/1NB1K3 w - - bm Nc3;\n\
        4k3/8/8/8/8/8/8/RR2K3 w - - dm 3;\n\
        4k3/8/8/8/8/8/8/R3K3 w - - dm 9;\n\
        4k3/8/8/8/8/8/8/QN2K3 w - - dm 9;\n";
    let (empty, file) = (tempfile::tempdir().unwrap(), pawn.repeat(30) + others);
    let options = [&CHESS[..], &["--tables", empty.path().to_str().unwrap()]].concat();
    let (code, _, report) = check(&options, &*file);
    let causes = "castling (1), missing table (3), pawns (30), too many men (1).";
    assert!(code == 3 && report.contains(causes) && report.lines().count() < 15, "{report}");
    assert_eq!(report.matches("knightbreak build").count(), 1, "{report}");
    assert!(report.contains("knightbreak build chess:KRRvK chess:KQNvK --tables"), "{report}");

    let (_, summary, _) = check(&[&options[..], &["--json", "--summary"]].concat(), file);
    let causes = json!({ "castling": 1, "missing_table": 3, "pawns": 30, "too_many_men": 1 });
    assert_eq!((&summary[0]["unknown"], &summary[0]["unknown_causes"]), (&json!(35), &causes));
}

#[test]
fn a_faulty_row_is_invalid_even_if_no_table_could_hold_it() {
    let file = "fen,value\n\
        4k3/8/8/8/8/8/P6/4K3 w,win\n\
        8/8/8/8/8/8/P7/4K3 w,win\n\
        4k3/8/8/8/8/8/P7/4K3 w - 32,win\n\
        4k3/8/8/8/8/8/P7/4K3 w,maybe\n\
        4k3/8/8/8/8/8/8/4K3 w KQkq -,draw\n\
        4k3/8/8/8/8/8/8/4K3 w - e6,draw\n";
    assert_eq!(verdicts(&CHESS, file), ["invalid"; 6]);
}

#[test]
fn san_serves_in_a_score_and_in_probe() {
    let file = format!("fen,score\n{MATE_IN_2},1. Kc7 Ka7 2. Ra2# 1-0\n");
    assert_eq!(check_chess("chess:KRvK", &[], &file).0, 0);
    let mut probe = knightbreak(shared_tables(&["chess:KRvK"]));
    probe.args(["probe", MATE_IN_2, "--no-moves", "--moves", "1.Kc7 Ka7"]).args(CHESS);
    probe.assert().stdout("win in 1\n");
}

#[test]
fn a_missing_game_and_stray_quotes_are_named() {
    let error = |options: &[&str], position: &str| {
        let file = json!({ "fen": position, "value": "win" }).to_string();
        check(&[options, &["--json"]].concat(), file).1[0]["error"].as_str().unwrap().to_owned()
    };
    // A `b` on the board must not be taken for the side to move.
    for fen in [MATE_IN_2, "8/kb6/8/8/8/8/8/K7 w", "position fen k7/8/8/8/8/8/P7/K7 w - - 0 1"] {
        assert!(error(&[], fen).contains("add `--game chess`"), "{}", error(&[], fen));
        for typed in [format!("\"{fen}\""), format!("'{fen}'"), format!("“{fen}”")] {
            assert!(error(&CHESS, &typed).contains("stray quotes"), "{typed}");
        }
    }
    assert!(error(&[], "\"nnnn/4/4/NNNN w\"").contains("stray quotes"));
}
