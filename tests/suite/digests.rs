//! `build`, `stats` and `tables` hold a game's digest against the published one.

use knightbreak::unstable::base::{Code, Outcome};
use knightbreak::unstable::game::Slot;
use serde_json::{Value, json};

use crate::forgery::{Forgery, copy_of};
use crate::support::{json_failure, json_lines, knightbreak, text};

const COMMANDS: [&str; 3] = ["build", "stats", "tables"];

#[test]
fn a_right_game_has_the_published_digest_and_a_changed_entry_is_a_mismatch() {
    let folder = copy_of("4x4");
    let built = json_lines(folder.path(), &["build", "4x4"]).remove(0);
    let digest =
        |table: &Value| u64::from_str_radix(table["digest"].as_str().unwrap(), 16).unwrap();
    let sum = built["tables"].as_array().unwrap().iter().map(digest).fold(0, u64::wrapping_add);
    assert_eq!((digest(&built), &built["published"]), (sum, &json!(true)));
    for command in COMMANDS {
        let said = text(folder.path(), &[command, "4x4"]);
        assert!(said.contains(&format!("{sum:016x}")) && said.contains("published"), "{said}");
    }

    let (slot, long_win) = (Slot { plane: 0, index: 3 }, Code::new(Outcome::Win, 99));
    Forgery::read(folder.path(), "4x4-k2").with(slot, long_win).write(folder.path());
    for command in COMMANDS {
        let done = knightbreak(folder.path()).args([command, "4x4"]).assert().code(1);
        let advice = String::from_utf8_lossy(&done.get_output().stderr);
        assert!(advice.contains("`knightbreak verify 4x4`"), "{advice}");
    }
    for command in ["build", "stats"] {
        assert_eq!(json_failure(folder.path(), &[command, "4x4"], 1)["published"], false);
    }
}

#[test]
fn a_set_of_endings_is_held_against_each_and_a_game_with_no_record_against_none() {
    let folder = tempfile::tempdir().unwrap();
    let built = json_lines(folder.path(), &["build", "km2:3", "4x5k2"]);
    assert_eq!([&built[0]["published"], &built[1]["published"]], [&json!(true), &Value::Null]);

    let (slot, long_win) = (Slot { plane: 0, index: 3 }, Code::new(Outcome::Win, 99));
    Forgery::read(folder.path(), "km2-KRvK").with(slot, long_win).write(folder.path());
    assert_eq!(json_failure(folder.path(), &["build", "km2:3"], 1)["published"], false);
    assert_eq!(json_lines(folder.path(), &["build", "km2:KQvK"])[0]["published"], true);
}
