//! The first bytes of tables, proofs and saved searches. Every version keeps their layout.

use super::bytes::u32_at;
use crate::base::seeded_hash;

/// Follows a magic word of 8 bytes, and tells of the body that comes next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Preamble {
    /// The version of the body's format.
    pub version: u32,
    /// The body's length in bytes.
    pub length: usize,
    /// The body's hash, seeded with the version.
    pub checksum: u64,
}

impl Preamble {
    /// Its size in a file, with the magic word.
    pub const BYTES: usize = 24;

    /// The preamble of a body, which must be shorter than 4 GiB.
    pub fn of(version: u32, body: &[u8]) -> Self {
        Self { version, length: body.len(), checksum: seeded_hash(body, version.into()) }
    }

    /// Its form in a file.
    pub fn to_bytes(self, magic: &[u8; 8]) -> Vec<u8> {
        let numbers = [self.version, self.length as u32].map(u32::to_le_bytes);
        [magic, numbers.as_flattened(), &self.checksum.to_le_bytes()].concat()
    }

    /// Reads it, and leaves the magic word to the caller.
    pub fn read(bytes: &[u8; Self::BYTES]) -> Self {
        let checksum = u64::from_le_bytes(std::array::from_fn(|i| bytes[16 + i]));
        Self { version: u32_at(bytes, 8), length: u32_at(bytes, 12) as usize, checksum }
    }

    /// Whether this is the body that it tells of.
    pub fn fits(self, body: &[u8]) -> bool {
        self == Self::of(self.version, body)
    }
}
