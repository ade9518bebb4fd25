//! Checking a whole file: every page against its checksum, and all values against the digest.

use super::bytes::u32_at;
use super::shard::DIRECTORY_ENTRY_BYTES;
use super::{Block, Summary, Table, Unpacker};
use crate::base::{Error, Progress, Result, share};
use crate::game::Slot;

const BLOCKS_A_JOB: usize = 256;

impl Table {
    /// Holds every byte against its checksum. It unpacks nothing, so it is as quick as the disk.
    pub fn check_bytes(&self, progress: &dyn Progress) -> Result<()> {
        progress.detail(&format!("checking {}", self.header().name));
        let mut buffer = Vec::new();
        for (shard, next) in self.shards.iter().zip(&self.shards[1..]) {
            let bytes =
                self.source.fetch(shard.byte, (next.byte - shard.byte) as usize, &mut buffer)?;
            let (chunks, coding) = (shard.chunks as usize, shard.coding);
            let mut begin = chunks * self.planes() * DIRECTORY_ENTRY_BYTES;
            for (nth, entry) in bytes[..begin].chunks(DIRECTORY_ENTRY_BYTES).enumerate() {
                let (end, first) =
                    (u32_at(entry, 0) as usize, Slot { plane: nth / chunks, index: shard.slot });
                let checksum = |chunk| self.checksums.chunk(coding, first, nth % chunks, chunk);
                if bytes.get(begin..end).map(checksum) != Some(u32_at(entry, 4)) {
                    let cause = format!("the shard at slot {} fails its checksums", shard.slot);
                    return Err(Error::damaged(self.path(), cause));
                }
                begin = end;
            }
            progress.go_on()?;
        }
        Ok(())
    }

    /// Checks the whole file, on the current pool of threads.
    pub fn check(&self, progress: &dyn Progress) -> Result<()> {
        progress.begin(&format!("checking {}", self.path().display()), Some(self.blocks() as u64));
        let mut firsts = self.block_starts();
        let jobs =
            std::iter::repeat_with(|| firsts.by_ref().take(BLOCKS_A_JOB).collect::<Vec<_>>());
        let add = |digest: &mut u64, job: Vec<Slot>| {
            *digest = digest.wrapping_add(self.digest_of_blocks(job.iter().copied())?);
            Ok(job.len() as u64)
        };
        let digests = share(jobs.take_while(|job| !job.is_empty()), 1, progress, || 0, add)?;
        self.expect_digest(digests.into_iter().fold(0, u64::wrapping_add))
    }

    /// Checks the blocks that start at these slots, and gives their share of the digest.
    pub fn digest_of_blocks(&self, firsts: impl IntoIterator<Item = Slot>) -> Result<u64> {
        let (mut unpacker, mut block) = (Unpacker::default(), Block::default());
        let (cpu, mut codes, mut digest) = (self.cpu, Vec::new(), 0u64);
        for first in firsts {
            self.unpack(self.place(first), &mut unpacker, &mut block)?;
            codes.clear();
            block.append_to(&mut codes);
            let share = cpu.call(
                #[inline(always)]
                |_| Summary::digest_of(first.plane, first.index, &codes),
            );
            digest = digest.wrapping_add(share);
        }
        Ok(digest)
    }
}
