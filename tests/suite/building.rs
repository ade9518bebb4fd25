//! `build`: the same bytes by any means, and clear refusals.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use knightbreak::unstable::base::CpuPath;
use tempfile::tempdir;

use crate::support::{BINARY, json_lines, knightbreak, shared_tables};

/// One jump a turn, three jumps and a cube ending, each with several shards.
pub const GAMES: [&str; 3] = ["4x5k4", "3x6k4j3", "km1:KQvK"];

pub const METHODS: [&str; 2] = ["counters", "lanes"];

pub fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Asserts that the folder holds tables and nothing else, and that a plain build has the same bytes.
pub fn assert_same_bytes(folder: &Path, games: &[&str]) {
    let plain = shared_tables(games);
    let mut expected = BTreeMap::new();
    for game in json_lines(plain, &[&["build"], games].concat()) {
        for table in game["tables"].as_array().unwrap() {
            let name = format!("{}.kbt", table["name"].as_str().unwrap());
            expected.insert(name.clone(), std::fs::read(plain.join(name)).unwrap());
        }
    }
    let mut names: Vec<_> =
        folder.read_dir().unwrap().map(|file| file.unwrap().file_name()).collect();
    names.sort();
    assert!(names.iter().eq(expected.keys().map(String::as_str)), "{names:?}");
    for (name, bytes) in expected {
        assert!(std::fs::read(folder.join(&name)).unwrap() == bytes, "{name} differs");
    }
}

fn refusal(folder: &Path, args: &[&str], code: i32) -> String {
    let done = knightbreak(folder).arg("build").args(args).assert().code(code);
    String::from_utf8_lossy(&done.get_output().stderr).into_owned()
}

#[test]
fn the_shipped_tables_equal_a_fresh_build() {
    let fresh = tempdir().unwrap();
    knightbreak(fresh.path()).args(["build", "4x4r2", "4x4r2j2", "4x4r2j3"]).assert().success();
    assert_eq!(fresh.path().read_dir().unwrap().count(), 24);
    for file in fresh.path().read_dir().unwrap().map(Result::unwrap) {
        let shipped = std::fs::read(in_checkout("tables").join(file.file_name())).unwrap();
        assert!(shipped == std::fs::read(file.path()).unwrap(), "{:?} differs", file.file_name());
    }
}

#[test]
fn tables_of_format_1_stay_right() {
    for codings in ["tests/data/format-1", "tests/data/format-1-tokens"] {
        for game in ["4x4", "3x5j3", "km1:KQvK", "km2:KQvK", "chess:KRvK"] {
            knightbreak(&in_checkout(codings)).args(["verify", game]).assert().success();
        }
    }
}

#[test]
fn it_prints_the_value_of_the_start_and_skips_what_is_done() {
    let folder = tempdir().unwrap();
    let folder = folder.path().join("new földer");
    let done = knightbreak(&folder).args(["build", "4x4"]).assert().success();
    assert!(
        String::from_utf8_lossy(&done.get_output().stdout).contains("White to move loses in 10")
    );
    let again = &json_lines(&folder, &["build", "4x4k5"])[0];
    let worked: Vec<_> =
        again["tables"].as_array().unwrap().iter().map(|t| t["work"].is_object()).collect();
    assert_eq!(worked, [false, false, false, false, true]);
    assert!(again.get("value").is_none());
}

#[test]
fn threads_and_instructions_do_not_change_the_bytes() {
    let (counts, paths) = (["1", "2", "7"], CpuPath::available());
    for nth in 0..counts.len().max(paths.len()) {
        let (threads, path) = (counts[nth % counts.len()], paths[nth % paths.len()]);
        let folder = tempdir().unwrap();
        let mut build = knightbreak(folder.path());
        build
            .env("KNIGHTBREAK_CPU", path.name())
            .args(["build", "--threads", threads])
            .args(["--method", "counters"])
            .args(GAMES);
        build.assert().success();
        assert_same_bytes(folder.path(), &GAMES);
    }
}

#[test]
fn the_least_memory_that_is_named_works_and_gives_the_same_bytes() {
    let games = ["4x5k6", "4x5k5j3"];
    for (game, method) in games.into_iter().flat_map(|game| METHODS.map(|method| (game, method))) {
        let folder = tempdir().unwrap();
        let message = refusal(folder.path(), &[game, "--method", method, "--memory", "1M"], 3);
        let least = message.split("`--memory ").nth(1).unwrap().split('M').next().unwrap();
        let less = format!("{}M", least.parse::<u32>().unwrap() - 1);
        assert!(
            refusal(folder.path(), &[game, "--method", method, "--memory", &less], 3)
                .contains("the least that can")
        );
        let built = &json_lines(
            folder.path(),
            &["build", game, "--method", method, "--memory", &format!("{least}M")],
        )[0];
        let top = built["tables"].as_array().unwrap().last().unwrap();
        assert!(top["work"]["state_on_disk"].as_u64().unwrap() > 0, "{top}");
        assert_same_bytes(folder.path(), &[game]);
    }
}

