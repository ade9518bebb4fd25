//! The header and the pages of a table, in every coding. An input is a file, less its checksums.
//!
//! A probe must agree with unpacking, or `verify` would pass a table that gives other values.
#![no_main]

use std::fs;
use std::path::Path;

use knightbreak::unstable::base::{Code, CpuPath, Silent, hash};
use knightbreak::unstable::catalog::TableId;
use knightbreak::unstable::catalog::verifying::{Extent, verify};
use knightbreak::unstable::game::Slot;
use knightbreak::unstable::stats::Stats;
use knightbreak::unstable::store::{
    Access, Block, Header, Packer, Reader, Summary, Table, Unpacker, pack_shard, table_path,
};
use knightbreak::{Game, Position, Tablebase};
use knightbreak_fuzz::checksums::mend_table;
use knightbreak_fuzz::{FOLDER, files, seed};

/// A small file can claim millions of slots.
const MOST_BLOCKS: usize = 24;
/// Putting a table to use takes many times as long as reading it.
const INPUTS_A_USE: u64 = 16;

libfuzzer_sys::fuzz_target!(init: seed("tables", seeds()), |file: &[u8]| check(file));

fn seeds() -> Vec<Vec<u8>> {
    let folders = ["tests/data/format-1", "tests/data/format-1-tokens"];
    let real = folders.iter().flat_map(|it| files(it, ".kbt")).map(|it| fs::read(it).unwrap());
    // Shorter runs get shorter pages, and too many values for tokens get wide frames.
    let shapes =
        [(1, 5, 9000), (3, 300, 20_000), (5, 7, 40_000), (900, 9, 70_000), (1, 4200, 4200)];
    real.filter(|file| file.len() < 2000).chain(shapes.map(made_up)).collect()
}

/// A table of two shards, in which so many values follow each other in runs of one length.
fn made_up((run, values, slots): (u32, u32, u32)) -> Vec<u8> {
    let codes: Vec<_> = (0..slots).map(|slot| Code((slot / run % values) as u16)).collect();
    let mut packer = Packer::new(CpuPath::chosen().unwrap());
    let shards = [(0, &codes[..]), (slots.into(), &codes[..99])]
        .map(|(first, codes)| pack_shard("other", first, 1, codes, &mut packer).unwrap());
    let summary = Summary { digest: 0, planes: vec![vec![]] };
    let records = shards.iter().map(|shard| shard.record).collect();
    let header =
        Header { name: "other".into(), summary, shards: records, ..Header::default() }.to_bytes();
    [header].into_iter().chain(shards.map(|shard| shard.bytes)).collect::<Vec<_>>().concat()
}

fn check(input: &[u8]) {
    let (name, file) = mend_table(input);
    let known = TableId::from_name(&name).filter(|it| table_path(&FOLDER, &it.name()).exists());
    let path = table_path(&FOLDER, &known.map_or("other".into(), TableId::name));
    let sound = fs::read(&path).unwrap_or_default();
    fs::write(&path, file).unwrap();
    for access in [Access::Mapped, Access::Read] {
        read(&path, &name, access);
    }
    if let Some(table) = known.filter(|_| hash(input).is_multiple_of(INPUTS_A_USE)) {
        put_to_use(table);
    }
    fs::write(path, sound).unwrap();
}

fn read(path: &Path, name: &str, access: Access) {
    let Ok(Some(table)) = Table::open(path, name, access) else { return };
    let (mut unpacker, mut block) = (Unpacker::default(), Block::default());
    for first in table.block_starts().take(MOST_BLOCKS) {
        let unpacked = table.unpack(table.place(first), &mut unpacker, &mut block).is_ok();
        let slots = if unpacked { block.codes().count() } else { 4096 };
        let mut reader = Reader::new(0);
        for offset in [0, slots / 7, slots / 2, slots - 1] {
            let slot =
                Slot { index: (first.index + offset as u64).min(table.slots() - 1), ..first };
            let probed = reader.get(&table, slot).ok();
            assert!(!unpacked || probed == Some(block.get(offset)));
        }
    }
}

/// Does what the commands do with a table, whose values and counts may now be any.
fn put_to_use(table: TableId) {
    let (tablebase, name) = (Tablebase::open(&*FOLDER).unwrap(), table.game());
    let Ok(stats) = Stats::stored(&tablebase, &name.parse::<Game>().unwrap()) else { return };
    let examples = stats.tables.iter().rev().filter_map(|it| it.longest_win_example.as_deref());
    for position in examples.take(2).filter_map(|it| Position::parse(it, Some(&name)).ok()) {
        tablebase.line(&position).ok();
    }
    verify(&tablebase, table, Extent::Sample { entries: 4, seed: 1 }, 0, &Silent).ok();
}
