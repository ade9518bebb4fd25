//! Making a shard's bytes, which depend on its values alone.

use std::io;

use super::coding::{Encoder, page_bits_for};
use super::shard::{Checksums, Coding, DIRECTORY_ENTRY_BYTES};
use super::{BLOCK_SLOTS, Block, ShardRecord};
use crate::base::{Code, CpuPath};
use crate::game::Slot;

/// A shard as it stands in the file, and its line in the header.
pub struct PackedShard {
    /// The line for the header.
    pub record: ShardRecord,
    /// The directory and the chunks.
    pub bytes: Vec<u8>,
}

/// One thread's buffers for packing: 0.4 MB, and up to 4 bytes for each run of a shard's plane.
pub struct Packer {
    cpu: CpuPath,
    encoder: Encoder,
}

impl Packer {
    /// A packer that uses these instructions. All give the same bytes.
    pub fn new(cpu: CpuPath) -> Self {
        Self { cpu, encoder: Encoder::default() }
    }
}

/// Packs the shard that starts at slot `first`. `codes` holds its planes one after another.
pub fn pack_shard(
    table_name: &str,
    first: u64,
    planes: usize,
    codes: &[Code],
    packer: &mut Packer,
) -> io::Result<PackedShard> {
    let slots = codes.len() / planes;
    let start =
        |coding| ShardWriter::new(Checksums::of_table(table_name), first, planes, slots, coding);
    let plane = |plane| &codes[plane * slots..][..slots];

    let as_tokens = packer.cpu.call(
        #[inline(always)]
        |_| {
            let page_bits = page_bits_for(codes);
            let mut shard = start(Coding::Tokens { page_bits });
            for nth in 0..planes {
                packer.encoder.encode(plane(nth), page_bits, |parts| shard.add_chunk(parts))?;
            }
            Some(shard)
        },
    );
    if let Some(shard) = as_tokens {
        return shard.finish();
    }

    let (mut shard, mut block) = (start(Coding::Frames { wide: true }), Block::default());
    for codes in (0..planes).flat_map(|nth| plane(nth).chunks(BLOCK_SLOTS)) {
        shard.add_chunk(&[&zstd::bulk::compress(block.set(codes, true), 1)?]);
    }
    shard.finish()
}

/// Takes a shard's chunks in order, and fills in its directory.
struct ShardWriter {
    checksums: Checksums,
    first: u64,
    slots: usize,
    coding: Coding,
    added: usize,
    bytes: Vec<u8>,
}

impl ShardWriter {
    fn new(checksums: Checksums, first: u64, planes: usize, slots: usize, coding: Coding) -> Self {
        let bytes = vec![0; planes * coding.chunks(slots) * DIRECTORY_ENTRY_BYTES];
        Self { checksums, first, slots, coding, added: 0, bytes }
    }

    fn add_chunk(&mut self, parts: &[&[u8]]) {
        let begin = self.bytes.len();
        parts.iter().for_each(|part| self.bytes.extend_from_slice(part));
        let (chunk, chunks) = (&self.bytes[begin..], self.coding.chunks(self.slots));
        let first = Slot { plane: self.added / chunks, index: self.first };
        let checksum = self.checksums.chunk(self.coding, first, self.added % chunks, chunk);
        let entry = [self.bytes.len() as u32, checksum].map(u32::to_le_bytes);
        let at = self.added * DIRECTORY_ENTRY_BYTES;
        self.bytes[at..at + DIRECTORY_ENTRY_BYTES].copy_from_slice(entry.as_flattened());
        self.added += 1;
    }

    fn finish(self) -> io::Result<PackedShard> {
        let bytes = u32::try_from(self.bytes.len()).map_err(io::Error::other)?;
        let record = ShardRecord { slots: self.slots as u32, coding: self.coding.number(), bytes };
        Ok(PackedShard { record, bytes: self.bytes })
    }
}
