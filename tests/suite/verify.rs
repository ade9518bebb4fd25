//! `verify` accepts what is true, and nothing else.

use std::path::Path;

use knightbreak::unstable::base::{Code, Silent};
use knightbreak::unstable::catalog::TableId;
use knightbreak::unstable::catalog::verifying::{Extent, TableReport, verify};
use knightbreak::unstable::game::{Index, Slot, Tier};
use knightbreak::unstable::games::cube::Ending;
use knightbreak::unstable::games::knights::KnightTier;
use knightbreak::{Position, Tablebase, Value};

use crate::forgery::{Forgery, copy_of};
use crate::support::{json_failure, json_lines, knightbreak, shared_tables, tables_of};

const PLENTY: u64 = 1 << 30;

fn prove(folder: &Path, name: &str, memory: u64) -> TableReport {
    let (tablebase, table) = (Tablebase::open(folder).unwrap(), TableId::from_name(name).unwrap());
    verify(&tablebase, table, Extent::Proof, memory, &Silent).unwrap()
}

/// The nearest false values, which are the hardest to tell from the true one.
fn lies(truth: Value) -> Vec<Value> {
    let near = |d: u32| [d.saturating_sub(2), d.saturating_sub(1), d, d + 1, d + 2];
    let decided = near(truth.distance().unwrap_or(40)).map(|d| [Value::Win(d), Value::Loss(d)]);
    decided.concat().into_iter().chain([Value::Draw]).filter(|&lie| lie != truth).collect()
}

/// Plants lies one at a time, in an entry of each value that the table holds.
fn assert_lies_are_found<T: Tier<Position: Into<Position>>>(tier: T, lies_each: usize) {
    let (copy, name, index) = (copy_of(&tier.game()), tier.name(), tier.index().unwrap());
    let (honest, mut random) = (Forgery::read(copy.path(), &name), fastrand::Rng::with_seed(22));
    assert!(prove(copy.path(), &name, PLENTY).is_sound());
    for (plane, tallies) in honest.summary.planes.iter().enumerate() {
        for slot in tallies.iter().map(|tally| Slot { plane, index: tally.example }) {
            for lie in random.choose_multiple(lies(honest.get(slot).value()), lies_each) {
                honest.clone().with(slot, lie.into()).write(copy.path());
                let position: Position = index.position(slot).unwrap().into();
                assert!(prove(copy.path(), &name, PLENTY).wrong > 0, "{position} as {lie}");
            }
        }
    }
}

#[test]
fn every_planted_lie_is_found_in_knight_break() {
    for name in ["4x4-k3", "3x6j2-k2", "3x6j3-k2", "3x5j3-k4"] {
        assert_lies_are_found(KnightTier::from_name(name).unwrap(), 5);
    }
}

#[test]
fn every_planted_lie_is_found_in_endings() {
    for name in ["chess-KQvK", "km1-KQvK", "km2-KPvK", "km1-KvK"] {
        assert_lies_are_found(Ending::from_name(name).unwrap(), 2);
    }
}

#[test]
fn a_wrong_value_behind_valid_checksums_is_named_and_exits_1() {
    let (copy, tier) = (copy_of("4x4k1"), KnightTier::from_name("4x4-k1").unwrap());
    let honest = Forgery::read(copy.path(), "4x4-k1");
    let slot = Slot { plane: 0, index: 0 };
    let truth = honest.get(slot).value();
    honest.with(slot, Value::Win(301).into()).write(copy.path());
    knightbreak(copy.path()).args(["verify", "4x4k1", "--checksums"]).assert().success();

    let report = json_failure(copy.path(), &["verify", "4x4k1"], 1);
    let examples = report["tables"][0]["examples"].as_array().unwrap();
    let planted = examples.iter().find(|it| it["stored"]["distance"] == 301).unwrap();
    let position = tier.index().unwrap().position(slot).unwrap();
    assert!([position, position.mirrored()].iter().any(|it| planted["position"] == it.to_string()));
    assert_eq!(planted["derived"]["value"], truth.name());
    assert_eq!(report["ok"], false);
}

