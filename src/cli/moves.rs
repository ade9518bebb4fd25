//! `moves`: the legal moves of a position, by the rules alone.

use serde_json::json;

use super::setup::Setup;
use super::{Context, Exit};
use crate::base::Result;

/// List a position's legal moves, one a line, with no need of a table
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    setup: Setup,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let mut moves = self.setup.position()?.moves();
        moves.sort_by(|a, b| a.as_str().cmp(b.as_str()));
        for played in &moves {
            let (text, after) = (played.as_str(), played.after().to_string());
            let json = json!({ "move": text, "capture": played.is_capture(), "position": after });
            context.print(&json, || text)?;
        }
        Ok(Exit::Done)
    }
}
