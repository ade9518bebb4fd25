//! The choice, at run time, of the instructions that kernels use.

use super::{Error, Masks, Result, quoted};

/// Bit operations that some processors do in one instruction.
pub trait Bits: Copy {
    /// Gathers the bits of `value` that `mask` selects into the lowest bits.
    fn extract(self, value: u64, mask: u64) -> u64;
    /// Spreads the lowest bits of `value` over the places that `mask` selects.
    fn deposit(self, value: u64, mask: u64) -> u64;
    /// The same operations in a type that a closure can take.
    #[inline(always)]
    fn erased(self) -> AnyBits {
        AnyBits::default()
    }
}

/// The [`Bits`] of any path. In inlined code the choice between them costs nothing.
#[derive(Clone, Copy, Default)]
pub struct AnyBits {
    #[cfg(target_arch = "x86_64")]
    native: Option<x86::Bmi2>,
    masks: Option<Masks>,
}

impl AnyBits {
    /// Whether each operation is one instruction, and not a loop.
    #[inline(always)]
    pub fn are_native(self) -> bool {
        self.native().is_some()
    }

    /// Further instructions, on the path that has them.
    #[inline(always)]
    pub fn masks(self) -> Option<Masks> {
        self.masks
    }

    #[inline(always)]
    fn native(self) -> Option<impl Bits> {
        #[cfg(target_arch = "x86_64")]
        return self.native;
        #[cfg(not(target_arch = "x86_64"))]
        None::<Portable>
    }
}

impl Bits for AnyBits {
    #[inline(always)]
    fn extract(self, value: u64, mask: u64) -> u64 {
        match self.native() {
            Some(native) => native.extract(value, mask),
            None => Portable.extract(value, mask),
        }
    }

    #[inline(always)]
    fn deposit(self, value: u64, mask: u64) -> u64 {
        match self.native() {
            Some(native) => native.deposit(value, mask),
            None => Portable.deposit(value, mask),
        }
    }
}

/// Bit operations for any processor. They loop over the value's bits, since sets of men are sparse.
#[derive(Clone, Copy)]
pub struct Portable;

impl Bits for Portable {
    #[inline(always)]
    fn extract(self, value: u64, mask: u64) -> u64 {
        let (mut rest, mut gathered) = (value & mask, 0);
        while rest != 0 {
            gathered |= 1 << (mask & (rest - 1) & !rest).count_ones();
            rest &= rest - 1;
        }
        gathered
    }

    #[inline(always)]
    fn deposit(self, mut value: u64, mut mask: u64) -> u64 {
        let mut spread = 0;
        while value != 0 && mask != 0 {
            spread |= mask & mask.wrapping_neg() & (value & 1).wrapping_neg();
            mask &= mask - 1;
            value >>= 1;
        }
        spread
    }
}

