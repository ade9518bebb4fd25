//! How a shard lies in its file: a directory, then the **chunks** that it lists.
//!
//! Each plane has a chunk for each of its pages, after one for its model if the coding has one.
//! A chunk's checksum is tied to its place, so a wrong directory fails as wrong bytes do.

use super::BLOCK_SLOTS;
use super::coding::PAGE_BITS;
use crate::base::{hash, seeded_hash};
use crate::game::Slot;

/// A chunk's end and its checksum.
pub const DIRECTORY_ENTRY_BYTES: usize = 8;

/// How a shard's pages are coded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coding {
    /// A page is a block's bytes in a zstd frame. It serves any values, but is slow to probe.
    Frames { wide: bool },
    /// A page of `1 << page_bits` slots is the tokens of [`super::coding`].
    Tokens { page_bits: u32 },
}

impl Coding {
    const FIRST_OF_TOKENS: u8 = 3;

    /// The coding that has this number in a header, if this release knows it.
    pub fn numbered(number: u8) -> Option<Self> {
        match number.checked_sub(Self::FIRST_OF_TOKENS) {
            None => (number > 0).then_some(Self::Frames { wide: number == 2 }),
            Some(nth) => {
                PAGE_BITS.clone().nth(nth.into()).map(|page_bits| Self::Tokens { page_bits })
            }
        }
    }

    /// Its number in a header.
    pub fn number(self) -> u8 {
        match self {
            Self::Frames { wide } => 1 + u8::from(wide),
            Self::Tokens { page_bits } => {
                Self::FIRST_OF_TOKENS + (page_bits - PAGE_BITS.start()) as u8
            }
        }
    }

    /// The slots in a page, as a power of two.
    #[inline(always)]
    pub fn page_bits(self) -> u32 {
        match self {
            Self::Frames { .. } => BLOCK_SLOTS.ilog2(),
            Self::Tokens { page_bits } => page_bits,
        }
    }

    /// The chunks of a plane that come before its pages.
    #[inline(always)]
    pub fn models(self) -> usize {
        matches!(self, Self::Tokens { .. }).into()
    }

    /// The chunks of a plane of so many slots.
    #[inline(always)]
    pub fn chunks(self, slots: usize) -> usize {
        self.models() + ((slots + (1 << self.page_bits()) - 1) >> self.page_bits())
    }
}

/// Makes the checksums of one table's chunks.
#[derive(Clone, Copy)]
pub struct Checksums(u64);

impl Checksums {
    pub fn of_table(name: &str) -> Self {
        Self(hash(name.as_bytes()))
    }

    /// That of the page that starts at this slot.
    #[inline(always)]
    pub fn page(self, first: Slot, bytes: &[u8]) -> u32 {
        seeded_hash(bytes, self.0 ^ (first.index << 4 | first.plane as u64)) as u32
    }

    /// That of the `nth` chunk of the plane of a shard that starts at this slot.
    pub fn chunk(self, coding: Coding, first: Slot, nth: usize, bytes: &[u8]) -> u32 {
        let start_of =
            |page| Slot { index: first.index + ((page as u64) << coding.page_bits()), ..first };
        match nth.checked_sub(coding.models()) {
            Some(page) => self.page(start_of(page), bytes),
            None => self.model(first, bytes),
        }
    }

    /// That of the model whose pages start at this slot.
    pub fn model(self, first: Slot, bytes: &[u8]) -> u32 {
        Self(!self.0).page(first, bytes)
    }
}