#[test]
fn codes_that_no_build_writes_are_wrong_like_any_other() {
    for (game, name) in
        [("4x4k2j2", "4x4j2-k2"), ("km1:KvK", "km1-KvK"), ("chess:KRvK", "chess-KRvK")]
    {
        let copy = copy_of(game);
        let honest = Forgery::read(copy.path(), name);
        let slot = Slot { plane: 1, index: honest.summary.planes[1][0].example };
        for code in [u16::MAX - 1, u16::MAX].map(Code) {
            honest.clone().with(slot, code).write(copy.path());
            assert!(prove(copy.path(), name, PLENTY).wrong > 0, "{name}");
        }
    }
}

#[test]
fn a_sample_finds_a_table_that_is_wrong_in_many_places() {
    for (game, name) in [("4x4", "4x4-k4"), ("chess:KRvK", "chess-KRvK")] {
        let (copy, args) = (copy_of(game), ["verify", game, "--sample", "500", "--seed", "7"]);
        let report = &json_lines(copy.path(), &args)[0];
        assert_eq!((&report["mode"], &report["entries"]), (&"sample".into(), &500.into()));
        let mut forgery = Forgery::read(copy.path(), name);
        forgery.codes.iter_mut().step_by(10).for_each(|code| *code = Code::DRAW);
        forgery.write(copy.path());
        assert!(json_failure(copy.path(), &args, 1)["wrong"].as_u64().unwrap() > 0);
    }
}

#[test]
fn a_header_that_lies_is_found() {
    for (game, name) in [("4x4k3j2", "4x4j2-k3"), ("km1:KBvK", "km1-KBvK")] {
        let copy = copy_of(game);
        let honest = Forgery::read(copy.path(), name);
        let verdict = |change: fn(&mut Forgery), code| {
            let mut forgery = honest.clone();
            change(&mut forgery);
            forgery.write(copy.path());
            json_failure(copy.path(), &["verify", game], code).to_string()
        };
        assert!(verdict(|it| it.summary.planes[1][0].positions += 1, 1).contains("counts"));
        assert!(verdict(|it| it.summary.planes[0][0].example = u64::MAX, 1).contains("example"));
        assert!(verdict(|it| it.summary.digest ^= 1, 3).contains("digest"));
    }
}

#[test]
fn the_proof_is_the_same_with_no_memory_to_unpack_into() {
    for (game, name) in [("4x4r2j2", "4x4j2-k5"), ("km2:KRvK", "km2-KRvK")] {
        let folder = shared_tables(&[game]);
        let [plain, part, fast] = [0, 1000, PLENTY].map(|memory| prove(folder, name, memory));
        assert!(plain.is_sound() && part.is_sound() && fast.is_sound(), "{name}");
        assert_eq!([plain.entries, part.entries], [fast.entries; 2]);
    }
}

#[test]
fn a_proof_meets_every_entry_once() {
    for game in ["4x4r2", "4x4r2j2", "4x4r2j3", "3x6r3j3"] {
        let slots = tables_of(game).into_iter().map(|it| it.size().slots as usize * it.planes());
        let report = &json_lines(shared_tables(&[game]), &["verify", game, "--threads", "3"])[0];
        assert_eq!(report["entries"], slots.sum::<usize>(), "{game}");
    }
    // Identical men, and captures into other tables.
    for name in ["chess-KNNvK", "km2-KPvK"] {
        let ending = Ending::from_name(name).unwrap();
        let index = ending.index().unwrap();
        let slots =
            (0..2).flat_map(|plane| (0..index.slots()).map(move |index| Slot { plane, index }));
        let report = prove(shared_tables(&[&ending.game()]), name, PLENTY);
        assert!(report.is_sound(), "{report:?}");
        assert_eq!(report.entries, slots.filter_map(|slot| index.position(slot)).count() as u64);
    }
}
