//! Proofs of draws and of bounds: sound ones are accepted, and false ones refused with the cause.

use std::path::Path;

use knightbreak::unstable::base::Silent;
use knightbreak::unstable::game::{Rules, Tier};
use knightbreak::unstable::games::knights::search::{
    Answer, Fault, Hold, Horizon, Proof, ProofWriter, Shown,
};
use knightbreak::unstable::games::knights::{Position, Squares, Variant};
use knightbreak::{Side, Tablebase, Value};
use serde_json::json;
use tempfile::{NamedTempFile, tempdir};

use crate::proofs::sealed;
use crate::solve_against_tables::turns_needed;
use crate::support::{json_failure, json_lines, knightbreak, shared_tables, text};

/// A proof in memory, to be tampered with.
#[derive(Clone)]
struct Draft {
    position: Position,
    horizon: Horizon,
    tables: Vec<u64>,
    holds: Vec<Hold>,
}

impl Draft {
    /// What `solve` writes with these tables and arguments.
    fn solved_with(tables: &Path, args: &[&str]) -> Self {
        let file = NamedTempFile::new().unwrap();
        json_lines(tables, &[&["solve", "--threads", "1", "--proof", name(&file)], args].concat());
        let Ok(Proof::NoWin(proof)) = Proof::read(file.path()) else { panic!("{args:?}") };
        let holds = proof.holds().unwrap().map(Result::unwrap).collect();
        Self { position: proof.position, horizon: proof.horizon, tables: proof.tables, holds }
    }

    fn solved(args: &[&str]) -> Self {
        Self::solved_with(tempdir().unwrap().path(), args)
    }

    fn file(&self) -> NamedTempFile {
        let file = NamedTempFile::new().unwrap();
        let mut writer = ProofWriter::create(file.path()).unwrap();
        self.holds.iter().for_each(|&hold| writer.add(hold).unwrap());
        writer.finish(self.position, self.horizon, self.tables.clone()).unwrap();
        file
    }

    /// The fault, which must be found whether or not all debts fit in memory.
    fn fault(&self) -> Fault {
        let (file, tables) = (self.file(), Tablebase::open("tables").unwrap());
        let proof = Proof::read(file.path()).unwrap();
        let check = |memory| proof.check(tables.shelf(), memory, &Silent).unwrap();
        check(2000).expect_err("a false proof is accepted in little memory");
        check(1 << 30).expect_err("a false proof is accepted")
    }

    #[track_caller]
    fn is_refused_for(&self, cause: &str) {
        let fault = self.fault();
        assert!(fault.cause.contains(cause), "{fault:?}");
    }

    /// The same answers, with the proof and each of them claiming this horizon.
    fn all_claiming(mut self, horizon: Horizon) -> Self {
        self.holds.iter_mut().for_each(|hold| hold.horizon = horizon);
        Self { horizon, ..self }
    }

    /// Gives the checker each answer that it misses, until it has another complaint.
    fn fault_once_complete(mut self) -> Fault {
        loop {
            let fault = self.fault();
            if !fault.cause.contains("has no answer") {
                return fault;
            }
            let answer = Answer::new(&fault.position, &fault.position.moves()[..1]);
            self.holds.push(Hold { answer, horizon: self.horizon });
        }
    }
}

fn name(file: &NamedTempFile) -> &str {
    file.path().to_str().unwrap()
}

fn turns(turns: u32) -> Horizon {
    Horizon::of(turns).unwrap()
}

/// Black wins this game with its fifth turn, so the bound is as high as it can be.
fn tight_bound() -> Draft {
    Draft::solved(&["4x4", "--turns", "4"])
}

#[test]
fn draws_are_proved_with_no_tables() {
    let (none, file) = (tempdir().unwrap(), NamedTempFile::new().unwrap());
    for game in ["4x5", "5x5", "6x5", "7x5", "4x4j2", "4x8j2", "4/4/4/4 w"] {
        json_lines(none.path(), &["solve", game, "--proof", name(&file)]);
        let checked = &json_lines(none.path(), &["check-proof", name(&file)])[0];
        let verdict = json!([checked["valid"], checked["value"], checked["tables"]]);
        assert_eq!(verdict, json!([true, "draw", []]), "{game}");
    }
}

