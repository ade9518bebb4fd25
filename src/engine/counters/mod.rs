//! The method of counters.

pub(super) mod any_kernel;
pub(super) mod counts;
mod generic;
mod kernel;

pub use any_kernel::AnyKernel;
pub use generic::{GenericKernel, Unmoves};
pub use kernel::{Costs, Hits, Kernel, Lookup, Post, Seeds, Shard, shard_target};
