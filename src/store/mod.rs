//! The table format: write, map, check. `docs/format.md` gives it byte by byte.

mod block;
mod bytes;
mod header;
mod preamble;
mod reader;
mod record;
mod summary;
mod table;
mod writer;

use std::path::{Path, PathBuf};

pub use block::{Block, Packer, Unpacker};
pub use bytes::{decode, encode};
pub use header::{BLOCK_SLOTS, Header, ShardRecord};
pub use preamble::Preamble;
pub use reader::Reader;
pub use record::{read_record, write_record};
pub use summary::{Summary, Tally};
pub use table::{Access, Place, Table};
pub use writer::{AtomicFile, PackedShard, pack_shard};

/// The ending of a table's file name.
pub const EXTENSION: &str = "kbt";

/// Where the table of this name lives.
pub fn table_path(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.{EXTENSION}"))
}
