//! What must hold of any tables of Knight Break.

use std::collections::HashMap;

use knightbreak::unstable::game::{Numbering, Tier};
use knightbreak::unstable::games::knights::{Board, KnightTier};
use knightbreak::{LineEnd, Position, Tablebase, Value};

use crate::support::{every_position, json_lines, shared_tables};

fn open(games: &[String]) -> Tablebase {
    Tablebase::open(shared_tables(&games.iter().map(String::as_str).collect::<Vec<_>>())).unwrap()
}

/// Solves every position from the finished ones, one distance at a time, and stores them all.
fn plain_solution(positions: &[Position]) -> Vec<Value> {
    let mut numbers: HashMap<Position, usize> = positions.iter().copied().zip(0..).collect();
    let mut values: Vec<Option<Value>> = vec![None; positions.len()];
    let mut children = Vec::new();
    for position in positions {
        let child = |after: Position| {
            let number = *numbers.entry(after).or_insert_with(|| {
                values.push(Some(after.ending().unwrap()));
                values.len() - 1
            });
            (number, after.side() == position.side())
        };
        children.push(position.moves().iter().map(|it| it.after()).map(child).collect::<Vec<_>>());
    }
    for distance in 1.. {
        let known = values.clone();
        let is_good = |&(child, same_mover): &(usize, bool)| match known[child]? {
            Value::Win(_) => Some(same_mover),
            Value::Loss(_) => Some(!same_mover),
            Value::Draw => None,
        };
        for (value, children) in values.iter_mut().zip(&children).filter(|it| it.0.is_none()) {
            if children.iter().any(|child| is_good(child) == Some(true)) {
                *value = Some(Value::Win(distance));
            } else if children.iter().all(|child| is_good(child) == Some(false)) {
                *value = Some(Value::Loss(distance));
            }
        }
        if values == known {
            break;
        }
    }
    values.into_iter().map(|value| value.unwrap_or(Value::Draw)).collect()
}

#[test]
fn the_engine_equals_a_plain_solver_that_stores_every_position() {
    for jumps in 1..=3 {
        for game in ["3x4r2", "4x4k3", "3x5k3", "3x7k2", "5x4k2"].map(|it| format!("{it}j{jumps}"))
        {
            let (positions, tablebase) = (every_position(&game), open(std::slice::from_ref(&game)));
            for (position, value) in positions.iter().zip(plain_solution(&positions)) {
                assert_eq!(tablebase.probe(position).unwrap(), value, "{position}");
            }
        }
    }
}

/// A tier for every size of board. The lengths of turn take turns.
fn tiers() -> Vec<KnightTier> {
    let tier = |board: Board| {
        let knights = if board.width() * board.height() <= 24 { 3 } else { 2 };
        KnightTier::new(board, (board.width() + board.height()) % 3 + 1, knights)
    };
    Board::every().map(tier).collect()
}

/// Runs a check on seeded random positions of every size of board.
fn on_every_board(positions: usize, check: impl Fn(&Tablebase, Position)) {
    let tablebase = open(&tiers().iter().map(Tier::game).collect::<Vec<_>>());
    let mut random = fastrand::Rng::with_seed(21);
    for tier in tiers() {
        let legal = tier.numbering();
        for _ in 0..positions {
            let (plane, number) = (random.usize(..tier.planes()), random.u128(..legal.numbers()));
            check(&tablebase, legal.position(plane, number).unwrap().into());
        }
    }
}

#[test]
fn mirrored_and_colour_swapped_positions_have_one_value() {
    on_every_board(400, |tablebase, position| {
        // Made from the text, so that the game's own mirror is not trusted.
        let text = position.to_string();
        let (board, turn) = text.split_once(" w").unwrap();
        let mirrored = board.split('/').map(|rank| rank.chars().rev().collect::<String>());
        let mirrored = mirrored.collect::<Vec<_>>().join("/");
        let swapped = |board: &str| {
            let upside_down = board.rsplit('/').collect::<Vec<_>>().join("/");
            upside_down.replace('N', "*").replace('n', "N").replace('*', "n") + " b"
        };
        for twin in [format!("{mirrored} w"), swapped(board), swapped(&mirrored)] {
            let twin: Position = (twin + turn).parse().unwrap();
            assert_eq!(tablebase.probe(&twin).unwrap(), tablebase.probe(&position).unwrap());
        }
    });
}

#[test]
fn moves_are_valued_for_their_player_and_ordered_best_first() {
    on_every_board(60, |tablebase, position| {
        let analysis = tablebase.analyse(&position).unwrap();
        assert_eq!(analysis.moves[0].value, analysis.value, "{position}");
        let key =
            |it: &knightbreak::RatedMove| (std::cmp::Reverse(it.value), it.played.to_string());
        assert!(analysis.moves.is_sorted_by_key(key), "{position}");
    });
}

#[test]
fn best_play_makes_progress_and_the_best_defence_lasts_as_long_as_promised() {
    on_every_board(30, |tablebase, position| {
        let line = tablebase.line(&position).unwrap();
        let last = line.moves.last().unwrap().played.after();
        match line.value.distance() {
            Some(distance) => {
                let mover_won =
                    (last.ending() == Some(Value::Win(0))) == (last.side() == position.side());
                assert_eq!((line.moves.len() as u32, line.end), (distance, LineEnd::Win));
                assert_eq!(mover_won, line.value > Value::Draw, "{position}");
            }
            None => assert!(line.moves.iter().all(|it| it.value == Value::Draw), "{position}"),
        }
    });
}

#[test]
fn verify_proves_the_tables_of_every_board() {
    let games: Vec<_> = tiers().iter().map(Tier::game).collect();
    let tablebase = open(&games);
    for game in &games {
        let report = &json_lines(tablebase.folder(), &["verify", game])[0];
        assert_eq!((&report["ok"], &report["mode"]), (&true.into(), &"proof".into()), "{game}");
    }
}
