//! All the values of one table in memory.

use crate::base::memory::{free_memory, prefer_large_pages};
use crate::base::{Bytes, Code, Error, Progress, Result, prefetch};
use crate::store::{Block, Table, Unpacker};

/// One plane after another.
pub struct Values {
    /// Each value's place in the palette, in one byte, or in two if the palette is longer.
    places: Vec<u8>,
    palette: Vec<Code>,
}

impl Values {
    /// Unpacks a table, and checks each of its pages.
    pub fn of(table: &Table, progress: &dyn Progress) -> Result<Self> {
        match unpack::<1>(table, progress)? {
            Some(narrow) => Ok(narrow),
            None => Ok(unpack::<2>(table, progress)?.expect("two bytes number all codes")),
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, entry: u64) {
        prefetch(&self.places, (entry as usize) << u32::from(self.palette.len() > 256));
    }

    #[inline(always)]
    pub fn get(&self, entry: u64) -> Code {
        let at = entry as usize;
        let place = match self.palette.len() {
            ..=256 => self.places[at].into(),
            _ => u16::from_le_bytes([self.places[2 * at], self.places[2 * at + 1]]),
        };
        self.palette[usize::from(place)]
    }
}

/// Refuses at once to take so many bytes for values if they are not free.
pub fn expect_room(bytes: u64) -> Result<()> {
    let fits = free_memory().is_none_or(|free| bytes <= free);
    fits.then_some(()).ok_or_else(|| too_large(bytes))
}

/// The values of a table, unless so many bytes are too few for a place.
fn unpack<const BYTES: usize>(table: &Table, progress: &dyn Progress) -> Result<Option<Values>> {
    let (mut places, bytes) = (Vec::new(), table.entries() * BYTES as u64);
    expect_room(bytes)?;
    let length = usize::try_from(bytes).ok().filter(|&it| places.try_reserve_exact(it).is_ok());
    prefer_large_pages(&mut places);
    places.resize(length.ok_or_else(|| too_large(bytes))?, 0);
    let (mut palette, mut place_of) = (Vec::new(), vec![None; 1 << 16]);
    let (mut unpacker, mut block) = (Unpacker::default(), Block::default());
    for first in table.block_starts() {
        progress.go_on()?;
        table.unpack(table.place(first), &mut unpacker, &mut block)?;
        let at = (first.plane as u64 * table.slots() + first.index) as usize;
        for (place, code) in places.as_chunks_mut::<BYTES>().0[at..].iter_mut().zip(block.codes()) {
            let known = place_of[usize::from(code.0)].get_or_insert_with(|| {
                palette.push(code);
                (palette.len() - 1) as u16
            });
            place.copy_from_slice(&known.to_le_bytes()[..BYTES]);
        }
        if palette.len() > 1 << (8 * BYTES) {
            return Ok(None);
        }
    }
    Ok(Some(Values { places, palette }))
}

fn too_large(bytes: u64) -> Error {
    Error::Resources(format!(
        "loading needs {} of memory, which is more than is free; load a game with fewer men, \
         or probe without loading",
        Bytes(bytes as f64)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{CpuPath, Silent};
    use crate::store::{Access, Header, Packer, Summary, pack_shard};

    #[test]
    fn a_table_keeps_its_values_on_both_sides_of_the_limit_of_a_byte() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for different in [1, 256, 257, 9000] {
            let codes = Vec::from_iter((0..10_000).map(|nth| Code(u16::MAX - nth % different)));
            let packer = &mut Packer::new(CpuPath::chosen().unwrap());
            let shard = pack_shard("test", 0, 2, &codes, packer).unwrap();
            let summary = Summary { digest: 0, planes: vec![Vec::new(); 2] };
            let (name, shards) = ("test".into(), vec![shard.record]);
            let header = Header { name, summary, shards, ..Header::default() };
            std::fs::write(&file, [header.to_bytes(), shard.bytes].concat()).unwrap();
            let table = Table::open(file.path(), "test", Access::Read).unwrap().unwrap();
            let values = Values::of(&table, &Silent).unwrap();
            assert!((0..table.entries()).map(|entry| values.get(entry)).eq(codes));
            assert_eq!(values.places.len(), if different > 256 { 20_000 } else { 10_000 });
        }
        assert!(expect_room(1 << 60).is_err());
    }
}
