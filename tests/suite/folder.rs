//! Looking after a folder of tables: listing, checking, recoding, and names as `ls` shows them.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use knightbreak::{Error, Game, Position, Tablebase};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::forgery::{Forgery, copy_of, replace};
use crate::support::{
    BINARY, every_position, json_failure, json_lines, knightbreak, rows, shared_tables, text,
};

const OLD_GAMES: [&str; 5] = ["4x4", "3x5j3", "km1:KQvK", "km2:KQvK", "chess:KRvK"];

/// A copy of tables that the first release made.
fn old_tables() -> TempDir {
    let (old, copy) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1"),
        TempDir::new().unwrap(),
    );
    for file in old.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
    }
    copy
}

fn column(folder: &Path, args: &[&str], field: &str) -> Vec<Value> {
    json_lines(folder, args).iter().map(|table| table[field].clone()).collect()
}

fn zero_the_tail(path: &Path) {
    let mut bytes = std::fs::read(path).unwrap();
    let length = bytes.len();
    bytes[length - 9..].fill(0);
    replace(path, &bytes);
}

#[test]
fn tables_tells_what_is_there_what_lacks_and_what_to_copy() {
    let folder = old_tables();
    let folder = folder.path();
    std::fs::remove_file(folder.join("4x4-k2.kbt")).unwrap();
    let shown = text(folder, &["tables"]);
    let line = |game: &str| shown.lines().find(|line| line.starts_with(game)).expect(&shown);
    assert!(
        line("4x4 ").ends_with("lacks 4x4-k2")
            && line("chess:KRvK").ends_with("present, as published"),
        "{shown}"
    );
    assert!(!shown.contains("4x4k3") && shown.contains("--recode"), "{shown}");

    let listed = json_lines(folder, &["tables"]);
    assert_eq!(listed.len(), folder.read_dir().unwrap().count());
    let first = listed.iter().find(|table| table["name"] == "4x4-k1").unwrap();
    assert_eq!([&first["bytes"], &first["digest"]], [&json!(83), &json!("2b31e2b8a4040cc1")]);
    assert_eq!(column(folder, &["tables", "4x4k2"], "state"), ["old_coding", "missing"]);

    let copy = TempDir::new().unwrap();
    for path in text(folder, &["tables", "km1:KQvK", "3x5j3", "--paths"]).lines().map(Path::new) {
        std::fs::copy(path, copy.path().join(path.file_name().unwrap())).unwrap();
    }
    assert_eq!(copy.path().read_dir().unwrap().count(), 5);
    knightbreak(copy.path()).args(["verify", "km1:KQvK"]).assert().success();

    std::fs::write(folder.join("4x4-k3.kbt"), "").unwrap();
    let done = knightbreak(folder).arg("tables").assert().code(3);
    assert!(String::from_utf8_lossy(&done.get_output().stdout).contains("cannot read 4x4-k3"));
}

#[test]
fn checksums_of_a_whole_folder_list_every_bad_file() {
    let folder = old_tables();
    let (folder, args) = (folder.path(), ["verify", "--checksums"]);
    assert_eq!(json_lines(folder, &args)[0]["tables"].as_array().unwrap().len(), 13);
    zero_the_tail(&folder.join("3x5j3-k2.kbt"));
    std::fs::write(folder.join("km2-KvK.kbt"), "<html>").unwrap();
    let report = json_failure(folder, &args, 3);
    assert_eq!(report["unchecked"], json!(["3x5j3-k2", "km2-KvK"]));
    assert_eq!(report["tables"].as_array().unwrap().len(), 11);
    assert!(text(folder, &["stats", "3x5j3", "--calm"]).contains("the headers' word"));

    json_failure(&folder.join("none"), &args, 3);
    json_failure(folder, &["verify"], 2);
}

#[test]
fn old_tables_are_kept_by_build_and_serve_beside_new_ones() {
    let folder = old_tables();
    knightbreak(folder.path()).args(["build", "4x4k5"]).assert().success();
    let states = column(folder.path(), &["tables", "4x4k5"], "state");
    assert_eq!(states[3..], ["old_coding", "present"]);
    knightbreak(folder.path()).args(["verify", "4x4k5"]).assert().success();
}

