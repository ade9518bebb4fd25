//! Building a game's tables, for users of the library.

use std::path::Path;

use super::Game;
use crate::base::{Progress, Result, Silent, expect_threads};
use crate::engine::{self, Options};

/// Makes a game's tables and all that they rest on, as `knightbreak build` does.
///
/// ```
/// use knightbreak::{Build, Tablebase, Value};
///
/// let folder = tempfile::tempdir()?;
/// Build::new("4x4".parse()?).threads(1).run(&folder)?;
/// assert_eq!(Tablebase::open(&folder)?.probe(&"4x4".parse()?)?, Value::Loss(10));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
#[must_use = "nothing is built until `run`"]
pub struct Build<'a> {
    game: Game,
    options: Options,
    progress: &'a dyn Progress,
}

impl<'a> Build<'a> {
    /// A silent build, with every core and most of the free memory.
    pub fn new(game: Game) -> Self {
        Self { game, options: Options::default(), progress: &Silent }
    }

    /// Uses up to so many threads, from 1 to 1,024.
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = Some(threads);
        self
    }

    /// Caps the resident memory of the whole process, with what it holds when the build starts.
    /// Work that does not fit goes to disk.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.options.memory = Some(bytes);
        self
    }

    /// Tells of its progress, and stops when asked to.
    pub fn progress(self, progress: &'a dyn Progress) -> Self {
        Self { progress, ..self }
    }

    /// Builds into a folder, which it makes if need be. It skips and resumes what it can.
    ///
    /// # Errors
    ///
    /// [`Error::Resources`] at once if the plan does not fit the memory or the disk, and
    /// [`Error::Interrupted`] once the work is saved, if the progress asked for a stop.
    pub fn run(&self, folder: impl AsRef<Path>) -> Result<()> {
        expect_threads(self.options.threads)?;
        let options = Options { held: engine::held_memory(), ..self.options };
        let built = engine::build(folder.as_ref(), &self.game.tables(), &options, self.progress);
        built.map(drop)
    }
}
