//! Exit code 0 of `check` means that all which looks like a claim was judged, and was true.

use serde_json::json;

use crate::claims::{check, verdicts};
use crate::support::{shared_tables, text};

/// White wins at once by b2a4 or b2c4, and b2d1 throws the win away.
const WON: &str = "3n/4/1N2/4 w";

#[test]
fn every_column_that_claims_is_judged_beside_any_other() {
    for (name, right, wrong) in [
        ("wdl", "2", "-2"),
        ("category", "cursed-win", "draw"),
        ("winner", "white", "black"),
        ("dtm", "1", "3"),
        ("dtz", "7", "-7"),
        ("dm", "1", "2"),
        ("ce", "32766", "32764"),
        ("Best move", "b2c4", "b2d1"),
        ("bm", "b2a4 b2c4", "b2a4 b2d1"),
        ("am", "b2d1", "b2c4"),
        ("moves", "b2a4 b2c4", "b2a4 b2d1"),
        ("pv", "b2c4", "b2d1"),
    ] {
        for (beside, cell) in [("value", "win"), ("move", "b2a4"), ("distance", "1")] {
            let cells = [right, wrong];
            let table = cells.map(|it| format!("{WON},{cell},{it}\n")).concat();
            let objects = cells.map(|it| json!({ "position": WON, beside: cell, name: it }));
            let objects = json!(objects).to_string();
            for file in [format!("position,{beside},{name}\n{table}"), objects] {
                assert_eq!(verdicts(&[], &*file), ["true", "false"], "{file}");
            }
        }
    }
}

#[test]
fn a_distance_to_mate_without_its_sign_is_refused() {
    let (_, rows, _) = check(&["--json"], "position,value,dtm\n4x4,loss,10\n4x4,loss,-10\n");
    assert_eq!((&rows[0]["code"], &rows[1]["verdict"]), (&json!("two_values"), &json!("true")));
}

#[test]
fn a_claim_under_an_unknown_name_makes_its_row_invalid() {
    let verdict = |name, cell| verdicts(&[], format!("position,move,{name}\n4x4,a1c2,{cell}\n"));
    for (name, cell) in [
        ("vlaue", "win"),
        ("expected", "Loss in 4"),
        ("result", "1"),
        ("my_value", "1.0"),
        ("mate_in", "3"),
        ("eval", "#3"),
        ("category", "mate in 2"),
        ("solution", "1. a1b3 a4b2"),
    ] {
        assert_eq!(verdict(name, cell), ["invalid"], "{name}");
    }
    for (name, cell) in [
        ("note", "win"),
        ("side", "white"),
        ("nodes", "1"),
        ("eval", "-0.25"),
        ("category", "endgame"),
        ("winner", "Alice"),
        ("moves", "12"),
        ("last move", "c2a1"),
    ] {
        assert_eq!(verdict(name, cell), ["true"], "{name}");
    }
    let game = "position,score,result,winner\n4x4,a1c2,1-0,white\n";
    assert_eq!(verdicts(&[], game), ["true"]);
}

#[test]
fn a_first_claim_is_never_taken_for_a_title() {
    let rests = ["position,value\n4x4,loss\n", "4x4 dm -5;\n", r#"{"fen":"4x4","value":-1}"#];
    for rest in rests {
        for first in [
            "4x4,win",
            "Problem one: nnnn/4/4/NNNN w wins",
            "nnnn/4/4/NNNN w",
            r#"x{"position": "4x4", "value": 1}"#,
            "#1 nnnn/4/4/NNNN w, win",
        ] {
            assert_eq!(verdicts(&[], format!("{first}\n{rest}")), ["invalid", "true"], "{first}");
        }
        for title in ["4x4, by my solver, 1/2/2026", "# 4x4,win", "see /a/b/c/d", "[draft]"] {
            assert_eq!(verdicts(&[], format!("{title}\n{rest}")), ["true"], "{title}");
        }
    }
    for first in ["1. nnnn/4/4/NNNN w dm 1;", "#1 nnnn/4/4/NNNN w dm 1;", "4x4 dm 1;"] {
        assert_eq!(verdicts(&[], format!("{first}\n{}", rests[1])), ["false", "true"], "{first}");
    }
    assert_eq!(verdicts(&[], format!("4x4 dm 1;\n{}", rests[0])), ["invalid", "true"]);

    shared_tables(&["chess:KRvK"]);
    let numbered = include_str!("../data/claims/claim-as-title.epd");
    assert_eq!(verdicts(&["--game", "chess"], numbered)[0], "false");
}

#[test]
fn the_mark_of_a_numpy_header_hides_no_column() {
    let file = "# value,position,distance\n1,4x4,10\n# position,value\n4x4,-1\n";
    assert_eq!(verdicts(&[], file), ["false", "true"]);
}

#[test]
fn a_row_is_never_taken_for_a_header_a_remark_or_part_of_a_note() {
    for (rows, expected) in [
        ("4x4,win,position,value", &["false"][..]),
        ("#REF!,win", &["invalid"]),
        ("4x4,loss,\"\n4x4,win,\n4x4,loss,\"", &["invalid", "false", "invalid"]),
    ] {
        assert_eq!(verdicts(&[], format!("position,value,note,notes\n{rows}\n")), expected);
    }
}

#[test]
fn what_export_and_probe_write_is_true() {
    let tables = shared_tables(&["4x4"]);
    let export = ["export", "4x4", "--sample", "200", "--balanced", "--best-moves"];
    for args in [&export[..], &[&export[..], &["--json"]].concat(), &["probe", "4x4", "--json"]] {
        let (code, _, report) = check(&[], text(tables, args));
        assert_eq!(code, 0, "{report}");
    }
}
