//! The part of the Universal Chess Interface that gets a move and a score from an engine.
//!
//! A position goes as a FEN alone, since the tables know no rule of 50 moves. Moves go with it only
//! once the engine needs them to avoid a repetition. As the protocol asks, lines and words that mean
//! nothing here are passed over.

use std::time::{Duration, Instant};

use super::answer::{Answer, Reply, is_no_move};
use super::breakdown::{Awaited, Breakdown};
use super::pipes::Pipes;
use super::playout::Playout;
use crate::base::{Error, Result, quoted};
use crate::catalog::Position;

/// The most bytes in a line. Lists of variants and long lines of play run to a few thousand.
pub const LONGEST_LINE: usize = 1 << 16;

/// How to set up a chess engine, and how long it searches. It stops at the first limit.
#[derive(Debug)]
pub struct Uci {
    /// A limit in plies.
    pub depth: Option<u32>,
    /// A limit in nodes.
    pub nodes: Option<u64>,
    /// A limit in milliseconds.
    pub movetime: Option<u32>,
    /// The engine's own options, by name.
    pub options: Vec<(String, String)>,
}

impl Uci {
    /// The words after `go`.
    pub fn limits(&self) -> String {
        let [depth, movetime] = [self.depth, self.movetime].map(|it| it.map(u64::from));
        let limits = [("depth", depth), ("nodes", self.nodes), ("movetime", movetime)];
        let given = limits.into_iter().filter_map(|(name, it)| Some(format!("{name} {}", it?)));
        given.collect::<Vec<_>>().join(" ")
    }
}

/// One dialogue with an engine.
pub struct Engine<'a> {
    uci: &'a Uci,
    timeout: Duration,
    is_greeted: bool,
    /// Its `id name`.
    pub name: Option<String>,
}

impl<'a> Engine<'a> {
    /// Each reply may take `timeout`, beyond the time for a search.
    pub fn new(uci: &'a Uci, timeout: Duration) -> Self {
        Self { uci, timeout, is_greeted: false, name: None }
    }

    /// Has a position searched. The engine forgets all others, unless they are of the same game.
    pub fn ask(
        &mut self,
        pipes: &mut Pipes,
        position: &Position,
        game: Option<&Playout>,
    ) -> Result<Result<Reply, Breakdown>> {
        if !self.is_greeted
            && let Some(breakdown) = self.greet(pipes)?
        {
            return Ok(Err(breakdown));
        }
        if game.is_none_or(|game| game.moves.is_empty()) {
            pipes.send("ucinewgame\nisready");
            if let Err(breakdown) = hear_until(pipes, "readyok", self.timeout, |_| {})? {
                return Ok(Err(breakdown));
            }
        }
        let (from, moves) = game.map_or((*position, &[][..]), Playout::history);
        let word = if moves.is_empty() { "" } else { " moves" };
        let moves: String = moves.iter().map(|played| format!(" {played}")).collect();
        pipes.send(&format!("position fen {from}{word}{moves}\ngo {}", self.uci.limits()));
        let limit = self.timeout + Duration::from_millis(self.uci.movetime.unwrap_or(0).into());
        let mut mate = None;
        let last = hear_until(pipes, "bestmove", limit, |line| mate = score(line).unwrap_or(mate))?;
        Ok(last.map(|line| reply(mate, line.split_whitespace().nth(1).unwrap_or("(none)"))))
    }

    fn greet(&mut self, pipes: &mut Pipes) -> Result<Option<Breakdown>> {
        let mut unknown: Vec<_> = self.uci.options.iter().map(|(name, _)| name).collect();
        pipes.send("uci");
        let heard = hear_until(pipes, "uciok", self.timeout, |line| {
            let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
            if let Some(name) = line.strip_prefix("id name ") {
                self.name = Some(name.into());
            }
            let option = line.strip_prefix("option name ").and_then(|it| it.split_once(" type "));
            unknown.retain(|name| option.is_none_or(|(it, _)| !it.eq_ignore_ascii_case(name)));
        })?;
        // An engine would pass over a misspelt option, and the report would still name it.
        if let (Ok(_), Some(name)) = (&heard, unknown.first()) {
            return Err(Error::input(format!(
                "the engine has no option {}; it lists its options when it is sent `uci`",
                quoted(name)
            )));
        }
        for (name, value) in &self.uci.options {
            pipes.send(&format!("setoption name {name} value {value}"));
        }
        self.is_greeted = true;
        Ok(heard.err())
    }
}

/// Waits for the line that starts with a word, and shows `hear` those before it.
fn hear_until(
    pipes: &mut Pipes,
    word: &'static str,
    limit: Duration,
    mut hear: impl FnMut(&str),
) -> Result<Result<String, Breakdown>> {
    let (start, mut last_line) = (Instant::now(), None);
    while let Some(left) = limit.checked_sub(start.elapsed())
        && let Some(line) = pipes.receive(left)?
    {
        if line.split_whitespace().next() == Some(word) {
            return Ok(Ok(line));
        }
        hear(&line);
        last_line = Some(line);
    }
    let awaited = Awaited { word, last_line };
    Ok(Err(if start.elapsed() >= limit {
        Breakdown::Mute(awaited, limit)
    } else if pipes.floods() {
        Breakdown::LongLine(LONGEST_LINE)
    } else {
        pipes.let_it_end()?;
        Breakdown::Died(awaited, pipes.status())
    }))
}

/// What a line says of the best move's score, if anything: the moves of a mate, or that it is none.
/// A bound from a search that is not finished claims no mate.
fn score(line: &str) -> Option<Option<i32>> {
    let words: Vec<_> = line.split_whitespace().take_while(|&word| word != "string").collect();
    let after = |name| words.iter().position(|&word| word == name).map(|at| &words[at + 1..]);
    if words.first() != Some(&"info") || after("multipv").is_some_and(|it| !it.starts_with(&["1"]))
    {
        return None;
    }
    let is_bound = after("lowerbound").or(after("upperbound")).is_some();
    Some(match after("score")? {
        ["mate", moves, ..] if !is_bound => moves.parse().ok(),
        _ => None,
    })
}

fn reply(mate: Option<i32>, best: &str) -> Reply {
    // Some engines write their empty move as it is stored.
    let is_move = !(is_no_move(best) || best == "a1a1" || best.eq_ignore_ascii_case("null"));
    let played = is_move.then(|| best.to_owned());
    let (score, answer) = match mate {
        Some(moves) => (format!("score mate {moves}, "), Answer::Mate { moves, played }),
        None => (String::new(), played.map_or(Answer::NoMove, Answer::Move)),
    };
    Reply { line: format!("{score}bestmove {best}"), answer: Some(answer) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_exact_score_of_the_best_line_claims_a_mate() {
        for (line, said) in [
            ("info depth 9 seldepth 6 multipv 1 score mate 3 nodes 80 pv a1a2", Some(Some(3))),
            ("info  score\tmate -2", Some(Some(-2))),
            ("info depth 0 score mate 0", Some(Some(0))),
            ("info depth 9 score cp 512 pv a1a2", Some(None)),
            ("info depth 9 score mate 3 upperbound", Some(None)),
            ("info depth 9 multipv 2 score mate 7", None),
            ("info string score mate 1", None),
            ("info depth 9 currmove a1a2", None),
            ("score mate 1", None),
        ] {
            assert_eq!(score(line), said, "{line}");
        }
    }
}
