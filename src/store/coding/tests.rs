use fastrand::Rng;

use super::symbol::LengthClass;
use super::*;
use crate::base::Code;

/// Runs of skewed values, among which earlier stretches recur.
fn values(random: &mut Rng, slots: usize, kinds: u16, longest_run: usize) -> Vec<Code> {
    let (mut codes, mut distance) = (vec![Code::DRAW], 1);
    while codes.len() < slots {
        if random.u8(..30) > 0 {
            let code = Code(u16::MAX / random.u16(1..=kinds));
            let longest = random.usize(1..=longest_run);
            codes.resize(codes.len() + random.usize(1..=longest), code);
            continue;
        }
        if random.bool() {
            distance = random.usize(1..=codes.len().min(3000));
        }
        (0..random.usize(..40 * longest_run))
            .for_each(|_| codes.push(codes[codes.len() - distance]));
    }
    codes.truncate(slots);
    codes
}

/// The model, and then the pages.
fn encode(codes: &[Code], page_bits: u32) -> Option<Vec<Vec<u8>>> {
    let mut chunks = Vec::new();
    Encoder::default().encode(codes, page_bits, |parts| chunks.push(parts.concat()))?;
    Some(chunks)
}

#[test]
fn every_length_lies_in_its_class() {
    for slots in 1..=1 << PAGE_BITS.end() {
        let class = LengthClass::of(slots);
        assert!(usize::from(class.0) < LengthClass::COUNT);
        assert_eq!(class.shortest() + (slots - 1) % (1 << class.extra_bits()), slots);
    }
}

#[test]
fn codes_are_complete_and_short_however_skewed_the_counts() {
    let doubling: Vec<u32> = (0..31).map(|power| 1 << power).collect();
    let crowded: Vec<u32> = (1..=4096).map(|nth| (1 << 28) / nth / nth).collect();
    for counts in [&doubling[..], &crowded, &[0, 5, 0], &[0, 0]] {
        let lengths = huffman::lengths(counts);
        assert!(huffman::is_complete(&lengths));
        assert!(counts.iter().zip(lengths).all(|(&n, bits)| n == 0 || bits <= huffman::LONGEST));
    }
    assert_eq!(huffman::lengths(&[1, 4, 1, 2]), [3, 1, 3, 2]);
}

#[test]
fn values_come_back_whole_and_one_by_one() {
    let (mut random, mut unpacked) = (Rng::with_seed(1), Vec::new());
    for slots in [1, 2, 64, 65, 4096, 4097, 32_768, 70_000] {
        for (kinds, longest_run) in [(1, 1), (2, 1), (3, 50), (40, 2), (2000, 1), (9, 20_000)] {
            let (codes, page_bits) =
                (values(&mut random, slots, kinds, longest_run), random.u32(PAGE_BITS));
            let chunks = encode(&codes, page_bits).unwrap();
            let decoder = Decoder::new(&chunks[0], page_bits).unwrap();
            assert_eq!(chunks.len(), 1 + slots.div_ceil(1 << page_bits));
            for (codes, page) in codes.chunks(1 << page_bits).zip(&chunks[1..]) {
                decoder.unpack(page, codes.len(), &mut unpacked).unwrap();
                assert_eq!(unpacked, codes);
                for slot in (0..codes.len()).rev().step_by(1 + codes.len() / 300) {
                    assert_eq!(decoder.get(page, slot), Some(codes[slot]));
                }
            }
        }
    }
}

#[test]
fn too_many_kinds_of_value_are_refused() {
    let codes: Vec<_> = (0..4097).map(Code).collect();
    assert!(encode(&codes[..4096], 12).is_some() && encode(&codes, 12).is_none());
}

/// A proof reads pages whole, so it would say nothing of probes if the two could differ.
#[test]
fn forged_bytes_do_no_harm_and_read_the_same_both_ways() {
    let (mut random, mut unpacked, mut accepted) = (Rng::with_seed(2), Vec::new(), 0);
    for longest_run in [2, 12] {
        let sound = encode(&values(&mut random, 4000, 12, longest_run), 12).unwrap();
        for _ in 0..3000 {
            let mut chunks = sound.clone();
            let chunk = &mut chunks[random.usize(..2)];
            let reach = random.usize(1..=chunk.len());
            chunk[random.usize(..reach)] ^= 1 << random.u32(..8);
            chunk.truncate(if random.u8(..9) == 0 { reach } else { usize::MAX });
            let Some(decoder) = Decoder::new(&chunks[0], 12) else { continue };
            let whole = decoder.unpack(&chunks[1], 4000, &mut unpacked).is_some();
            accepted += usize::from(whole);
            for slot in (0..20).map(|_| random.usize(..4000)) {
                let picked = decoder.get(&chunks[1], slot);
                assert!(!whole || picked == Some(unpacked[slot]));
            }
        }
    }
    assert!(accepted > 100);
}
