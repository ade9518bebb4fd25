//! Reading a page: one value of it, or all.
//!
//! Any bytes are safe to read. Those that are no sound page give `None` or some value.

use std::hint::select_unpredictable;

use super::PAGE_BITS;
use super::bits::{WORD_BITS, low_bits, word_at};
use super::huffman::{self, ABSENT, LONGEST};
use super::model::{MOST_CONTEXTS, Model};
use super::page::{Page, StripStart};
use super::symbol::{Kind, LengthClass};
use crate::base::{Code, prefetch};

/// The bits of a code that choose a branch.
const BRANCH_BITS: u8 = 5;
const BRANCHES: usize = 1 << BRANCH_BITS;
/// A branch with more leaves than this holds rare symbols, which are not fetched ahead.
const MOST_COMMON_LEAVES: u16 = 32;
/// The slots that are written at once, and so the room that a page needs beyond its end.
const STRIDE: usize = 16;

const LONGEST_TOKEN: u32 =
    LONGEST as u32 + *PAGE_BITS.end() + LengthClass(LengthClass::COUNT as u8 - 1).extra_bits();
const _: () =
    assert!(LONGEST_TOKEN + LONGEST as u32 <= WORD_BITS, "a word holds the next code too");

/// The codes that start with the same few bits. The next bits, under the mask, choose a leaf.
#[derive(Clone, Copy, Default)]
struct Branch {
    first_leaf: u16,
    mask: u16,
}

/// A symbol in one context.
#[derive(Clone, Copy, Default)]
struct Leaf {
    /// The bits of the whole token, and the flags of a copy.
    bits: u8,
    /// The next context, above the 5 bits of the class of lengths.
    context_and_class: u8,
    code: Code,
}

impl Leaf {
    const COPY: u8 = 0x80;
    const COPY_AGAIN: u8 = 0x40;
}

/// For each class: its least length, its extra bits, and a mask of as many.
static CLASSES: [[u16; 4]; 32] = {
    let (mut classes, mut at) = ([[1, 0, 0, 0]; 32], 0);
    while at < LengthClass::COUNT {
        let class = LengthClass(at as u8);
        classes[at] =
            [class.shortest() as u16, class.extra_bits() as u16, (1 << class.extra_bits()) - 1, 0];
        at += 1;
    }
    classes
};

/// A model in the form for reading. It takes a few KiB, since probes meet thousands of them.
pub struct Decoder {
    branches: [Branch; MOST_CONTEXTS * BRANCHES],
    /// Those of common symbols come first.
    leaves: Box<[Leaf]>,
    common_leaves: usize,
    strip_tokens: usize,
    page_bits: u32,
}

impl Decoder {
    /// Reads the model of pages of `1 << page_bits` slots, if the bytes hold a sound one.
    pub fn new(model: &[u8], page_bits: u32) -> Option<Self> {
        let Model { strip_tokens, symbols, next_contexts, lengths } = Model::from_bytes(model)?;
        let coded = |context: usize| {
            let codes = huffman::codes(&lengths[context]).map(|code| code as usize);
            codes.zip(&lengths[context]).enumerate().filter(|(_, (_, length))| **length != ABSENT)
        };
        // A short code has several branches, which all lead to the leaf of the first.
        let mut branches = [Branch::default(); MOST_CONTEXTS * BRANCHES];
        let mut owners: [_; MOST_CONTEXTS * BRANCHES] = std::array::from_fn(|_| None);
        for context in 0..lengths.len() {
            for (_, (code, &length)) in coded(context) {
                let owner = context * BRANCHES + code % BRANCHES;
                branches[owner].mask |= (1 << length.saturating_sub(BRANCH_BITS)) - 1;
                let sharing = owners[owner..(context + 1) * BRANCHES].iter_mut();
                sharing.step_by(1 << length).for_each(|branch| *branch = Some(owner));
            }
        }
        let mut count = 0;
        let [common_leaves, all_leaves] = [true, false].map(|common| {
            for (at, branch) in branches.iter_mut().enumerate() {
                if owners[at] == Some(at) && (branch.mask < MOST_COMMON_LEAVES) == common {
                    (branch.first_leaf, count) = (count, count + branch.mask + 1);
                }
            }
            usize::from(count)
        });
        let branches = owners.map(|owner| owner.map_or_else(Branch::default, |at| branches[at]));

        let mut leaves = vec![Leaf::default(); all_leaves].into_boxed_slice();
        for context in 0..lengths.len() {
            for (at, (code, &length)) in coded(context) {
                let symbol = symbols[at];
                let copy = match symbol.kind {
                    Kind::COPY => Leaf::COPY + page_bits as u8,
                    Kind::COPY_AGAIN => Leaf::COPY_AGAIN,
                    _ => 0,
                };
                let leaf = Leaf {
                    bits: length + symbol.class.extra_bits() as u8 + copy,
                    context_and_class: next_contexts[at] << BRANCH_BITS | symbol.class.0,
                    code: symbol.kind.code().unwrap_or_default(),
                };
                let branch = branches[context * BRANCHES + code % BRANCHES];
                let own = leaves[branch.first_leaf.into()..][code / BRANCHES..=branch.mask.into()]
                    .iter_mut();
                own.step_by(1 << length.saturating_sub(BRANCH_BITS)).for_each(|it| *it = leaf);
            }
        }
        Some(Self { branches, leaves, common_leaves, strip_tokens, page_bits })
    }

