//! The search behind `/api/search`.

use knightbreak::Position;

use super::{Response, Server};

#[test]
fn it_gives_a_legal_turn_and_only_a_proved_value() {
    let empty = tempfile::tempdir().unwrap();
    let server = Server::start(empty.path());
    let solved = server.get("/api/search?position=4x4&seconds=10").json();
    assert_eq!((solved["value"].as_str(), solved["distance"].as_u64()), (Some("loss"), Some(10)));

    let open = server.get("/api/search?position=8x8r4j3&seconds=0.1").json();
    assert_eq!((open["value"].as_str(), open["winner"].is_null()), (Some("unknown"), true));
    let mut now: Position = "8x8r4j3".parse().unwrap();
    for ply in open["play"].as_array().unwrap() {
        now = now.parse_move(ply["move"].as_str().unwrap()).unwrap().after();
        assert_eq!(ply["position"], now.to_string());
    }
    assert!(now.to_string().ends_with("b 3/3"));
    assert_eq!(empty.path().read_dir().unwrap().count(), 0);
}

#[test]
fn it_keeps_to_its_limits_and_leaves_room_for_probes() {
    let empty = tempfile::tempdir().unwrap();
    let server = Server::start(empty.path());
    for seconds in ["11", "0", "-1", "NaN", "inf", "soon"] {
        let response = server.get(&format!("/api/search?position=4x4&seconds={seconds}"));
        response.assert_refusal(400, "0.1 to 10 seconds");
    }
    server.get("/api/search?position=km1").assert_refusal(400, "Knight Break alone");

    let long = || server.send("GET", "/api/search?position=8x8r4j3&seconds=10", "");
    let _crowd: Vec<_> = (0..16).map(|_| long()).collect();
    assert_eq!(server.get("/api/probe?position=N3/n3/4/4_b").status, 200);
    Response::read(long()).assert_refusal(503, "too many searches");
}
