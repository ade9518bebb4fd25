//! The start of a page, which says where its strips begin.

use super::bits::{BitReader, BitWriter, low_bits, word_at};

/// The fewest and the most slots in a page, as powers of two.
pub const PAGE_BITS: std::ops::RangeInclusive<u32> = 12..=15;

const COUNT_BITS: u32 = 10;
const WIDTH_BITS: u32 = 4;
const LEAST_BITS: u32 = 14;
const FIXED_BITS: usize = (COUNT_BITS + 2 * WIDTH_BITS + LEAST_BITS) as usize;

/// Where a strip begins: at which slot of its page, and at which bit after the page's list.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct StripStart {
    pub slot: usize,
    pub bit: usize,
}

/// A page's list of strips, and its tokens.
pub struct Page<'a> {
    bytes: &'a [u8],
    /// The strips that the list has, which are all but the last.
    listed: usize,
    /// The widths of a strip's two numbers.
    widths: [u32; 2],
    /// What is added to each of them.
    least: StripStart,
    /// The bits of the tokens.
    pub tokens: &'a [u8],
}

impl<'a> Page<'a> {
    /// Writes the list for strips that begin at these places.
    pub fn list<'b>(
        starts: &[StripStart],
        strip_tokens: usize,
        buffer: &'b mut Vec<u8>,
    ) -> &'b [u8] {
        let slots = starts.windows(2).map(|two| two[1].slot - two[0].slot - strip_tokens);
        let bits = starts.windows(2).map(|two| two[1].bit - two[0].bit);
        let least_bits = bits.clone().min().unwrap_or(0);
        let bits = bits.map(|bits| bits - least_bits);
        let widths = [slots.clone().max(), bits.clone().max()]
            .map(|most| usize::BITS - most.unwrap_or(0).leading_zeros());

        let mut out = BitWriter::new(buffer, FIXED_BITS + 32 * starts.len());
        out.write(starts.len() as u64 - 1, COUNT_BITS);
        widths.into_iter().for_each(|width| out.write(width.into(), WIDTH_BITS));
        out.write(least_bits as u64, LEAST_BITS);
        for (slots, bits) in slots.zip(bits) {
            out.write((slots | bits << widths[0]) as u64, widths[0] + widths[1]);
        }
        out.finish()
    }

    /// Reads the start of a page, unless it is cut short.
    #[inline(always)]
    pub fn new(bytes: &'a [u8], strip_tokens: usize) -> Option<Self> {
        let mut input = BitReader::new(bytes);
        let listed = input.read(COUNT_BITS) as usize;
        let widths = [input.read(WIDTH_BITS), input.read(WIDTH_BITS)];
        let least = StripStart { slot: strip_tokens, bit: input.read(LEAST_BITS) as usize };
        let list_bits = FIXED_BITS + listed * (widths[0] + widths[1]) as usize;
        Some(Self { bytes, listed, widths, least, tokens: bytes.get(list_bits.div_ceil(8)..)? })
    }

    /// Where each strip but the first begins.
    #[inline(always)]
    pub fn later_strips(&self) -> impl Iterator<Item = StripStart> {
        let [slot_width, bit_width] = self.widths;
        let mut start = StripStart::default();
        (0..self.listed).map(move |nth| {
            let word = word_at(self.bytes, FIXED_BITS + nth * (slot_width + bit_width) as usize);
            start.slot += self.least.slot + low_bits(word, slot_width) as usize;
            start.bit += self.least.bit + low_bits(word >> slot_width, bit_width) as usize;
            start
        })
    }

    /// Where the strip that holds a slot begins.
    #[inline(always)]
    pub fn strip_of(&self, slot: usize) -> StripStart {
        let mut found = StripStart::default();
        for start in self.later_strips() {
            if start.slot > slot {
                break;
            }
            found = start;
        }
        found
    }
}
