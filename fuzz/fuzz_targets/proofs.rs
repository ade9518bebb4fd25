//! Proofs of both versions. An input is the version as one byte, and then the body of a file.
//! Its answers may be unpacked, so that a mutation reaches them.
//!
//! Where there are tables, a proof that is accepted must agree with them.
#![no_main]

use std::fs;

use knightbreak::unstable::base::Silent;
use knightbreak::unstable::games::knights::search::{Options, Proof, Shown, Solver};
use knightbreak::unstable::store::{Folder, Preamble};
use knightbreak::{Position, Tablebase, Value};
use knightbreak_fuzz::checksums::sealed;
use knightbreak_fuzz::{FOLDER, Patience, files, seed};

const ZSTD_MAGIC: [u8; 4] = 0xfd2f_b528_u32.to_le_bytes();

libfuzzer_sys::fuzz_target!(init: seed("proofs", seeds()), |input: &[u8]| check(input));

fn seeds() -> Vec<Vec<u8>> {
    let small = ["5x6j2.kbp", "7x4j3.kbp"].map(|name| files("proofs", name)).concat();
    let kept = [files("tests/data", ".kbp"), small].concat();
    let kept = kept.iter().map(|path| fs::read(path).unwrap());
    let made = [
        ("4x4j2", 9, false),
        ("4x4j3", 9, false),
        ("nn2/4/4/NN2 w", 9, false),
        ("n3/4/4/1N2 w", 9, false),
        ("nnn1/4/4/NNN1 b", 9, true),
        ("4x4", 9, true),
        ("4x4", 2, true),
    ];
    let both_forms = |file: Vec<u8>| {
        let body = &file[Preamble::BYTES..];
        let (header, packed) = body.split_at(header_bytes(body).unwrap());
        [packed, &zstd::decode_all(packed).unwrap()]
            .map(|rest| [&file[8..9], header, rest].concat())
    };
    let inputs = kept.chain(made.map(prove)).flat_map(both_forms);
    inputs.filter(|input| input.len() < 4000).collect()
}

fn prove((position, turns, on_tables): (&str, u32, bool)) -> Vec<u8> {
    let (lower, path) = (tempfile::tempdir().unwrap(), FOLDER.join("seed.kbp"));
    for name in ["4x4-k1.kbt", "4x4-k2.kbt"] {
        fs::copy(FOLDER.join(name), lower.path().join(name)).unwrap();
    }
    let tables = on_tables.then(|| Folder::at(lower.path()));
    let position = position.parse::<Position>().unwrap().to_string().parse().unwrap();
    let solver = Solver::new(&position, &Options { turns, tables, ..Options::default() }, &Silent);
    let solver = solver.unwrap();
    solver.prove(&solver.solve(&|| false).unwrap(), &path).unwrap();
    fs::read(path).unwrap()
}

/// Seven bytes, of which the last counts the tables, two sets, their digests and a count of answers.
fn header_bytes(body: &[u8]) -> Option<usize> {
    Some(7 + 8 * (2 + usize::from(*body.get(6)?)) + 4).filter(|&bytes| bytes <= body.len())
}

/// Packs answers that are not packed, and counts them.
fn packed(version: u8, body: &[u8]) -> Vec<u8> {
    match header_bytes(body).map(|bytes| body.split_at(bytes)) {
        Some((header, answers)) if !answers.starts_with(&ZSTD_MAGIC) => {
            let answer_bytes = if version == 1 { 23 } else { 24 };
            let count = answers.len() / answer_bytes;
            let packed = zstd::bulk::compress(&answers[..count * answer_bytes], 1).unwrap();
            [&header[..header.len() - 4], &(count as u32).to_le_bytes(), &packed].concat()
        }
        _ => body.to_vec(),
    }
}

fn check(input: &[u8]) {
    let Some((&version, body)) = input.split_first() else { return };
    let (path, tablebase) = (FOLDER.join("input.kbp"), Tablebase::open(&*FOLDER).unwrap());
    fs::write(&path, sealed(b"KNIGHTBP", version.into(), &packed(version, body))).unwrap();
    let Ok(proof) = Proof::read(&path) else { return };
    let Ok(Ok(checked)) = proof.check(tablebase.shelf(), 1 << 20, &Patience(300.into())) else {
        return;
    };
    let Ok(truth) = tablebase.probe(&proof.position().into()) else { return };
    let agrees = match (checked.shown, truth) {
        (Shown::Value(Value::Win(most)), Value::Win(distance))
        | (Shown::Value(Value::Loss(most)), Value::Loss(distance)) => distance <= most,
        (Shown::Value(value), _) => value == truth,
        (Shown::NoWinWithin(_), Value::Draw) => true,
        (Shown::NoWinWithin(turns), Value::Win(distance) | Value::Loss(distance)) => {
            let (jumps, left) = (proof.position().jumps, proof.position().jumps_left);
            let winner_waits = u32::from(truth < Value::Draw);
            distance > left + (2 * (turns - 1) + winner_waits) * jumps
        }
    };
    assert!(agrees, "{:?}, but {truth}", checked.shown);
}
