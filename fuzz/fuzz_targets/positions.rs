//! Positions and moves of every game. The lines of an input are a game, a position and its moves.
//!
//! Whatever is accepted must print as a text that is read back as the same thing.
#![no_main]

use knightbreak::Position;
use knightbreak_fuzz::{rows, seed};

libfuzzer_sys::fuzz_target!(init: seed("positions", seeds()), |text: &str| check(text));

fn seeds() -> Vec<String> {
    let knights =
        rows("knights_positions.tsv").into_iter().map(|row| (row[0].clone(), row[1].clone()));
    let cube = rows("cube_positions.tsv").into_iter().map(|row| (row[0].clone(), row[2].clone()));
    let mut seeds = Vec::from(
        [
            "\n4x4\na1-c2\nNb4xc2",
            "\nnnnn/4/4/NNNN_w",
            "chess\n4k3/8/8/8/8/8/8/R3K2R w - - 0 1\nRad1\nKe7\nRh7+",
            "chess\nrnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
        ]
        .map(String::from),
    );
    for (game, text) in knights.chain(cube).step_by(20) {
        let moves = Position::parse(&text, Some(&game)).unwrap().moves();
        let first = moves.first().map_or("", |played| played.as_str());
        seeds.push(format!("{game}\n{text}\n{first}"));
    }
    seeds
}

fn check(text: &str) {
    let mut lines = text.split('\n');
    let (game, text) = (lines.next(), lines.next().unwrap_or_default());
    let Ok(mut position) = Position::parse(text, game) else { return };
    // Only a text that needs its game is read with it, since a name also limits the men.
    let read_back = |position: Position| {
        let text = position.to_string();
        let mut games = [None, Some("km1"), Some("km2"), Some("chess")].into_iter();
        assert!(games.any(|game| Position::parse(&text, game).ok() == Some(position)), "{text}");
    };
    read_back(position);
    assert!(!position.diagram().is_empty());
    for line in lines {
        let Ok(played) = position.parse_move(line) else { continue };
        assert!(position.moves().contains(&played));
        assert_eq!(position.parse_move(played.as_str()).unwrap(), played);
        position = played.after();
        read_back(position);
    }
}
