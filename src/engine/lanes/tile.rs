//! Transposing a square of bits, which turns rows into lanes and lanes into rows.

use super::vector::{LANES, Lanes};
use crate::base::{AnyBits, Bits, ones};

/// A quarter of a tile's rows.
pub type Band = [Lanes; 64];

/// Some rows of a tile, each with its place.
pub struct TileRows {
    places: [u8; LANES],
    lanes: [Lanes; LANES],
    len: usize,
}

impl TileRows {
    pub fn new() -> Box<Self> {
        Box::new(Self { places: [0; LANES], lanes: [Lanes::NONE; LANES], len: 0 })
    }

    /// Starts anew with those of some rows that are not empty, without a branch for each.
    #[inline(always)]
    pub fn fill(&mut self, rows: impl Iterator<Item = (usize, Lanes)>) {
        let mut len = 0;
        for (place, lanes) in rows {
            (self.places[len % LANES], self.lanes[len % LANES]) = (place as u8, lanes);
            len += usize::from(lanes.any());
        }
        self.len = len;
    }

    /// Calls `each` with the rows that have any of some lanes, and those lanes alone. It lists the
    /// rows first, so that no branch depends on one.
    #[inline(always)]
    pub fn for_each_within(&self, wanted: Lanes, mut each: impl FnMut(usize, Lanes)) {
        let (mut found, mut len) = ([0; LANES], 0);
        for (nth, &lanes) in self.lanes[..self.len].iter().enumerate() {
            found[len % LANES] = nth as u8;
            len += usize::from((lanes & wanted).any());
        }
        for &nth in &found[..len] {
            each(self.places[usize::from(nth)].into(), self.lanes[usize::from(nth)] & wanted);
        }
    }

    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (usize, Lanes)> {
        let places = self.places[..self.len].iter();
        places.zip(&self.lanes[..self.len]).map(|(&place, &lanes)| (place.into(), lanes))
    }
}

/// Takes the rows of one tile after another, and gives back their columns.
///
/// Most rows of a tile are empty. So the others are closed up into as few bands as hold them, and
/// only those are transposed. One instruction then spreads a column's bits to the places of its rows.
pub struct Transposer {
    rows: [Lanes; LANES],
    /// The rows that are not empty.
    filled: Lanes,
    bands: [Band; 4],
}

impl Transposer {
    pub fn new() -> Box<Self> {
        let (rows, bands) = ([Lanes::NONE; _], [[Lanes::NONE; _]; _]);
        Box::new(Self { rows, filled: Lanes::NONE, bands })
    }

    #[inline(always)]
    pub fn put(&mut self, place: usize, lanes: Lanes) {
        self.rows[place % LANES] = lanes;
        self.filled.insert(place);
    }

    /// The places of the rows that have been put.
    #[inline(always)]
    pub fn filled(&self) -> Lanes {
        self.filled
    }

    /// Gives the columns that are not empty, in order, and is then ready for the next tile.
    #[inline(always)]
    pub fn finish(&mut self, bits: AnyBits, out: &mut TileRows) {
        let mut taken = std::mem::take(&mut self.filled);
        if !bits.are_native() {
            // Spreading would cost more than closing up saves, so a quarter is taken whole.
            taken = taken.zip(taken, |word, _| if word == 0 { 0 } else { u64::MAX });
        }
        let (mut in_use, mut end, mut firsts) = (Lanes::NONE, 0, [0; 4]);
        for (quarter, rows) in self.rows.as_chunks_mut::<64>().0.iter_mut().enumerate() {
            if end % 64 + taken.0[quarter].count_ones() as usize > 64 {
                end = end.next_multiple_of(64);
            }
            firsts[quarter] = end;
            for place in ones(taken.0[quarter]) {
                in_use |= rows[place];
                self.bands.as_flattened_mut()[end % LANES] = std::mem::take(&mut rows[place]);
                end += 1;
            }
        }
        let height = end.next_power_of_two().clamp(8, 64);
        for band in &mut self.bands[..end.div_ceil(64)] {
            transpose_squares(band, height);
        }

        let (mut len, bands) = (0, firsts.map(|first| &self.bands[first / 64 % 4]));
        for (word, &lanes) in in_use.0.iter().enumerate() {
            for lane in ones(lanes) {
                let (row, square) = (lane & (height - 1), lane & !(height - 1));
                for quarter in 0..4 {
                    let column = bands[quarter][row].0[word] >> ((square + firsts[quarter]) % 64);
                    out.lanes[len % LANES].0[quarter] = match bits.are_native() {
                        true => bits.deposit(column, taken.0[quarter]),
                        false => column & taken.0[quarter],
                    };
                }
                out.places[len % LANES] = (64 * word + lane) as u8;
                len += 1;
            }
        }
        out.len = len;
    }
}

