//! The vocabulary that all games share, and the traits through which a game plugs in.

mod advice;
mod cpu;
mod error;
mod kernel;
mod lock;
mod progress;
mod rules;
mod tier;
mod value;

pub(crate) use advice::{build_command, build_command_naming, default_folder};
pub use cpu::{Bits, CpuPath, Portable, Task, prefetch};
pub use error::{Error, Result, quoted};
pub use kernel::{Hits, Kernel, Lookup, Post, Seeds, Shard};
pub(crate) use lock::lock;
pub use progress::{Progress, Silent};
pub use rules::{Rules, Side, perft};
pub use tier::{Index, Numbering, Slot, Tier, TierSize, shard_target};
pub use value::{Code, MAX_DISTANCE, Outcome, Score, Value};
