//! From a place in a table to its values. No value is given before its page's checksum has been checked.

use ruzstd::decoding::FrameDecoder;

use super::bytes::u32_at;
use super::coding::Decoder;
use super::shard::{Coding, DIRECTORY_ENTRY_BYTES};
use super::{BLOCK_SLOTS, Block, Place, Table};
use crate::base::{Code, Error, Result, prefetch};
use crate::game::Slot;

/// More than any page or model takes, so that a damaged directory cannot ask for much memory.
const LONGEST_CHUNK: usize = 1 << 18;

/// Names a page or a model among those of all tables.
type Key = (u64, Slot);

/// One thread's buffers for reading pages. It remembers its last page, and some models.
pub struct Unpacker {
    zstd: Option<Box<FrameDecoder>>,
    buffer: Vec<u8>,
    /// Each model has one place that it may occupy.
    decoders: Vec<Option<(Key, Box<Decoder>)>>,
    page: Option<Key>,
    codes: Vec<Code>,
}

impl Default for Unpacker {
    fn default() -> Self {
        Self::remembering(1)
    }
}

impl Unpacker {
    /// An unpacker that remembers up to so many models.
    pub(super) fn remembering(models: usize) -> Self {
        let decoders = (0..models.max(1)).map(|_| None).collect();
        Self { zstd: None, buffer: Vec::new(), decoders, page: None, codes: Vec::new() }
    }

    /// Whether the page of this place is the last that was unpacked.
    #[inline(always)]
    pub(super) fn holds(&self, table: &Table, place: Place) -> bool {
        self.page == Some((table.identity(), table.page_at(place).first))
    }
}

/// An entry of a shard's directory.
#[derive(Clone, Copy)]
struct Chunk {
    shard: usize,
    nth: usize,
    /// The first slot that it serves.
    first: Slot,
}

impl Table {
    /// Checks and unpacks the block that holds a place.
    pub fn unpack(&self, place: Place, unpacker: &mut Unpacker, block: &mut Block) -> Result<()> {
        let (page, coding) = (self.page_at(place), self.shards[place.shard].coding);
        let left = self.shards[place.shard + 1].slot - page.first.index;
        let slots = (left as usize).min(1 << coding.page_bits());
        if let Coding::Frames { wide } = coding {
            let frame = self.page(page, &mut unpacker.buffer)?;
            let (zstd, bytes) = (unpacker.zstd.get_or_insert_default(), block.reset(slots, wide));
            zstd.set_max_window_size(LONGEST_CHUNK as u64);
            let whole = zstd.decode_all(frame, bytes).is_ok_and(|got| got == bytes.len());
            return whole.then_some(()).ok_or_else(|| self.fault(page, "cannot be unpacked"));
        }
        if !unpacker.holds(self, place) {
            unpacker.page = None;
            let decoder =
                self.private_decoder(place, &mut unpacker.decoders, &mut unpacker.buffer)?;
            let (bytes, codes) = (self.page(page, &mut unpacker.buffer)?, &mut unpacker.codes);
            let unpacked = self.cpu.call(
                #[inline(always)]
                |_| decoder.unpack(bytes, slots, codes),
            );
            unpacked.ok_or_else(|| self.fault(page, "cannot be unpacked"))?;
            unpacker.page = Some((self.identity(), page.first));
        }
        let start = (place.slot.index - page.first.index) as usize - place.offset;
        let codes = &unpacker.codes[start..slots.min(start + BLOCK_SLOTS)];
        block.set(codes, codes.iter().fold(0, |all, code| all | code.0) > 0xff);
        Ok(())
    }

    /// Whether [`Table::pick`] serves this place.
    #[inline(always)]
    pub(super) fn can_pick(&self, place: Place) -> bool {
        matches!(self.shards[place.shard].coding, Coding::Tokens { .. })
    }

    /// Reads the one value of a place, and checks its page.
    pub(super) fn pick(
        &self,
        place: Place,
        prefetched: bool,
        unpacker: &mut Unpacker,
    ) -> Result<Code> {
        self.prefetch_directory(place);
        let decoder = match self.decoders.get(self.model_number(place)) {
            None => self.private_decoder(place, &mut unpacker.decoders, &mut unpacker.buffer)?,
            Some(shared) => match shared.get() {
                Some(decoder) => decoder,
                None => {
                    let decoder = self.read_decoder(place, &mut unpacker.buffer)?;
                    shared.get_or_init(|| decoder)
                }
            },
        };
        let page = self.page_at(place);
        if !prefetched {
            decoder.prefetch();
        }
        let (at, length, checksum) = self.extent(page)?;
        if !prefetched {
            self.source.prefetch(at, length);
        }
        let bytes = self.source.fetch(at, length, &mut unpacker.buffer)?;
        self.check_page(page, bytes, checksum)?;
        let offset = (place.slot.index - page.first.index) as usize;
        let code = self.cpu.call(
            #[inline(always)]
            |_| decoder.get(bytes, offset),
        );
        code.ok_or_else(|| self.fault(page, "cannot be unpacked"))
    }

