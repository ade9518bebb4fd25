//! Work on those items of a vector that a mask selects, which AVX-512 does in one instruction.

/// Proof that the processor has the instructions. Callers keep plain code for when it has not.
#[derive(Clone, Copy)]
pub struct Masks(Proof);

#[cfg(target_arch = "x86_64")]
type Proof = ();
#[cfg(not(target_arch = "x86_64"))]
type Proof = std::convert::Infallible;

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::Masks;

    impl Masks {
        /// It can be called only where the features are enabled.
        #[target_feature(enable = "avx512f,avx512vl,avx512bw,avx512vbmi2")]
        pub(in crate::base) fn new() -> Self {
            Self(())
        }

        /// A bit for each byte of the words that is not zero, and those bytes, followed by zeros.
        #[inline(always)]
        pub fn close_up(self, words: [u64; 4]) -> (u32, [u8; 32]) {
            // SAFETY: `self` proves the instructions, and any bits are a vector or an array of numbers.
            unsafe {
                let bytes = transmute::<[u64; 4], __m256i>(words);
                let mask = _mm256_test_epi8_mask(bytes, bytes);
                (mask, transmute::<__m256i, [u8; 32]>(_mm256_maskz_compress_epi8(mask, bytes)))
            }
        }

        /// The inverse. The bytes beyond those that the mask counts may be anything.
        #[inline(always)]
        pub fn open_out(self, mask: u32, bytes: [u8; 32]) -> [u64; 4] {
            // SAFETY: as above.
            unsafe {
                let bytes = transmute::<[u8; 32], __m256i>(bytes);
                transmute::<__m256i, [u64; 4]>(_mm256_maskz_expand_epi8(mask, bytes))
            }
        }

        /// A bit for each word that is not zero.
        #[inline(always)]
        pub fn nonzero(self, words: [u64; 8]) -> u8 {
            // SAFETY: as above.
            unsafe {
                let words = transmute::<[u64; 8], __m512i>(words);
                _mm512_test_epi64_mask(words, words)
            }
        }

        /// The words that the mask selects, followed by zeros.
        #[inline(always)]
        pub fn keep(self, mask: u8, words: [u64; 8]) -> [u64; 8] {
            // SAFETY: as above.
            unsafe {
                let words = transmute::<[u64; 8], __m512i>(words);
                transmute::<__m512i, [u64; 8]>(_mm512_maskz_compress_epi64(mask, words))
            }
        }

        /// Takes the lowest bit from each of some words, and sets it in the same one of others.
        #[inline(always)]
        pub fn move_lowest(self, from: [u64; 8], to: [u64; 8]) -> [[u64; 8]; 2] {
            // SAFETY: as above.
            unsafe {
                let [from, to] = transmute::<[[u64; 8]; 2], [__m512i; 2]>([from, to]);
                let less = _mm512_add_epi64(from, _mm512_set1_epi64(-1));
                let to = _mm512_or_si512(to, _mm512_andnot_si512(less, from));
                transmute::<[__m512i; 2], [[u64; 8]; 2]>([_mm512_and_si512(less, from), to])
            }
        }

        /// Adds `more` to the numbers that the mask selects, wrapping around.
        #[inline(always)]
        pub fn add_where(self, mask: u32, numbers: [u16; 32], more: u16) -> [u16; 32] {
            // SAFETY: as above.
            unsafe {
                let numbers = transmute::<[u16; 32], __m512i>(numbers);
                let more = _mm512_set1_epi16(more.cast_signed());
                transmute::<__m512i, [u16; 32]>(_mm512_mask_add_epi16(numbers, mask, numbers, more))
            }
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
impl Masks {
    /// Cannot be called on this processor.
    pub fn close_up(self, _: [u64; 4]) -> (u32, [u8; 32]) {
        match self.0 {}
    }

    /// Cannot be called on this processor.
    pub fn open_out(self, _: u32, _: [u8; 32]) -> [u64; 4] {
        match self.0 {}
    }

    /// Cannot be called on this processor.
    pub fn nonzero(self, _: [u64; 8]) -> u8 {
        match self.0 {}
    }

    /// Cannot be called on this processor.
    pub fn keep(self, _: u8, _: [u64; 8]) -> [u64; 8] {
        match self.0 {}
    }

    /// Cannot be called on this processor.
    pub fn move_lowest(self, _: [u64; 8], _: [u64; 8]) -> [[u64; 8]; 2] {
        match self.0 {}
    }

    /// Cannot be called on this processor.
    pub fn add_where(self, _: u32, _: [u16; 32], _: u16) -> [u16; 32] {
        match self.0 {}
    }
}