#[test]
fn recoding_survives_kills_and_ends_in_the_bytes_of_a_fresh_build() {
    let (folder, mut random) = (old_tables(), fastrand::Rng::with_seed(16));
    let digests = column(folder.path(), &["tables"], "digest");
    for _ in 0..20 {
        let mut command = Command::new(BINARY);
        command.args(["tables", "--recode", "--tables"]).arg(folder.path());
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_micros(random.u64(..15_000)));
        child.kill().unwrap();
        child.wait().unwrap();
        knightbreak(folder.path()).args(["verify", "--checksums"]).assert().success();
    }
    assert_eq!(column(folder.path(), &["tables", "--recode"], "digest"), digests);
    let fresh = shared_tables(&OLD_GAMES);
    for file in folder.path().read_dir().unwrap().map(Result::unwrap) {
        let built = std::fs::read(fresh.join(file.file_name())).unwrap();
        assert!(built == std::fs::read(file.path()).unwrap(), "{:?} differs", file.file_name());
    }
}

#[test]
fn recoding_leaves_a_damaged_table_alone_and_goes_on() {
    let folder = old_tables();
    let path = folder.path().join("4x4-k3.kbt");
    zero_the_tail(&path);
    let damaged = std::fs::read(&path).unwrap();
    let done = knightbreak(folder.path()).args(["tables", "4x4", "--recode"]).assert().code(3);
    assert!(String::from_utf8_lossy(&done.get_output().stderr).contains("4x4-k3.kbt is damaged"));
    assert_eq!(std::fs::read(&path).unwrap(), damaged);
    assert_eq!(column(folder.path(), &["tables", "4x4"], "state")[2..], ["old_coding", "present"]);
}

#[test]
fn a_name_as_ls_shows_it_works_for_a_game() {
    for (name, game) in
        [("chess-KQvKR", "chess:KQvKR"), ("5x5-k7.kbt", "5x5k7"), ("4x6j3-k8", "4x6r2j3")]
    {
        assert_eq!(name.parse::<Game>().unwrap().to_string(), game);
    }
    let folder = old_tables();
    assert_eq!(json_lines(folder.path(), &["probe", "4x4-k4.kbt"])[0]["distance"], 10);
    assert_eq!(json_lines(folder.path(), &["stats", "km1-KQvK.kbt"])[0]["game"], "km1:KQvK");
    let mate = ["probe", "7k/8/6K1/8/8/8/8/R7 w", "--game", "chess-KRvK.kbt"];
    assert_eq!(json_lines(folder.path(), &mate)[0]["distance"], 1);
}

#[test]
fn probe_many_gives_what_probe_gives() {
    let tablebase = Tablebase::open(shared_tables(&["3x6j3", "4x4", "km1:KQvK"])).unwrap();
    let (mut positions, mut random) = (every_position("3x6j3"), fastrand::Rng::with_seed(4));
    positions.extend(every_position("4x4k3"));
    let endings = rows("cube_positions.tsv").into_iter();
    let endings = endings.filter_map(|row| Position::parse(&row[2], Some(&row[0])).ok());
    let known = positions.len();
    positions.extend(endings.filter(|position| tablebase.probe(position).is_ok()));
    assert!(positions.len() > known);
    random.shuffle(&mut positions);
    let one_by_one: Vec<_> = positions.iter().map(|it| tablebase.probe(it).unwrap()).collect();
    assert!(
        Tablebase::open(tablebase.folder()).unwrap().probe_many(&positions).unwrap() == one_by_one
    );
    assert_eq!(tablebase.probe_many(&[]).unwrap(), []);
}

#[test]
fn probe_many_fails_as_its_first_bad_position_does() {
    let folder = copy_of("4x4");
    let [start, absent] = ["4x4", "5x5"].map(|name| name.parse::<Position>().unwrap());
    let whole = Forgery::read(folder.path(), "4x4-k4");
    zero_the_tail(&folder.path().join("4x4-k4.kbt"));
    let tablebase = Tablebase::open(folder.path()).unwrap();
    assert!(matches!(tablebase.probe_many(&[start, absent]), Err(Error::Damaged { .. })));
    assert!(matches!(tablebase.probe_many(&[absent, start]), Err(Error::MissingTable { .. })));
    whole.write(folder.path());
    assert_eq!(tablebase.probe_many(&[start; 40]).unwrap(), [knightbreak::Value::Loss(10); 40]);
}

#[test]
fn no_command_needs_a_descriptor_for_each_table() {
    let folder = TempDir::new().unwrap();
    let script = r#"ulimit -n 24 && games="4x4r2 4x4r2j2 4x4r2j3 3x4r2 3x4r2j2" &&
        "$0" build $games --threads 1 && "$0" tables && "$0" verify --checksums --threads 1"#;
    let mut shell = Command::new("bash");
    let done = shell
        .args(["-c", script, BINARY])
        .env("KNIGHTBREAK_TABLES", folder.path())
        .output()
        .unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
}
