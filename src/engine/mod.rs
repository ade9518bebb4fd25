//! The retrograde engine: one for threads, disks and machines. `docs/design.md` gives the outline.
//!
//! A tier is cut into shards, which go through numbered steps and tell each other what they find in
//! batches. The files of this folder plan the work, share out memory, carry the batches, spill,
//! save and write. What a step does is up to a [`Method`]. Those that serve several games are
//! here, and one that is a single game's own is in that game's folder, built from [`parts`].

mod budget;
mod build;
mod checkpoint;
mod cluster;
pub mod counters;
mod exchange;
mod forecast;
mod gaps;
mod job;
mod kinds;
pub mod lanes;
mod lower;
mod machine;
mod method;
#[cfg(feature = "mpi")]
mod mpi;
mod parked;
pub(crate) mod parts;
mod plan;
mod records;
mod run;
mod shard;
mod solvable;
mod solver;
mod spill;
mod squeezed;
mod workspace;
mod writer;

pub use budget::Means;
pub use build::{Built, Options, build, build_together};
pub use cluster::{Alone, Cluster};
pub use forecast::{DISK_RATE, Forecast, LINK_RATE, pace};
pub use job::Effort;
pub use kinds::in_best_kind;
pub use machine::{cap_or, default_memory, held_memory};
pub use method::Method;
pub use plan::{Estimate, Plan, PlannedTable};
pub use solvable::{AnyTier, Solvable, Target, with_all_below};
pub use solver::Solver;
pub use workspace::hold_locks;
pub(crate) use workspace::{Workspace, scratch_path};

#[cfg(feature = "mpi")]
pub use self::mpi::Mpi;
