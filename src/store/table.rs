//! An open table: its checked header, and where each slot lies.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::coding::Decoder;
use super::header::Refusal;
use super::shard::{Checksums, Coding, DIRECTORY_ENTRY_BYTES};
use super::source::Source;
use super::{Access, BLOCK_SLOTS, Header, Preamble, Summary};
use crate::base::{CpuPath, Error, Result};
use crate::game::Slot;

/// Where a shard starts, and how it is coded.
#[derive(Clone, Copy)]
pub(super) struct Shard {
    pub slot: u64,
    /// Blocks before it in each plane.
    block: u64,
    pub byte: u64,
    /// The entries of its directory for each plane.
    pub chunks: u32,
    pub coding: Coding,
}

/// The block that holds a slot.
#[derive(Clone, Copy)]
pub struct Place {
    /// The block's number, from 0 to [`Table::blocks`].
    pub block: usize,
    /// The slot's offset in the block.
    pub offset: usize,
    pub(super) shard: usize,
    pub(super) slot: Slot,
}

/// A table whose header has been checked.
pub struct Table {
    header: Header,
    identity: u64,
    pub(super) source: Source,
    pub(super) cpu: CpuPath,
    pub(super) checksums: Checksums,
    /// One more follows the last, to give the totals.
    pub(super) shards: Vec<Shard>,
    /// The model of each plane of each shard that has been probed. With [`Access::Read`] it keeps
    /// none, since it may be under a memory cap.
    pub(super) decoders: Vec<OnceLock<Box<Decoder>>>,
    /// The shard of every `1 << guide_shift`th slot, from which the right one is a step or two.
    guide: Vec<u32>,
    guide_shift: u32,
}

impl Table {
    /// Opens the file, which must hold the table of this name. `None` means that there is no file.
    pub fn open(path: &Path, name: &str, access: Access) -> Result<Option<Self>> {
        let Some(source) = Source::open(path, &access)? else { return Ok(None) };
        let (header, length) = (read_header(&source)?, source.length);
        if header.name != name {
            let cause = format!("it holds the table {}", crate::base::quoted(&header.name));
            return Err(Error::damaged(path, cause));
        }
        let codings: Option<Vec<_>> =
            header.shards.iter().map(|shard| Coding::numbered(shard.coding)).collect();
        let codings = codings.ok_or_else(|| newer(path, "a coding"))?;

        let (preamble, planes) = (Preamble::read(&source.preamble), header.summary.planes.len());
        let byte = (Preamble::BYTES + preamble.length) as u64;
        let mut end =
            Shard { slot: 0, block: 0, byte, chunks: 0, coding: Coding::Frames { wide: false } };
        let mut shards = Vec::new();
        for (shard, coding) in header.shards.iter().zip(codings) {
            let chunks = coding.chunks(shard.slots as usize);
            if chunks * planes * DIRECTORY_ENTRY_BYTES > shard.bytes as usize {
                return Err(Error::damaged(path, "a shard is too short for its slots"));
            }
            shards.push(Shard { chunks: chunks as u32, coding, ..end });
            end.slot += u64::from(shard.slots);
            end.block += u64::from(shard.slots).div_ceil(BLOCK_SLOTS as u64);
            end.byte += u64::from(shard.bytes);
        }
        shards.push(end);
        if end.byte != length {
            let cause = format!("it has {length} bytes, but should have {}", end.byte);
            return Err(Error::damaged(path, cause));
        }

        let models = if let Access::Read = access { 0 } else { header.shards.len() * planes };
        let guide_shift = (end.slot / (8 * shards.len() as u64)).max(1).ilog2();
        let shard_of = |slot| shards.partition_point(|start| start.slot <= slot) as u32 - 1;
        let guide = (0..end.slot).step_by(1 << guide_shift).map(shard_of).collect();
        Ok(Some(Self {
            header,
            identity: preamble.checksum,
            source,
            cpu: CpuPath::chosen()?,
            checksums: Checksums::of_table(name),
            shards,
            decoders: (0..models).map(|_| OnceLock::new()).collect(),
            guide,
            guide_shift,
        }))
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.source.path
    }

    /// Whether its file can still be read, and has not been overwritten with another.
    pub fn is_unchanged(&self) -> bool {
        self.source.expect_unchanged().is_ok()
    }

    pub(super) fn header(&self) -> &Header {
        &self.header
    }

    /// The digest and counts that the header gives.
    pub fn summary(&self) -> &Summary {
        &self.header.summary
    }

    /// See [`Header::directory`].
    pub fn directory(&self) -> &Arc<[u8]> {
        &self.header.directory
    }

    /// A number that differs between tables, for caches.
    pub fn identity(&self) -> u64 {
        self.identity
    }

    fn end(&self) -> Shard {
        self.shards[self.shards.len() - 1]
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
        fits.then_some(()).ok_or_else(|| Error::damaged(self.path(), "it has the wrong size"))
    }

    /// Finds a slot, which must be within the table.
    #[inline(always)]
    pub fn place(&self, slot: Slot) -> Place {
        let mut shard = self.guide[(slot.index >> self.guide_shift) as usize] as usize;
        while self.shards[shard + 1].slot <= slot.index {
            shard += 1;
        }
        let within = (slot.index - self.shards[shard].slot) as usize;
        let block = (self.shards[shard].block as usize + within / BLOCK_SLOTS) * self.planes();
        Place { block: block + slot.plane, offset: within % BLOCK_SLOTS, shard, slot }
    }

    /// The first slot of every block, in the order of the file.
    pub fn block_starts(&self) -> impl Iterator<Item = Slot> + Send {
        let planes = self.planes();
        self.shards.windows(2).flat_map(move |shard| {
            let firsts = (shard[0].slot..shard[1].slot).step_by(BLOCK_SLOTS);
            (0..planes)
                .flat_map(move |plane| firsts.clone().map(move |index| Slot { plane, index }))
        })
    }

    /// Checks that the values, which have this digest, are those that the header speaks of.
    pub fn expect_digest(&self, digest: u64) -> Result<()> {
        let matches = digest == self.summary().digest;
        matches.then_some(()).ok_or_else(|| Error::damaged(self.path(), "it fails its digest"))
    }
}

fn read_header(source: &Source) -> Result<Header> {
    let path = &source.path;
    let refused = |refusal| match refusal {
        Refusal::Damaged(cause) => Error::damaged(path, cause),
        Refusal::NewerVersion(version) => newer(path, &format!("format version {version}, one")),
    };
    let preamble = Header::preamble(&source.preamble).map_err(refused)?;
    if source.length < (Preamble::BYTES + preamble.length) as u64 {
        return Err(Error::damaged(path, "it ends inside its header"));
    }
    let mut record = vec![0; preamble.length];
    source.read(Preamble::BYTES as u64, &mut record)?;
    Header::read(preamble, &record).map_err(refused)
}

/// Not called damage, since `build` would then replace a sound file.
fn newer(path: &Path, what: &str) -> Error {
    Error::Resources(format!(
        "{} uses {what} that this release does not know; upgrade knightbreak",
        path.display()
    ))
}
