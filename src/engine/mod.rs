//! The retrograde engine: one for threads, disks and machines. `docs/design.md` gives the outline.

mod assemble;
mod below;
mod budget;
mod build;
mod checkpoint;
mod cluster;
pub mod counters;
mod depot;
mod gaps;
mod machine;
#[cfg(feature = "mpi")]
mod mpi;
mod ordered_set;
mod outbox;
mod parted;
mod plan;
mod shard;
mod solvable;
mod solver;
mod spill;
mod squeezed;
#[cfg(test)]
mod tests;
mod worker;
mod workspace;

#[cfg(feature = "mpi")]
pub use self::mpi::Mpi;
pub use build::{Built, Options, build, build_together};
pub use cluster::{Alone, Cluster};
pub use machine::default_memory;
pub use plan::{Plan, PlannedTable};
pub use solvable::{AnyTier, Solvable, Target, with_all_below};
pub use solver::Effort;
pub(crate) use workspace::{Workspace, scratch_path};
