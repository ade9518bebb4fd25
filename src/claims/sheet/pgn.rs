//! PGN: each game is one claim, with its `FEN` tag as the position and its moves as the score.

use std::io::Read;

use super::text::{LONGEST_ROW, Text, too_long};
use crate::base::{Error, Result};
use crate::claims::Cells;
use crate::claims::score::{Comments, is_result};

/// Where a game with no `FEN` tag starts.
const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// The name and the value of the tag that starts the text, and what follows it.
pub fn tag(text: &str) -> Option<(&str, &str, &str)> {
    let (name, rest) = text.trim_start().strip_prefix('[')?.split_once('"')?;
    let end = rest.match_indices(']').find(|&(at, _)| rest[..at].trim_end().ends_with('"'))?.0;
    let (name, value) = (name.trim(), rest[..end].trim_end().trim_end_matches('"'));
    let is_name = !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    is_name.then_some((name, value, &rest[end + 1..]))
}

/// What has been read of a game.
#[derive(Default)]
struct Game {
    has_tags: bool,
    fen: Option<String>,
    /// Without comments.
    score: String,
    comments: Comments,
}

impl Game {
    /// Adds a line, unless it starts the next game.
    fn takes(&mut self, mut line: &str) -> bool {
        while let Some((name, value, rest)) = tag(line) {
            let is_fen = name.eq_ignore_ascii_case("fen");
            // A comment that is never closed must not swallow the games after it.
            if self.comments.is_open && !is_fen && name != "Event" {
                break;
            } else if self.comments.is_open
                || !self.score.is_empty()
                || is_fen && self.fen.is_some()
            {
                return false;
            } else if is_fen {
                self.fen = Some(value.into());
            }
            (self.has_tags, line) = (true, rest);
        }
        if self.comments.is_open || !line.starts_with(['%', '`']) {
            let (bare, _) = self.comments.split(line.trim_end_matches('\u{1a}'));
            self.score.extend(bare.split_whitespace().flat_map(|word| [" ", word]));
        }
        true
    }

    /// Whether it has reached its result, or has not begun.
    fn is_whole(&self) -> bool {
        let has_ended = self.score.rsplit(' ').next().is_some_and(is_result);
        !self.comments.is_open && (has_ended || self.score.is_empty() && !self.has_tags)
    }
}

/// Reads the game that starts with this line. A comment between games gives `None`.
pub fn game(first: &str, text: &mut Text<impl Read>) -> Result<Option<Result<Cells>>> {
    let (mut game, mut bytes) = (Game::default(), first.len());
    if !game.takes(first) {
        return Ok(Some(Err(Error::input("it has two `FEN` tags; give each game its own lines"))));
    }
    while !game.is_whole() {
        let Some(line) = text.line()? else { break };
        let Some(more) = line.text.as_deref().filter(|it| bytes + it.len() <= LONGEST_ROW) else {
            return Ok(Some(Err(too_long())));
        };
        bytes += more.len();
        if !game.takes(more) {
            text.put_back(line);
            break;
        }
    }
    let Game { has_tags, fen, score, comments } = game;
    Ok(Some(match fen {
        _ if comments.is_open => Err(Error::input("a comment in the game is not closed; add `}`")),
        Some(position) => Ok(Cells { position, score, ..Cells::default() }),
        None if has_tags => {
            Ok(Cells { position: START.into(), game: "chess".into(), score, ..Cells::default() })
        }
        None if score.is_empty() => return Ok(None),
        None => Err(Error::input("it is text outside any game; add its tags, or put it in braces")),
    }))
}
