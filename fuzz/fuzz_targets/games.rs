//! The names of games and of tables.
//!
//! Whatever is accepted must print as a name that is read back as the same thing.
#![no_main]

use knightbreak::unstable::catalog::TableId;
use knightbreak::{Game, Position};
use knightbreak_fuzz::{files, rows, seed};

libfuzzer_sys::fuzz_target!(init: seed("games", seeds()), |name: &str| check(name));

fn seeds() -> Vec<String> {
    let mut seeds = Vec::from(["km2:4", "8x8r4k9j3", "chess:KBNvK"].map(String::from));
    seeds.extend(rows("knights_starts.tsv").iter().map(|row| row[0].clone()));
    seeds.extend(rows("cube_counts.tsv").iter().map(|row| row[..2].join(":")));
    for table in files("tests/data/format-1", ".kbt") {
        let names = [table.file_name(), table.file_stem()];
        seeds.extend(names.map(|name| name.unwrap().to_string_lossy().into_owned()));
    }
    seeds
}

fn check(name: &str) {
    if let Ok(game) = name.parse::<Game>() {
        assert_eq!(game.to_string().parse::<Game>().unwrap(), game);
        if let Some(start) = game.start() {
            assert_eq!(start.to_string().parse::<Position>().unwrap(), start);
        }
    }
    if let Some(table) = TableId::from_name(name) {
        assert_eq!(TableId::from_name(&table.name()), Some(table));
        table.game().parse::<Game>().unwrap();
        for lower in table.below() {
            assert_eq!(TableId::from_name(&lower.name()), Some(lower));
        }
    }
}
