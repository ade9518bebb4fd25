//! Probing with no files: from tables that are loaded, and from a storage of the user's.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::{fs, io};

use knightbreak::unstable::store::table_path;
use knightbreak::{
    ChessSets, Error, KnightSets, Position, Sampler, Search, Side, Storage, Tablebase, Value,
};

use crate::support::{json_lines, shared_tables};

/// Files in memory, which fail to be read while the flag is set.
struct Memory(HashMap<String, Vec<u8>>, Arc<AtomicBool>);

impl Storage for Memory {
    fn length(&self, file: &str) -> io::Result<Option<u64>> {
        Ok(self.0.get(file).map(|bytes| bytes.len() as u64))
    }

    fn read(&self, file: &str, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        bytes.copy_from_slice(&self.0[file][offset as usize..][..bytes.len()]);
        if self.1.load(Relaxed) { Err(io::ErrorKind::WouldBlock.into()) } else { Ok(()) }
    }
}

/// A copy of a folder's tables, and the switch that cuts it off.
fn in_memory(folder: &std::path::Path) -> (Tablebase, Arc<AtomicBool>) {
    let files = folder.read_dir().unwrap().map(Result::unwrap).filter_map(|file| {
        Some((file.file_name().into_string().ok()?, fs::read(file.path()).ok()?))
    });
    let is_cut_off = Arc::<AtomicBool>::default();
    (Tablebase::with_storage(Memory(files.collect(), is_cut_off.clone())), is_cut_off)
}

