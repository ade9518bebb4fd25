//! How long work tells of its progress, and learns that it should stop.

use std::time::{Duration, Instant};

use super::{Error, Result};

/// Hears from long work, on any of its threads. By default each method does nothing.
///
/// Texts are for people, and may change. Only the ratio of a stage's units means anything.
pub trait Progress: Sync {
    /// A stage begins, which has this many units of work, or an unknown number.
    fn begin(&self, _stage: &str, _units: Option<u64>) {}

    /// So many more units of the stage are done.
    fn advance(&self, _units: u64) {}

    /// Says where the stage has got to, in place of what was last said.
    fn detail(&self, _text: &str) {}

    /// Something that the user should know, and that stays on the screen.
    fn notice(&self, _text: &str) {}

    /// Whether the work should stop soon. It then ends with [`Error::Interrupted`].
    fn interrupted(&self) -> bool {
        false
    }

    /// The same as an error, for use with `?`.
    #[doc(hidden)]
    fn go_on(&self) -> Result<()> {
        if self.interrupted() { Err(Error::Interrupted) } else { Ok(()) }
    }
}

/// Shows nothing and never interrupts.
pub struct Silent;

impl Progress for Silent {}

/// A clock for a search: it tells whether so much time has passed since this call.
pub fn deadline(time: Option<Duration>) -> impl Fn() -> bool + Sync {
    let end = time.and_then(|time| Instant::now().checked_add(time));
    move || end.is_some_and(|end| Instant::now() >= end)
}
