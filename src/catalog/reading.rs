//! Reading a position of any game: finding the family whose notation it is.

use std::str::FromStr;

use super::any::{Listed, find_family};
use super::game::game_name;
use super::{Game, Position};
use crate::base::{Error, Result, quoted};
use crate::games::{Family, PositionOf};

/// The longest text that is read as a position. Real ones have under 200 bytes.
const LONGEST_TEXT: usize = 1024;

impl Position {
    /// Reads a position, or a game's name for its start position.
    ///
    /// Knight Break needs no `game`. Other positions need `km1`, `km2` or `chess`.
    pub fn parse(text: &str, game: Option<&str>) -> Result<Self> {
        if text.len() > LONGEST_TEXT {
            let mistake =
                Error::coded("too_long", format!("it is longer than {LONGEST_TEXT} bytes"));
            return Err(mistake.with("most", LONGEST_TEXT).in_text(text, "is not a position"));
        }
        // Only a name is without the marks that part a board's ranks.
        let name = (!text.contains('/')).then(|| game_name(text));
        let (text, game) = (name.as_deref().unwrap_or(text), game.map(game_name));
        let named = game
            .as_deref()
            .filter(|game| !game.trim().is_empty())
            .and_then(|game| find_family!(F => F::claims(game).then(|| read_as::<F>(text, game))));
        named
            .or_else(|| find_family!(F => F::read_unnamed(text).map(any)))
            .unwrap_or_else(|| by_name(text))
            .map_err(|error| stray_quotes(text).unwrap_or(error))
    }

    /// What each family makes of a text. One whose games need different names counts once for each.
    pub(crate) fn in_every_family(text: &str) -> Vec<(&'static str, Result<Self>)> {
        let mut readings = Vec::new();
        find_family!(F => {
            for &needed in F::NEEDED_NAMES {
                let read = Self::parse(text, needed);
                // With no game named, the text may have been read by another family.
                if !read.as_ref().is_ok_and(|position| F::own(position).is_none()) {
                    readings.push((needed.unwrap_or(F::NAME), read));
                }
            }
            None::<()>
        });
        readings
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, None)
    }
}

fn any(read: Result<impl Into<Position>>) -> Result<Position> {
    read.map(Into::into)
}

/// No notation has quotes, so where a text is refused they are the first thing to mend.
fn stray_quotes(text: &str) -> Option<Error> {
    let quote = text.chars().find(|letter| "\"'`“”„‘’«»".contains(*letter))?;
    let mistake = Error::coded("stray_quotes", "it has stray quotes; remove them");
    Some(mistake.with("found", quote).in_text(text, "is not a position"))
}

/// Reads a position, and refuses one that would be judged by other rules than those named.
fn read_as<F: Listed>(text: &str, name: &str) -> Result<Position>
where
    Position: From<PositionOf<F>>,
{
    let game = F::for_reading(name)?;
    let position = match game.read_position(text) {
        // No name has the marks that part a board's ranks and levels.
        Err(_) if !text.contains(['/', '|']) && is_like_a_name(text) => by_name(text)?,
        read => read?.into(),
    };
    let mend = match F::own(&position) {
        Some(own) => game.mismatch(own),
        None => Some("name one game, or leave out `--game`".into()),
    };
    mend.map_or(Ok(position), |mend| {
        let name = quoted(name.trim());
        let message = format!("`{position}` is not a position of {name}: {mend}");
        Err(Error::coded("other_game", message))
    })
}

/// A text that ends with a side to move is a faulty position, and its own error says more.
fn is_like_a_name(text: &str) -> bool {
    !matches!(text.split_whitespace().next_back(), Some("w" | "b"))
}

/// The position that a game's name stands for.
fn by_name(name: &str) -> Result<Position> {
    if let Some(named) = find_family!(F => F::position_named(name).map(any)) {
        return named;
    }
    let game = name.parse::<Game>().map_err(|error| {
        error.reworded(|why| format!("{why}; or give a position, such as `nnnn/4/4/NNNN w`"))
    })?;
    game.start().ok_or_else(|| {
        let message = format!("{game} has no start position; give a position of it instead");
        Error::coded("no_start", message).with("game", game.to_string())
    })
}

/// A word of a score without the `12.` or `12…` before it.
pub(crate) fn without_move_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.starts_with(['.', '…']) { rest.trim_start_matches(['.', '…']) } else { word }
}
