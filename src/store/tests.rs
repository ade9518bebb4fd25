use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use fastrand::Rng;

use super::*;
use crate::base::{Code, CpuPath, Error};
use crate::game::Slot;

const PLANES: usize = 2;

fn value(Slot { plane, index }: Slot) -> Code {
    Code((index / 90 % 7 * (index / 1000 % 3) * 40) as u16 + plane as u16)
}

/// The file of a table named `t`, whose shards have so many slots.
fn file(cpu: CpuPath, shard_slots: &[u64], value: impl Fn(Slot) -> Code) -> Vec<u8> {
    let mut header = Header { name: "t".into(), ..Header::default() };
    let (mut packer, mut bytes, mut first) = (Packer::new(cpu), Vec::new(), 0);
    for &slots in shard_slots {
        let mut codes = Vec::new();
        for plane in 0..PLANES {
            codes.extend((first..first + slots).map(|index| value(Slot { plane, index })));
            let added = &codes[plane * slots as usize..];
            header.summary.add(cpu, plane, first, added, &vec![1; added.len()]);
        }
        let shard = pack_shard("t", first, PLANES, &codes, &mut packer).unwrap();
        header.shards.push(shard.record);
        bytes.extend(shard.bytes);
        first += slots;
    }
    [header.to_bytes(), bytes].concat()
}

fn open(path: &Path, access: Access) -> Table {
    Table::open(path, "t", access).unwrap().unwrap()
}

#[test]
fn shards_of_every_coding_read_back_by_every_way() {
    let mixed = |slot: Slot| match slot.index {
        ..9000 => Code(slot.index as u16),
        9000..30_000 => Code((slot.index * slot.index / 77 % 5) as u16),
        _ => value(slot),
    };
    let shards = [9000, 0, 21_000, 1, 80_000];
    let bytes = file(CpuPath::chosen().unwrap(), &shards, mixed);
    assert!(CpuPath::available().into_iter().all(|cpu| file(cpu, &shards, mixed) == bytes));
    let folder = tempfile::tempdir().unwrap();
    let (path, mut random) = (table_path(folder.path(), "t"), Rng::with_seed(1));
    std::fs::write(&path, bytes).unwrap();
    for (access, cache_bytes) in [(Access::Mapped, 0), (Access::Read, 0), (Access::Read, 1 << 17)] {
        let (table, mut reader) = (open(&path, access), Reader::new(cache_bytes));
        let codings: Vec<_> = table.shards.iter().map(|shard| shard.coding.number()).collect();
        assert_eq!([codings[0], codings[2], codings[4]], [2, 3, 6]);
        table.expect_digest(table.digest_of_blocks(table.block_starts()).unwrap()).unwrap();
        for _ in 0..3000 {
            let slot = Slot { plane: random.usize(..PLANES), index: random.u64(..table.slots()) };
            assert_eq!(reader.get(&table, slot).unwrap(), mixed(slot));
        }
    }
}

#[test]
fn a_hundred_thousand_damages_each_give_an_error_or_the_right_value() {
    let scattered = |slot: Slot| Code(value(slot).0 + u16::from(slot.index.is_multiple_of(5)));
    let sound = file(CpuPath::chosen().unwrap(), &[8300, 300], scattered);
    let folder = tempfile::tempdir().unwrap();
    let (path, mut random) = (table_path(folder.path(), "t"), Rng::with_seed(2));
    let file = File::create(&path).unwrap();
    let (mut damaged, mut past_the_header) = (sound.clone(), 0);
    for _ in 0..100_000 {
        while damaged == sound {
            let length = random.usize(1..64);
            let [at, other] = [(); 2].map(|()| random.usize(..=sound.len() - length));
            match random.u8(..8) {
                0 => random.fill(&mut damaged[at..at + length]),
                1 => damaged[at..].fill(0),
                2 => damaged.copy_within(other..other + length, at),
                3 => damaged.swap(at, other),
                _ => damaged[random.usize(..sound.len())] ^= 1 << random.u32(..8),
            }
        }
        file.write_all_at(&damaged, 0).unwrap();
        damaged.copy_from_slice(&sound);
        let Ok(table) = Table::open(&path, "t", Access::Read) else { continue };
        let (table, mut reader, mut refusals) = (table.unwrap(), Reader::new(0), 0);
        for first in table.block_starts() {
            let slot = Slot { index: first.index + random.u64(..100), ..first };
            match reader.get(&table, slot) {
                Ok(code) => assert_eq!(code, scattered(slot)),
                Err(Error::Damaged { .. }) => refusals += 1,
                Err(other) => panic!("{other}"),
            }
        }
        assert!(refusals > 0, "some byte is not guarded");
        past_the_header += 1;
    }
    assert!(past_the_header > 50_000, "{past_the_header}");
}

#[test]
fn a_table_whose_file_was_closed_opens_it_again_unless_it_was_replaced() {
    let (folder, cpu) = (tempfile::tempdir().unwrap(), CpuPath::chosen().unwrap());
    let (path, slot) = (table_path(folder.path(), "t"), Slot { plane: 1, index: 1234 });
    std::fs::write(&path, file(cpu, &[2000], value)).unwrap();
    let tables: Vec<_> = (0..50).map(|_| open(&path, Access::Read)).collect();
    for table in &tables {
        assert_eq!(Reader::new(0).get(table, slot).unwrap(), value(slot));
    }
    std::fs::write(&path, file(cpu, &[1000, 1000], value)).unwrap();
    let error = Reader::new(0).get(&tables[0], slot).unwrap_err();
    assert!(error.to_string().contains("was replaced"), "{error}");
}

#[test]
fn a_table_that_is_overwritten_with_another_of_its_name_mixes_nothing_of_the_two() {
    let (folder, cpu) = (tempfile::tempdir().unwrap(), CpuPath::chosen().unwrap());
    let path = table_path(folder.path(), "t");
    // The files are alike in their layout, and differ in their models.
    let shifted = |slot: Slot| Code(value(slot).0 + 2);
    for access in [Access::Mapped, Access::Read] {
        std::fs::write(&path, file(cpu, &[30_000], value)).unwrap();
        let (table, mut reader) = (open(&path, access), Reader::new(0));
        reader.get(&table, Slot { plane: 0, index: 0 }).unwrap();
        std::fs::write(&path, file(cpu, &[30_000], shifted)).unwrap();
        let error = reader.get(&table, Slot { plane: 0, index: 20_000 }).unwrap_err();
        assert!(error.to_string().contains("was replaced"), "{error}");
    }
}