#[test]
fn builds_in_one_folder_do_not_harm_each_other() {
    let folder = tempdir().unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| knightbreak(folder.path()).arg("build").args(GAMES).assert().success());
        }
    });
    assert_same_bytes(folder.path(), &GAMES);
}

#[test]
fn a_table_that_is_damaged_anywhere_is_built_again_and_is_never_called_whole() {
    let folder = tempdir().unwrap();
    let table = folder.path().join("4x4-k3.kbt");
    std::fs::write(&table, "not a table").unwrap();
    knightbreak(folder.path()).args(["build", "4x4"]).assert().success();
    assert_same_bytes(folder.path(), &["4x4"]);

    let sound = std::fs::read(&table).unwrap();
    for at in (0..sound.len()).rev().step_by(23) {
        let mut bytes = sound.clone();
        bytes[at] ^= 1;
        std::fs::write(&table, bytes).unwrap();
        let listing = knightbreak(folder.path()).arg("tables").output().unwrap();
        assert!(!String::from_utf8_lossy(&listing.stdout).contains("whole"));
        assert!(refusal(folder.path(), &["4x4"], 0).contains("4x4-k3.kbt is damaged"), "{at}");
        assert!(std::fs::read(&table).unwrap() == sound, "{at}");
    }
}

#[test]
fn the_plan_has_exact_counts_of_any_size_and_builds_nothing() {
    let folder = tempdir().unwrap();
    let plans = json_lines(folder.path(), &["build", "--dry-run", "7x7", "8x8r4j3", "4x5k4"]);
    assert_eq!(plans[0]["positions"], "249882233113257");
    assert_eq!(plans[0]["calm"], "2654755391348");
    // With both home ranks full, a full board is any choice of 24 of the 48 middle squares.
    assert_eq!(plans[1]["tables"][31]["positions"], "32247603683100");
    assert!(plans[1]["positions"].as_str().unwrap().parse::<u128>().unwrap() > u64::MAX.into());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);

    let built = &json_lines(shared_tables(&["4x5k4"]), &["build", "4x5k4"])[0];
    for (planned, made) in
        plans[2]["tables"].as_array().unwrap().iter().zip(built["tables"].as_array().unwrap())
    {
        assert_eq!(planned["entries"], made["entries"].to_string());
    }
}

#[test]
fn what_cannot_be_built_is_refused_with_its_cause() {
    let folder = tempdir().unwrap();
    let message = refusal(folder.path(), &["8x8r4j3"], 3);
    assert!(
        message.contains("too big for this machine") && message.contains("entries"),
        "{message}"
    );
    assert!(refusal(folder.path(), &["4x4", "9x9"], 2).contains("3 to 8 files"));
    assert!(refusal(folder.path(), &["4x4", "--memory", "lots"], 2).contains("such as 512M"));
    assert!(
        refusal(folder.path(), &["4x4", "--checkpoint", "nan"], 2).contains("number of seconds")
    );
    assert!(refusal(&in_checkout("Cargo.toml"), &["4x4"], 2).contains("is a file"));
    #[cfg(not(feature = "mpi"))]
    assert!(refusal(folder.path(), &["4x4", "--mpi"], 2).contains("--features mpi"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_build_stays_within_the_least_cap_that_it_accepts() {
    for (game, method) in
        [("3x8k5j3", "lanes"), ("8x8k3", "lanes"), ("4x5r2", "counters"), ("6x5r2j3", "turns")]
    {
        let folder = tempdir().unwrap();
        let args = ["build", game, "--method", method];
        let plan = &json_lines(folder.path(), &[&args[..], &["--dry-run"]].concat())[0];
        let cap = plan["least_memory"].as_str().unwrap();
        let mut build = std::process::Command::new(BINARY);
        build.args(args).args(["--memory", cap, "--tables"]).arg(folder.path());
        let mut build = build.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        // The peak never falls, so the last reading misses only the last moment.
        let (status, mut peak) = (format!("/proc/{}/status", build.id()), 0);
        while build.try_wait().unwrap().is_none() {
            let status = std::fs::read_to_string(&status).unwrap_or_default();
            let kib =
                status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
            peak = kib.map_or(peak, |kib| 1024 * kib.trim().parse::<u64>().unwrap());
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        assert!(build.wait().unwrap().success(), "{game}");
        assert!((1 << 20..=cap.parse().unwrap()).contains(&peak), "{game}: {peak} of {cap}");
    }
}