#[test]
fn an_unknown_value_is_proved_for_the_turns_searched() {
    let (none, file) = (tempdir().unwrap(), NamedTempFile::new().unwrap());
    for (game, moves, turns) in
        [("4x4", "", 1), ("4x4", "", 4), ("8x8r4j3", "", 2), ("4x8r4j3", "a3b5", 3)]
    {
        let limit = turns.to_string();
        let solve = ["solve", game, "--moves", moves, "--turns", &limit, "--proof", name(&file)];
        json_lines(none.path(), &solve);
        let checked = &json_lines(none.path(), &["check-proof", name(&file)])[0];
        assert_eq!(json!([checked["value"], checked["turns_searched"]]), json!(["unknown", turns]));
    }
    assert!(text(none.path(), &["check-proof", name(&file)]).contains("within 3 turns of its own"));
}

#[test]
fn proofs_of_the_second_version_are_still_accepted() {
    let none = tempdir().unwrap();
    for (file, expected) in [
        ("tests/data/4x5-v2.kbp", json!(["nnnn/4/4/4/NNNN w", "draw", null])),
        ("tests/data/4x4-v2.kbp", json!(["nnnn/4/4/NNNN w", "unknown", 4])),
    ] {
        let checked = &json_lines(none.path(), &["check-proof", file])[0];
        let verdict = ["position", "value", "turns_searched"].map(|key| &checked[key]);
        assert_eq!(json!(verdict), expected);
    }
}

#[test]
fn a_proof_that_fits_in_neither_memory_is_written_and_checked() {
    let (none, file) = (tempdir().unwrap(), NamedTempFile::new().unwrap());
    let solve = [
        "solve",
        "5x6",
        "--turns",
        "7",
        "--memory",
        if cfg!(feature = "mpi") { "16M" } else { "13M" },
        "--proof",
        name(&file),
    ];
    json_lines(none.path(), &solve);
    let check =
        |more: &[&str]| json_lines(none.path(), &[&["check-proof", name(&file)], more].concat());
    let roomy = check(&["--threads", "1"]);
    assert_eq!(roomy[0]["turns_searched"], 7);
    assert!(roomy[0]["answers"].as_u64() > Some(3000), "{roomy:?}");
    assert_eq!(check(&["--threads", "3", "--memory", "200K"]), roomy);
}

#[test]
fn solve_tells_when_a_proof_rests_on_tables_and_how_to_get_one_that_does_not() {
    let (tables, file) = (shared_tables(&["4x4j2"]), NamedTempFile::new().unwrap());
    for (flags, tables_named) in [(&[][..], 4), (&["--no-tables"], 0)] {
        let mut solve = knightbreak(tables);
        let done = solve.args(["solve", "4x4j2", "--proof", name(&file)]).args(flags).assert();
        let told = String::from_utf8_lossy(&done.success().get_output().stderr).into_owned();
        assert_eq!(told.contains("4x4j2-k4; add --no-tables"), tables_named > 0, "{told}");
        let checked = &json_lines(tables, &["check-proof", name(&file)])[0];
        assert_eq!(checked["value"], "draw");
        assert_eq!(checked["tables"].as_array().unwrap().len(), tables_named);
    }
}

#[test]
fn a_defence_left_out_is_refused() {
    let whole = tight_bound();
    assert!(whole.holds.len() > 20);
    for at in 0..whole.holds.len() {
        let mut draft = whole.clone();
        draft.holds.remove(at);
        draft.is_refused_for("a defence is left out");
    }
}

#[test]
fn a_set_that_is_not_closed_is_refused() {
    let whole = Draft::solved(&["3x4"]);
    assert!(whole.holds.len() > 10);
    for at in 0..whole.holds.len() {
        let mut draft = whole.clone();
        draft.holds.remove(at);
        draft.is_refused_for("the set is not closed");
    }
}

#[test]
fn a_depth_that_does_not_fall_is_refused() {
    // The claim rises by a turn, and the answers stay as they were.
    Draft { horizon: turns(5), ..tight_bound() }.is_refused_for("the depth does not fall by one");
    // All claim the same depth, so none comes down to the last turn, which needs no answer.
    let flat = tight_bound().all_claiming(turns(5));
    flat.is_refused_for("a defence is left out");
    assert!(flat.fault_once_complete().cause.contains("wins within this turn"));
    // Each rises by a turn, which leaves the last answers without any.
    let mut deeper = Draft { horizon: turns(5), ..tight_bound() };
    deeper.holds.iter_mut().for_each(|it| it.horizon = turns(it.horizon.turns().unwrap() + 1));
    deeper.fault();
}

#[test]
fn a_bound_passed_off_as_a_draw_is_refused() {
    let cause = "a bound is passed off as a draw";
    Draft { horizon: Horizon::FOREVER, ..tight_bound() }.is_refused_for(cause);
    tight_bound().all_claiming(Horizon::FOREVER).is_refused_for("the set is not closed");
    // Even in a true draw, no answer may be a bound.
    let mut draw = Draft::solved(&["3x4"]);
    draw.holds[3].horizon = turns(254);
    draw.is_refused_for(cause);
}

