//! What everything else stands on: values, errors, progress and the choice of vector instructions.
//!
//! Nothing here knows of any game.

mod advice;
mod cpu;
mod drafts;
mod error;
mod files;
mod lock;
mod masks;
mod mistake;
mod numbers;
mod progress;
mod signals;
mod value;
mod workers;

pub(crate) use advice::{build_command, default_folder, folder_option};
pub use cpu::{AnyBits, Bits, CpuPath, Portable, Task, prefetch};
pub(crate) use drafts::{Listed, create_draft, remove_drafts};
pub use error::{Error, Result, quoted};
pub(crate) use files::{is_unsupported, names_in, open_plain, sync_and_close};
pub(crate) use lock::lock;
pub use masks::Masks;
pub use mistake::{ErrorData, Mistake};
pub use numbers::{Bytes, Seconds, grouped};
pub use progress::{Progress, Silent};
pub(crate) use signals::is_ignored;
pub use value::{Code, MAX_DISTANCE, Outcome, Score, Value};
pub(crate) use workers::{
    MOST_THREADS, expect_threads, on_threads, parallelism, pool_of, share, threads_refused,
    useful_threads,
};

/// The memory of the program itself. MPI's libraries are loaded even if they are not used.
pub(crate) const PROCESS_BYTES: u64 = if cfg!(feature = "mpi") { 14 << 20 } else { 11 << 20 };
