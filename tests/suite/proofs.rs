//! Proofs of wins: sound ones are accepted, and wrong or damaged ones refused with the cause.

use std::path::{Path, PathBuf};

use knightbreak::Side;
use knightbreak::unstable::base::{Silent, seeded_hash};
use knightbreak::unstable::game::{Notation, Rules};
use knightbreak::unstable::games::knights::Position;
use knightbreak::unstable::games::knights::search::{
    Answer, Options, Proof, Shown, WinProof, solve,
};
use serde_json::{Value, json};

use crate::support::{json_failure, json_lines, shared_tables};

/// Black's win of the 4×4 game, as the first release wrote it. It must be read for ever.
fn kept_proof() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/4x4-v1.kbp")
}

fn read_win(path: &Path) -> WinProof {
    let Proof::Win(proof) = Proof::read(path).unwrap() else { panic!("it proves no win") };
    proof
}

/// The output of `check-proof` on these bytes, with no tables, which must end with this code.
fn refusal_of_bytes(bytes: &[u8], code: i32) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof");
    std::fs::write(&path, bytes).unwrap();
    json_failure(folder.path(), &["check-proof", path.to_str().unwrap()], code)
}

fn bytes_of(proof: &WinProof) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    proof.write(&folder.path().join("proof")).unwrap();
    std::fs::read(folder.path().join("proof")).unwrap()
}

/// The cause for which a proof is wrong. The moves given must lead to the position given.
fn fault_of(proof: &WinProof) -> String {
    let fault = &refusal_of_bytes(&bytes_of(proof), 1)["fault"];
    let moves = fault["moves"].as_array().unwrap().iter().map(|text| text.as_str().unwrap());
    let end = moves.fold(proof.position, |now, text| now.play(now.read_move(text).unwrap()));
    assert_eq!(fault["position"], end.to_string());
    fault["cause"].as_str().unwrap().to_owned()
}

/// A file of this version and body, with the right checksum.
pub fn sealed(version: u32, body: &[u8]) -> Vec<u8> {
    let (length, checksum) = (body.len() as u32, seeded_hash(body, version.into()));
    [b"KNIGHTBP", &version.to_le_bytes()[..], &length.to_le_bytes(), &checksum.to_le_bytes(), body]
        .concat()
}

#[test]
fn starts_are_proved_with_no_tables_and_the_proofs_accepted() {
    let none = tempfile::tempdir().unwrap();
    let path = none.path().join("партия one.kbp");
    let path = path.to_str().unwrap();
    for (game, value, distance) in
        [("4x4", "loss", 10), ("4x6", "win", 19), ("5x6", "win", 19), ("4x5r2j3", "win", 15)]
    {
        let solved = &json_lines(none.path(), &["solve", game, "--proof", path])[0];
        let checked = &json_lines(none.path(), &["check-proof", path])[0];
        for answer in [solved, checked] {
            assert_eq!(
                json!([answer["value"], answer["distance"]]),
                json!([value, distance]),
                "{game}"
            );
        }
        assert_eq!(json!([checked["valid"], checked["tables"]]), json!([true, []]));
    }
}

#[test]
fn a_proof_of_the_first_version_is_still_accepted() {
    let none = tempfile::tempdir().unwrap();
    let checked = &json_lines(none.path(), &["check-proof", kept_proof().to_str().unwrap()])[0];
    let verdict = json!([checked["position"], checked["winner"], checked["distance"]]);
    assert_eq!(verdict, json!(["nnnn/4/4/NNNN w", "black", 10]));
}

#[test]
fn a_proof_with_any_defence_left_out_is_refused() {
    let whole = read_win(&kept_proof());
    assert!(whole.answers.len() > 20);
    for at in 0..whole.answers.len() {
        let mut proof = whole.clone();
        proof.answers.remove(at);
        assert!(fault_of(&proof).starts_with("a defence is left out"));
    }
}

#[test]
fn a_proof_with_an_illegal_move_is_refused() {
    let whole = read_win(&kept_proof());
    let [from, to] = whole.answers[0].jumps[0];
    for jump in [[from, from], [to, from], [from, from ^ 1], [from, 200], [255, to]] {
        let mut proof = whole.clone();
        proof.answers[0].jumps[0] = jump;
        assert!(fault_of(&proof).starts_with("an illegal move"), "{jump:?}");
    }
}

#[test]
fn a_proof_with_a_cycle_is_refused() {
    // White goes there and back again, and Black's first defence is to do the same.
    let position: Position = "nnn/3/3/3/3/3/3/NNN w 2/2".parse().unwrap();
    let out = position.read_move("a1b3").unwrap();
    let turn = [out, position.play(out).read_move("b3a1").unwrap()];
    let mut proof =
        WinProof { position, winner: Side::White, tables: Vec::new(), answers: Vec::new() };
    let none = knightbreak::Tablebase::open("no tables").unwrap();
    // Every position that the checker misses gets the same answer, until it meets one twice.
    while let Err(fault) = Proof::Win(proof.clone()).check(none.shelf(), 0, &Silent).unwrap()
        && fault.cause.contains("left out")
    {
        proof.answers.push(Answer::new(&fault.position, &turn));
        proof.answers.sort();
    }
    assert!(fault_of(&proof).starts_with("a cycle"), "{}", fault_of(&proof));
}

