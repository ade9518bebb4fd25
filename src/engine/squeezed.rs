//! Bytes in a fraction of their room, of which any one is still read in a few steps.
//!
//! A bit tells whether a byte is the commonest. Each other byte has half a byte, which names one of
//! the 15 next commonest. The rest are not kept, and must be fetched from elsewhere.

/// The most bytes that one [`Squeezed`] holds, so that its counts fit 16 bits.
pub const MOST_BYTES: usize = 1 << 16;
/// What a byte that was not kept reads as.
pub const UNKNOWN: u8 = u8::MAX;

pub struct Squeezed {
    commonest: u8,
    palette: [u8; 16],
    other: Box<[u64]>,
    /// The other bytes before each word of `other`.
    before: Box<[u16]>,
    halves: Box<[u8]>,
}

impl Squeezed {
    pub fn new(bytes: &[u8]) -> Self {
        let mut counts = [0u32; 256];
        bytes.iter().for_each(|&byte| counts[usize::from(byte)] += 1);
        let mut by_count: [u8; 256] = std::array::from_fn(|byte| byte as u8);
        by_count.sort_by_key(|&byte| std::cmp::Reverse(counts[usize::from(byte)]));
        let (commonest, mut palette, mut half_of) = (by_count[0], [UNKNOWN; 16], [15; 256]);
        for (half, &byte) in by_count[1..16].iter().enumerate() {
            (palette[half], half_of[usize::from(byte)]) = (byte, half as u8);
        }

        let (mut other, mut before, mut halves) =
            (Vec::new(), Vec::new(), vec![0; bytes.len() + 1]);
        let mut others = 0;
        for group in bytes.chunks(64) {
            before.push(others as u16);
            let mut word = 0;
            for (bit, &byte) in group.iter().enumerate() {
                word |= u64::from(byte != commonest) << bit;
                halves[others] = half_of[usize::from(byte)];
                others += usize::from(byte != commonest);
            }
            other.push(word);
        }
        let halves =
            halves[..others.next_multiple_of(2)].chunks(2).map(|pair| pair[0] | pair[1] << 4);
        Self {
            commonest,
            palette,
            other: other.into(),
            before: before.into(),
            halves: halves.collect(),
        }
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> u64 {
        (size_of::<Self>() + 10 * self.other.len() + self.halves.len()) as u64
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> u8 {
        let word = self.other[at / 64];
        if word >> (at % 64) & 1 == 0 {
            return self.commonest;
        }
        let nth = usize::from(self.before[at / 64])
            + (word & !(u64::MAX << (at % 64))).count_ones() as usize;
        self.palette[usize::from(self.halves[nth / 2] >> (nth % 2 * 4) & 15)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_bytes_come_back_and_no_byte_comes_back_wrong() {
        let mut random = fastrand::Rng::with_seed(1);
        for (len, kinds) in [(1, 1), (777, 16), (MOST_BYTES, 16), (MOST_BYTES, 200)] {
            let bytes: Vec<u8> = (0..len).map(|_| random.u8(..kinds)).collect();
            let squeezed = Squeezed::new(&bytes);
            for (at, &byte) in bytes.iter().enumerate() {
                assert!(squeezed.get(at) == byte || kinds > 16 && squeezed.get(at) == UNKNOWN);
            }
        }
    }
}
