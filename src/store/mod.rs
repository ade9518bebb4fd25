//! The table format: write, map, check. `docs/format.md` gives it byte by byte.
//!
//! A table is a header and **shards**, each of which is packed alone, on any rank. A shard cuts its
//! planes into **pages**, each with a checksum. A probe picks one value out of a page. Work in bulk
//! takes **blocks** of 4,096 values, of which a page holds one or more.

mod atomic_file;
mod block;
mod bytes;
mod checking;
mod coding;
mod guarded_map;
mod header;
mod packer;
mod pages;
mod preamble;
mod reader;
mod recode;
mod record;
mod shard;
mod source;
mod summary;
mod table;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub use atomic_file::AtomicFile;
pub use block::{BLOCK_SLOTS, Block};
pub use bytes::{decode, encode};
pub use header::{Header, ShardRecord};
pub use packer::{PackedShard, Packer, pack_shard};
pub use pages::Unpacker;
pub use preamble::Preamble;
pub use reader::Reader;
pub use recode::recode;
pub use record::{read_record, write_record};
pub use source::{Access, hold_open_files};
pub use summary::{Summary, Tally};
pub use table::{Place, Table};

/// The ending of a table's file name.
pub const EXTENSION: &str = "kbt";

/// Where the table of this name lives.
pub fn table_path(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.{EXTENSION}"))
}
