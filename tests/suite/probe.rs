//! `probe`, `line`, `perft` and `completions`, as people and scripts use them.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::{BINARY, json_failure, json_lines, knightbreak, shared_tables, text};

fn tables() -> &'static Path {
    shared_tables(&["4x4", "4x4j2", "chess:KQvK", "km1:KQvK"])
}

fn probe(args: &[&str]) -> Value {
    json_lines(tables(), &[&["probe"], args].concat()).remove(0)
}

#[test]
fn the_json_has_the_promised_fields() {
    let mut answer = probe(&["4x4"]);
    answer["moves"].as_array_mut().unwrap().truncate(1);
    let best =
        json!({"move": "a1c2", "value": "loss", "distance": 10, "position": "nnnn/4/2N1/1NNN b"});
    let mut expected = json!({"position": "nnnn/4/4/NNNN w", "value": "loss", "winner": "black",
        "distance": 10, "finished": false});
    assert_eq!(probe(&["4x4", "--no-moves"]), expected);
    expected["moves"] = json!([best]);
    assert_eq!(answer, expected);

    let draw = probe(&["4x4j2"]);
    assert!(draw["value"] == "draw" && draw["winner"].is_null() && draw["distance"].is_null());
}

#[test]
fn a_finished_position_needs_no_table() {
    for (position, value, winner, distance) in [
        ("N7/n7/8/8 b", "loss", json!("white"), json!(0)),
        ("N7/n7/8/8 w 1/2", "win", json!("white"), json!(0)),
        ("8/8/8/8 w", "draw", json!(null), json!(null)),
    ] {
        let expected = json!({"position": position, "value": value, "winner": winner,
            "distance": distance, "finished": true, "moves": []});
        assert_eq!(probe(&[position]), expected);
    }
}

#[test]
fn people_get_a_board_and_a_sentence() {
    let shown = text(tables(), &["probe", "4x4"]);
    for part in ["4  n n n n", "White to move loses in 10 jumps.", "a1c2  loss in 10"] {
        assert!(shown.contains(part), "{shown}");
    }
    assert_eq!(text(tables(), &["probe", "4x4", "--no-moves"]), "loss in 10\n");
    assert!(text(tables(), &["line", "4x4"]).ends_with("The game is over: Black has won.\n"));
}

#[test]
fn positions_and_moves_are_read_as_people_type_them() {
    for typed in ["4X4", "4×4", " nnnn / .... / 1111 / NNNN  W", "nnnn/4/4/NNNN_w_-_-_0_1"] {
        assert_eq!(probe(&[typed])["position"], "nnnn/4/4/NNNN w");
    }
    for moves in ["a1c2 b4c2", "Na1-c2, Nb4xc2", "1. A1C2 1...B4C2", "1.a1c2_b4c2"] {
        assert_eq!(probe(&["4x4", "--moves", moves])["position"], "n1nn/4/4/1NNN w");
    }
}

#[test]
fn bad_input_names_its_cause_and_exits_2() {
    let long = "n/".repeat(5000);
    for (args, cause) in [
        (&["probe", "nnnnn/4/4/NNNN w"][..], "rank 4 is too long"),
        (&["line", "nnnn/4/4/NNN1 w"], "unequal"),
        (&["probe", &long], "longer than"),
        (&["probe", "4x4k3"], "no start position"),
        (&["probe", "4x4", "--moves", "a1c2 a1b3"], "move 2"),
        (&["probe", "7K/6Q1/8/8/8/3k4/8/8 w"], "--game chess"),
        (&["probe", "nnnn/4/4/NNNN", "w"], "in quotes"),
        (&["stats", "9x9"], "3 to 8 files"),
        (&["stats", "4x4k3", "--reachable"], "no start position"),
        (&["verify", "4x4", "--sample", "0"], "--sample"),
        (&["verify", "4x4", "--threads", "0"], "--threads"),
        (&["perft", "4x4", "33"], "32"),
    ] {
        let error = json_failure(tables(), args, 2)["error"].to_string();
        assert!(error.contains(cause), "{args:?}: {error}");
    }
}

#[test]
fn a_missing_table_is_named_with_a_command_that_can_work() {
    for command in ["probe", "line", "stats", "verify"] {
        for (game, advice) in
            [("7x7", "`knightbreak build 7x7`"), ("8x8r4j3", "`knightbreak solve`")]
        {
            let error = json_failure(tables(), &[command, game], 3)["error"].to_string();
            assert!(
                error.contains(advice) && error.matches('`').count() == 2,
                "{command}: {error}"
            );
        }
    }
}

#[test]
fn build_makes_what_is_missing_and_refuses_what_is_too_big() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(json_lines(folder.path(), &["probe", "4x4", "--build"])[0]["distance"], 10);
    let mate = ["line", "7K/6Q1/8/8/8/3k4/8/8 w", "--game", "chess", "--build"];
    assert_eq!(json_lines(folder.path(), &mate)[0]["distance"], 19);
    let error =
        json_failure(folder.path(), &["probe", "8x8r4j3", "--build"], 3)["error"].to_string();
    assert!(["8x8r4j3 is too big", "iB", "`solve`"].iter().all(|it| error.contains(it)), "{error}");

    std::fs::write(folder.path().join("4x4-k4.kbt"), "").unwrap();
    assert_eq!(json_lines(folder.path(), &["probe", "4x4", "--build"])[0]["distance"], 10);
}

