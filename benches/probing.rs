//! The time of one probe, beside the time of unpacking one block.
//!
//! Each sample is one call, so the medians are those of single probes. The tables are taken from
//! `$KNIGHTBREAK_TABLES`, or else kept under `target`, and are built first if they are missing.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use divan::Bencher;
use knightbreak::unstable::game::{Numbering, Slot, Tier};
use knightbreak::unstable::games::knights::{self, KnightTier, Variant};
use knightbreak::unstable::store::{Access, Block, Unpacker};
use knightbreak::unstable::tablebase::{OpenTable, Shelf};
use knightbreak::{Position, Tablebase};

const SAMPLES: u32 = 20_000;
/// The one game that is probed by its open starts.
const OPEN_STARTS: &str = "5x6r3j3";

fn main() {
    divan::main();
}

fn tablebase(game: &str) -> Tablebase {
    let fallback = || PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("bench-tables");
    let folder = std::env::var_os("KNIGHTBREAK_TABLES").map_or_else(fallback, PathBuf::from);
    let mut build = Command::new(env!("CARGO_BIN_EXE_knightbreak"));
    let method = if game == OPEN_STARTS { "turns" } else { "counters" };
    build.args(["build", game, "--method", method, "--tables"]).arg(&folder).stdout(Stdio::null());
    assert!(build.status().unwrap().success());
    Tablebase::open(folder).unwrap()
}

fn tiers(game: &str) -> Vec<KnightTier> {
    game.parse::<Variant>().unwrap().tiers().collect()
}

/// Draws evenly from those legal positions of a game that are wanted.
fn positions(game: &str, wanted: fn(&knights::Position) -> bool) -> impl FnMut() -> Position {
    let tiers: Vec<_> = tiers(game).iter().map(|tier| (tier.planes(), tier.numbering())).collect();
    let total: u128 = tiers.iter().map(|(_, legal)| legal.numbers()).sum();
    let mut random = fastrand::Rng::with_seed(1);
    move || loop {
        let (mut number, mut tier) = (random.u128(..total), 0);
        while number >= tiers[tier].1.numbers() {
            (number, tier) = (number - tiers[tier].1.numbers(), tier + 1);
        }
        let (planes, legal) = &tiers[tier];
        if let Some(position) = legal.position(random.usize(..planes), number).filter(wanted) {
            return position.into();
        }
    }
}

fn is_calm(position: &knights::Position) -> bool {
    position.board.is_calm(position.white, position.black)
}

/// Whether the mover is under threat and has no win in 1.
fn is_threatened(position: &knights::Position) -> bool {
    !is_calm(position) && position.white & position.board.hot(position.black) == 0
}

fn time_without_cache(bencher: Bencher, tablebase: &Tablebase, positions: Vec<Position>) {
    let (mut prober, mut positions) = (
        Shelf::open(tablebase.folder(), Access::Mapped).unwrap().prober(0),
        positions.iter().cycle(),
    );
    bencher.bench_local(|| prober.probe(positions.next().unwrap()).unwrap());
}

fn probe_without_cache(bencher: Bencher, game: &str, wanted: fn(&knights::Position) -> bool) {
    let drawn = std::iter::repeat_with(positions(game, wanted)).take(SAMPLES as usize);
    time_without_cache(bencher, &tablebase(game), drawn.collect());
}

#[divan::bench(sample_size = 1, sample_count = SAMPLES)]
fn probe_calm_4x6r2(bencher: Bencher) {
    probe_without_cache(bencher, "4x6r2", is_calm);
}

/// Most are won within the turn, and a few read hundreds of entries, so it is the mean that tells.
#[divan::bench(sample_size = 1, sample_count = SAMPLES)]
fn probe_calm_5x6r3j3(bencher: Bencher) {
    probe_without_cache(bencher, OPEN_STARTS, is_calm);
}

#[divan::bench(sample_size = 1, sample_count = SAMPLES)]
fn probe_threatened_4x6j3(bencher: Bencher) {
    probe_without_cache(bencher, "4x6j3", is_threatened);
}

/// Most threatened positions are settled within a turn. These are the others, which read tables.
#[divan::bench(sample_size = 1, sample_count = SAMPLES / 20)]
fn probe_threatened_4x6j3_beyond_the_turn(bencher: Bencher) {
    let tablebase = tablebase("4x6j3");
    let is_hard = |it: &Position| tablebase.probe(it).unwrap().distance().is_none_or(|d| d > 4);
    let hard = std::iter::repeat_with(positions("4x6j3", is_threatened)).filter(is_hard);
    time_without_cache(bencher, &tablebase, hard.take(SAMPLES as usize / 20).collect());
}

#[divan::bench(sample_size = 1, sample_count = SAMPLES)]
fn unpack_one_block_4x6r2(bencher: Bencher) {
    let largest = tiers("4x6r2").pop().unwrap();
    let table =
        OpenTable::open(tablebase("4x6r2").folder(), largest, Access::Mapped).unwrap().table;
    let (mut unpacker, mut block) = (Unpacker::default(), Block::default());
    let mut random = fastrand::Rng::with_seed(1);
    bencher.bench_local(|| {
        let place = table.place(Slot { plane: 0, index: random.u64(..table.slots()) });
        table.unpack(place, &mut unpacker, &mut block).unwrap();
    });
}
