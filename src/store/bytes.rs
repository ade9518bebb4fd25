//! The only use of `bincode`: records as bytes, in its standard little-endian varint form.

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

#[cfg(test)]
mod tests {
    #[test]
    fn a_huge_length_is_refused() {
        assert_eq!(super::decode::<Vec<u64>>(&super::encode(&u64::MAX)), None);
    }
}
