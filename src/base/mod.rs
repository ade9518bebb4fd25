//! What everything else stands on: values, errors, progress and the choice of vector instructions.
//!
//! Nothing here knows of any game.

mod advice;
mod cpu;
#[cfg(feature = "building")]
mod drafts;
mod error;
mod error_data;
mod files;
mod hash;
mod lock;
mod masks;
pub(crate) mod memory;
mod numbers;
mod progress;
mod shuffle;
#[cfg(feature = "building")]
mod signals;
#[cfg(feature = "building")]
mod syncing;
mod value;
mod vector;
mod workers;

pub(crate) use advice::{build_command, default_folder, folder_option};
pub use cpu::{AnyBits, Bits, CpuPath, Portable, Task, prefetch};
#[cfg(feature = "building")]
pub(crate) use drafts::{Listed, create_draft, remove_drafts};
pub use error::{Error, Result, quoted};
pub use error_data::ErrorData;
pub(crate) use files::{names_in, open_plain, read_from};
pub use hash::{Hasher, hash, seeded_hash};
pub(crate) use lock::lock;
pub use masks::Masks;
pub use numbers::{Bytes, Seconds, grouped};
pub use progress::{Progress, Silent, deadline};
pub use shuffle::Shuffle;
#[cfg(feature = "building")]
pub(crate) use signals::is_ignored;
#[cfg(feature = "building")]
pub(crate) use syncing::{is_unsupported, sync_and_close};
pub use value::{Code, MAX_DISTANCE, Outcome, Score, Value, Wdl};
pub use vector::{BitVector, ones};
#[cfg(feature = "building")]
pub(crate) use workers::pool_of;
pub(crate) use workers::{
    MOST_THREADS, expect_threads, on_each_thread, on_threads, parallelism, share, threads_refused,
    useful_threads,
};

/// The memory of the program itself. MPI's libraries are loaded even if they are not used.
pub(crate) const PROCESS_BYTES: u64 = if cfg!(feature = "mpi") { 14 << 20 } else { 11 << 20 };
