//! Blocks: the unit of compression and of checksums.

use std::io;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};
use zstd::bulk::{Compressor, Decompressor};
use zstd::zstd_safe::{CParameter, Strategy};

use crate::base::Code;
use crate::game::Slot;

/// A zstd frame of one byte for each slot.
pub const NARROW: u8 = 1;
/// A zstd frame of every slot's low byte, then every slot's high byte.
pub const WIDE: u8 = 2;

/// Ties a block's bytes to its place, so that a block from elsewhere fails too.
pub fn checksum(table_name: &str, first: Slot, packed: &[u8]) -> u32 {
    let seed = xxh3_64(table_name.as_bytes()) ^ (first.index << 4 | first.plane as u64);
    xxh3_64_with_seed(packed, seed) as u32
}

/// The unpacked values of one block.
#[derive(Clone, Default)]
pub struct Block {
    bytes: Vec<u8>,
    slots: usize,
}

impl Block {
    /// The value at this offset.
    #[inline(always)]
    pub fn get(&self, offset: usize) -> Code {
        let high = self.bytes.get(self.slots + offset).copied().unwrap_or(0);
        Code(u16::from_le_bytes([self.bytes[offset], high]))
    }

    /// Every value, in order.
    pub fn codes(&self) -> impl Iterator<Item = Code> {
        (0..self.slots).map(|offset| self.get(offset))
    }

    /// Copies values from this offset, as bytes that stop at 255, and gives their number.
    pub fn copy_saturated(&self, offset: usize, out: &mut [u8]) -> usize {
        let (low, high) = self.bytes.split_at(self.slots);
        let count = out.len().min(self.slots - offset);
        out[..count].copy_from_slice(&low[offset..][..count]);
        for (byte, &high) in out.iter_mut().zip(high.iter().skip(offset)) {
            *byte = if high == 0 { *byte } else { u8::MAX };
        }
        count
    }
}

/// A reusable compressor.
pub struct Packer {
    zstd: Compressor<'static>,
    plain: Vec<u8>,
    packed: Vec<u8>,
}

impl Packer {
    /// A compressor for a table of so many entries.
    pub fn new(entries: u64) -> io::Result<Self> {
        let mut zstd = Compressor::new(1)?;
        // The optimal parser is five times as slow, which only a small table does not notice.
        let strategy = if entries <= 1 << 20 { Strategy::ZSTD_btopt } else { Strategy::ZSTD_lazy };
        zstd.set_parameter(CParameter::Strategy(strategy))?;
        zstd.set_parameter(CParameter::SearchLog(1))?;
        zstd.set_parameter(CParameter::TargetLength(16))?;
        // Values have so few kinds that short matches cost more than the literals they replace.
        zstd.set_parameter(CParameter::MinMatch(7))?;
        zstd.include_contentsize(false)?;
        Ok(Self { zstd, plain: Vec::new(), packed: Vec::new() })
    }

    pub(super) fn pack(&mut self, codes: &[Code], coding: u8) -> io::Result<&[u8]> {
        self.plain.clear();
        self.plain.extend(codes.iter().map(|code| code.0 as u8));
        if coding == WIDE {
            self.plain.extend(codes.iter().map(|code| (code.0 >> 8) as u8));
        }
        self.packed.clear();
        self.packed.reserve(zstd::zstd_safe::compress_bound(self.plain.len()));
        self.zstd.compress_to_buffer(&self.plain, &mut self.packed)?;
        Ok(&self.packed)
    }
}

/// A reusable decompressor, with a buffer for tables that are read and not mapped.
#[derive(Default)]
pub struct Unpacker {
    pub(super) zstd: Decompressor<'static>,
    pub(super) buffer: Vec<u8>,
}

/// Fills the block, and tells whether the frame held exactly that many slots.
pub fn unpack(
    zstd: &mut Decompressor<'_>,
    packed: &[u8],
    coding: u8,
    slots: usize,
    block: &mut Block,
) -> bool {
    let length = if coding == WIDE { 2 * slots } else { slots };
    block.slots = slots;
    block.bytes.reserve_exact(length.saturating_sub(block.bytes.len()));
    block.bytes.resize(length, 0);
    zstd.decompress_to_buffer(packed, block.bytes.as_mut_slice()).is_ok_and(|got| got == length)
}
