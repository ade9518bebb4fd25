//! Private copies of tables, and tables with false contents behind valid checksums.

use std::path::Path;

use knightbreak::unstable::base::{Code, CpuPath};
use knightbreak::unstable::game::Slot;
use knightbreak::unstable::store::{
    Access, Header, Packer, Reader, Summary, Table, pack_shard, table_path,
};
use tempfile::TempDir;

use crate::support::{shared_tables, tables_of};

/// A folder of its own that holds a game's tables and nothing else.
pub fn copy_of(game: &str) -> TempDir {
    let (shared, copy) = (shared_tables(&[game]), TempDir::new().unwrap());
    for name in tables_of(game).into_iter().map(|table| table.name()) {
        std::fs::copy(table_path(shared, &name), table_path(copy.path(), &name)).unwrap();
    }
    copy
}

/// A table's contents, to be changed and written again.
#[derive(Clone)]
pub struct Forgery {
    name: String,
    pub slots: usize,
    /// One plane after another.
    pub codes: Vec<Code>,
    pub summary: Summary,
    pub directory: Vec<u8>,
}

impl Forgery {
    pub fn read(folder: &Path, name: &str) -> Self {
        let table = Table::open(&table_path(folder, name), name, Access::Read).unwrap().unwrap();
        let mut reader = Reader::new(0);
        let slots = (0..table.planes())
            .flat_map(|plane| (0..table.slots()).map(move |index| Slot { plane, index }));
        let codes = slots.map(|slot| reader.get(&table, slot).unwrap()).collect();
        Self {
            name: name.into(),
            slots: table.slots() as usize,
            codes,
            summary: table.summary().clone(),
            directory: table.directory().to_vec(),
        }
    }

    pub fn get(&self, slot: Slot) -> Code {
        self.codes[slot.plane * self.slots + slot.index as usize]
    }

    /// Changes one entry, and the digest with it.
    pub fn with(mut self, slot: Slot, code: Code) -> Self {
        let share = |code| Summary::digest_of(slot.plane, slot.index, &[code]);
        let change = share(code).wrapping_sub(share(self.get(slot)));
        self.summary.digest = self.summary.digest.wrapping_add(change);
        self.codes[slot.plane * self.slots + slot.index as usize] = code;
        self
    }

    pub fn write(&self, folder: &Path) {
        let (planes, mut packer) =
            (self.summary.planes.len(), Packer::new(CpuPath::chosen().unwrap()));
        let shard = pack_shard(&self.name, 0, planes, &self.codes, &mut packer).unwrap();
        let (name, summary) = (self.name.clone(), self.summary.clone());
        let header = Header {
            name,
            summary,
            shards: vec![shard.record],
            directory: self.directory[..].into(),
        };
        replace(&table_path(folder, &self.name), &[header.to_bytes(), shard.bytes].concat());
    }
}

/// Gives a name to new bytes, and leaves the old ones to whoever has them mapped.
pub fn replace(path: &Path, bytes: &[u8]) {
    let draft = path.with_extension("draft");
    std::fs::write(&draft, bytes).unwrap();
    std::fs::rename(draft, path).unwrap();
}
