//! Requests that are malformed, too large or too many.

use std::io::{Read, Write};

use super::{Response, Server};

#[test]
fn bad_requests_get_their_cause() {
    let empty = tempfile::tempdir().unwrap();
    let server = Server::start(empty.path());
    let long = |bytes| format!("/api/probe?position={}", "n".repeat(bytes));
    for (target, status, cause) in [
        ("/api/probe", 400, "no position is given"),
        ("/api/stats", 400, "no game is given"),
        ("/api/probe?position=4x4&position=5x5", 400, "twice"),
        ("/api/probe?position=4x4&moves=a1c2", 400, "`moves` is not a parameter"),
        ("/api/probe?position=%FF%00", 400, "is not a game"),
        ("/api/probe?position=km1", 400, "men"),
        ("/api/stats?game=../4x4-k4", 400, "is not a game"),
        ("/../Cargo.toml", 404, "there is no route"),
        (&long(2000), 400, "longer than 1024 bytes"),
        (&long(5000), 414, "longer than 4096 bytes"),
    ] {
        server.get(target).assert_refusal(status, cause);
    }
    Response::read(server.send("POST", "/api/probe", "")).assert_refusal(405, "only reads");
    let padding = format!("Padding: {}\r\n", "x".repeat(40_000));
    assert_eq!(Response::read(server.send("GET", "/", &padding)).status, 431);
}

#[test]
fn connections_past_the_limit_are_refused_until_idle_ones_are_closed() {
    let empty = tempfile::tempdir().unwrap();
    let server = Server::start(empty.path());
    let mut idle: Vec<_> = (0..512).map(|_| server.connect()).collect();
    idle[0].write_all(b"GET / HTTP/1.1\r\n").unwrap();
    let refused = server.get("/");
    refused.assert_refusal(503, "512 connections");
    assert_eq!(refused.header("retry-after"), "1");
    for mut stream in idle {
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
    assert_eq!(server.get("/").status, 200);
}

#[cfg(target_os = "linux")]
#[test]
fn more_tables_than_descriptors_are_served() {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    let games = ["4x4r2", "4x4r2j2", "4x4r2j3", "3x4r2", "3x4r2j2"];
    let server = Server::start(crate::support::shared_tables(&games));
    let limit = Rlimit { current: Some(32), maximum: Some(32) };
    prlimit(Some(Pid::from_child(&server.child)), Resource::Nofile, limit).unwrap();
    for game in games.iter().chain(&games) {
        assert_eq!(server.get(&format!("/api/stats?game={game}")).status, 200, "{game}");
        assert_eq!(server.get(&format!("/api/line?position={game}")).status, 200, "{game}");
    }
}
