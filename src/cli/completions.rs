//! `completions`: a script that lets a shell complete commands and options.

use clap_complete::Shell;

use super::{Context, Exit};
use crate::base::Result;

/// Print a script that lets your shell complete commands and options
#[derive(clap::Args)]
pub struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub fn run(self, context: &Context, mut commands: clap::Command) -> Result<Exit> {
        // Into memory first, since the generator panics if a write fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut commands, "knightbreak", &mut script);
        let script = String::from_utf8_lossy(&script);
        let json = serde_json::json!({ "shell": self.shell.to_string(), "script": script });
        context.print(&json, || script.trim_end())?;
        Ok(Exit::Done)
    }
}
