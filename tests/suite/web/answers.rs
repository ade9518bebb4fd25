//! The API gives what the commands give, and the page comes from the binary.

use knightbreak::Position;

use super::{CUBE_ENDING, Response, Server, escaped, own_tables};
use crate::support::{knightbreak, shared_tables};

/// A game to build, and a position of it from which to wander.
const FAMILIES: [(&str, &str); 6] = [
    ("4x4", "4x4"),
    ("4x4j2", "4x4j2"),
    ("3x6j3", "3x6j3"),
    ("km1:KQvK", CUBE_ENDING),
    ("km2:KQvK", "5/5/5/5/K4|5/5/5/1Q3/5|5/5/5/5/5|5/2k2/5/5/5|5/5/5/5/5 w"),
    ("chess:KRvK", "8/8/8/4k3/8/8/8/R3K3 w"),
];

fn printed(command: &mut assert_cmd::Command) -> String {
    String::from_utf8(command.arg("--json").output().unwrap().stdout).unwrap()
}

/// The positions of random games, finished ones included.
fn wander(start: Position, count: usize, random: &mut fastrand::Rng) -> Vec<String> {
    let next = |now: &Position| Some(random.choice(now.moves()).map_or(start, |it| it.after()));
    std::iter::successors(Some(start), next).take(count).map(|it| it.to_string()).collect()
}

#[test]
fn probes_and_lines_are_byte_for_byte_those_of_the_commands() {
    let tables = shared_tables(&FAMILIES.map(|(game, _)| game));
    let (server, mut random) = (Server::start(tables), fastrand::Rng::with_seed(7));
    for (game, start) in FAMILIES {
        let served = |route: &str, position: &str| {
            let response =
                server.get(&format!("{route}?game={game}&position={}", escaped(position)));
            assert_eq!(response.status, 200, "{}", response.body);
            response.body
        };
        let positions = wander(Position::parse(start, Some(game)).unwrap(), 200, &mut random);
        let mut probe = knightbreak(tables);
        probe.args(["probe", "-", "--game", game]).write_stdin(positions.join("\n"));
        let probes: String = positions.iter().map(|it| served("/api/probe", it)).collect();
        assert_eq!(probes, printed(&mut probe));
        for position in positions.iter().step_by(20) {
            let line = printed(knightbreak(tables).args(["line", position, "--game", game]));
            assert_eq!(served("/api/line", position), line);
        }
    }
}

#[test]
fn refusals_are_those_of_the_commands() {
    let empty = tempfile::tempdir().unwrap();
    let server = Server::start(empty.path());
    for (position, status) in [("nnnn/4/4/NNN1_w", 400), ("<b>", 400), ("5x5", 404)] {
        let response = server.get(&format!("/api/probe?position={}", escaped(position)));
        let mut probe = knightbreak("elsewhere".as_ref());
        let refusal = printed(probe.args(["probe", position, "--tables"]).arg(empty.path()));
        assert_eq!((response.status, response.body), (status, refusal));
    }
}

/// What `stats` prints, but for the game's digest.
fn printed_counts(tables: &std::path::Path, args: &[&str]) -> serde_json::Value {
    let mut counts = crate::support::json_lines(tables, &[&["stats"], args].concat()).remove(0);
    counts.as_object_mut().unwrap().retain(|key, _| key != "digest" && key != "published");
    counts
}

#[test]
fn counts_are_the_fullest_at_hand_and_never_computed() {
    let tables = own_tables(&["4x4j2", "km2:KRvK", "chess:KRvK"]);
    let server = Server::start(tables.path());
    let stats = |args: &[&str]| printed_counts(tables.path(), args);
    for _ in 0..2 {
        assert_eq!(server.get("/api/stats?game=4x4j2").json(), stats(&["4x4j2", "--calm"]));
    }
    for game in ["4x4j2", "km2:KRvK", "chess:KRvK"] {
        let full = stats(&[game]);
        let response = server.get(&format!("/api/stats?game={game}"));
        assert_eq!(response.json()["scope"], "legal");
        assert_eq!(response.json(), full);
    }
}

#[test]
fn a_small_game_is_counted_whole_on_request_and_nothing_is_written() {
    let tables = own_tables(&["4x4", "7x8k3"]);
    let files = || tables.path().read_dir().unwrap().count();
    let (server, before) = (Server::start(tables.path()), files());
    let counted = server.get("/api/stats?game=4x4&scope=legal");
    assert_eq!(counted.json()["tables"][3]["longest_win"], 17);
    assert_eq!(server.get("/api/stats?game=7x8k3&scope=legal").json()["scope"], "calm");
    assert_eq!(files(), before);
    assert_eq!(counted.json(), printed_counts(tables.path(), &["4x4"]));
    server.get("/api/stats?game=4x4&scope=all").assert_refusal(400, "is not a scope");
}

