//! The sheet as a whole.

use super::diagram::diagram;
use super::score::score;
use super::words::Language;
use crate::puzzles::layout::Layout;
use crate::puzzles::puzzle::{Puzzle, Try};

/// More tries would bury the solution.
const TRIES_SHOWN: usize = 3;

/// The sheet of some puzzles of one game and length. There is none without a puzzle.
pub fn sheet(puzzles: &[Puzzle], language: Language) -> Option<String> {
    let Puzzle { position, turns, .. } = puzzles.first()?;
    let (game, task) = (language.game(position), language.task(position, *turns));
    let figure = |(number, puzzle): (u32, &Puzzle)| {
        let diagram = diagram(&puzzle.position, language);
        let name = language.of("No.", "№");
        format!("<figure><figcaption>{name} {number}</figcaption>{diagram}</figure>\n")
    };
    Some(format!(
        include_str!("sheet.html"),
        code = language.of("en", "ru"),
        style = include_str!("sheet.css"),
        men = include_str!("men.svg"),
        game = game,
        task = task,
        rules = language.rules(position),
        shape = if Layout::of(position).0.len() > 1 { "cubes" } else { "boards" },
        figures = (1..).zip(puzzles).map(figure).collect::<String>(),
        heading = language.of("Solutions", "Решения"),
        solutions = puzzles.iter().map(|it| solution(it, language)).collect::<String>(),
    ))
}

fn solution(puzzle: &Puzzle, language: Language) -> String {
    let mut text = format!("<p>{}", score(puzzle.position, &puzzle.solution, &["!"], language));
    if puzzle.waiting {
        text += language.of(" <i>(a waiting key)</i>", " <i>(выжидательный ход)</i>");
    }
    let refuted = |Try { moves, defence }: &Try| {
        score(puzzle.position, &[&moves[..], defence].concat(), &["?", "!"], language)
    };
    let tries: Vec<_> = puzzle.tries.iter().take(TRIES_SHOWN).map(refuted).collect();
    let heading = match tries.len() {
        0 => return format!("<li>{text}</p></li>\n"),
        1 => language.of("Try", "Ложный след"),
        _ => language.of("Tries", "Ложные следы"),
    };
    format!("<li>{text}</p><p class=\"tries\">{heading}: {}</p></li>\n", tries.join("; "))
}
