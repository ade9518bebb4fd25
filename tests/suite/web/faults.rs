//! Tables that are missing or damaged, and a server that cannot start.

use std::process::Command;

use super::{Server, own_tables};
use crate::support::knightbreak;

#[test]
fn a_table_that_is_built_while_it_runs_is_picked_up() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("Ann's tables");
    let server = Server::start(&folder);
    server.get("/api/probe?position=4x4").assert_refusal(404, "knightbreak build 4x4");
    assert_eq!(server.get("/api/tables").json()["tables"], serde_json::json!([]));
    assert!(!folder.exists());

    // The command that the page shows must work as it stands.
    let moves = server.get("/api/moves?position=4x4").json();
    let script = format!(
        "knightbreak() {{ \"$0\" \"$@\"; }}; {}",
        moves["build"]["command"].as_str().unwrap()
    );
    let built = Command::new("sh").args(["-c", &script, crate::support::BINARY]).output().unwrap();
    assert!(built.status.success());
    assert_eq!(server.get("/api/probe?position=4x4").json()["distance"], 10);
    assert_eq!(server.get("/api/tables").json()["tables"][3]["name"], "4x4-k4");
    assert!(server.get("/api/moves?position=4x4").json()["build"].is_null());
    let option = server.get("/api/tables").json()["folder_option"].as_str().unwrap().to_owned();
    assert!(option.starts_with("--tables '/") && script.ends_with(&option), "{option}");
}

#[test]
fn a_damaged_table_fails_alone_and_can_be_mended() {
    let tables = own_tables(&["4x4", "3x5"]);
    let (server, path) = (Server::start(tables.path()), tables.path().join("4x4-k4.kbt"));
    let sound = std::fs::read(&path).unwrap();
    // Counting opens the table, so the file is cut short while the server holds it.
    assert_eq!(server.get("/api/stats?game=4x4").status, 200);
    std::fs::write(&path, b"").unwrap();
    for route in ["probe?position", "line?position", "stats?game"] {
        server.get(&format!("/api/{route}=4x4")).assert_refusal(500, "4x4-k4.kbt is damaged");
        assert_eq!(server.get(&format!("/api/{route}=3x5")).status, 200);
    }
    let listed = server.get("/api/tables").json();
    let tables = listed["tables"].as_array().unwrap();
    let damaged = tables.iter().filter(|table| table.get("error").is_some());
    assert_eq!(damaged.map(|table| &table["name"]).collect::<Vec<_>>(), ["4x4-k4"]);

    std::fs::write(&path, sound).unwrap();
    assert_eq!(server.get("/api/probe?position=4x4").json()["distance"], 10);
}

#[test]
fn an_address_that_cannot_be_used_is_named() {
    let empty = tempfile::tempdir().unwrap();
    let server = Server::start(empty.path());
    let in_use = format!("port {} is in use", server.address.rsplit(':').next().unwrap());
    for (address, cause) in [(&*server.address, &*in_use), ("99999", "`99999` is not an address")] {
        let failed = knightbreak(empty.path()).args(["serve", "--bind", address]).assert().code(2);
        let message = String::from_utf8_lossy(&failed.get_output().stderr);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_signal_stops_it() {
    let empty = tempfile::tempdir().unwrap();
    for signal in ["INT", "TERM"] {
        let mut server = Server::start(empty.path());
        let kill = format!("kill -{signal} {}", server.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(server.child.wait().unwrap().code(), Some(130));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    let empty = tempfile::tempdir().unwrap();
    let server = Server::start_with("--ignore-signal=INT", empty.path());
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.child.id())).unwrap();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
    assert_eq!(u64::from_str_radix(ignored.trim(), 16).unwrap() >> (libc::SIGINT - 1) & 1, 1);
}