#[test]
fn a_text_finds_its_family_and_no_guess_is_made() {
    let tables = shared_tables(&["4x4", "km2:KQvK", "chess:KRvK"]);
    let server = Server::start(tables);
    let of_both = FAMILIES[4].1;
    let kings_by_an_edge = "5/5/5/1k3/K4|5/5/5/5/5|5/5/5/5/5|5/5/5/5/5|5/5/5/5/5 w";
    for (text, likely, family, legal) in [
        ("8/8/8/3B4/8/4k3/8/KN6 w", "knights", Some("chess"), true),
        ("8/8/8/3B4/8/4k3/8/KN5 w", "knights", Some("chess"), false),
        ("k7/8/8/8/8/8/P7/K7 w", "km1", Some("chess"), false),
        ("n7/8/8/8/8/8/8/N7 w", "chess", Some("knights"), true),
        ("nnnn/4/4/NNNN x", "km1", Some("knights"), false),
        ("5x5", "km1", Some("knights"), true),
        ("KM2", "km1", Some("km2"), true),
        (of_both, "knights", None, false),
        (of_both, "km2:KQvK", Some("km2"), true),
        ("k7/8/8/8/8/8/KQ6 w - - 0 1", "knights", Some("chess"), false),
        ("k7/8/8/8/8/8/8/8/KQ6 w", "knights", Some("chess"), false),
        ("k7/8/8/8/8/8/8/KX6 w", "knights", Some("chess"), false),
        ("nnnn/4/NNNN w", "chess", Some("knights"), false),
        ("nnnk/4/4/NNNN w", "chess", Some("knights"), false),
        ("k4/5/5/5/5|5/5/5/5/K4 w", "chess", None, false),
        (kings_by_an_edge, "", Some("km2"), true),
        (kings_by_an_edge, "km1", Some("km1"), false),
    ] {
        let found = server.get(&format!("/api/identify?game={likely}&position={}", escaped(text)));
        let found = found.json();
        let mut readings = found["readings"].as_array().unwrap().iter();
        let read = readings.any(|it| it["family"] == found["family"] && it["position"].is_string());
        assert_eq!((found["family"].as_str(), read), (family, legal), "{text}: {found}");
    }
    let listing = server.get("/api/tables").json();
    for (name, family) in [("4x4-k4", "knights"), ("km2-KQvK", "km2"), ("chess-KvK", "chess")] {
        let mut listed = listing["tables"].as_array().unwrap().iter();
        assert_eq!(listed.find(|table| table["name"] == name).unwrap()["family"], family);
    }
}

#[test]
fn puzzles_are_those_of_the_command() {
    let tables = shared_tables(&["4x4"]);
    let server = Server::start(tables);
    let command = ["puzzles", "4x4", "--turns", "3", "--count", "4", "--seed", "7"];
    let lines = printed(knightbreak(tables).args(command));
    let listed = lines.lines().collect::<Vec<_>>().join(",");
    let served = server.get("/api/puzzles?game=4x4&turns=3&count=4&seed=7");
    assert_eq!(served.body, format!("{{\"puzzles\":[{listed}]}}\n"));
    assert_eq!(server.get("/api/puzzles?game=4x4&turns=99").body, "{\"puzzles\":[]}\n");
    for (query, cause) in [
        ("count=1", "no length is given"),
        ("turns=x", "give a whole number"),
        ("turns=3&count=51", "1 to 50 puzzles"),
    ] {
        server.get(&format!("/api/puzzles?game=4x4&{query}")).assert_refusal(400, cause);
    }
}

#[test]
fn legal_moves_need_no_table() {
    let empty = tempfile::tempdir().unwrap();
    let server = Server::start(empty.path());
    let full_board = server.get("/api/moves?position=8x8r4j3").json();
    assert_eq!(full_board["moves"].as_array().unwrap().len(), 40);
    assert!(full_board["build"]["bytes"].as_f64().unwrap() > 1e15);
    let cube = server.get("/api/moves?position=km1").json();
    assert_eq!((cube["game"].as_str(), cube["build"].is_null()), (Some("km1"), true));
    for (query, check) in [
        ("k7/8/8/8/8/8/8/R3K3_b&game=chess", true),
        ("k7/8/8/8/8/8/8/1R2K3_b&game=chess", false),
        ("3n/4/1N2/4_b", false),
        ("nnnn/4/2N1/1NNN_w_2/3", false),
    ] {
        assert_eq!(server.get(&format!("/api/moves?position={query}")).json()["check"], check);
    }
    assert_eq!(server.get("/api/moves?position=N3/n3/4/4_b").json()["result"], "loss");
}

#[test]
fn the_page_is_served_from_any_folder_under_a_strict_policy() {
    let empty = tempfile::tempdir().unwrap();
    let server = Server::start(empty.path());
    assert!(server.address.starts_with("127.0.0.1:"));
    let page = server.get("/?position=nnnn/4/4/NNNN_w");
    assert!(page.body.contains(r#"src="main.js""#));
    assert!(page.header("content-security-policy").starts_with("default-src 'none'"));

    let script = server.get("/main.js");
    assert!(script.header("content-type").starts_with("text/javascript"));
    for (tag, status) in [(script.header("etag"), 304), ("\"older\"", 200)] {
        let asked = server.send("GET", "/main.js", &format!("If-None-Match: {tag}\r\n"));
        assert_eq!(Response::read(asked).status, status);
    }
}
