//! Numbers and records as bytes. This is the only use of `bincode`, in its standard varint form.

use bincode::{Decode, Encode, config};

/// The most that a record may take once decoded. Without a limit, a bad length aborts the process.
pub const RECORD_LIMIT: usize = 1 << 28;

/// The record's bytes.
pub fn encode(record: &impl Encode) -> Vec<u8> {
    bincode::encode_to_vec(record, config::standard()).expect("writing to memory cannot fail")
}

/// The record that these bytes hold, if they hold exactly one.
pub fn decode<T: Decode<()>>(bytes: &[u8]) -> Option<T> {
    let config = config::standard().with_limit::<RECORD_LIMIT>();
    let (record, used) = bincode::decode_from_slice(bytes, config).ok()?;
    (used == bytes.len()).then_some(record)
}

/// The little-endian number at this offset, which the caller knows to be within the bytes.
pub fn u32_at(bytes: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|i| bytes[offset + i]))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_huge_length_is_refused() {
        assert_eq!(super::decode::<Vec<u64>>(&super::encode(&u64::MAX)), None);
    }
}
