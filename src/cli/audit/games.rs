//! The part of an audit's report that tells of the games that were played out.

use serde_json::{Value as Json, json};

use crate::audit::{Cause, Games, Playout, SPARE_TURNS, Score};
use crate::base::grouped;
use crate::catalog::Move;
use crate::claims::{Convention, Fault};
use crate::cli::judging::{card, numbered, truth_json};

/// Each [`Cause::kind`], with the heading of its column.
const CAUSES: [(&str, &str); 4] =
    [("mistake", "mistake"), ("loop", "loop"), ("too_long", "too long"), ("forfeit", "no move")];

/// The counts for people, unless no game was played.
pub fn table(games: &Games) -> Option<String> {
    let scores = [("wins", &games.won), ("draws", &games.drawn)];
    let occurs = |(kind, _): &&(_, _)| scores.iter().any(|(_, it)| it.spoilt.contains_key(kind));
    let causes: Vec<_> = CAUSES.iter().filter(occurs).collect();
    let line = |name: &str, cells: Vec<String>| {
        cells.iter().fold(format!("\n  {name:<12}"), |line, cell| format!("{line} {cell:>11}"))
    };
    let headings = ["games", "won or held"].into_iter().chain(causes.iter().map(|it| it.1));
    let mut text = "Games played out against best defence".to_owned();
    text += &line("", headings.map(String::from).collect());
    for (name, score) in scores.iter().filter(|(_, score)| score.played > 0) {
        let spoilt = causes.iter().map(|(kind, _)| count(score, kind));
        text += &line(
            name,
            [score.played, score.kept()].into_iter().chain(spoilt).map(grouped).collect(),
        );
    }
    (games.played() > 0).then_some(text)
}

fn count(score: &Score, kind: &str) -> u64 {
    score.spoilt.get(kind).copied().unwrap_or(0)
}

/// A card for each spoilt game that was kept.
pub fn failures(games: &Games, convention: Convention) -> impl Iterator<Item = String> {
    (1..).zip(&games.failures).map(move |(nth, (game, cause))| {
        let mut notes = vec![
            ("Truth", convention.exact_words(&game.start, game.value)),
            ("Why", reason(game, cause, convention)),
        ];
        let (way, circle) = match *cause {
            Cause::Loop(first) => game.moves.split_at(first),
            _ => (&game.moves[..], &[][..]),
        };
        let mistake = matches!(cause, Cause::Mistake(_)).then(|| way.len() - 1);
        notes.extend((!way.is_empty()).then(|| ("Play", numbered(game.start, way, mistake))));
        notes.extend(
            (!circle.is_empty()).then(|| ("Loop", numbered(game.position(), circle, None))),
        );
        let order = if nth == 1 { ", the smallest" } else { "" };
        let of = grouped(games.spoilt());
        card(
            &format!("Spoilt game {nth} of {of}{order}: {}", game.start),
            Some(&game.start),
            &notes,
        )
    })
}

fn reason(game: &Playout, cause: &Cause, convention: Convention) -> String {
    let (side, last) = (game.start.side(), game.position());
    match cause {
        Cause::Mistake(mistake) => mistake.reason(Fault::Move, convention),
        Cause::Loop(_) => format!("{side} keeps the win, but comes to `{last}` three times."),
        Cause::TooLong => {
            format!("{side} keeps the win, but has not won with {SPARE_TURNS} turns to spare.")
        }
        Cause::Forfeit(error) => format!("In `{last}`, {error}"),
    }
}

/// The games for scripts, or `null` if none was played.
pub fn json(games: &Games) -> Json {
    let score = |score: &Score, kept: &str| {
        let mut fields = json!({ "played": score.played, kept: score.kept() });
        CAUSES.iter().for_each(|(kind, _)| fields[kind] = count(score, kind).into());
        fields
    };
    let failure = |(game, cause): &(Playout, Cause)| {
        let mut fields = truth_json(&game.start, game.value);
        fields.insert("kind".into(), cause.kind().into());
        fields.insert("moves".into(), game.moves.iter().map(Move::as_str).collect());
        match cause {
            Cause::Mistake(mistake) => _ = fields.insert("mistake".into(), mistake.to_json()),
            Cause::Loop(first) => _ = fields.insert("loop_start".into(), (*first).into()),
            Cause::TooLong => {}
            Cause::Forfeit(error) => error.data().add_to(&mut fields),
        }
        fields
    };
    if games.played() == 0 {
        return Json::Null;
    }
    json!({
        "wins": score(&games.won, "converted"),
        "draws": score(&games.drawn, "held"),
        "failures": games.failures.iter().map(failure).collect::<Vec<_>>(),
    })
}
