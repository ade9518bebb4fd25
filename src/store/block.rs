//! Blocks: the unit in which values are unpacked in bulk, whatever their coding.

use crate::base::Code;

/// The slots in a block. A shard's last block in each plane may have fewer.
pub const BLOCK_SLOTS: usize = 4096;

/// The unpacked values of one block.
#[derive(Clone, Default)]
pub struct Block {
    /// Every slot's low byte, and then, unless all are zero, every slot's high byte.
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

    /// Appends every value to a list, faster than [`Block::codes`] would.
    pub fn append_to(&self, codes: &mut Vec<Code>) {
        let (low, high) = self.bytes.split_at(self.slots);
        if high.is_empty() {
            codes.extend(low.iter().map(|&low| Code(low.into())));
        } else {
            codes.extend(low.iter().zip(high).map(|(&a, &b)| Code(u16::from_le_bytes([a, b]))));
        }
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

    /// Makes this a block of so many slots, and gives its bytes to fill.
    pub(super) fn reset(&mut self, slots: usize, wide: bool) -> &mut [u8] {
        let length = if wide { 2 * slots } else { slots };
        self.slots = slots;
        self.bytes.reserve_exact(length.saturating_sub(self.bytes.len()));
        self.bytes.resize(length, 0);
        &mut self.bytes
    }

    /// Makes this the block of these values, with their high bytes if `wide`, and gives its bytes.
    pub(super) fn set(&mut self, codes: &[Code], wide: bool) -> &[u8] {
        let (low, high) = self.reset(codes.len(), wide).split_at_mut(codes.len());
        low.iter_mut().zip(codes).for_each(|(byte, code)| *byte = code.0 as u8);
        high.iter_mut().zip(codes).for_each(|(byte, code)| *byte = (code.0 >> 8) as u8);
        &self.bytes
    }
}
