//! Writing a table again in the present coding. Its values, cuts and digest stay as they are.

use std::io::Write;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Mutex;

use super::shard::Coding;
use super::{Access, AtomicFile, BLOCK_SLOTS, Block, Packer, Table, Unpacker, pack_shard};
use crate::base::{Code, Error, Progress, Result, lock, share};
use crate::game::Slot;

impl Table {
    /// Whether it is all in the coding that is slow to probe.
    pub fn has_old_coding(&self) -> bool {
        self.slots() > 0 && self.shards.iter().all(|it| matches!(it.coding, Coding::Frames { .. }))
    }

    /// The values of one shard, plane after plane.
    fn shard_codes(&self, shard: usize) -> Result<Vec<Code>> {
        let (mut unpacker, mut block, mut codes) =
            (Unpacker::default(), Block::default(), Vec::new());
        for plane in 0..self.planes() {
            for index in (self.shards[shard].slot..self.shards[shard + 1].slot).step_by(BLOCK_SLOTS)
            {
                self.unpack(self.place(Slot { plane, index }), &mut unpacker, &mut block)?;
                block.append_to(&mut codes);
            }
        }
        Ok(codes)
    }
}

/// Replaces the table's file, on the current pool of threads. `drafts` is a folder beside it.
///
/// The new file takes the name only once it has been read back and found to have the old digest.
/// So at any moment, the name is that of a whole table.
pub fn recode(table: &Table, drafts: &Path, progress: &dyn Progress) -> Result<()> {
    let (mut header, cpu, failed) = (table.header().clone(), table.cpu, Error::io(drafts));
    progress.begin(&format!("recoding {}", header.name), Some(table.entries()));
    // The header's length is not known until every shard's is, so they wait in a nameless file.
    let waiting = Mutex::new((tempfile::tempfile_in(drafts).map_err(&failed)?, 0));
    let pack = |(packer, packed): &mut (Packer, Vec<_>), shard: usize| {
        let (codes, first) = (table.shard_codes(shard)?, table.shards[shard].slot);
        let new =
            pack_shard(&header.name, first, table.planes(), &codes, packer).map_err(&failed)?;
        let (file, length) = &mut *lock(&waiting);
        file.write_all(&new.bytes).map_err(&failed)?;
        packed.push((shard, new.record, *length));
        *length += new.bytes.len() as u64;
        Ok(codes.len() as u64)
    };
    let threads =
        share(0..header.shards.len(), 1, progress, || (Packer::new(cpu), Vec::new()), pack)?;
    let mut packed: Vec<_> = threads.into_iter().flat_map(|(_, packed)| packed).collect();
    packed.sort_by_key(|&(shard, ..)| shard);
    header.shards = packed.iter().map(|&(_, record, _)| record).collect();

    let (mut new, mut bytes) = (AtomicFile::create(table.path(), drafts)?, Vec::new());
    new.append(&header.to_bytes())?;
    for (_, record, offset) in packed {
        bytes.resize(record.bytes as usize, 0);
        lock(&waiting).0.read_exact_at(&mut bytes, offset).map_err(&failed)?;
        new.append(&bytes)?;
    }
    drop(waiting);

    let draft = new.draft()?;
    let written = Table::open(draft, &header.name, Access::Read)?;
    let checked = written.ok_or_else(|| Error::damaged(draft, "it has vanished"))?.check(progress);
    // If the old values fail their digest too, it is the old file that must be named.
    checked.or_else(|error| table.check(progress).and(Err(error)))?;
    // Some file systems have no modes, which is no reason to fail.
    table.path().metadata().and_then(|old| std::fs::set_permissions(draft, old.permissions())).ok();
    new.commit()
}
