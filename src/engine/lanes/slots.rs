//! From a panel's log to the slots of the table, 64 at a time.
//!
//! Each bit of the codes gets a plane of its own, with the rows in the table's order. Transposed,
//! a plane gives each lane a word of 64 rows, from which one instruction picks the calm ones. Those
//! words go to the table's shard that holds the lane, and only there become codes.

use rayon::prelude::*;

use super::groups::Groups;
use super::panel::{Goals, Panel};
use super::rules::TableRows;
use super::sets::MIRROR;
use super::stage::{Stage, men_and_distance};
use super::state::State;
use super::tile::{Band, band_column, transpose_band};
use super::vector::{LANES, Lanes};
use crate::base::{AnyBits, Bits, Code, CpuPath, Result, ones};
use crate::engine::exchange::Port;
use crate::engine::shard::Step;

/// A message is these numbers, and then for each 64 slots a word of each bit of their codes.
type Heading = [u32; 5];

/// The rows of legal sets in the table's order, with one row for a symmetric set.
pub fn table_order(stage: &Stage, table: &dyn TableRows) -> Vec<(u32, Goals)> {
    let squares = &stage.sets.squares;
    let counts = |row: usize| {
        squares[row] != 0 && (row as u32 & MIRROR == 0 || squares[row] != squares[row - LANES])
    };
    let rows = (0..).zip(stage.sets.goals.iter().copied());
    let mut order: Vec<_> = rows.filter(|&(row, _)| counts(row as usize)).collect();
    order.par_sort_by_cached_key(|&(row, _)| table.key(squares[row as usize]));
    order
}

/// One thread's means of turning panels into slots.
pub struct Slotter<'a> {
    cpu: CpuPath,
    stage: &'a Stage,
    table: &'a dyn TableRows,
    order: &'a [(u32, Goals)],
    /// The panel's rows that have a calm lane, in order, and the place among them of every row.
    rows: Vec<u32>,
    places: Vec<u32>,
    /// For each 64 of those rows, the calm lanes, transposed. Then the same for each bit of the codes.
    calm: Vec<Lanes>,
    planes: Vec<Band>,
    /// The words of every lane's message.
    words: Vec<u64>,
    message: Vec<u8>,
}

impl<'a> Slotter<'a> {
    pub fn new(
        cpu: CpuPath,
        stage: &'a Stage,
        table: &'a dyn TableRows,
        order: &'a [(u32, Goals)],
    ) -> Self {
        let (rows, calm, planes, words, message) = Default::default();
        let places = vec![u32::MAX; stage.sets.goals.len()];
        Self { cpu, stage, table, order, rows, places, calm, planes, words, message }
    }

    /// Uses up a panel's log, and posts its rows of the table for the step `due`.
    pub fn send(&mut self, number: usize, state: &mut State, port: &Port, due: Step) -> Result<()> {
        let (stage, store) = (self.stage, &port.exchange.store);
        let lens = self.find_calm(&stage.sets.panel(number));
        let (log, jumps) = (std::mem::take(&mut state.log), stage.game.jumps());
        for layer in 0..jumps {
            let code = |step: Step| stage.code(men_and_distance(step).1, layer);
            let highest = log.keys().map(|&step| code(step).0).max().unwrap_or(0);
            let depth = (u16::BITS - highest.leading_zeros()) as usize;
            self.planes.clear();
            self.planes.resize(self.calm.len() / 64 * depth, [Lanes::NONE; 64]);
            for (&step, records) in &log {
                store.read(records, |record| {
                    if usize::from(record[0]) == layer {
                        self.replay(&record[1..], code(step), depth);
                    }
                    Ok(())
                })?;
            }
            let starts = self.pick_calm(&lens, depth);
            let plane = (layer + jumps - 1) % jumps;
            for lane in (0..LANES).filter(|&lane| lens[lane] > 0) {
                let [waiting, image] =
                    [lane, LANES + lane].map(|row| stage.sets.squares[2 * LANES * number + row]);
                let ((shard, slot), weight) =
                    (self.table.place(waiting), 1 + u32::from(waiting != image));
                let heading: Heading =
                    [plane as u32, slot, lens[lane] as u32, depth as u32, weight];
                let words = &self.words[starts[lane]..][..lens[lane].div_ceil(64) * depth];
                self.message.clear();
                self.message.extend(heading.map(u32::to_le_bytes).as_flattened());
                self.message.extend(words.iter().flat_map(|word| word.to_le_bytes()));
                port.post(shard, due, &self.message, 1);
            }
        }
        self.rows.drain(..).for_each(|row| self.places[row as usize] = u32::MAX);
        log.into_values().try_for_each(|records| store.drain(records, |_| {}))
    }

    /// Finds the panel's calm positions, and gives their number in each lane.
    fn find_calm(&mut self, panel: &Panel) -> [usize; LANES] {
        let mut lens = [0; LANES];
        self.calm.clear();
        self.cpu.call(
            #[inline(always)]
            |_| {
                let bounds = panel.bounds;
                for &(row, goals) in self.order {
                    if goals.attacked & !bounds.held | bounds.attacked & !goals.held != 0 {
                        continue;
                    }
                    let shared = panel.on_any(self.stage.sets.squares[row as usize]);
                    let calm = panel.calm(goals).without(shared);
                    if calm.any() {
                        self.places[row as usize] = self.rows.len() as u32;
                        self.rows.push(row);
                        self.calm.push(calm);
                    }
                }
                self.calm.resize(self.calm.len().next_multiple_of(64), Lanes::NONE);
                for band in self.calm.as_chunks_mut().0 {
                    transpose_band(band);
                    for (lane, len) in lens.iter_mut().enumerate() {
                        *len += band_column(band, lane).count_ones() as usize;
                    }
                }
            },
        );
        lens
    }