#[test]
fn loaded_tables_give_the_values_of_the_files_and_read_no_more() {
    for (game, method) in [
        ("4x5", "auto"),
        ("4x5j3", "counters"),
        ("4x5j3", "turns"),
        ("chess:KRvK", "auto"),
        ("km2:KQvK", "auto"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        json_lines(folder.path(), &["build", game, "--method", method]);
        let (files, game) = (Tablebase::open(&folder).unwrap(), game.parse().unwrap());
        let draw = |sampler: Sampler| sampler.draw(&files).unwrap();
        let sample =
            [draw(Sampler::new(game, 2000)), draw(Sampler::new(game, 2000).calm())].concat();
        let (positions, values): (Vec<_>, Vec<_>) =
            sample.iter().map(|it| (it.position, it.value)).unzip();

        assert_eq!(in_memory(folder.path()).0.probe_many(&positions).unwrap(), values, "{game}");
        let (tablebase, is_cut_off) = in_memory(folder.path());
        std::thread::scope(|scope| {
            (0..2).for_each(|_| drop(scope.spawn(|| tablebase.load(game).unwrap())))
        });
        is_cut_off.store(true, Relaxed);
        assert!(
            positions.iter().map(|it| tablebase.probe(it).unwrap()).eq(values.clone()),
            "{game}"
        );
        assert_eq!(tablebase.probe_many(&positions).unwrap(), values, "{game}");
        assert_eq!(
            tablebase.line(&positions[3000]).unwrap(),
            files.line(&positions[3000]).unwrap()
        );
    }
}

#[test]
fn a_failed_read_is_not_remembered_and_what_is_not_loaded_is_still_read() {
    let (tablebase, is_cut_off) = in_memory(shared_tables(&["4x4"]));
    tablebase.load("4x4k2".parse().unwrap()).unwrap();
    is_cut_off.store(true, Relaxed);
    assert_eq!(tablebase.probe(&"n3/4/4/N3 w".parse().unwrap()).unwrap(), Value::Win(3));
    assert_eq!(tablebase.probe(&"4x4".parse().unwrap()).unwrap_err().code(), "io");
    is_cut_off.store(false, Relaxed);
    assert_eq!(tablebase.probe(&"4x4".parse().unwrap()).unwrap(), Value::Loss(10));
    assert_eq!(tablebase.load("8x4r2".parse().unwrap()).unwrap_err().code(), "missing_table");
}

#[test]
fn a_damaged_table_is_not_loaded() {
    let folder = tempfile::tempdir().unwrap();
    json_lines(folder.path(), &["build", "4x4"]);
    let path = table_path(folder.path(), "4x4-k4");
    let mut bytes = fs::read(&path).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(path, bytes).unwrap();
    let loaded = Tablebase::open(&folder).unwrap().load("4x4".parse().unwrap());
    assert!(matches!(loaded, Err(Error::Damaged { .. })), "{loaded:?}");
}

#[test]
fn sets_of_squares_are_accepted_just_where_their_text_is() {
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), [0; 2]);
    for _ in 0..20_000 {
        let side = [Side::White, Side::Black][random.usize(..2)];
        let text = |letters: &[(char, u64)], [files, ranks]: [u8; 2]| {
            let letter =
                |at: u8| letters.iter().find(|it| it.1 >> at & 1 == 1).map_or('1', |it| it.0);
            let rank = |rank| String::from_iter((0..files).map(|file| letter(8 * rank + file)));
            let ranks: Vec<_> = (0..ranks).rev().map(rank).collect();
            format!("{} {}", ranks.join("/"), if side == Side::White { 'w' } else { 'b' })
        };
        let [files, ranks, jumps, jumps_left] = [2..9, 3..9, 0..5, 0..4].map(|it| random.u8(it));
        let mut knight = || 1u64 << (8 * random.u8(..ranks) + random.u8(..files));
        let white = knight() | knight();
        let black = (knight() | knight()) & !white;
        let sets = KnightSets { white, black, files, ranks, jumps, jumps_left, side };
        let typed =
            format!("{} {jumps_left}/{jumps}", text(&[('N', white), ('n', black)], [files, ranks]));
        assert_eq!(Position::try_from(sets).ok(), typed.parse().ok(), "{typed}");
        assert!(Position::try_from(KnightSets { black: white, ..sets }).is_err());
        accepted[0] += u32::from(Position::try_from(sets).is_ok());

        let squares = random.choose_multiple(0..64, 5);
        let men: Vec<_> = ["K", "kkkq", "QRBNK", "qrbn", "QRBN"]
            .into_iter()
            .zip(squares)
            .map(|(letters, at)| {
                (random.choice(Vec::from_iter(letters.chars())).unwrap(), 1u64 << at)
            })
            .collect();
        let of =
            |letters: &str| men.iter().filter(|it| letters.contains(it.0)).map(|it| it.1).sum();
        let [white, black, kings, queens, rooks, bishops, knights] =
            ["KQRBN", "kqrbn", "Kk", "Qq", "Rr", "Bb", "Nn"].map(of);
        let sets = ChessSets { white, black, kings, queens, rooks, bishops, knights, side };
        let typed = text(&men, [8, 8]);
        assert_eq!(
            Position::try_from(sets).ok(),
            Position::parse(&typed, Some("chess")).ok(),
            "{typed}"
        );
        assert!(Position::try_from(ChessSets { rooks: rooks | kings, ..sets }).is_err());
        accepted[1] += u32::from(Position::try_from(sets).is_ok());
    }
    assert!(accepted.iter().all(|&count| count > 1000), "{accepted:?}");
}

#[test]
fn the_search_and_its_proofs_need_no_files() {
    let lower = shared_tables(&["4x5k2"]);
    let (tablebase, _) = in_memory(lower);
    let folder = tempfile::tempdir().unwrap();
    for (position, turns, value, no_win_within) in [
        ("4x5", 100, Some(Value::Draw), None),
        ("5x4", 100, Some(Value::Win(11)), None),
        ("6x6", 4, None, Some(4)),
    ] {
        let position: Position = position.parse().unwrap();
        let (found, proof) = Search::new(position).turns(turns).tables(&tablebase).prove().unwrap();
        let mut proof = proof.unwrap();
        let proved = tablebase.check_proof(&proof).unwrap();
        assert_eq!((found.value, proved.value), (value, value));
        assert_eq!((proved.position, proved.no_win_within), (position, no_win_within));
        assert!(position.moves().contains(&found.turn[0]));

        let path = folder.path().join("proof.kbp");
        fs::write(&path, &proof).unwrap();
        assert_eq!(json_lines(lower, &["check-proof", path.to_str().unwrap()])[0]["valid"], true);
        proof.pop();
        assert!(tablebase.check_proof(&proof).unwrap_err().to_string().contains("cut short"));
    }
    let found = Search::new("8x8r4j3".parse().unwrap()).until(&|| true).run().unwrap();
    assert!(found.stopped && found.value.is_none());
}