    /// Starts to fetch what [`Table::prefetch_page`] needs.
    #[inline(always)]
    pub fn prefetch_directory(&self, place: Place) {
        self.source.prefetch(self.entries_at(self.page_at(place)), 2 * DIRECTORY_ENTRY_BYTES);
        prefetch(&self.decoders, self.model_number(place));
    }

    /// Starts to fetch the page that holds a place, and its model, if the table is mapped.
    #[inline(always)]
    pub fn prefetch_page(&self, place: Place) {
        if self.source.is_mapped()
            && let Ok((at, length, _)) = self.extent(self.page_at(place))
        {
            self.source.prefetch(at, length);
            let decoder = self.decoders.get(self.model_number(place)).and_then(|it| it.get());
            decoder.inspect(|decoder| decoder.prefetch());
        }
    }

    #[inline(always)]
    fn model_number(&self, place: Place) -> usize {
        place.shard * self.planes() + place.slot.plane
    }

    /// The model of a place, from those that one thread remembers.
    fn private_decoder<'a>(
        &self,
        place: Place,
        remembered: &'a mut [Option<(Key, Box<Decoder>)>],
        buffer: &mut Vec<u8>,
    ) -> Result<&'a Decoder> {
        let key = (self.identity(), self.model_at(place).first);
        let at =
            (self.identity() as usize).wrapping_add(self.model_number(place)) % remembered.len();
        let known = match remembered[at].take().filter(|known| known.0 == key) {
            Some(known) => known,
            None => (key, self.read_decoder(place, buffer)?),
        };
        Ok(&remembered[at].insert(known).1)
    }

    #[cold]
    fn read_decoder(&self, place: Place, buffer: &mut Vec<u8>) -> Result<Box<Decoder>> {
        let model = self.model_at(place);
        let (at, length, checksum) = self.extent(model)?;
        let bytes = self.source.fetch(at, length, buffer)?;
        if self.checksums.model(model.first, bytes) != checksum {
            return Err(self.fault(model, "has a model that fails its checksum"));
        }
        let decoder = Decoder::new(bytes, self.shards[place.shard].coding.page_bits());
        decoder.map(Box::new).ok_or_else(|| self.fault(model, "has an impossible model"))
    }

    /// The first chunk of a place's plane in its shard.
    #[inline(always)]
    fn model_at(&self, place: Place) -> Chunk {
        let shard = &self.shards[place.shard];
        let first = Slot { index: shard.slot, ..place.slot };
        Chunk { shard: place.shard, nth: first.plane * shard.chunks as usize, first }
    }

    #[inline(always)]
    fn page_at(&self, place: Place) -> Chunk {
        let (mut chunk, coding) = (self.model_at(place), self.shards[place.shard].coding);
        let page = (place.slot.index - chunk.first.index) >> coding.page_bits();
        chunk.nth += coding.models() + page as usize;
        chunk.first.index += page << coding.page_bits();
        chunk
    }

    /// The checked bytes of a page.
    #[inline(always)]
    fn page<'a>(&'a self, page: Chunk, buffer: &'a mut Vec<u8>) -> Result<&'a [u8]> {
        let (at, length, checksum) = self.extent(page)?;
        let bytes = self.source.fetch(at, length, buffer)?;
        self.check_page(page, bytes, checksum).map(|()| bytes)
    }

    #[inline(always)]
    fn check_page(&self, page: Chunk, bytes: &[u8], checksum: u32) -> Result<()> {
        let sound = self.checksums.page(page.first, bytes) == checksum;
        sound.then_some(()).ok_or_else(|| self.fault(page, "fails its checksum"))
    }

    /// Where the entry before a chunk's lies. Before the first lie bytes of no interest.
    #[inline(always)]
    fn entries_at(&self, chunk: Chunk) -> u64 {
        self.shards[chunk.shard].byte + (chunk.nth * DIRECTORY_ENTRY_BYTES) as u64
            - DIRECTORY_ENTRY_BYTES as u64
    }

    /// A chunk's place in the file, its length and its checksum.
    #[inline(always)]
    fn extent(&self, chunk: Chunk) -> Result<(u64, usize, u32)> {
        let (shard, next) = (&self.shards[chunk.shard], &self.shards[chunk.shard + 1]);
        let entries = &mut [0; 2 * DIRECTORY_ENTRY_BYTES];
        self.source.read(self.entries_at(chunk), entries)?;
        let directory_bytes = shard.chunks as usize * self.planes() * DIRECTORY_ENTRY_BYTES;
        let begin = if chunk.nth == 0 { directory_bytes } else { u32_at(entries, 0) as usize };
        let end = u32_at(entries, 8) as usize;
        if begin > end || end as u64 > next.byte - shard.byte || end - begin > LONGEST_CHUNK {
            return Err(self.fault(chunk, "has impossible bounds"));
        }
        Ok((shard.byte + begin as u64, end - begin, u32_at(entries, 12)))
    }

    #[cold]
    fn fault(&self, chunk: Chunk, fault: &str) -> Error {
        let Slot { plane, index } = chunk.first;
        let cause = format!("the block at slot {index} of plane {plane} {fault}");
        self.source.expect_unchanged().err().unwrap_or_else(|| Error::damaged(self.path(), cause))
    }
}
