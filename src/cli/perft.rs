//! `perft`: counts sequences of moves.

use super::{Context, Exit};
use crate::catalog::Position;
use crate::game::Result;

/// Count the sequences of exactly DEPTH moves from a position
#[derive(clap::Args)]
pub struct Args {
    /// A position, or a game's name for its start
    position: String,
    /// The number of moves
    depth: u32,
    /// The game of a cube or chess position: km1, km2 or chess
    #[arg(long)]
    game: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let position = Position::parse(&self.position, self.game.as_deref())?;
        let count = position.perft(self.depth);
        let json = serde_json::json!({
            "position": position.to_string(), "depth": self.depth, "count": count,
        });
        context.print(&json, || count)?;
        Ok(Exit::Done)
    }
}
