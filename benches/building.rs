//! The parts of a build, each on one thread: hashing, moves, the kernel's passes and compression.
//!
//! `copy_memory` gives the machine's memory bandwidth in the same run, to hold a pass against.

use std::sync::Arc;

use divan::counter::{BytesCount, ItemsCount};
use divan::{Bencher, black_box};
use knightbreak::unstable::base::*;
use knightbreak::unstable::engine::counters::*;
use knightbreak::unstable::engine::{Options, build};
use knightbreak::unstable::game::*;
use knightbreak::unstable::games::knights::{KnightKernel, KnightTier, LegalIndex, Position};
use knightbreak::unstable::store::{Access, Packer, Reader, pack_shard};
use knightbreak::unstable::tablebase::OpenTable;

const POSITIONS: usize = 4096;

fn main() {
    divan::main();
}

fn tier() -> KnightTier {
    KnightTier::from_name("5x5-k5").unwrap()
}

fn slots() -> Vec<Slot> {
    let (mut random, count) = (fastrand::Rng::with_seed(1), tier().size().slots as u64);
    (0..POSITIONS).map(|_| Slot { plane: 0, index: random.u64(..count) }).collect()
}

fn positions() -> Vec<Position> {
    let index = tier().index().unwrap();
    slots().into_iter().filter_map(|slot| index.position(slot)).collect()
}

fn for_each<T: Sync, R>(bencher: Bencher, items: &[T], work: impl Fn(&T) -> R + Sync) {
    let all = || items.iter().for_each(|item| drop(black_box(work(item))));
    bencher.counter(ItemsCount::new(items.len())).bench(all);
}

#[divan::bench]
fn hash_calm(bencher: Bencher) {
    let index = tier().index().unwrap();
    for_each(bencher, &positions(), |position| index.slot(position));
}

#[divan::bench]
fn hash_calm_inverse(bencher: Bencher) {
    let index = tier().index().unwrap();
    for_each(bencher, &slots(), |&slot| index.position(slot));
}

#[divan::bench]
fn hash_legal(bencher: Bencher) {
    let index = LegalIndex::new(tier().board, tier().knights);
    for_each(bencher, &positions(), |position| index.number(position.white, position.black));
}

#[divan::bench]
fn list_moves(bencher: Bencher) {
    for_each(bencher, &positions(), Rules::moves);
}

/// Stands in for the engine, so that the kernel is timed alone.
#[derive(Default)]
struct Sink(Vec<u32>);

impl Lookup for Sink {
    fn get(&mut self, _: usize, slot: Slot) -> Score {
        Score::loss(2 + slot.index as u32 % 8)
    }
}

impl Seeds for Sink {
    fn add(&mut self, node: u32, open_moves: u32, exit: Score) {
        black_box((open_moves, exit));
        self.0.push(node);
    }

    fn foregone(&mut self, plane: usize, entry: u32, value: Score) {
        black_box((plane, entry, value));
    }
}

impl Post for Sink {
    fn entry(&mut self, shard: usize, entry: u32, _: Outcome) {
        black_box((shard, entry));
    }

    fn hit(&mut self, shard: usize, node: u32, _: Outcome) {
        black_box((shard, node));
    }
}

fn paths() -> Vec<&'static str> {
    CpuPath::available().into_iter().map(CpuPath::name).collect()
}

/// The kernel on one path, and a shard from its middle.
fn kernel(path: &str) -> (KnightKernel, usize) {
    let cpu = CpuPath::available().into_iter().find(|cpu| cpu.name() == path).unwrap();
    let below = tier().below().iter().map(|lower| Arc::new(lower.index().unwrap())).collect();
    let kernel = KnightKernel::new(tier(), below, cpu).unwrap();
    let shard = kernel.shards().len() / 2;
    (kernel, shard)
}

#[divan::bench(args = paths())]
fn seed_shard(bencher: Bencher, path: &str) {
    let (kernel, shard) = kernel(path);
    let bencher = bencher.counter(ItemsCount::new(kernel.shards()[shard].len));
    bencher.bench(|| kernel.seed(shard, &mut Sink::default(), &mut Sink::default()));
}

/// One pass in which the whole shard settles: every node is announced, and every entry un-moved.
#[divan::bench(args = paths())]
fn pass_over_shard(bencher: Bencher, path: &str) {
    let ((kernel, shard), mut nodes) = (kernel(path), Sink::default());
    kernel.seed(shard, &mut Sink::default(), &mut nodes);
    let (entries, mut hits) = (Vec::from_iter(0..kernel.shards()[shard].len), Hits::default());
    bencher.counter(ItemsCount::new(entries.len())).bench_local(|| {
        kernel.announce(shard, &nodes.0, Outcome::Win, &mut Sink::default());
        hits.iter_mut().for_each(Vec::clear);
        kernel.absorb(shard, &entries, Outcome::Win, &mut hits);
    });
}

#[divan::bench(sample_count = 10)]
fn compress(bencher: Bencher) {
    let folder = tempfile::tempdir().unwrap();
    build(folder.path(), &[tier()], &Options::default(), &Silent).unwrap();
    let (open, mut reader) =
        (OpenTable::open(folder.path(), tier(), Access::Mapped).unwrap(), Reader::new(0));
    let code = |index| reader.get(&open.table, Slot { plane: 0, index }).unwrap();
    let codes: Vec<_> = (0..open.table.slots()).map(code).collect();
    let mut packer = Packer::new(CpuPath::chosen().unwrap());
    let bencher = bencher.counter(ItemsCount::new(codes.len()));
    bencher.bench_local(|| pack_shard("bench", 0, 1, &codes, &mut packer).unwrap());
}

#[divan::bench(sample_count = 10)]
fn copy_memory(bencher: Bencher) {
    let (from, mut to) = (vec![1u8; 256 << 20], vec![2u8; 256 << 20]);
    let bencher = bencher.counter(BytesCount::new(from.len()));
    bencher.bench_local(|| black_box(&mut to).copy_from_slice(&from));
}
