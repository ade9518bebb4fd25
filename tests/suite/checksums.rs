//! Giving any bytes the checksums that let them reach a parser. The fuzz targets use this file too.

use std::fs;
use std::path::Path;

use knightbreak::unstable::base::{hash, seeded_hash};
use knightbreak::unstable::store::{Header, Preamble, decode, encode};

/// A proof, a saved search or the header of a table.
pub fn sealed(magic: &[u8; 8], version: u32, body: &[u8]) -> Vec<u8> {
    [&Preamble::of(version, body).to_bytes(magic), body].concat()
}

/// The name that a table's file gives, and the file with its length and its checksums mended.
/// It follows `docs/format.md`.
pub fn mend_table(file: &[u8]) -> (String, Vec<u8>) {
    let parts = file.split_first_chunk().and_then(|(start, rest)| {
        Some((Preamble::read(start).version, rest.split_at_checked(Preamble::read(start).length)?))
    });
    let Some((version, (record, shards))) = parts else { return (String::new(), file.into()) };
    let (mut record, mut shards, mut name) = (record.to_vec(), shards.to_vec(), String::new());
    // Version 1 ends before the directory, which is then an empty list.
    let absent: &[u8] = if version == 1 { &[0] } else { &[] };
    if let Some(mut header) = decode::<Header>(&[&record, absent].concat()) {
        let (mut rest, mut first, count) = (&mut shards[..], 0, header.shards.len());
        for (nth, shard) in (1..).zip(&mut header.shards) {
            let all = rest.len() as u32;
            shard.bytes = if nth == count { all } else { shard.bytes.min(all) };
            let bytes = rest.split_off_mut(..shard.bytes as usize).unwrap();
            let (models, page_bits) = match shard.coding {
                coding @ 3..=6 => (1, 9 + coding),
                _ => (0, 12),
            };
            let (seed, end) = (hash(header.name.as_bytes()), first + u64::from(shard.slots));
            let seeds = (0..header.summary.planes.len() as u64).flat_map(|plane| {
                let pages = (first..end).step_by(1 << page_bits);
                let pages = pages.map(move |slot| seed ^ (slot << 4 | plane));
                std::iter::repeat_n(!seed ^ (first << 4 | plane), models).chain(pages)
            });
            mend_directory(bytes, seeds.take(bytes.len() / 8).collect());
            first = end;
        }
        (record, name) = (encode(&header), header.name);
        record.truncate(record.len() - absent.len());
    }
    (name, [sealed(b"KNIGHTBT", version, &record), shards].concat())
}

fn mend_directory(shard: &mut [u8], seeds: Vec<u64>) {
    let mut begin = 8 * seeds.len();
    for (nth, seed) in seeds.into_iter().enumerate() {
        let end = u32::from_le_bytes(shard.as_chunks().0[2 * nth]) as usize;
        let checksum = seeded_hash(shard.get(begin..end).unwrap_or_default(), seed) as u32;
        shard.as_chunks_mut().0[2 * nth + 1] = checksum.to_le_bytes();
        begin = end;
    }
}

/// The version, the method, the fingerprint, the serial number, the step and the sections.
pub type Manifest = (u32, u32, u64, u64, u32, Vec<Section>);
/// The shard, its next step, the rank, the offset, the length and the checksum.
pub type Section = (u32, u32, u32, u64, u64, u64);

/// The checkpoint of a build with one rank.
#[derive(Clone)]
pub struct SavedBuild {
    /// The record of a [`Manifest`].
    pub manifest: Vec<u8>,
    pub state: Vec<u8>,
}

impl SavedBuild {
    pub fn read(scratch: &Path) -> Option<Self> {
        let manifest = fs::read(scratch.join("checkpoint")).ok()?.split_off(8);
        let state = fs::read(scratch.join(state_name(&decode(&manifest)?))).ok()?;
        Some(Self { manifest, state })
    }

    pub fn write(&self, scratch: &Path) {
        fs::create_dir_all(scratch).unwrap();
        let mut record = self.manifest.clone();
        if let Some(mut manifest) = decode::<Manifest>(&record) {
            for (.., offset, length, checksum) in &mut manifest.5 {
                let rest = self.state.get(*offset as usize..).unwrap_or_default();
                *checksum = hash(rest.get(..*length as usize).unwrap_or(rest));
            }
            fs::write(scratch.join(state_name(&manifest)), &self.state).unwrap();
            record = encode(&manifest);
        }
        let checksum = hash(&record).to_le_bytes();
        fs::write(scratch.join("checkpoint"), [&checksum[..], &record].concat()).unwrap();
    }
}

fn state_name(manifest: &Manifest) -> String {
    format!("state-{:016x}-0", manifest.3)
}