/// Transposes each square of so many bits a side in the first rows of a band.
#[inline(always)]
fn transpose_squares(band: &mut Band, side: usize) {
    if side == 64 {
        return transpose_band(band);
    }
    for rows in band[..side].as_chunks_mut().0 {
        swap_eight::<1>(rows);
    }
    for rows in band[..side].as_chunks_mut::<16>().0 {
        for low in 0..8 {
            swap(rows, [low, low + 8], 8);
        }
    }
    if side == 32 {
        for low in 0..16 {
            swap(band, [low, low + 16], 16);
        }
    }
}

/// Transposes the four squares of 64 by 64 bits that lie side by side in a band. Afterwards the
/// column of lane `i` is [`band_column`].
#[inline(always)]
pub fn transpose_band(band: &mut Band) {
    // Eight rows at a time stay in registers through three of the six rounds of swaps.
    for first in 0..8 {
        let mut rows: [Lanes; 8] = std::array::from_fn(|nth| band[first + 8 * nth]);
        swap_eight::<8>(&mut rows);
        for (nth, row) in rows.into_iter().enumerate() {
            band[first + 8 * nth] = row;
        }
    }
    for rows in band.as_chunks_mut().0 {
        swap_eight::<1>(rows);
    }
}

#[inline(always)]
pub fn band_column(band: &Band, lane: usize) -> u64 {
    band[lane % 64].0[lane / 64 % 4]
}

/// Three rounds of swaps, on rows that are `STEP` apart.
#[inline(always)]
fn swap_eight<const STEP: usize>(rows: &mut [Lanes; 8]) {
    #[inline(always)]
    fn round(rows: &mut [Lanes; 8], lows: [usize; 4], apart: usize, half: usize) {
        for low in lows {
            swap(rows, [low, low + apart], half);
        }
    }
    round(rows, [0, 1, 2, 3], 4, 4 * STEP);
    round(rows, [0, 1, 4, 5], 2, 2 * STEP);
    round(rows, [0, 2, 4, 6], 1, STEP);
}

/// For two rows, swaps the off-diagonal quarters of squares that have twice `half` bits a side.
#[inline(always)]
fn swap(rows: &mut [Lanes], [low, high]: [usize; 2], half: usize) {
    let (a, b, low_half) = (rows[low], rows[high], u64::MAX / ((1 << half) + 1));
    let differences = a.zip(b, |a, b| (a >> half ^ b) & low_half);
    rows[low] = a.zip(differences, |a, differences| a ^ differences << half);
    rows[high] = b.zip(differences, |b, differences| b ^ differences);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::CpuPath;

    #[test]
    fn thin_and_full_tiles_are_transposed_as_bit_by_bit() {
        let (mut random, mut transposer) = (fastrand::Rng::with_seed(1), Transposer::new());
        for cpu in CpuPath::available() {
            for count in [0, 1, 8, 9, 16, 17, 30, 60, 70, 100, 200, 400, 3000, 200_000, 5] {
                let [mut rows, mut columns] = [[Lanes::NONE; LANES]; 2];
                for _ in 0..count {
                    let (row, lane) = (random.usize(..LANES), random.usize(..LANES));
                    rows[row].insert(lane);
                    columns[lane].insert(row);
                }
                let filled = |rows: [Lanes; LANES]| (0..).zip(rows).filter(|(_, row)| row.any());
                filled(rows).for_each(|(place, row)| transposer.put(place, row));
                let mut found = TileRows::new();
                cpu.call(
                    #[inline(always)]
                    |bits| transposer.finish(bits, &mut found),
                );
                assert!(found.iter().eq(filled(columns)), "{count}");
            }
        }
    }
}
