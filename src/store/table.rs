//! An open table. No byte of it is trusted before its checksum has been checked.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use memmap2::Mmap;

use super::block::{self, NARROW, WIDE};
use super::bytes::u32_at;
use super::header::Refusal;
use super::{BLOCK_SLOTS, Block, Header, Preamble, Summary, Unpacker};
use crate::base::{Error, Result};
use crate::game::Slot;

/// A block's end and its checksum.
pub const DIRECTORY_ENTRY_BYTES: usize = 8;
const LONGEST_BLOCK: u64 = 4 * BLOCK_SLOTS as u64;

/// How a table's bytes are fetched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Through a memory map, which is fastest and holds no file open.
    Mapped,
    /// By reading, since mapped pages would count against a memory cap.
    Read,
}

enum Source {
    Mapped(Mmap),
    Read(File),
}

/// Where a shard starts. One more follows the last, to give the totals.
#[derive(Clone, Copy)]
struct Start {
    slot: u64,
    /// Blocks before it in each plane.
    block: u64,
    byte: u64,
}

/// The block that holds a slot.
#[derive(Clone, Copy)]
pub struct Place {
    /// The block's number, from 0 to [`Table::blocks`].
    pub block: usize,
    /// The slot's offset in the block.
    pub offset: usize,
    shard: usize,
    slot: Slot,
}

/// A table whose header has been checked.
pub struct Table {
    path: PathBuf,
    header: Header,
    identity: u64,
    source: Source,
    starts: Vec<Start>,
    /// The shard of every `1 << guide_shift`th slot, from which the right one is a step or two.
    guide: Vec<u32>,
    guide_shift: u32,
}