#[test]
fn a_draw_claimed_for_a_won_position_is_refused() {
    let claim = |text: &str| Draft {
        position: text.parse().unwrap(),
        horizon: Horizon::FOREVER,
        tables: Vec::new(),
        holds: Vec::new(),
    };
    let closed = tight_bound().all_claiming(Horizon::FOREVER).fault_once_complete();
    assert!(closed.cause.contains("wins within this turn"), "{closed:?}");
    claim("N3/n3/4/4 b").is_refused_for("the game is over");
    claim("3n/4/1N2/4 w").is_refused_for("White wins within this turn");
    Draft { horizon: turns(1), ..claim("nnnn/4/4/NNNN w 3/3") }.is_refused_for("has no parry");

    let drawn = Draft::solved_with("tables".as_ref(), &["4x4j2"]);
    let won = Draft { position: "1nnn/n3/1N2/N1NN w 2/2".parse().unwrap(), ..drawn };
    won.is_refused_for("the tables hold this position");
}

#[test]
fn a_wrong_step_is_printed_with_its_position() {
    let (none, mut draft) = (tempdir().unwrap(), tight_bound());
    let [from, _] = draft.holds[0].answer.jumps[0];
    draft.holds[0].answer.jumps[0] = [from, 200];
    let refusal = json_failure(none.path(), &["check-proof", name(&draft.file())], 1);
    assert_eq!(json!([refusal["valid"], refusal["fault"]["moves"]]), json!([false, null]));
    assert!(refusal["fault"]["cause"].as_str().unwrap().starts_with("an illegal move"));
    refusal["fault"]["position"].as_str().unwrap().parse::<Position>().unwrap();

    draft = tight_bound();
    let mut off_the_board = draft.holds[0];
    off_the_board.answer.white |= 1 << 63;
    draft.holds.push(off_the_board);
    draft.is_refused_for("not legal");
}

/// Where the header of a proof with no tables has its fields, and where it ends.
const SIDE: usize = 4;
const HORIZON: usize = 5;
const SETS: usize = 7;
const COUNT: usize = 23;
const HEADER: usize = 27;

/// A proof as `docs/solve.md` lays it out, with its sets not yet XORed.
#[derive(Clone)]
struct Bytes {
    header: Vec<u8>,
    records: Vec<[u8; 24]>,
}

impl Bytes {
    fn of(draft: &Draft) -> Self {
        let record = |&Hold { answer, horizon }: &Hold| {
            let (white, black) = (answer.white.to_le_bytes(), answer.black.to_le_bytes());
            let (left, depth) = ([answer.jumps_left], [horizon.turns().unwrap_or(255) as u8]);
            [&white, &black, &left[..], answer.jumps.as_flattened(), &depth].concat().try_into()
        };
        let header = std::fs::read(draft.file().path()).unwrap()[24..][..HEADER].to_vec();
        Self { header, records: draft.holds.iter().map(|hold| record(hold).unwrap()).collect() }
    }

    /// One change, mostly of a kind that leaves the file well formed.
    fn mutate(&mut self, random: &mut fastrand::Rng) {
        let Self { header, records } = self;
        let (at, other) = (random.usize(..records.len()), records[random.usize(..records.len())]);
        let depth = if random.bool() { 255 } else { random.u8(1..8) };
        let deeper = |byte: &mut u8| *byte = byte.saturating_add(1);
        match random.u32(..12) {
            0 => header[HORIZON] = depth,
            1 => header[SIDE] ^= 1,
            2 => header[SETS..COUNT].copy_from_slice(&other[..16]),
            3 => header[random.usize(..COUNT)] ^= 1 << random.u32(..8),
            4 => {
                deeper(&mut header[HORIZON]);
                records.iter_mut().for_each(|record| deeper(&mut record[23]));
            }
            5 => {
                header[HORIZON] = depth;
                records.iter_mut().for_each(|record| record[23] = depth);
            }
            6 if records.len() > 1 => drop(records.remove(at)),
            7 => records.push(other),
            8 => records[at][23] = depth,
            9 => records[at][17..23].copy_from_slice(&other[17..23]),
            10 => records[at][..8].copy_from_slice(&other[..8]),
            _ => records[at][random.usize(..24)] ^= 1 << random.u32(..8),
        }
    }

