//! Moves as problem books print them, such as `1. Ra1–a7! Ke8–f8 2. Rb1–b8#`.

use super::words::{Language, has_kings};
use crate::catalog::{Move, Position};
use crate::puzzles::layout::Layout;

/// Moves from the start of White's turn. Each of the first turns is followed by one of the marks.
pub fn score(start: Position, moves: &[Move], marks: &[&str], language: Language) -> String {
    let (turn_length, mut now) = (start.turn().1 as usize, start);
    let mut turns = Vec::new();
    for (nth, turn) in moves.chunks(turn_length).enumerate() {
        let write =
            |played: &Move| written(std::mem::replace(&mut now, played.after()), played, language);
        let text = turn.iter().map(write).collect::<Vec<_>>().join(", ");
        let number = match (nth % 2, nth / 2 + 1) {
            (0, number) => format!("{number}. "),
            (_, number) if turn_length > 1 => format!("{number}… "),
            _ => String::new(),
        };
        turns.push(format!("<span>{number}{text}{}</span>", marks.get(nth).unwrap_or(&"")));
    }
    turns.join(" ")
}

fn written(before: Position, played: &Move, language: Language) -> String {
    let (from, to) = played.as_str().split_at(played.as_str().len() / 2);
    let (after, link) = (played.after(), if played.is_capture() { '×' } else { '–' });
    if !has_kings(&before) {
        return format!("{from}{link}{to}");
    }
    let man = Layout::of(&before).man_at(from).map_or("", |letter| language.man(letter));
    let sign = match after.ending() {
        Some(value) => value.distance().map_or("", |_| "#"),
        None => after.passed().map_or("+", |_| ""),
    };
    format!("{man}{from}{link}{to}{sign}")
}
