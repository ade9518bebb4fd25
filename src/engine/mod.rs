//! The retrograde engine: one for threads, disks and machines. `docs/design.md` gives the outline.

mod assemble;
mod below;
mod budget;
mod build;
mod checkpoint;
mod cluster;
mod counters;
mod depot;
mod gaps;
mod graph;
mod machine;
#[cfg(feature = "mpi")]
mod mpi;
mod ordered_set;
mod outbox;
mod parted;
mod plan;
mod shard;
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
pub use machine::{Bytes, default_memory};
pub use plan::{Plan, PlannedTable};
pub use solver::Effort;
