//! `check` on files as people save them, and on files that it must refuse.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::Value as Json;

use crate::claims::{check, verdicts};
use crate::support::{BINARY, knightbreak, shared_tables};

/// Three true claims and two false ones. The third has a move in Cyrillic.
const PLAIN: &str = "position,value,distance,move\n\
    nnnn/4/4/NNNN w,loss,10,\n\
    nnnn/4/4/NNNN b,win,,\n\
    3n/4/1N2/4 w,win,1,Кb2-a4\n\
    nnnn/4/4/NNNN w,draw,,\n\
    4/2n1/4/N3 b,win,1,\n";

/// What each row of a file says and what becomes of it, without its number.
fn judged(file: impl Into<Vec<u8>>) -> Vec<Json> {
    let (_, mut rows, _) = check(&["--json"], file);
    rows.iter_mut().for_each(|row| row["row"] = Json::Null);
    rows
}

fn each_row(change: impl Fn(Vec<&str>) -> String) -> String {
    PLAIN.lines().map(|row| change(row.split(',').collect()) + "\n").collect()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn windows_1251(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1251.encode(text).0.into_owned()
}

fn json_rows() -> String {
    let object = |row: &str| {
        let cells: Vec<_> = row.split(',').collect();
        let distance: Option<u32> = cells[2].parse().ok();
        let object = serde_json::json!({
            "Value": cells[1], "id": [7], "position": cells[0], "distance": distance, "move": cells[3],
        });
        format!("{object}\n")
    };
    PLAIN.lines().skip(1).map(object).collect()
}

#[test]
fn the_plain_file_has_the_known_verdicts() {
    assert_eq!(verdicts(&[], PLAIN), ["true", "false", "true", "false", "true"]);
}

macro_rules! spellings {
    ($($name:ident: $file:expr,)*) => {$(
        #[test]
        fn $name() {
            assert_eq!(judged($file), judged(PLAIN));
        }
    )*};
}

spellings! {
    semicolons: PLAIN.replace(',', ";"),
    tabs: PLAIN.replace(',', "\t"),
    a_sep_line: format!("sep=;\n{}", PLAIN.replace(',', ";")),
    a_sep_line_with_a_rare_delimiter: format!("\"SEP=|\"\n{}", PLAIN.replace(',', "|")),
    a_byte_order_mark: format!("\u{feff}{PLAIN}"),
    utf16_little_endian: utf16(&format!("\u{feff}{}", PLAIN.replace(',', "\t")), u16::to_le_bytes),
    utf16_big_endian: utf16(&format!("\u{feff}{PLAIN}"), u16::to_be_bytes),
    utf16_without_a_mark: utf16(PLAIN, u16::to_le_bytes),
    windows_1251_text: windows_1251(&format!("Задачи\n{}", PLAIN.replace("draw", "Ничья"))),
    crlf: PLAIN.replace('\n', "\r\n"),
    cr_alone: PLAIN.replace('\n', "\r"),
    no_last_line_end: PLAIN.trim_end(),
    quotes: each_row(|cells| format!("\"{}\"", cells.join("\",\""))),
    spaces_around_cells: each_row(|cells| format!(" \"{}\" ", cells.join("\" ,  \""))),
    a_quoted_note_of_two_lines: PLAIN.replace(",move", ",move,note").replace("10,", "10,,\"a,\"\"b\"\"\nc\""),
    headers_in_any_case: PLAIN.replace("position,value", "POSITION, Value "),
    columns_in_any_order: each_row(|cells| [cells[3], "", cells[1], cells[0], cells[2]].join(",")),
    a_title: format!("Position, value and distance\n\"by \"\"my\"\" solver\",,\n\n{PLAIN}"),
    empty_rows: format!("\n,,,\n{}", PLAIN.replace('\n', "\n\n,,,\n \n")),
    remarks: PLAIN.replace('\n', "\n# checked, twice\n"),
    two_files_joined: PLAIN.replacen("10,\n", "10,\n\u{feff}position,value,distance,move\n", 1),
    capital_words: PLAIN.replace("win", "Win").replace("loss", "LOSS").replace("draw", "Draw"),
    letters: PLAIN.replace("win", "W").replace("loss", "L").replace("draw", "d"),
    numbers: PLAIN.replace("win", "1").replace("loss", "-1").replace("draw", "0"),
    decimals: PLAIN.replace("win", "1.0").replace("loss,10", "−1,10.0").replace("draw,", "0.0,NaN"),
    results: PLAIN.replace("b,win", "b,0-1").replace("win", "1-0").replace("loss", "0–1").replace("draw", "1/2-1/2"),
    values_with_their_distance: PLAIN.replace("loss,10", "loss in 10,").replace("draw,", "½-½,-"),
    exponents_and_full_stops: PLAIN.replace("loss,10", "-1E+00,1.0E+01").replace("win", "win."),
    capitals_with_their_distance: PLAIN.replace("loss,10", "LOSS  IN\u{a0}10,"),
    a_header_and_numbers_from_numpy: format!("# {PLAIN}").replace("loss,10", "-1.000000,10.000000").replace("win,1", "1.000,1"),
    a_remark_that_names_the_columns: format!("# fen, value\n{}", PLAIN.replace(',', ";")),
    a_move_in_cyrillic_look_alikes: PLAIN.replace("Кb2-a4", "В2ха4"),
    nan_in_json_lines: json_rows().replace("null", "NaN"),
    nan_in_a_json_array: format!("[{}]", json_rows().trim().replace('\n', ",")).replace("null", "NaN"),
    a_markdown_fence: format!("```csv\n{PLAIN}```\n"),
    fen_for_position: PLAIN.replace("position", "FEN"),
    two_files_of_fen_joined: PLAIN.replace("position", "fen").replacen("10,\n", "10,\nepd,wdl,distance,move\n", 1),
    a_json_array_on_one_line: format!("[{}]", json_rows().trim().replace('\n', ",")),
    a_json_array_from_windows: format!("\u{feff}[\r\n{}\r\n]\r\n", json_rows().trim().replace([',', '\n'], ",\r\n")),
    json_arrays_joined: json_rows().lines().map(|row| format!("[{row}]\n")).collect::<String>(),
    json_lines: json_rows(),
    json_lines_from_windows: utf16(&format!("\u{feff}\r\n{}", json_rows().replace('\n', "\r\n")), u16::to_le_bytes),
}

#[test]
fn a_row_is_numbered_by_its_line() {
    let file =
        "sep=,\r\nTitle\r\n\r\nposition,value,note\r\n4x4,loss,\"a\r\nb\"\r\n\r\n4x4,win\r\n";
    let (_, rows, report) = check(&["--json"], file);
    assert_eq!(rows.iter().map(|row| row["row"].as_u64().unwrap()).collect::<Vec<_>>(), [5, 8]);
    assert!(report.contains("title: 1 line.\nColumns not checked: `note`."), "{report}");
}

#[test]
fn a_bad_row_names_its_cause_and_hides_no_other() {
    let long = "n".repeat(2 << 20);
    for (row, cause) in [
        (",nnnn/4/4/NNN1 w,win", "counts are unequal"),
        (",,win", "position is missing"),
        (",4x4", "claims nothing"),
        (",4x4,0.5", "ambiguous"),
        (",4x4,Jan-00", "not a value"),
        (",4x4,loss,-10", "not a distance"),
        (",4x4,loss,#N/A", "not a distance"),
        (",4x4,loss,1.000", "not a distance"),
        (",4x4,loss in 10,8", "two distances"),
        (",4x4,draw,7", "no distance"),
        (",4x4,,,a1a2", "not a knight's move"),
        (",4x4,,,,a1c2 a1c2", "move 2 of the score"),
        (",4x4,,,,a1c2 {oh", "not closed"),
        (",4x4,,,,a1c2,b4c2", "has 7 cells"),
        (",\"4x4,loss", "quotes"),
        (",\"4x4\"x,loss", "quotes"),
        ("4x4j3,nnnn/4/4/NNNN w,loss", "`3/3`"),
        ("4x4j3,4x4,loss", "`3/3`"),
        ("5x5,nnnn/4/4/NNNN w,loss", "another size"),
        (&long, "1 MiB"),
    ] {
        let file =
            format!("game,position,value,distance,move,score\n{row}\n,4x4,loss\n,\"4x4\",loss\n");
        let (code, rows, _) = check(&["--json"], file);
        assert_eq!((code, rows.len()), (2, 3), "{cause}");
        assert_eq!((&rows[0]["row"], &rows[0]["verdict"]), (&2.into(), &"invalid".into()));
        assert!(rows[0]["error"].as_str().unwrap().contains(cause), "{}", rows[0]);
        assert!(rows[1..].iter().all(|row| row["verdict"] == "true"), "{cause}");
    }
    let good = r#"{"position": "4x4", "value": -1}"#;
    let twice = r#"{"position": "4x4", "value": 1, "value": -1}"#;
    let file = format!("{{\"position\": \n{good}\n[1]\n{twice}\n{good}{good}\n{good}");
    assert_eq!(verdicts(&[], file), ["invalid", "true", "invalid", "invalid", "invalid", "true"]);
}

/// To parse a row anew for each line that its open quote takes in would not end in time.
#[test]
fn stray_quotes_cost_no_more_than_their_rows() {
    let rows = "4x4\",\"loss\",\"10\",\"ok\n".repeat(500_000);
    let file = format!("position,value,distance,note\n{rows}4x4,loss\n4x4,loss,10,\"a\nb\"\n");
    let (code, _, report) = check(&["--summary"], file);
    assert!(code == 2 && report.contains("2 true, 500,000 invalid"), "{report}");
}

#[test]
fn a_file_with_no_claims_is_an_error() {
    let endless = "x".repeat(17 << 20);
    for (file, cause) in [
        ("", "it is empty"),
        ("\n \n", "it is empty"),
        ("position,value\n,\n", "no row follows its header"),
        ("nnnn/4/4/NNNN w,loss\n", "no header"),
        ("position,result\n4x4,loss\n", "none of the columns"),
        ("position,value,Value\n4x4,loss,win\n", "`value` is there twice"),
        ("{\n\"position\": \"4x4\"\n}", "one whole object a line"),
        ("# position value\n4x4 -1\n", "part them with commas"),
        ("[]", "an array of objects"),
        ("PK\u{3}\u{4}", "save it as CSV"),
        (&endless, "line 1 goes on for more than 16 MiB"),
    ] {
        let (code, rows, _) = check(&["--json"], file);
        assert_eq!((code, rows.len()), (2, 1), "{cause}");
        assert!(rows[0]["error"].as_str().unwrap().contains(cause), "{}", rows[0]);
    }
    knightbreak(shared_tables(&["4x4"])).args(["check", "no such file.csv"]).assert().code(2);
}

#[test]
fn echoed_text_stays_text() {
    let file = "position,value,\u{1b}[2J\n=1+1,win\n4x4,\u{1b}[31m@SUM(A1)\n-2\u{202e},win\n";
    for format in [&[][..], &["--csv"]] {
        let mut command = knightbreak(shared_tables(&["4x4"]));
        let output = command.args(["check", "-"]).args(format).write_stdin(file).output().unwrap();
        let all = String::from_utf8([&output.stdout[..], &output.stderr].concat()).unwrap();
        assert!(all.contains("=1+1") && !all.contains(['\u{1b}', '\u{202e}']), "{all}");
        if !format.is_empty() {
            let rows: Vec<_> =
                csv::Reader::from_reader(&output.stdout[..]).into_records().collect();
            assert_eq!(rows.len(), 3);
            let mut cells = rows.iter().flat_map(|row| row.as_ref().unwrap());
            assert!(cells.all(|cell| !cell.starts_with(['=', '+', '-', '@'])), "{all}");
        }
    }
}

#[test]
fn a_pipe_gets_each_verdict_before_the_next_row_is_written() {
    answers_at_once(["position,value\r\n4x4,loss\r\n", "4x4,win\r\n", "4x4,loss\n"]);
    answers_at_once(["nnnn/4/4/NNNN w dm -5;\n", "4x4 wdl 2;\n", "4x4 wdl -2;\n"]);
    let item = |before, value, after| format!(r#"{before}{{"fen":"4x4","wdl":{value}}}{after}"#);
    answers_at_once([&item("[", -2, ",\n"), &item("", 2, ""), &item(",", -2, "]")]);
}

fn answers_at_once([true_row, false_row, last_row]: [&str; 3]) {
    let mut command = Command::new(BINARY);
    command.args(["check", "-", "--json", "--tables"]).arg(shared_tables(&["4x4"]));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (text, verdict) in [(true_row, "true"), (false_row, "false")] {
        input.write_all(text.as_bytes()).unwrap();
        let answer: Json = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        assert_eq!(answer["verdict"], verdict);
    }
    // With its reader gone, it still tells of the false claim by its exit code.
    drop(answers);
    input.write_all(last_row.as_bytes()).unwrap();
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_check_that_a_closed_pipe_cuts_short_does_not_pass() {
    let ((input, mut claims), (_, output)) = (std::io::pipe().unwrap(), std::io::pipe().unwrap());
    claims.write_all(b"position,value\n4x4,loss\n").unwrap();
    drop(claims);
    let mut command = Command::new(BINARY);
    command.args(["check", "-", "--json", "--tables"]).arg(shared_tables(&["4x4"]));
    let done = command.stdin(input).stdout(output).output().unwrap();
    assert_eq!((done.status.code(), &done.stderr[..]), (Some(130), &b""[..]));
}

#[test]
fn a_json_array_is_read_an_item_at_a_time() {
    let (code, _, report) = check(&[], include_str!("../data/claims/array.json"));
    assert_eq!((code, &*report), (0, "2 claims: all true.\n"));

    // This one line is longer than any row may be.
    let note = "x".repeat(1000);
    let item = format!(r#"{{"position": "4x4", "value": -1, "note": "{note}"}}"#);
    let (code, _, report) = check(&[], format!("[{}]", vec![item; 17_000].join(",")));
    assert_eq!((code, &*report), (0, "Columns not checked: `note`.\n17,000 claims: all true.\n"));
}

#[test]
fn a_broken_array_keeps_its_earlier_verdicts_and_does_not_pass() {
    let good = r#"{"position": "4x4", "value": -1}"#;
    let (_, rows, _) = check(&["--json"], format!("[{good}, 7, {good}, null]"));
    let found: Vec<_> =
        rows.iter().map(|row| format!("{} {}", row["row"], row["verdict"])).collect();
    assert_eq!(found, ["1 \"true\"", "2 \"invalid\"", "3 \"true\"", "4 \"invalid\""]);

    let long = format!(",\"{}\"]", "x".repeat(2 << 20));
    for (rest, cause) in [
        (",", "no `]`"),
        (",{\"position\":", "ends inside"),
        (",{position}]", "not valid JSON"),
        ("] and so on", "more text follows"),
        (&long, "1 MiB"),
    ] {
        let (code, rows, report) = check(&["--json"], format!("[{good}{rest}"));
        assert!(code == 2 && report.contains("after item 1") && report.contains(cause), "{report}");
        assert_eq!(
            (&rows[0]["verdict"], &rows[1]["code"]),
            (&"true".into(), &"broken_array".into())
        );
    }
}
