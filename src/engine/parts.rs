//! What a method outside this folder is built from.

pub use super::budget::{Budget, MIB, Needs};
pub use super::cluster::gather;
pub use super::exchange::Port;
pub use super::gaps::{GapList, numbers};
pub use super::job::Job;
pub use super::lower::{Lookup, LowerTables, open_below, unpack};
pub use super::machine::return_free_memory;
pub use super::parked::{Parked, Spillable};
pub use super::records::{RecordStore, Records};
pub use super::run::Run;
pub use super::shard::{Saver, ShardState, Step, Tag};
pub use super::writer::{Layout, write_table};
