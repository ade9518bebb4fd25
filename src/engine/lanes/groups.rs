//! Rows of settled positions as bytes, for messages and logs.
//!
//! Most rows have few lanes, so a row keeps only its bytes that are not zero, after its place and a
//! mask that tells which they are. The rows of one tile form a **group**, which starts with the
//! number of its block and its count of rows.

use super::tile::{TileRows, Transposer};
use super::vector::{LANES, Lanes};
use crate::base::{AnyBits, BitVector, Bits};

const HEADING: usize = 5;
const ROW_HEADING: usize = 5;
const LONGEST_ROW: usize = ROW_HEADING + LANES / 8;
/// Rows are moved as whole words, so a record ends in this much that no row needs.
pub const PADDING: [u8; LONGEST_ROW + 8] = [0; _];

const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// Appends a group, unless it has no rows.
#[inline(always)]
pub fn write_group(bits: AnyBits, block: u32, rows: &TileRows, out: &mut Vec<u8>) {
    let Some(last) = rows.iter().len().checked_sub(1) else { return };
    out.extend_from_slice(&block.to_le_bytes());
    out.push(last as u8);
    let mut end = out.len();
    out.resize(end + LONGEST_ROW * (last + 1) + PADDING.len(), 0);
    for (place, lanes) in rows.iter() {
        end += write_row(bits, place as u8, lanes, out[end..].first_chunk_mut().expect("resized"));
    }
    out.truncate(end);
}

/// Writes a row with a byte of the caller's choice, and gives its length.
#[inline(always)]
pub fn write_row(bits: AnyBits, place: u8, lanes: Lanes, out: &mut [u8; PADDING.len()]) -> usize {
    let mask = match bits.masks() {
        Some(masks) => {
            let (mask, kept) = masks.close_up(lanes.0);
            out[ROW_HEADING..LONGEST_ROW].copy_from_slice(&kept);
            mask
        }
        None => write_by_words(bits, lanes, out),
    };
    out[0] = place;
    out[1..ROW_HEADING].copy_from_slice(&mask.to_le_bytes());
    ROW_HEADING + mask.count_ones() as usize
}

/// Writes a row's bytes behind its heading, and gives its mask.
#[inline(always)]
fn write_by_words(bits: AnyBits, lanes: Lanes, out: &mut [u8; PADDING.len()]) -> u32 {
    let (mut mask, mut len) = (0, 0);
    for (nth, &word) in lanes.0.iter().enumerate() {
        let in_use = (((word & (0x7f * LOW_BITS)) + 0x7f * LOW_BITS) | word) >> 7 & LOW_BITS;
        let kept =
            if bits.are_native() { bits.extract(word, in_use * 0xff) } else { close_up(word) };
        out[ROW_HEADING + len % 32..][..8].copy_from_slice(&kept.to_le_bytes());
        len += in_use.count_ones() as usize;
        mask |= ((in_use.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32) << (8 * nth);
    }
    mask
}

/// Reads a row from padded bytes, and moves past it.
#[inline(always)]
pub fn read_row(bits: AnyBits, bytes: &mut &[u8]) -> (u8, Lanes) {
    let row: &[u8; PADDING.len()] = bytes.first_chunk().expect("a record is padded");
    let mask = u32::from_le_bytes([row[1], row[2], row[3], row[4]]);
    *bytes = &bytes[ROW_HEADING + mask.count_ones() as usize..];
    let lanes = match bits.masks() {
        Some(masks) => {
            BitVector(masks.open_out(mask, *row[ROW_HEADING..].first_chunk().expect("it fits")))
        }
        None => read_by_words(bits, mask, row),
    };
    (row[0], lanes)
}

#[inline(always)]
fn read_by_words(bits: AnyBits, mask: u32, row: &[u8; PADDING.len()]) -> Lanes {
    let mut lanes = Lanes::NONE;
    for (nth, word) in lanes.0.iter_mut().enumerate() {
        let before = (mask & ((1 << (8 * nth)) - 1)).count_ones() as usize;
        let kept = u64::from_le_bytes(*row[ROW_HEADING + before..].first_chunk().expect("it fits"));
        let in_use = u64::from((mask >> (8 * nth)) as u8);
        *word = match bits.are_native() {
            true => bits.deposit(kept, bits.deposit(in_use, LOW_BITS) * 0xff),
            false => open_out(kept, in_use),
        };
    }
    lanes
}

#[inline(always)]
fn close_up(word: u64) -> u64 {
    let close = |kept: u64, byte: u8| if byte == 0 { kept } else { kept << 8 | u64::from(byte) };
    word.to_be_bytes().into_iter().fold(0, close)
}

#[inline(always)]
fn open_out(mut kept: u64, in_use: u64) -> u64 {
    let mut word = 0;
    for byte in 0..8 {
        let used = in_use >> byte & 1;
        word |= (kept & (used * 0xff)) << (8 * byte);
        kept >>= 8 * used;
    }
    word
}

/// Reads the groups of a padded record.
pub struct Groups<'a> {
    bytes: &'a [u8],
    /// The rows of the present group that have not been read.
    rows_left: usize,
}

impl<'a> Groups<'a> {
    pub fn new(record: &'a [u8]) -> Self {
        Self { bytes: record, rows_left: 0 }
    }

    /// Starts the next group, once all rows of the last have been read, and gives its block.
    #[inline(always)]
    pub fn next_block(&mut self) -> Option<u32> {
        if self.bytes.len() <= PADDING.len() {
            return None;
        }
        let (&[a, b, c, d, last], rest) = self.bytes.split_first_chunk::<HEADING>()?;
        (self.bytes, self.rows_left) = (rest, usize::from(last) + 1);
        Some(u32::from_le_bytes([a, b, c, d]))
    }

    #[inline(always)]
    pub fn next_row(&mut self, bits: AnyBits) -> Option<(usize, Lanes)> {
        self.rows_left = self.rows_left.checked_sub(1)?;
        let (place, lanes) = read_row(bits, &mut self.bytes);
        Some((place.into(), lanes))
    }

    /// Reads the rest of the group, and gives its columns.
    #[inline(always)]
    pub fn transpose(&mut self, bits: AnyBits, transposer: &mut Transposer, out: &mut TileRows) {
        while let Some((place, lanes)) = self.next_row(bits) {
            transposer.put(place, lanes);
        }
        transposer.finish(bits, out);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::CpuPath;

    #[test]
    fn every_path_reads_what_any_path_wrote() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut rows = TileRows::new();
        rows.fill((0..LANES).map(|place| {
            let mut lanes = Lanes::NONE;
            (0..=place * place / 20).for_each(|_| lanes.insert(random.usize(..LANES)));
            (place, lanes)
        }));
        for writer in CpuPath::available() {
            let mut record = Vec::new();
            writer.call(|bits| {
                [7, 1 << 30].map(|block| write_group(bits, block, &rows, &mut record))
            });
            record.extend(PADDING);
            for reader in CpuPath::available() {
                let mut groups = Groups::new(&record);
                for block in [7, 1 << 30] {
                    assert_eq!(groups.next_block(), Some(block));
                    let read = std::iter::from_fn(|| reader.call(|bits| groups.next_row(bits)));
                    assert!(read.eq(rows.iter()));
                }
                assert_eq!(groups.next_block(), None);
            }
        }
    }
}