/// Starts to fetch an item that will be read soon. A place past the end does no harm.
#[inline(always)]
pub fn prefetch<T>(items: &[T], at: usize) {
    let address = items.as_ptr().wrapping_add(at);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction, which is a hint and faults at no address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Work that is compiled once for each path. Mark `run` and all its hot callees `#[inline(always)]`.
pub trait Task {
    /// Does the work.
    fn run(self, bits: impl Bits);
}

/// A set of instructions that this processor is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CpuPath(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
enum Level {
    Portable,
    Avx2,
    Avx2Bmi2,
    Avx512,
}

impl CpuPath {
    /// The paths that this processor runs well, the fastest last.
    pub fn available() -> Vec<Self> {
        let levels = &mut vec![Level::Portable];
        #[cfg(target_arch = "x86_64")]
        x86::add_levels(levels);
        levels.drain(..).map(Self).collect()
    }

    /// The path that `KNIGHTBREAK_CPU` names, or else the fastest.
    pub fn chosen() -> Result<Self> {
        let paths = Self::available();
        let wanted = std::env::var("KNIGHTBREAK_CPU").unwrap_or_default();
        let found = paths.iter().rfind(|path| wanted.is_empty() || path.name() == wanted);
        found.copied().ok_or_else(|| {
            let names: Vec<_> = paths.iter().map(|path| path.name()).collect();
            Error::input(format!(
                "KNIGHTBREAK_CPU is {}, but this processor offers only {}",
                quoted(&wanted),
                names.join(", ")
            ))
        })
    }

    /// The name that `--version` prints.
    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Portable => "portable",
            Level::Avx2 => "avx2",
            Level::Avx2Bmi2 => "avx2+bmi2",
            Level::Avx512 => "avx512",
        }
    }

    /// Whether its tasks get [`AnyBits::masks`].
    pub fn has_masks(self) -> bool {
        self.0 == Level::Avx512
    }

    /// Runs a closure as compiled for this path. Mark it and its hot callees `#[inline(always)]`.
    pub fn call<R>(self, work: impl FnOnce(AnyBits) -> R) -> R {
        struct Call<'a, F, R>(F, &'a mut Option<R>);

        impl<R, F: FnOnce(AnyBits) -> R> Task for Call<'_, F, R> {
            #[inline(always)]
            fn run(self, bits: impl Bits) {
                *self.1 = Some(self.0(bits.erased()));
            }
        }

        let mut result = None;
        self.run(Call(work, &mut result));
        result.expect("every path runs its task")
    }

    /// Runs the task as compiled for this path.
    pub fn run(self, task: impl Task) {
        match self.0 {
            // SAFETY: only `available` makes a path, after it has detected that path's features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::run_avx2(task) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2Bmi2 => unsafe { x86::run_avx2_bmi2(task) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::run_avx512(task) },
            _ => task.run(Portable),
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::is_x86_feature_detected as has;
    use std::arch::x86_64::{__cpuid, _pdep_u64, _pext_u64};

    use super::{AnyBits, Bits, Level, Masks, Portable, Task};

    /// Proof that BMI2 is present: it is made only inside functions that require it.
    #[derive(Clone, Copy)]
    pub struct Bmi2(());

    impl Bits for Bmi2 {
        #[inline(always)]
        fn extract(self, value: u64, mask: u64) -> u64 {
            // SAFETY: a `Bmi2` exists only where the processor has the instruction.
            unsafe { _pext_u64(value, mask) }
        }

        #[inline(always)]
        fn deposit(self, value: u64, mask: u64) -> u64 {
            // SAFETY: as above.
            unsafe { _pdep_u64(value, mask) }
        }

        #[inline(always)]
        fn erased(self) -> AnyBits {
            AnyBits { native: Some(self), masks: None }
        }
    }

    /// A type of its own, so that each task is compiled knowing that it has the masks.
    #[derive(Clone, Copy)]
    struct Avx512(Bmi2, Masks);

    impl Bits for Avx512 {
        #[inline(always)]
        fn extract(self, value: u64, mask: u64) -> u64 {
            self.0.extract(value, mask)
        }

        #[inline(always)]
        fn deposit(self, value: u64, mask: u64) -> u64 {
            self.0.deposit(value, mask)
        }

        #[inline(always)]
        fn erased(self) -> AnyBits {
            AnyBits { native: Some(self.0), masks: Some(self.1) }
        }
    }

    pub fn add_levels(levels: &mut Vec<Level>) {
        if !(has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") && has!("lzcnt")) {
            return;
        }
        levels.push(Level::Avx2);
        if !pext_is_slow() {
            levels.push(Level::Avx2Bmi2);
        }
        // Asking for VPOPCNTDQ also leaves out the first processors with AVX-512, which it slows.
        let wide = has!("avx512f") && has!("avx512vl") && has!("avx512bw") && has!("avx512dq");
        if wide && has!("avx512cd") && has!("avx512vpopcntdq") && has!("avx512vbmi2") {
            levels.push(Level::Avx512);
        }
    }

    /// AMD before Zen 3 (family 0x19) and Hygon run `pext` and `pdep` in microcode.
    fn pext_is_slow() -> bool {
        let vendor = __cpuid(0).ebx.to_le_bytes();
        let signature = __cpuid(1).eax;
        let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
        matches!(&vendor, b"Auth" | b"Hygo") && family < 0x19
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt")]
    pub fn run_avx2(task: impl Task) {
        task.run(Portable)
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt")]
    pub fn run_avx2_bmi2(task: impl Task) {
        task.run(Bmi2(()))
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt")]
    #[target_feature(enable = "avx512f,avx512vl,avx512bw,avx512dq,avx512cd,avx512vpopcntdq")]
    #[target_feature(enable = "avx512vbmi2")]
    pub fn run_avx512(task: impl Task) {
        task.run(Avx512(Bmi2(()), Masks::new()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct CompareWithPlainLoops;

    impl Task for CompareWithPlainLoops {
        fn run(self, bits: impl Bits) {
            let mut random = fastrand::Rng::with_seed(1);
            for _ in 0..2000 {
                let (value, mask) = (random.u64(..), random.u64(..) & random.u64(..));
                let places = || (0..64).filter(|place| mask >> place & 1 == 1).enumerate();
                let gathered: u64 = places().map(|(i, place)| (value >> place & 1) << i).sum();
                let spread: u64 = places().map(|(i, place)| (value >> i & 1) << place).sum();
                assert_eq!(bits.extract(value, mask), gathered);
                assert_eq!(bits.deposit(value, mask), spread);
            }
        }
    }

    #[test]
    fn every_path_moves_bits_like_a_plain_loop() {
        for path in CpuPath::available() {
            path.run(CompareWithPlainLoops);
        }
    }
}