impl Table {
    /// Opens the file, which must hold the table of this name. `None` means that there is no file.
    pub fn open(path: &Path, name: &str, access: Access) -> Result<Option<Self>> {
        let failed = Error::io(path);
        // Opening a pipe would wait for ever, so look first.
        match path.metadata() {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(failed(error)),
            Ok(found) if !found.is_file() => return Err(Error::damaged(path, "it is not a file")),
            Ok(_) => {}
        }
        let file = File::open(path).map_err(&failed)?;
        let length = file.metadata().map_err(&failed)?.len();
        let (header, identity, header_bytes) = read_header(path, &file, length)?;
        if header.name != name {
            let cause = format!("it holds the table {}", crate::base::quoted(&header.name));
            return Err(Error::damaged(path, cause));
        }
        if header.shards.iter().any(|shard| ![NARROW, WIDE].contains(&shard.coding)) {
            return Err(newer(path, "a coding"));
        }

        let mut starts = vec![Start { slot: 0, block: 0, byte: header_bytes }];
        let mut end = starts[0];
        for shard in &header.shards {
            let blocks = u64::from(shard.slots).div_ceil(BLOCK_SLOTS as u64);
            let directory = blocks * (header.summary.planes.len() * DIRECTORY_ENTRY_BYTES) as u64;
            if directory > shard.bytes.into() {
                return Err(Error::damaged(path, "a shard is too short for its slots"));
            }
            end.slot += u64::from(shard.slots);
            end.block += blocks;
            end.byte += u64::from(shard.bytes);
            starts.push(end);
        }
        if end.byte != length {
            let cause = format!("it has {length} bytes, but should have {}", end.byte);
            return Err(Error::damaged(path, cause));
        }

        let source = match access {
            // SAFETY: a table is replaced by renaming and never changed in place, so the mapped
            // bytes stay as they are. The manual tells users to do likewise.
            Access::Mapped => Source::Mapped(unsafe { Mmap::map(&file) }.map_err(&failed)?),
            Access::Read => Source::Read(file),
        };
        let guide_shift = (end.slot / (8 * starts.len() as u64)).max(1).ilog2();
        let shard_of = |slot| starts.partition_point(|start| start.slot <= slot) as u32 - 1;
        let guide = (0..end.slot).step_by(1 << guide_shift).map(shard_of).collect();
        let path = path.to_owned();
        Ok(Some(Self { path, header, identity, source, starts, guide, guide_shift }))
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The digest and counts that the header gives.
    pub fn summary(&self) -> &Summary {
        &self.header.summary
    }

    /// A number that differs between tables, for caches.
    pub(super) fn identity(&self) -> u64 {
        self.identity
    }

    fn end(&self) -> Start {
        self.starts[self.starts.len() - 1]
    }

    /// The number of planes.
    pub fn planes(&self) -> usize {
        self.header.summary.planes.len()
    }

    /// The slots in each plane.
    pub fn slots(&self) -> u64 {
        self.end().slot
    }

    /// The slots of all planes.
    pub fn entries(&self) -> u64 {
        self.slots() * self.planes() as u64
    }

    /// The blocks of all planes.
    pub fn blocks(&self) -> usize {
        self.end().block as usize * self.planes()
    }

    /// The file's length.
    pub fn bytes(&self) -> u64 {
        self.end().byte
    }

    /// Checks that the table has the shape that its index expects.
    pub fn expect_shape(&self, planes: usize, slots: u64) -> Result<()> {
        let fits = (self.planes(), self.slots()) == (planes, slots);
        fits.then_some(()).ok_or_else(|| Error::damaged(&self.path, "it has the wrong size"))
    }

    /// Finds a slot, which must be within the table.
    #[inline(always)]
    pub fn place(&self, slot: Slot) -> Place {
        let mut shard = self.guide[(slot.index >> self.guide_shift) as usize] as usize;
        while self.starts[shard + 1].slot <= slot.index {
            shard += 1;
        }
        let within = (slot.index - self.starts[shard].slot) as usize;
        let block = (self.starts[shard].block as usize + within / BLOCK_SLOTS) * self.planes();
        Place { block: block + slot.plane, offset: within % BLOCK_SLOTS, shard, slot }
    }

    /// The first slot of every block, in the order of the file.
    pub fn block_starts(&self) -> impl Iterator<Item = Slot> + Send {
        let planes = self.planes();
        self.starts.windows(2).flat_map(move |shard| {
            let firsts = (shard[0].slot..shard[1].slot).step_by(BLOCK_SLOTS);
            (0..planes)
                .flat_map(move |plane| firsts.clone().map(move |index| Slot { plane, index }))
        })
    }

    /// Checks and unpacks the block that holds a place.
    pub fn unpack(&self, place: Place, unpacker: &mut Unpacker, block: &mut Block) -> Result<()> {
        let (start, next) = (self.starts[place.shard], self.starts[place.shard + 1]);
        let first = Slot { index: place.slot.index - place.offset as u64, ..place.slot };
        let damaged = |fault: &str| {
            let cause =
                format!("the block at slot {} of plane {} {fault}", first.index, first.plane);
            Error::damaged(&self.path, cause)
        };

        let entry_bytes = DIRECTORY_ENTRY_BYTES as u64;
        let blocks = next.block - start.block;
        let nth = first.plane as u64 * blocks + (first.index - start.slot) / BLOCK_SLOTS as u64;
        // The entry before gives this block's beginning. Before the first lie bytes of no interest.
        let at = start.byte + nth * entry_bytes - entry_bytes;
        let entries = self.fetch(at, 2 * entry_bytes, &mut unpacker.buffer)?;
        let directory_bytes = blocks * self.planes() as u64 * entry_bytes;
        let begin = if nth == 0 { directory_bytes } else { u32_at(entries, 0).into() };
        let (end, checksum) = (u64::from(u32_at(entries, 8)), u32_at(entries, 12));
        if begin > end || end > next.byte - start.byte || end - begin > LONGEST_BLOCK {
            return Err(damaged("has impossible bounds"));
        }

        let packed = self.fetch(start.byte + begin, end - begin, &mut unpacker.buffer)?;
        if block::checksum(&self.header.name, first, packed) != checksum {
            return Err(damaged("fails its checksum"));
        }
        let slots = BLOCK_SLOTS.min((next.slot - first.index) as usize);
        let coding = self.header.shards[place.shard].coding;
        let whole = block::unpack(&mut unpacker.zstd, packed, coding, slots, block);
        whole.then_some(()).ok_or_else(|| damaged("cannot be unpacked"))
    }

    /// Checks the blocks that start at these slots, and gives their share of the digest.
    pub fn digest_of_blocks(&self, firsts: impl IntoIterator<Item = Slot>) -> Result<u64> {
        let (mut unpacker, mut block) = (Unpacker::default(), Block::default());
        let (mut codes, mut digest) = (Vec::new(), 0u64);
        for first in firsts {
            self.unpack(self.place(first), &mut unpacker, &mut block)?;
            codes.clear();
            codes.extend(block.codes());
            digest = digest.wrapping_add(Summary::digest_of(first.plane, first.index, &codes));
        }
        Ok(digest)
    }

    /// Checks that the values, which have this digest, are those that the header speaks of.
    pub fn expect_digest(&self, digest: u64) -> Result<()> {
        let matches = digest == self.summary().digest;
        matches.then_some(()).ok_or_else(|| Error::damaged(&self.path, "it fails its digest"))
    }

    fn fetch<'a>(&'a self, at: u64, length: u64, buffer: &'a mut Vec<u8>) -> Result<&'a [u8]> {
        match &self.source {
            Source::Mapped(map) => (map.get(at as usize..(at + length) as usize))
                .ok_or_else(|| Error::damaged(&self.path, "it was cut short")),
            Source::Read(file) => {
                buffer.resize(length as usize, 0);
                file.read_exact_at(buffer, at).map_err(|error| match error.kind() {
                    std::io::ErrorKind::UnexpectedEof => {
                        Error::damaged(&self.path, "it was cut short")
                    }
                    _ => Error::io(&self.path)(error),
                })?;
                Ok(buffer)
            }
        }
    }
}

/// The header, its checksum and the bytes that it takes with its preamble.
fn read_header(path: &Path, file: &File, length: u64) -> Result<(Header, u64, u64)> {
    let refused = |refusal| match refusal {
        Refusal::Damaged(cause) => Error::damaged(path, cause),
        Refusal::NewerVersion(version) => newer(path, &format!("format version {version}, one")),
    };
    let cut_short = || Error::damaged(path, "it ends inside its header");
    let mut start = [0; Preamble::BYTES];
    if length < Preamble::BYTES as u64 {
        return Err(cut_short());
    }
    file.read_exact_at(&mut start, 0).map_err(Error::io(path))?;
    let preamble = Header::preamble(&start).map_err(refused)?;
    let header_bytes = Preamble::BYTES + preamble.length;
    if length < header_bytes as u64 {
        return Err(cut_short());
    }
    let mut record = vec![0; preamble.length];
    file.read_exact_at(&mut record, Preamble::BYTES as u64).map_err(Error::io(path))?;
    let header = Header::read(preamble, &record).map_err(refused)?;
    Ok((header, preamble.checksum, header_bytes as u64))
}

/// Not called damage, since `build` would then replace a sound file.
fn newer(path: &Path, what: &str) -> Error {
    Error::Resources(format!(
        "{} uses {what} that this release does not know; upgrade knightbreak",
        path.display()
    ))
}
