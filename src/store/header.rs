//! The start of a table's file: a fixed preamble, then the header record.

use bincode::{Decode, Encode};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Summary, bytes};

const MAGIC: &[u8; 8] = b"KNIGHTBT";
const VERSION: u32 = 1;
const MOST_PLANES: usize = 16;

/// Magic, version, the record's length and its checksum. Every version keeps this layout.
pub const PREAMBLE_BYTES: usize = 24;
/// The slots in a block. A shard's last block in each plane may have fewer.
pub const BLOCK_SLOTS: usize = 4096;

/// All that a table says of itself.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Header {
    /// The tier's name, which guards against a renamed file.
    pub name: String,
    /// The digest and the counts. It has a list for each plane.
    pub summary: Summary,
    /// The shards, in the order of their slots and of their bytes.
    pub shards: Vec<ShardRecord>,
}

/// One shard of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct ShardRecord {
    /// Its slots in each plane.
    pub slots: u32,
    /// How its blocks are coded.
    pub coding: u8,
    /// Its length in the file.
    pub bytes: u32,
}

/// Why a header cannot be used.
pub enum Refusal {
    Damaged(&'static str),
    NewerVersion(u32),
}

impl Header {
    /// The preamble and the record.
    pub fn to_bytes(&self) -> Vec<u8> {
        let record = bytes::encode(self);
        let checksum = xxh3_64_with_seed(&record, VERSION.into());
        let length = record.len() as u32;
        [
            &MAGIC[..],
            &VERSION.to_le_bytes(),
            &length.to_le_bytes(),
            &checksum.to_le_bytes(),
            &record,
        ]
        .concat()
    }

    /// The length of the record that follows this preamble.
    pub(super) fn record_length(preamble: &[u8; PREAMBLE_BYTES]) -> Result<usize, Refusal> {
        if !preamble.starts_with(MAGIC) {
            return Err(Refusal::Damaged("it does not start like a table"));
        }
        let length = u32_at(preamble, 12) as usize;
        let fits = length <= bytes::RECORD_LIMIT;
        fits.then_some(length).ok_or(Refusal::Damaged("its header is too long"))
    }

    /// Checks and reads a header. The checksum comes too, since it identifies the table.
    pub(super) fn read(
        preamble: &[u8; PREAMBLE_BYTES],
        record: &[u8],
    ) -> Result<(Self, u64), Refusal> {
        let version = u32_at(preamble, 8);
        let checksum = xxh3_64_with_seed(record, version.into());
        if preamble[16..] != checksum.to_le_bytes() {
            return Err(Refusal::Damaged("its header fails its checksum"));
        }
        if version != VERSION {
            return Err(Refusal::NewerVersion(version));
        }
        bytes::decode::<Self>(record)
            .filter(|header| (1..=MOST_PLANES).contains(&header.summary.planes.len()))
            .map(|header| (header, checksum))
            .ok_or(Refusal::Damaged("its header cannot be decoded"))
    }
}

/// The little-endian number at this offset, which the caller knows to be within the bytes.
pub fn u32_at(bytes: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|i| bytes[offset + i]))
}
