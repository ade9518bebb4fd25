//! Where each siege starts. It takes too long to work out on opening a table, so the header has it.
//!
//! Each siege that is not empty has two numbers in LEB128: the sets that were skipped before it,
//! and its slots less one. The list ends with a zero byte, so that it is never empty.

use std::ops::Range;
use std::sync::Arc;

use super::sets::Sets;
use super::siege::Siege;
use crate::base::CpuPath;
use crate::games::knights::generator::arena::Arena;

/// A look-up reads at most so many sieges, after finding where to start.
const SIEGES_A_MARK: usize = 16;

/// The slots of one set of yours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    pub number: u64,
    pub slots: Range<u64>,
}

/// A place in the list, from which it can be read.
#[derive(Clone, Copy, Default)]
struct Mark {
    byte: usize,
    /// The first number and the first slot that have not been passed.
    number: u64,
    slot: u64,
}

impl Mark {
    /// The next siege, unless the list ends or its numbers overflow.
    #[inline(always)]
    fn read(&mut self, bytes: &[u8]) -> Option<Listed> {
        let (mut byte, first) = (self.byte, self.slot);
        let mut next = || {
            let mut value = 0;
            for shift in (0..56).step_by(7) {
                let piece = *bytes.get(byte)?;
                (value, byte) = (value | u64::from(piece & 0x7f) << shift, byte + 1);
                if piece < 0x80 {
                    return Some(value);
                }
            }
            None
        };
        let (number, slot) =
            (self.number.checked_add(next()? + 1)?, first.checked_add(next()? + 1)?);
        *self = Self { byte, number, slot };
        Some(Listed { number: number - 1, slots: first..slot })
    }
}

/// A directory in the making.
#[derive(Default)]
pub struct Draft {
    bytes: Vec<u8>,
    next_number: u64,
}

impl Draft {
    /// The sieges of the sets that have these numbers.
    pub fn count(cpu: CpuPath, arena: &Arena, sets: Sets, numbers: Range<u64>) -> Self {
        let mut draft = Self::default();
        cpu.call(
            #[inline(always)]
            |_| {
                for (number, you) in sets.kept(numbers) {
                    if let slots @ 1.. = Siege::new(arena, you).len() {
                        draft.push(number, slots);
                    }
                }
            },
        );
        draft
    }

    /// Adds the sieges of another directory, which all come later.
    pub fn append(&mut self, bytes: &[u8]) {
        let mut mark = Mark::default();
        while let Some(Listed { number, slots }) = mark.read(bytes) {
            self.push(number, slots.end - slots.start);
        }
    }

    fn push(&mut self, number: u64, slots: u64) {
        for mut value in [number - self.next_number, slots - 1] {
            while value >= 0x80 {
                self.bytes.push(value as u8 | 0x80);
                value >>= 7;
            }
            self.bytes.push(value as u8);
        }
        self.next_number = number + 1;
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        self.bytes.push(0);
        self.bytes
    }
}

/// The sieges of one tier.
pub struct Directory {
    bytes: Arc<[u8]>,
    marks: Vec<Mark>,
    slots: u64,
}

impl Directory {
    /// The bytes of the header for each siege, roughly.
    pub const STORED_A_SIEGE: f64 = 2.3;
    /// The same for memory.
    pub const BYTES_A_SIEGE: f64 =
        Self::STORED_A_SIEGE + (size_of::<Mark>() as f64 / SIEGES_A_MARK as f64);

    /// Reads a directory of so many sets, if these bytes are one.
    pub fn read(bytes: Arc<[u8]>, sets: u64) -> Option<Self> {
        let (mut marks, mut mark) = (Vec::new(), Mark::default());
        loop {
            marks.push(mark);
            if !(0..SIEGES_A_MARK).all(|_| mark.read(&bytes).is_some()) {
                break;
            }
        }
        marks.shrink_to_fit();
        let is_whole = bytes[mark.byte..] == [0] && mark.number <= sets;
        is_whole.then_some(Self { bytes, marks, slots: mark.slot })
    }

    /// Its form in a header.
    pub fn bytes(&self) -> &Arc<[u8]> {
        &self.bytes
    }

    /// The slots of all sieges.
    pub fn slots(&self) -> u64 {
        self.slots
    }

    /// The sieges in order, from the first whose set has at least this number.
    #[inline(always)]
    pub fn sieges_from(&self, number: u64) -> impl Iterator<Item = Listed> {
        self.after(move |mark| mark.number <= number).skip_while(move |it| it.number < number)
    }

    /// The siege of a set, unless it is empty.
    #[inline(always)]
    pub fn of_set(&self, number: u64) -> Option<Listed> {
        self.sieges_from(number).next().filter(|it| it.number == number)
    }

    /// The siege that has a slot.
    pub fn of_slot(&self, slot: u64) -> Option<Listed> {
        self.after(move |mark| mark.slot <= slot).find(|it| it.slots.contains(&slot))
    }

    /// The sieges after the last mark that is early enough, which the first always is.
    #[inline(always)]
    fn after<F: Fn(&Mark) -> bool>(
        &self,
        is_early: F,
    ) -> impl Iterator<Item = Listed> + use<'_, F> {
        let mut mark = self.marks[self.marks.partition_point(is_early) - 1];
        std::iter::from_fn(
            #[inline(always)]
            move || mark.read(&self.bytes),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sieges_are_found_as_in_a_plain_list_and_broken_lists_are_refused() {
        let (mut random, mut draft) = (fastrand::Rng::with_seed(2), Draft::default());
        let (mut plain, mut number, mut slot) = (Vec::new(), 0, 0);
        for _ in 0..200 {
            number += random.u64(..) >> random.u32(40..64) >> 1;
            let slots = 1 + (random.u64(..) >> random.u32(30..64));
            draft.push(number, slots);
            plain.push(Listed { number, slots: slot..slot + slots });
            (number, slot) = (number + 1, slot + slots);
        }
        let bytes = draft.into_bytes();
        let directory = Directory::read(bytes[..].into(), number).unwrap();
        assert!(directory.sieges_from(0).eq(plain.clone()) && directory.slots() == slot);
        for siege in &plain {
            let next = plain.iter().find(|it| it.number == siege.number + 1);
            assert_eq!(directory.of_set(siege.number).as_ref(), Some(siege));
            assert_eq!(directory.of_set(siege.number + 1).as_ref(), next);
            assert_eq!(directory.of_slot(siege.slots.start).as_ref(), Some(siege));
            assert_eq!(directory.of_slot(siege.slots.end - 1).as_ref(), Some(siege));
        }
        assert!(Directory::read(bytes[..].into(), number - 1).is_none());
        for broken in [&bytes[..bytes.len() - 1], &[], &[0xff; 30]] {
            assert!(Directory::read(broken.into(), number).is_none());
        }
    }
}
