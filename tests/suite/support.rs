//! Running the binary, and tables that many tests share.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use assert_cmd::Command;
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

/// A folder that holds at least these games. Tests share it, so they must not change its tables.
pub fn shared_tables(games: &[&str]) -> &'static Path {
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
    knightbreak(&FOLDER).arg("build").args(games).assert().success();
    &FOLDER
}

/// The rows of a tab-separated file in `tests/data`, without its header.
pub fn rows(name: &str) -> Vec<Vec<String>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name);
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}
