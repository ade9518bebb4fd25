//! The table format: write, map, check. `docs/format.md` gives it byte by byte.
//!
//! A table is a header and **shards**, each of which is packed alone, on any rank. A shard cuts its
//! planes into **pages**, each with a checksum. A probe picks one value out of a page. Work in bulk
//! takes **blocks** of 4,096 values, of which a page holds one or more.

#[cfg(feature = "building")]
mod atomic_file;
mod block;
mod bytes;
mod checking;
mod coding;
mod folder;
#[cfg(feature = "building")]
mod guarded_map;
mod header;
#[cfg(feature = "building")]
mod packer;
mod pages;
mod preamble;
mod reader;
#[cfg(feature = "building")]
mod recode;
#[cfg(feature = "building")]
mod record;
mod shard;
mod source;
mod summary;
mod table;
#[cfg(test)]
mod tests;

#[cfg(feature = "building")]
pub use atomic_file::AtomicFile;
pub use block::{BLOCK_SLOTS, Block};
pub use bytes::{decode, encode};
pub use folder::{Access, EXTENSION, Folder, Storage, table_path};
pub use header::{Header, ShardRecord};
#[cfg(feature = "building")]
pub use packer::{PackedShard, Packer, pack_shard};
pub use pages::Unpacker;
pub use preamble::Preamble;
pub use reader::Reader;
#[cfg(feature = "building")]
pub use recode::recode;
#[cfg(feature = "building")]
pub use record::{read_record, write_record};
pub use source::hold_open_files;
pub use summary::{Summary, Tally};
pub use table::{Place, Table};
