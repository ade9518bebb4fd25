//! Streams of bits, which fill each byte from its lowest bit.

/// The bits that [`word_at`] is sure to give, and the most that one write may add.
pub const WORD_BITS: u32 = 56;

/// The lowest bits of a word.
#[inline(always)]
pub fn low_bits(word: u64, count: u32) -> u64 {
    word & ((1 << count) - 1)
}

/// The bits from this one onward. Those past the end are zeros.
#[inline(always)]
pub fn word_at(bytes: &[u8], bit: usize) -> u64 {
    #[cold]
    fn padded(bytes: &[u8], at: usize) -> u64 {
        bytes.iter().skip(at).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
    }
    let word = match bytes.get(bit / 8..bit / 8 + 8) {
        Some(word) => u64::from_le_bytes(word.try_into().expect("it has 8 bytes")),
        None => padded(bytes, bit / 8),
    };
    word >> (bit % 8)
}

/// Reads numbers one after another.
pub struct BitReader<'a> {
    bytes: &'a [u8],
    bit: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, bit: 0 }
    }

    #[inline(always)]
    pub fn read(&mut self, count: u32) -> u32 {
        let word = word_at(self.bytes, self.bit);
        self.bit += count as usize;
        low_bits(word, count) as u32
    }

    /// Reads what [`BitWriter::write_gamma`] wrote, if it is below a million or so.
    pub fn read_gamma(&mut self) -> Option<u32> {
        let word = word_at(self.bytes, self.bit);
        let width = word.trailing_zeros();
        self.bit += 2 * width as usize + 1;
        (width <= 20).then(|| (1 << width | low_bits(word >> (width + 1), width) as u32) - 1)
    }

    /// Reads what [`BitWriter::write_change`] wrote.
    pub fn read_change(&mut self) -> i32 {
        let size = word_at(self.bytes, self.bit).trailing_zeros() as i32;
        self.bit += size as usize + 1;
        if self.read(1) == 1 { -size - 1 } else { size }
    }
}

/// Writes into a buffer that has 8 bytes to spare, which lets it do without branches.
pub struct BitWriter<'a> {
    buffer: &'a mut [u8],
    whole_bytes: usize,
    pending: u64,
    pending_bits: u32,
}

impl<'a> BitWriter<'a> {
    /// A writer of up to so many bits, for which it makes room.
    pub fn new(buffer: &'a mut Vec<u8>, most_bits: usize) -> Self {
        buffer.resize(buffer.len().max(most_bits / 8 + 9), 0);
        Self { buffer, whole_bytes: 0, pending: 0, pending_bits: 0 }
    }

    /// Appends a number that fits in `count` bits, of at most [`WORD_BITS`].
    #[inline(always)]
    pub fn write(&mut self, number: u64, count: u32) {
        self.pending |= number << self.pending_bits;
        self.pending_bits += count;
        self.buffer[self.whole_bytes..][..8].copy_from_slice(&self.pending.to_le_bytes());
        self.whole_bytes += self.pending_bits as usize / 8;
        self.pending >>= self.pending_bits & !7;
        self.pending_bits &= 7;
    }

    /// Appends a number in Elias's gamma code, which is short for small ones.
    pub fn write_gamma(&mut self, number: u32) {
        let width = (number + 1).ilog2();
        self.write((low_bits((number + 1).into(), width) << 1 | 1) << width, 2 * width + 1);
    }

    /// Appends a number near zero: its size in unary, and its sign.
    pub fn write_change(&mut self, change: i32) {
        let size = change.max(-change - 1) as u32;
        self.write((u64::from(change < 0) << 1 | 1) << size, size + 2);
    }

    /// The bits written so far.
    #[inline(always)]
    pub fn bits(&self) -> usize {
        8 * self.whole_bytes + self.pending_bits as usize
    }

    /// What was written, with zeros to fill the last byte.
    pub fn finish(self) -> &'a [u8] {
        let length = self.bits().div_ceil(8);
        &self.buffer[..length]
    }
}