    fn sealed(mut self) -> Vec<u8> {
        for at in (1..self.records.len()).rev() {
            (0..16).for_each(|byte| self.records[at][byte] ^= self.records[at - 1][byte]);
        }
        self.header[COUNT..].copy_from_slice(&(self.records.len() as u32).to_le_bytes());
        let packed = zstd::bulk::compress(self.records.as_flattened(), 1).unwrap();
        sealed(2, &[self.header, packed].concat())
    }
}

/// Whether the tables deny that this side has no win within the horizon.
fn is_denied(tables: &Tablebase, position: Position, attacker: Side, horizon: Horizon) -> bool {
    let value = tables.probe(&position.into()).unwrap();
    let in_time = |distance| horizon.turns().is_none_or(|n| turns_needed(position, distance) <= n);
    let is_the_winner = matches!(value, Value::Win(_)) == (position.side == attacker);
    is_the_winner && value.distance().is_some_and(in_time)
}

#[test]
fn no_accepted_mutation_claims_what_the_tables_deny() {
    let proofs = [
        &["4x4", "--turns", "4"][..],
        &["3x4"],
        &["3x5r2j2"],
        &["3x6j2", "--turns", "3"],
        &["3x5r2j3", "--turns", "2"],
    ];
    let proofs = proofs.map(|args| Bytes::of(&Draft::solved(args)));
    let (file, mut random) = (NamedTempFile::new().unwrap(), fastrand::Rng::with_seed(19));
    let truth = Tablebase::open(shared_tables(&["4x4", "3x5r2j2", "3x6j2", "3x5r2j3"])).unwrap();
    let (mut accepted, mut refused) = (0, 0);
    for _ in 0..10_000 {
        let mut bytes = random.choice(&proofs).unwrap().clone();
        (0..random.u32(1..=3)).for_each(|_| bytes.mutate(&mut random));
        std::fs::write(file.path(), bytes.sealed()).unwrap();
        let Ok(proof) = Proof::read(file.path()) else { continue };
        let Ok(verdict) = proof.check(truth.shelf(), 1 << 30, &Silent) else { continue };
        let (Ok(checked), Proof::NoWin(proof)) = (verdict, proof) else {
            refused += 1;
            continue;
        };
        accepted += 1;
        let (start, horizon) = (proof.position, proof.horizon);
        let claimed = horizon.turns().map_or(Shown::Value(Value::Draw), Shown::NoWinWithin);
        assert_eq!(checked.shown, claimed);
        // A change of the header can lead into another game.
        if truth.probe(&start.into()).is_err() {
            let game = start.tier().game();
            shared_tables(&[&game]);
        }
        for attacker in [Side::White, Side::Black] {
            assert!(!is_denied(&truth, start, attacker, horizon), "{start} {horizon:?}");
        }
        for Hold { answer, horizon } in proof.holds().unwrap().map(Result::unwrap) {
            let (white, black, jumps_left) = (answer.white, answer.black, answer.jumps_left.into());
            let held = Position {
                white: Squares(white),
                black: Squares(black),
                jumps_left,
                side: Side::White,
                ..start
            };
            assert!(!is_denied(&truth, held, Side::Black, horizon), "{held} {horizon:?}");
        }
    }
    println!("{accepted} accepted, {refused} refused as wrong");
    assert!(accepted > 500 && refused > 5000, "{accepted} {refused}");
}

#[test]
fn the_shipped_proofs_show_what_the_results_say() {
    let none = tempdir().unwrap();
    let mut checked = 0;
    let records =
        [include_str!("../../docs/starts.jsonl"), include_str!("../../docs/results.jsonl")];
    for line in records.iter().flat_map(|file| file.lines()) {
        let record: serde_json::Value = serde_json::from_str(line).unwrap();
        let game = record["game"].as_str().unwrap();
        let path = format!("proofs/{game}.kbp");
        if !Path::new(&path).exists() {
            continue;
        }
        let shown = &json_lines(none.path(), &["check-proof", &path])[0];
        let start = game.parse::<Variant>().unwrap().start().unwrap();
        assert_eq!(shown["position"], start.to_string());
        assert_eq!([&shown["value"], &shown["distance"]], [&record["value"], &record["distance"]]);
        checked += 1;
    }
    assert!(checked > 20, "{checked}");

    // This one takes most of a minute even in a release build, so `.ci/run` checks it.
    let Ok(Proof::NoWin(full)) = Proof::read("proofs/8x8r4j3.kbp".as_ref()) else { panic!() };
    let start = "8x8r4j3".parse::<Variant>().unwrap().start().unwrap();
    assert_eq!((full.position, full.horizon, full.tables), (start, turns(3), Vec::new()));
}
