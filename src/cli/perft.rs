//! `perft`: counts sequences of moves.

use super::setup::Setup;
use super::threads::Threads;
use super::{Context, Exit, Meter};
use crate::base::Result;
use crate::catalog::perft;

const DEEPEST: i64 = 32;

/// Count the sequences of exactly DEPTH moves from a position
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    setup: Setup,
    /// The number of moves, at most 32
    #[arg(value_parser = clap::value_parser!(u32).range(..=DEEPEST))]
    depth: u32,
    #[command(flatten)]
    threads: Threads,
}

#[derive(serde::Serialize)]
struct Answer {
    position: String,
    depth: u32,
    count: u128,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let (position, depth) = (self.setup.position()?, self.depth);
        let count = self.threads.run(|| perft(&position, depth, &Meter::new()))?;
        context.print(&Answer { position: position.to_string(), depth, count }, || count)?;
        Ok(Exit::Done)
    }
}