    /// Starts to fetch what a probe will read. Met one by one, the misses would cost more than all else.
    #[inline(always)]
    pub fn prefetch(&self) {
        const IN_LINE: usize = 64 / size_of::<Leaf>();
        (0..self.branches.len()).step_by(IN_LINE).for_each(|at| prefetch(&self.branches, at));
        (0..self.common_leaves).step_by(IN_LINE).for_each(|at| prefetch(&self.leaves, at));
    }

    /// The value in one slot of a page.
    #[inline(always)]
    pub fn get(&self, page: &[u8], mut slot: usize) -> Option<Code> {
        let page = Page::new(page, self.strip_tokens)?;
        loop {
            let start = page.strip_of(slot);
            let (mut strip, mut offset) = (Strip::new(self, &page, start), slot - start.slot);
            let mut token = strip.next();
            while offset >= token.slots {
                offset -= token.slots;
                token = strip.next();
            }
            if let Some(code) = token.code() {
                return Some(code);
            }
            let distance = strip.distance()?;
            // A copy that overlaps its source repeats it.
            slot = (slot - offset).checked_sub(distance)? + offset % distance;
        }
    }

    /// Makes `codes` the values of a page of so many slots. If it succeeds, `get` agrees with it.
    #[inline(always)]
    pub fn unpack(&self, page: &[u8], slots: usize, codes: &mut Vec<Code>) -> Option<()> {
        let page = Page::new(page, self.strip_tokens)?;
        codes.resize(slots + STRIDE, Code::DRAW);
        let (mut start, mut listed) = (StripStart::default(), page.later_strips());
        loop {
            let (mut strip, mut at) = (Strip::new(self, &page, start), start.slot);
            for _ in 0..self.strip_tokens {
                let token = strip.next();
                let end = Some(at + token.slots).filter(|&end| end <= slots)?;
                match token.code() {
                    Some(code) => {
                        codes[at..at + STRIDE].fill(code);
                        if token.slots > STRIDE {
                            codes[at..end].fill(code);
                        }
                    }
                    None => {
                        let source = at.checked_sub(strip.distance()?)?;
                        while at < end {
                            let count = (at - source).min(end - at);
                            codes.copy_within(source..source + count, at);
                            at += count;
                        }
                    }
                }
                at = end;
                if at == slots {
                    codes.truncate(slots);
                    return listed.next().is_none().then_some(());
                }
            }
            start = listed.next().filter(|&it| it == StripStart { slot: at, bit: strip.bit })?;
        }
    }
}

/// A run or a copy.
struct Token {
    leaf: Leaf,
    slots: usize,
}

impl Token {
    /// The value of a run.
    #[inline(always)]
    fn code(&self) -> Option<Code> {
        (self.leaf.bits & (Leaf::COPY | Leaf::COPY_AGAIN) == 0).then_some(self.leaf.code)
    }
}

/// The tokens of a strip. Each waits for two loads of the one before, and for nothing else.
struct Strip<'a> {
    decoder: &'a Decoder,
    bytes: &'a [u8],
    bit: usize,
    /// The next code, which is left over from the last token's word.
    ahead: usize,
    first_branch: usize,
    /// The bit after the latest distance, or 0 before the first.
    distance_end: usize,
}

impl<'a> Strip<'a> {
    #[inline(always)]
    fn new(decoder: &'a Decoder, page: &Page<'a>, start: StripStart) -> Self {
        let ahead = word_at(page.tokens, start.bit) as usize;
        Self {
            decoder,
            bytes: page.tokens,
            bit: start.bit,
            ahead,
            first_branch: 0,
            distance_end: 0,
        }
    }

    #[inline(always)]
    fn next(&mut self) -> Token {
        let word = word_at(self.bytes, self.bit);
        let branch = self.decoder.branches[self.first_branch | (self.ahead % BRANCHES)];
        let within = (self.ahead / BRANCHES) & usize::from(branch.mask);
        let leaf = self.decoder.leaves[usize::from(branch.first_leaf) + within];
        let bits = u32::from(leaf.bits % 64);
        self.ahead = (word >> bits) as usize;
        self.bit += bits as usize;
        self.first_branch = usize::from(leaf.context_and_class) & !(BRANCHES - 1);
        let [shortest, extra_bits, mask, _] = CLASSES[usize::from(leaf.context_and_class) % 32];
        let distance_end = self.bit - usize::from(extra_bits);
        self.distance_end =
            select_unpredictable(leaf.bits >= Leaf::COPY, distance_end, self.distance_end);
        let extra = (word >> (bits - u32::from(extra_bits))) as u16 & mask;
        Token { leaf, slots: usize::from(shortest + extra) }
    }

    /// How far back the latest copy's source begins.
    #[inline(always)]
    fn distance(&self) -> Option<usize> {
        let page_bits = self.decoder.page_bits;
        let word = word_at(self.bytes, self.distance_end.checked_sub(page_bits as usize)?);
        Some(low_bits(word, page_bits) as usize + 1)
    }
}