#[test]
fn advice_to_build_keeps_the_folder_that_was_named() {
    let other = tempfile::tempdir().unwrap();
    let folder = other.path().to_str().unwrap();
    for command in [["probe", "4x4"], ["check", "-"]] {
        let mut asked = knightbreak(tables());
        asked.args(command).args(["--tables", folder]).write_stdin("position,value\n4x4,loss\n");
        let done = asked.assert().code(3).get_output().clone();
        let said = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
        assert!(said.contains(&format!("knightbreak build 4x4 --tables {folder}")), "{said}");
    }
}

#[test]
fn a_stream_goes_on_after_bad_lines_and_exits_with_the_lowest_code() {
    let long = "x".repeat(100_000);
    let lines = [b"\xef\xbb\xbf4x4\r\n\n7x7\n\xff\x1b[2J\n", long.as_bytes(), b"\n4x4j2"].concat();
    let run = |input: &[u8], code| {
        let mut command = knightbreak(tables());
        let done = command.args(["probe", "-", "--json"]).write_stdin(input).assert().code(code);
        let output = done.get_output().stdout.lines().map(Result::unwrap);
        output.map(|line| serde_json::from_str(&line).unwrap()).collect::<Vec<Value>>()
    };
    let answers = run(&lines, 2);
    let values: Vec<_> = answers.iter().map(|it| it["value"].as_str()).collect();
    assert_eq!(values, [Some("loss"), None, None, None, Some("draw")]);
    assert!(answers[1..4].iter().all(|it| !it["error"].as_str().unwrap().contains('\x1b')));
    assert_eq!(run(b"7x7\n4x4\n", 3).len(), 2);
}

#[test]
fn a_stream_answers_each_line_before_the_next_comes() {
    let mut command = Command::new(BINARY);
    command.args(["probe", "-", "--no-moves", "--tables"]).arg(tables());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (question, answer) in [("4x4", "loss in 10"), ("4x4j2", "draw")] {
        writeln!(child.stdin.as_ref().unwrap(), "{question}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for args in [
        "probe 4x4",
        "probe -",
        "line 4x4",
        "stats 4x4",
        "verify 4x4",
        "perft 4x4 2",
        "completions zsh",
    ] {
        let ((input, mut questions), (_, output)) =
            (std::io::pipe().unwrap(), std::io::pipe().unwrap());
        writeln!(questions, "4x4").unwrap();
        let mut command = Command::new(BINARY);
        command.args(args.split(' ')).arg("--tables").arg(tables());
        let done = command.stdin(input).stdout(output).output().unwrap();
        assert_eq!((done.status.code(), &done.stderr[..]), (Some(0), &b""[..]), "{args}");
    }
}

#[test]
fn a_line_stops_at_a_win_a_dead_draw_or_the_first_repetition() {
    let line = |args: &[&str]| json_lines(tables(), &[&["line"], args].concat()).remove(0);
    let moves = |line: &Value| line["moves"].as_array().unwrap().clone();
    let mate = line(&["7K/6Q1/8/8/8/3k4/8/8 w", "--game", "chess"]);
    assert_eq!((moves(&mate).len(), &mate["end"]), (19, &json!("win")));
    let bare = line(&["4/4/2n1/N3 w"]);
    assert_eq!((moves(&bare).len(), &bare["end"]), (1, &json!("draw")));

    let endless = line(&["k7/8/8/8/8/8/8/K7 w", "--game", "chess"]);
    let mut seen = vec![endless["position"].to_string()];
    seen.extend(moves(&endless).iter().map(|it| it["position"].to_string()));
    let last = seen.pop().unwrap();
    assert!(endless["end"] == "repetition" && seen.contains(&last));
    assert_eq!(seen.iter().collect::<std::collections::HashSet<_>>().len(), seen.len());
}

#[test]
fn perft_counts_past_64_bits() {
    let count =
        text(tables(), &["perft", "k7/8/8/8/8/8/8/K7 w", "32", "--game", "chess", "--json"]);
    let digits = count.rsplit(':').next().unwrap().trim_end_matches(['}', '\n']);
    assert!(digits.parse::<u128>().unwrap() > u64::MAX.into());
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = text(tables(), &["completions", shell]);
        assert!(script.contains("verify") && script.contains("no-moves"), "{shell}");
    }
}

#[test]
fn a_position_must_belong_to_the_game_that_is_named() {
    let parse = |text| knightbreak::Position::parse(text, Some("4x4j3"));
    assert!(parse("nnnn/4/4/NNNN w 2/3").is_ok());
    assert!(parse("nnnn/4/4/NNNN w").unwrap_err().to_string().contains("such as `3/3`"));
    assert!(parse("nnn/3/3/NNN w 3/3").unwrap_err().to_string().contains("another size"));
    assert!(parse("4x4r2j3").is_ok());
    for start in ["4x4", "5x5j3", "km1"] {
        assert!(parse(start).unwrap_err().to_string().contains("is not a position of"), "{start}");
    }
    for start in ["4x4", "km1"] {
        assert!(knightbreak::Position::parse(start, Some("km2")).is_err(), "{start}");
    }
}
