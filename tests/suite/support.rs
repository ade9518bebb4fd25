//! Running the binary, and tables that many tests share.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use assert_cmd::Command;
use knightbreak::Position;
use knightbreak::unstable::catalog::TableId;
use knightbreak::unstable::game::{Numbering, Rules, Tier};
use knightbreak::unstable::games::knights::Variant;
use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_knightbreak");

/// The binary, set to use this folder of tables.
pub fn knightbreak(tables: &Path) -> Command {
    let mut command = Command::new(BINARY);
    command.env("KNIGHTBREAK_TABLES", tables).timeout(std::time::Duration::from_secs(600));
    command
}

/// The lines of JSON that a command prints. It must succeed.
pub fn json_lines(tables: &Path, args: &[&str]) -> Vec<Value> {
    let done = knightbreak(tables).arg("--json").args(args).assert().success();
    let text = String::from_utf8_lossy(&done.get_output().stdout);
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A folder that holds at least these games, in the usual kind of table. Tests share it, so they
/// must not change its tables.
pub fn shared_tables(games: &[&str]) -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| folder_of_this_binary().join("usual"));
    let (long_turns, others): (Vec<&str>, _) = games.iter().partition(|game| game.contains('j'));
    for (games, method) in [(long_turns, "counters"), (others, "auto")] {
        if !games.is_empty() {
            knightbreak(&FOLDER).args(["build", "--method", method]).args(games).assert().success();
        }
    }
    &FOLDER
}

/// The same with tables of open starts.
pub fn open_tables(games: &[&str]) -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| folder_of_this_binary().join("open"));
    knightbreak(&FOLDER).args(["build", "--method", "turns"]).args(games).assert().success();
    &FOLDER
}

fn folder_of_this_binary() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        // Tables from an older binary would hide its faults.
        let parent = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tables");
        let built = Path::new(BINARY).metadata().unwrap().modified().unwrap();
        let stamp = built.duration_since(std::time::UNIX_EPOCH).unwrap().as_nanos();
        let folder = parent.join(stamp.to_string());
        for older in parent.read_dir().into_iter().flatten().flatten() {
            if older.path() != folder {
                std::fs::remove_dir_all(older.path()).ok();
            }
        }
        folder
    });
    &FOLDER
}

/// The rows of a tab-separated file in `tests/data`, without its header.
pub fn rows(name: &str) -> Vec<Vec<String>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name);
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}

/// What a command prints for people. It must succeed.
pub fn text(tables: &Path, args: &[&str]) -> String {
    let done = knightbreak(tables).args(args).assert().success();
    String::from_utf8_lossy(&done.get_output().stdout).into_owned()
}

/// The one object that a command prints before it fails with this code.
pub fn json_failure(tables: &Path, args: &[&str], code: i32) -> Value {
    let done = knightbreak(tables).arg("--json").args(args).assert().code(code);
    serde_json::from_slice(&done.get_output().stdout).unwrap()
}

/// The answers of `probe -` to these positions of Knight Break.
pub fn answers<'a>(tables: &Path, positions: impl Iterator<Item = &'a String>) -> Vec<Value> {
    let input: String = positions.map(|position| format!("{position}\n")).collect();
    let mut command = knightbreak(tables);
    let done = command.args(["probe", "-", "--json"]).write_stdin(&*input).assert().success();
    let lines = serde_json::Deserializer::from_slice(&done.get_output().stdout).into_iter();
    let answers: Vec<Value> = lines.map(Result::unwrap).collect();
    assert_eq!(answers.len(), input.lines().count());
    answers
}

/// The tables that one ending or one game of Knight Break needs.
pub fn tables_of(game: &str) -> Vec<TableId> {
    match game.parse::<Variant>() {
        Ok(variant) => variant.tiers().map(TableId::from).collect(),
        Err(_) => TableId::with_all_below(TableId::from_name(&game.replace(':', "-"))),
    }
}

/// Every legal position of a game of Knight Break, with either side to move.
pub fn every_position(game: &str) -> Vec<Position> {
    let mut all = Vec::new();
    for tier in game.parse::<Variant>().unwrap().tiers() {
        let legal = tier.numbering();
        for plane in 0..tier.planes() {
            let white = (0..legal.numbers()).filter_map(|number| legal.position(plane, number));
            all.extend(white.flat_map(|it| [it, it.colours_swapped()]).map(Position::from));
        }
    }
    all
}
