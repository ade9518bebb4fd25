//! The start of a table's file: a fixed preamble, then the header record.

use std::sync::Arc;

use bincode::{Decode, Encode};

use super::{Preamble, Summary, bytes};

const MAGIC: &[u8; 8] = b"KNIGHTBT";
const MOST_PLANES: usize = 16;

/// All that a table says of itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Header {
    /// The tier's name, which guards against a renamed file.
    pub name: String,
    /// The digest and the counts. It has a list for each plane.
    pub summary: Summary,
    /// The shards, in the order of their slots and of their bytes.
    pub shards: Vec<ShardRecord>,
    /// What the tier's index needs, and could not soon work out. Version 2 adds it, and a table
    /// that has none is written in version 1, which more releases can read.
    pub directory: Arc<[u8]>,
}

/// One shard of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub struct ShardRecord {
    /// Its slots in each plane.
    pub slots: u32,
    /// The number of its coding.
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
    /// The longest directory, which leaves room for the rest of the record.
    pub const MOST_DIRECTORY_BYTES: usize = bytes::RECORD_LIMIT / 8 * 7;

    /// The preamble and the record.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (version, record) = match *self.directory {
            [] => (1, bytes::encode(&(&self.name, &self.summary, &self.shards))),
            _ => (2, bytes::encode(self)),
        };
        [Preamble::of(version, &record).to_bytes(MAGIC), record].concat()
    }

    /// Reads the preamble, if it can be that of a table.
    pub(super) fn preamble(start: &[u8; Preamble::BYTES]) -> Result<Preamble, Refusal> {
        if !start.starts_with(MAGIC) {
            return Err(Refusal::Damaged("it does not start like a table"));
        }
        let preamble = Preamble::read(start);
        let fits = preamble.length <= bytes::RECORD_LIMIT;
        fits.then_some(preamble).ok_or(Refusal::Damaged("its header is too long"))
    }

    /// Checks and reads the record that follows the preamble.
    pub(super) fn read(preamble: Preamble, record: &[u8]) -> Result<Self, Refusal> {
        if !preamble.fits(record) {
            return Err(Refusal::Damaged("its header fails its checksum"));
        }
        let header = match preamble.version {
            1 => bytes::decode(record).map(|(name, summary, shards)| Self {
                name,
                summary,
                shards,
                ..Self::default()
            }),
            2 => bytes::decode::<Self>(record),
            version => return Err(Refusal::NewerVersion(version)),
        };
        header
            .filter(|header| (1..=MOST_PLANES).contains(&header.summary.planes.len()))
            .ok_or(Refusal::Damaged("its header cannot be decoded"))
    }
}
