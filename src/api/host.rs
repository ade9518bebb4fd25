//! What an answer needs from the place where it is worked out.

use std::time::Duration;

use serde::Serialize;

use crate::catalog::{TableId, Tablebase};

/// A command for the user to run.
#[derive(Serialize)]
pub struct Build {
    /// Its text.
    pub command: String,
    /// About how much disk its tables take.
    pub bytes: f64,
}

/// The server, or a browser.
pub trait Host {
    /// Its tables.
    fn tablebase(&self) -> &Tablebase;

    /// How to get what is missing of this table and those below it, if any is and can be built.
    fn build(&self, table: TableId) -> Option<Build>;

    /// A clock that tells whether so much time has passed since this call.
    fn deadline(&self, time: Duration) -> Box<dyn Fn() -> bool + Sync>;
}
