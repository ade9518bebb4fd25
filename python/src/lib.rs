//! `knightbreak._native`, the private part of the Python package. `_native.pyi` describes it.
//!
//! It deals in texts, numbers and bytes. The Python files make arrays of them, check types, and
//! run each long call on a thread, so that the main one hears Ctrl-C.

mod boards;
mod encoding;
mod error;
mod fork;
mod position;
mod puzzles;
mod rows;
mod sample;
mod search;
mod tablebase;
mod watch;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io::Write;
    use std::path::PathBuf;

    use knightbreak::Build;
    use knightbreak::unstable::python as inside;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::boards::{Boards, Playouts};
    #[pymodule_export]
    use crate::encoding::Encoding;
    use crate::error::Raised;
    #[pymodule_export]
    use crate::position::Position;
    #[pymodule_export]
    use crate::search::solve;
    #[pymodule_export]
    use crate::tablebase::Tablebase;
    #[pymodule_export]
    use crate::watch::Watch;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MOST_THREADS: usize = inside::MOST_THREADS;
    #[pymodule_export]
    const MOST_TURNS: u32 = inside::MOST_TURNS;

    #[pymodule_init]
    fn init(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        Ok(crate::fork::prepare()?)
    }

    #[pyfunction]
    fn build(
        py: Python<'_>,
        game: &str,
        folder: PathBuf,
        threads: Option<usize>,
        memory: Option<u64>,
        watch: &Watch,
    ) -> Result<(), Raised> {
        let build = Build::new(game.parse::<knightbreak::Game>()?).progress(watch);
        let build = threads.into_iter().fold(build, Build::threads);
        let build = memory.into_iter().fold(build, Build::memory);
        Ok(py.detach(|| build.run(folder))?)
    }

    #[pyfunction]
    fn run_command(py: Python<'_>, args: Vec<OsString>) -> u8 {
        let code = py.detach(|| inside::run_command(&args));
        // Only a Rust program does this by itself as it ends.
        std::io::stdout().flush().ok();
        code
    }

    #[pyfunction]
    fn default_folder() -> PathBuf {
        inside::default_folder()
    }

    #[pyfunction]
    fn default_memory() -> u64 {
        inside::default_memory()
    }

    #[pyfunction]
    fn default_threads() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    #[pyfunction]
    fn read_size(text: &str) -> Result<u64, Raised> {
        Ok(inside::read_size(text)?)
    }

    #[pyfunction]
    fn read_range(text: &str) -> Result<(u32, u32), Raised> {
        Ok(inside::read_range(text)?.into_inner())
    }
}
