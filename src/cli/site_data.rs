//! `site-data`: the step of `scripts/site.sh` that needs the tables.

use std::path::PathBuf;

use super::meter::Meter;
use super::{Context, Exit};
use crate::base::Result;
use crate::web::write_site_data;

/// Write the data of a static site into a folder, and print the list of it
#[derive(clap::Args)]
pub struct Args {
    /// A folder that exists
    folder: PathBuf,
    /// Games that have been built
    #[arg(required = true)]
    games: Vec<String>,
    /// Another file for the site to have
    #[arg(long, value_name = "FILE")]
    with: Vec<PathBuf>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Exit> {
        let games = self.games.iter().map(|name| name.parse()).collect::<Result<Vec<_>>>()?;
        let tablebase = context.tablebase()?;
        let files = write_site_data(&tablebase, &games, &self.with, &self.folder, &Meter::new())?;
        context.print(&files, || format!("{} files are written", files.len()))?;
        Ok(Exit::Done)
    }
}
