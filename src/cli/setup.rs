//! The arguments that set up a position, and the words that sum one up.

use super::Context;
use super::build::build_for;
use super::verdict::verdict;
use crate::base::{Error, Result, Value};
use crate::catalog::{Position, without_move_number};

/// A position, and moves to play from it.
#[derive(clap::Args)]
pub struct Setup {
    /// A position such as "nnnn/4/4/NNNN w", or a game's name for its start
    #[arg(value_name = "POSITION")]
    pub text: String,
    /// The game of a cube or chess position: km1, km2 or chess
    #[arg(long)]
    game: Option<String>,
    /// Play these moves first, such as "a1c2 b4c2"
    #[arg(long, value_name = "MOVES", default_value = "", hide_default_value = true)]
    moves: String,
}

impl Setup {
    /// The position that the arguments lead to.
    pub fn position(&self) -> Result<Position> {
        self.position_from(&self.text)
    }

    /// The same from another position's text.
    pub fn position_from(&self, text: &str) -> Result<Position> {
        let mut position = Position::parse(text, self.game.as_deref())?;
        let words = self.moves.split(|c: char| c.is_whitespace() || ",;_".contains(c));
        let moves = words.map(without_move_number).filter(|word| !word.is_empty());
        for (nth, word) in (1..).zip(moves) {
            let refused = |why: &str| format!("move {nth}, from `{position}`: {why}");
            position = position.parse_move(word).map_err(|error| error.reworded(refused))?.after();
        }
        Ok(position)
    }
}

/// The option `--build`.
#[derive(clap::Args)]
pub struct OnDemand {
    /// Build missing tables first
    #[arg(long)]
    build: bool,
}

impl OnDemand {
    /// Asks about a position, and if need be and allowed, builds its tables and asks again.
    pub fn ask<R>(
        &self,
        context: &Context,
        position: &Position,
        ask: impl Fn(&Position) -> Result<R>,
    ) -> Result<R> {
        match ask(position) {
            Err(Error::MissingTable { .. } | Error::Damaged { .. }) if self.build => {
                build_for(context, position).and_then(|()| ask(position))
            }
            answer => answer,
        }
    }
}

/// The board, its text, and a sentence that leaves no doubt about who wins.
pub fn portrait(position: &Position, value: Value) -> String {
    format!("{}\n{position}\n{}", position.diagram(), verdict(position, value))
}
