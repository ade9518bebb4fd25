//! XXH3, the hash of all checksums and fingerprints.

/// The hash of bytes that come piece by piece.
pub type Hasher = twox_hash::XxHash3_64;

/// The hash with a seed of 0.
pub fn hash(bytes: &[u8]) -> u64 {
    Hasher::oneshot(bytes)
}

/// The hash with a seed.
#[inline(always)]
pub fn seeded_hash(bytes: &[u8], seed: u64) -> u64 {
    Hasher::oneshot_with_seed(seed, bytes)
}
