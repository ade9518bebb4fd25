//! Transposing a square of bits, which turns rows into lanes and lanes into rows.

use super::vector::{LANES, Lanes, ones};

/// Up to so many ones, moving each of a band's is quicker than transposing it whole.
const THIN_BAND: u32 = 48;

/// A quarter of a tile's rows.
pub type Band = [Lanes; 64];

/// A row for each lane, most of which may be empty.
pub struct Tile {
    rows: [Lanes; LANES],
    /// The rows that are not empty.
    filled: Lanes,
}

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

    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (usize, Lanes)> {
        let places = self.places[..self.len].iter();
        places.zip(&self.lanes[..self.len]).map(|(&place, &lanes)| (place.into(), lanes))
    }
}

/// Takes the rows of one tile after another, and gives back their columns.
pub struct Transposer {
    rows: Tile,
    columns: Tile,
}

impl Transposer {
    pub fn new() -> Box<Self> {
        let empty = || Tile { rows: [Lanes::NONE; LANES], filled: Lanes::NONE };
        Box::new(Self { rows: empty(), columns: empty() })
    }

    #[inline(always)]
    pub fn put(&mut self, place: usize, lanes: Lanes) {
        self.rows.rows[place % LANES] = lanes;
        self.rows.filled.insert(place);
    }

    /// The places of the rows that have been put.
    #[inline(always)]
    pub fn filled(&self) -> Lanes {
        self.rows.filled
    }

    /// Gives the columns that are not empty, in order, and is then ready for the next tile.
    #[inline(always)]
    pub fn finish(&mut self, out: &mut TileRows) {
        let Self { rows, columns } = self;
        let filled = std::mem::take(&mut rows.filled);
        let mut in_use = Lanes::NONE;
        for (quarter, band) in rows.rows.as_chunks_mut::<64>().0.iter_mut().enumerate() {
            let filled = filled.0[quarter];
            let mut count = 0;
            for place in ones(filled) {
                count += band[place].count();
                if count > THIN_BAND {
                    break;
                }
            }
            if count <= THIN_BAND {
                for place in ones(filled) {
                    let row = std::mem::take(&mut band[place]);
                    in_use |= row;
                    for (word, &bits) in row.0.iter().enumerate() {
                        for bit in ones(bits) {
                            columns.rows[64 * word + bit].0[quarter] |= 1 << place;
                        }
                    }
                }
                continue;
            }
            for &row in &*band {
                in_use |= row;
            }
            transpose_band(band);
            for (place, row) in band.iter_mut().enumerate() {
                for (word, bits) in std::mem::take(row).0.into_iter().enumerate() {
                    columns.rows[64 * word + place].0[quarter] = bits;
                }
            }
        }
        let mut len = 0;
        for (word, &bits) in in_use.0.iter().enumerate() {
            for bit in ones(bits) {
                out.places[len % LANES] = (64 * word + bit) as u8;
                out.lanes[len % LANES] = std::mem::take(&mut columns.rows[64 * word + bit]);
                len += 1;
            }
        }
        out.len = len;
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

/// Three rounds on rows that are `STEP` apart. Each swaps the two off-diagonal quarters of squares.
#[inline(always)]
fn swap_eight<const STEP: usize>(rows: &mut [Lanes; 8]) {
    #[inline(always)]
    fn round(rows: &mut [Lanes; 8], lows: [usize; 4], apart: usize, shift: usize) {
        let low_half = u64::MAX / ((1 << shift) + 1);
        for low in lows {
            let (a, b) = (rows[low], rows[low + apart]);
            rows[low] = a.zip(b, |a, b| a & low_half | b << shift & !low_half);
            rows[low + apart] = a.zip(b, |a, b| a >> shift & low_half | b & !low_half);
        }
    }
    round(rows, [0, 1, 2, 3], 4, 4 * STEP);
    round(rows, [0, 1, 4, 5], 2, 2 * STEP);
    round(rows, [0, 2, 4, 6], 1, STEP);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::CpuPath;

    #[test]
    fn thin_and_full_tiles_are_transposed_as_bit_by_bit() {
        let (mut random, mut transposer) = (fastrand::Rng::with_seed(1), Transposer::new());
        for cpu in CpuPath::available() {
            for count in [0, 1, 100, 200, 3000, 200_000] {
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
                    |_| transposer.finish(&mut found),
                );
                assert!(found.iter().eq(filled(columns)), "{count}");
            }
        }
    }
}
