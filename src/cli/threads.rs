//! The option `--threads`, for commands that work on a pool of threads.

use crate::base::{MOST_THREADS, Result, on_threads, parallelism, useful_threads};

/// How many threads to use.
#[derive(clap::Args)]
pub struct Threads {
    /// The most threads; no more than four for each core are started [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS as i64))]
    threads: Option<u16>,
}

impl Threads {
    /// The number that was asked for, if any.
    pub fn asked(&self) -> Option<usize> {
        self.threads.map(usize::from)
    }

    /// The number to start: by default, that of the cores.
    pub fn count(&self) -> usize {
        self.asked().map_or_else(parallelism, useful_threads)
    }

    /// Runs the work on a pool of that size.
    pub fn run<R: Send>(&self, work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
        on_threads(self.asked(), work)
    }
}