#[test]
fn a_proof_whose_game_ends_otherwise_is_refused() {
    let proof = |text: &str, winner| WinProof {
        position: text.parse().unwrap(),
        winner,
        tables: Vec::new(),
        answers: Vec::new(),
    };
    let mut bares_the_board = proof("4/1n2/4/N3 w", Side::White);
    bares_the_board.answers.push(Answer::new(
        &bares_the_board.position,
        &[bares_the_board.position.read_move("a1b3").unwrap()],
    ));
    for wrong in
        [bares_the_board, proof("4/4/4/4 w", Side::White), proof("N3/n3/4/4 b", Side::Black)]
    {
        assert!(fault_of(&wrong).starts_with("the game is over"));
    }
}

#[test]
fn a_proof_that_rests_on_tables_needs_just_those_tables() {
    let (tables, folder) = (shared_tables(&["4x4"]), tempfile::tempdir().unwrap());
    let path = folder.path().join("proof");
    let check = ["check-proof", path.to_str().unwrap()];
    json_lines(tables, &["solve", "4x4", "--proof", check[1]]);
    assert_eq!(
        json_lines(tables, &check)[0]["tables"],
        json!(["4x4-k1", "4x4-k2", "4x4-k3", "4x4-k4"])
    );
    assert!(json_failure(folder.path(), &check, 3).to_string().contains("is missing"));

    let mut proof = read_win(&path);
    proof.winner = Side::White;
    proof.write(&path).unwrap();
    assert!(json_failure(tables, &check, 1).to_string().contains("no win for White"));
    proof.tables[2] ^= 1;
    proof.write(&path).unwrap();
    assert!(json_failure(tables, &check, 3).to_string().contains("4x4-k3 with the digest"));
}

#[test]
fn damaged_and_oversized_files_get_a_clear_error() {
    let whole = std::fs::read(kept_proof()).unwrap();
    let body = &whole[24..];
    let with = |at: usize, bytes: &[u8]| [&body[..at], bytes, &body[at + bytes.len()..]].concat();
    let mut disordered = read_win(&kept_proof());
    disordered.answers.swap(0, 1);
    for (bytes, cause) in [
        (Vec::new(), "is not a proof"),
        (b"nnnn/4/4/NNNN w".to_vec(), "is not a proof"),
        (whole[..12].to_vec(), "cut short"),
        (whole[..whole.len() - 1].to_vec(), "cut short"),
        ([&whole[..], &[0]].concat(), "too long"),
        ([&whole[..24], &with(30, &[!body[30]])].concat(), "fails its checksum"),
        ([&whole[..12], &[255; 4], &whole[16..]].concat(), "over the limit"),
        (sealed(3, body), "version 3"),
        (sealed(2, &with(5, &[0])), "header is impossible"),
        (sealed(1, &with(0, &[9])), "header is impossible"),
        (sealed(1, &with(3, &[0])), "header is impossible"),
        (sealed(1, &with(7, &[255])), "header is impossible"),
        (sealed(1, &with(23, &[255; 4])), "over the limit"),
        (sealed(1, &with(23, &[255])), "end early"),
        (sealed(1, &with(23, &[1])), "something follows"),
        (bytes_of(&disordered), "out of order"),
    ] {
        let error = refusal_of_bytes(&bytes, 2).to_string();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn no_change_behind_a_good_checksum_crashes_the_checker_or_proves_a_wrong_value() {
    let folder = tempfile::tempdir().unwrap();
    let tables = knightbreak::Tablebase::open(folder.path()).unwrap();
    let (whole, path) = (std::fs::read(kept_proof()).unwrap(), folder.path().join("proof"));
    let mut checked = 0;
    for bit in 0..8 * (whole.len() - 24) {
        let mut body = whole[24..].to_vec();
        body[bit / 8] ^= 1 << (bit % 8);
        std::fs::write(&path, sealed(1, &body)).unwrap();
        let Ok(proof) = Proof::read(&path) else { continue };
        checked += 1;
        if let Ok(Ok(accepted)) = proof.check(tables.shelf(), 0, &Silent) {
            let found = solve(&proof.position(), &Options::default(), &Silent).unwrap().value;
            let Shown::Value(value) = accepted.shown else { panic!("{accepted:?}") };
            assert_eq!(Some(value.name()), found.map(|value| value.name()));
        }
    }
    assert!(checked > 100, "{checked}");
}