    /// Gives a code to the positions of a record of the log.
    fn replay(&mut self, record: &[u8], code: Code, depth: usize) {
        let code_bits: Vec<_> = ones(code.0.into()).collect();
        self.cpu.call(
            #[inline(always)]
            |bits| {
                let (mut groups, planes) = (Groups::new(record), &mut self.planes[..]);
                while let Some(block) = groups.next_block() {
                    let places = &self.places.as_chunks::<LANES>().0[block as usize];
                    while let Some((at, lanes)) = groups.next_row(bits) {
                        if places[at] != u32::MAX {
                            let (band, row) = (places[at] as usize / 64, places[at] as usize % 64);
                            for bit in &code_bits {
                                planes[band * depth + bit][row] |= lanes;
                            }
                        }
                    }
                }
            },
        );
    }

    /// Fills in the words of each lane's message, and gives where they start.
    fn pick_calm(&mut self, lens: &[usize; LANES], depth: usize) -> [usize; LANES] {
        let mut end = 0;
        // The last write of a lane may reach one word further than its slots do.
        let starts = lens.map(|len| {
            end += (len / 64 + 2) * depth;
            end - (len / 64 + 2) * depth
        });
        self.words.clear();
        self.words.resize(end, 0);
        let mut filled = [0; LANES];
        self.cpu.call(
            #[inline(always)]
            |bits| {
                let all = self.planes.chunks_exact_mut(depth.max(1));
                for (calm, planes) in self.calm.as_chunks().0.iter().zip(all) {
                    for band in &mut *planes {
                        transpose_band(band);
                    }
                    for (lane, filled) in filled.iter_mut().enumerate() {
                        let (calm, shift) = (band_column(calm, lane), *filled % 64);
                        if calm == 0 {
                            continue;
                        }
                        let words = &mut self.words[starts[lane] + *filled / 64 * depth..];
                        let (these, next) = words[..2 * depth].split_at_mut(depth);
                        for ((band, word), next) in planes.iter().zip(these).zip(next) {
                            let picked = bits.extract(band_column(band, lane), calm);
                            *word |= picked << shift;
                            *next = picked >> 1 >> (63 - shift);
                        }
                        *filled += calm.count_ones() as usize;
                    }
                }
            },
        );
        starts
    }
}

/// Writes the slots of a message into the codes and weights of a shard with so many slots a plane.
pub fn fill(cpu: CpuPath, message: &[u8], slots: usize, codes: &mut [Code], weights: &mut [u8]) {
    let (heading, words) = message.split_at(size_of::<Heading>());
    let [plane, slot, len, depth, weight] =
        std::array::from_fn(|nth| u32::from_le_bytes(heading.as_chunks().0[nth]) as usize);
    let range = plane * slots + slot..plane * slots + slot + len;
    weights[range.clone()].fill(weight as u8);
    cpu.call(
        #[inline(always)]
        |bits| {
            let mut words = words.as_chunks::<8>().0.chunks_exact(depth.max(1));
            let (whole, rest) = codes[range].as_chunks_mut::<64>();
            for (codes, words) in whole.iter_mut().zip(&mut words) {
                *codes = codes_of(bits, words);
            }
            if let Some(words) = words.next() {
                rest.copy_from_slice(&codes_of(bits, words)[..rest.len()]);
            }
        },
    );
}

/// The 64 codes whose bits these words hold, the lowest bit first.
#[inline(always)]
fn codes_of(bits: AnyBits, words: &[[u8; 8]]) -> [Code; 64] {
    let mut codes = [[0; 32]; 2];
    for (bit, word) in words.iter().enumerate() {
        for (codes, half) in codes.iter_mut().zip(word.as_chunks().0) {
            let (half, worth) = (u32::from_le_bytes(*half), 1 << (bit % 16));
            match bits.masks() {
                Some(masks) => *codes = masks.add_where(half, *codes, worth),
                None => {
                    add_where(half as u16, &mut codes[..16], worth);
                    add_where((half >> 16) as u16, &mut codes[16..], worth);
                }
            }
        }
    }
    let mut typed = [Code::DRAW; 64];
    for (typed, &code) in typed.iter_mut().zip(codes.as_flattened()) {
        *typed = Code(code);
    }
    typed
}

#[inline(always)]
fn add_where(mask: u16, numbers: &mut [u16], more: u16) {
    for (place, number) in numbers.iter_mut().enumerate() {
        *number |= if mask & 1 << place != 0 { more } else { 0 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_makes_codes_as_bit_by_bit() {
        let mut random = fastrand::Rng::with_seed(1);
        for depth in 0..=16 {
            let words: Vec<_> = (0..depth).map(|_| random.u64(..)).collect();
            let code = |slot| (0..depth).map(|bit| ((words[bit] >> slot & 1) as u16) << bit).sum();
            let plain: [Code; 64] = std::array::from_fn(|slot| Code(code(slot)));
            let words: Vec<_> = words.iter().map(|word| word.to_le_bytes()).collect();
            for cpu in CpuPath::available() {
                assert_eq!(cpu.call(|bits| codes_of(bits, &words)), plain);
            }
        }
    }
}
