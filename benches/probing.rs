//! The time of a probe: alone, in a batch, and once its game is loaded.
//!
//! Positions are drawn evenly from those that have an entry. The tables are taken from
//! `$KNIGHTBREAK_TABLES`, or else kept under `target`, and are built first if they are missing.

use std::path::PathBuf;

use divan::Bencher;
use divan::counter::ItemsCount;
use knightbreak::{Build, Position, Sampler, Tablebase};

const GAMES: [&str; 4] = ["4x6r2", "4x6r3j3", "chess:KQvKR", "chess:KRBvKR"];
const POSITIONS: u64 = 250_000;

fn main() {
    divan::main();
}

fn sample(game: &str) -> (Tablebase, Vec<Position>) {
    let fallback = || PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("bench-tables");
    let folder = std::env::var_os("KNIGHTBREAK_TABLES").map_or_else(fallback, PathBuf::from);
    let (game, tablebase) = (game.parse().unwrap(), Tablebase::open(&folder).unwrap());
    Build::new(game).run(folder).unwrap();
    let sample = Sampler::new(game, POSITIONS).calm().draw(&tablebase).unwrap();
    (tablebase, sample.into_iter().map(|rated| rated.position).collect())
}

fn one_by_one(bencher: Bencher, tablebase: &Tablebase, positions: &[Position]) {
    let probe = |position| tablebase.probe(position).unwrap();
    bencher.counter(ItemsCount::new(positions.len())).bench(|| positions.iter().map(probe).max());
}

#[divan::bench(args = GAMES, sample_count = 5, sample_size = 1)]
fn probe(bencher: Bencher, game: &str) {
    let (tablebase, positions) = sample(game);
    one_by_one(bencher, &tablebase, &positions);
}

#[divan::bench(args = GAMES, sample_count = 5, sample_size = 1)]
fn probe_many(bencher: Bencher, game: &str) {
    let (tablebase, positions) = sample(game);
    let bencher = bencher.counter(ItemsCount::new(positions.len()));
    bencher.bench(|| tablebase.probe_many(&positions).unwrap());
}

#[divan::bench(args = GAMES, sample_count = 5, sample_size = 1)]
fn probe_loaded(bencher: Bencher, game: &str) {
    let (tablebase, positions) = sample(game);
    tablebase.load(game.parse().unwrap()).unwrap();
    one_by_one(bencher, &tablebase, &positions);
}
