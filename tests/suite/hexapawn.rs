//! The worked example of a new game, which must get every command from its rules and its index.

use std::collections::HashMap;
use std::path::Path;

use knightbreak::unstable::base::Code;
use knightbreak::unstable::game::Slot;
use knightbreak::unstable::games::hexapawn::Board;
use knightbreak::{Position, Tablebase, Value};
use tempfile::{TempDir, tempdir};

use crate::forgery::Forgery;
use crate::self_test::self_test_of_plain_game;
use crate::support::{BINARY, json_failure, json_lines, knightbreak, shared_tables, text};

#[test]
fn it_passes_the_self_test() {
    self_test_of_plain_game("hexapawn:3x4".parse::<Board>().unwrap());
}

#[test]
fn the_first_player_loses_on_3x3() {
    let tables = shared_tables(&["hexapawn:3x3"]);
    let probed = &json_lines(tables, &["probe", "hexapawn"])[0];
    assert_eq!((&probed["winner"], &probed["distance"]), (&"black".into(), &6.into()));
    let line = &json_lines(tables, &["line", "ppp/3/PPP w", "--game", "hexapawn"])[0];
    assert_eq!((line["moves"].as_array().unwrap().len(), &line["end"]), (6, &"win".into()));
}

/// Three files by four ranks, from White's end. White's pawns are 1, and Black's -1.
type Grid = [[i8; 3]; 4];

/// Minimax, with its own statement of the rules.
fn search(grid: Grid, mover: i8, known: &mut HashMap<(Grid, i8), Value>) -> Value {
    if grid[0].contains(&-1) || grid[3].contains(&1) {
        return Value::Loss(0);
    }
    if let Some(&value) = known.get(&(grid, mover)) {
        return value;
    }
    let mut best = Value::Loss(0);
    for (rank, file) in (0..12).map(|at| (at / 3, at % 3)).filter(|&(r, f)| grid[r][f] == mover) {
        let ahead = rank.wrapping_add_signed(mover.into());
        for (to, needs) in [(file, 0), (file + 1, -mover), (file.wrapping_sub(1), -mover)] {
            if grid[ahead].get(to) == Some(&needs) {
                let mut after = grid;
                (after[rank][file], after[ahead][to]) = (0, mover);
                best = best.max(match search(after, -mover, known) {
                    Value::Win(distance) => Value::Loss(distance + 1),
                    other => Value::Win(other.distance().unwrap() + 1),
                });
            }
        }
    }
    known.insert((grid, mover), best);
    best
}

#[test]
fn a_plain_search_agrees_on_every_position_of_3x4() {
    let tablebase = Tablebase::open(shared_tables(&["hexapawn:3x4"])).unwrap();
    let (mut known, mut unfinished) = (HashMap::new(), 0);
    for number in 0..3u32.pow(12) {
        let pawn = |at: usize| (number / 3u32.pow(at as u32) % 3) as i8 - 1;
        let grid: Grid = std::array::from_fn(|rank| [0, 1, 2].map(|file| pawn(3 * rank + file)));
        let count = |side| (0..12).filter(|&at| pawn(at) == side).count();
        let has_arrived = grid[0].contains(&-1) || grid[3].contains(&1);
        if has_arrived || ![1, -1].iter().all(|&side| (1..=3).contains(&count(side))) {
            continue;
        }
        let rank_text =
            |rank: &[i8; 3]| String::from_iter(rank.map(|it| ['p', '.', 'P'][(it + 1) as usize]));
        let board = grid.iter().rev().map(rank_text).collect::<Vec<_>>().join("/");
        for (mover, letter) in [(1, 'w'), (-1, 'b')] {
            let position = Position::parse(&format!("{board} {letter}"), Some("hexapawn")).unwrap();
            let value = search(grid, mover, &mut known);
            assert_eq!(tablebase.probe(&position).unwrap(), value, "{position}");
            unfinished += u64::from(value != Value::Loss(0));
        }
    }
    let proof = &json_lines(tablebase.folder(), &["verify", "hexapawn:3x4"])[0];
    assert_eq!((&proof["ok"], &proof["entries"]), (&true.into(), &unfinished.into()));
    let stats = &json_lines(tablebase.folder(), &["stats", "hexapawn:3x4"])[0];
    let counts = stats["tables"].as_array().unwrap().iter().map(|it| it["positions"].as_u64());
    assert_eq!(counts.sum::<Option<u64>>(), Some(unfinished));
}

fn built(args: &[&str]) -> TempDir {
    let folder = tempdir().unwrap();
    knightbreak(folder.path()).arg("build").args(args).assert().success();
    folder
}

#[test]
fn verify_finds_a_wrong_value_with_no_referee() {
    let (folder, name) = (built(&["hexapawn:3x3"]), "hexapawn-3x3-3v3");
    let honest = Forgery::read(folder.path(), name);
    let slot = Slot { plane: 0, index: honest.summary.planes[0][0].example };
    honest.with(slot, Code::DRAW).write(folder.path());
    for sample in [&[][..], &["--sample", "2000", "--seed", "1"]] {
        let report = json_failure(folder.path(), &[&["verify", "hexapawn"], sample].concat(), 1);
        assert!(report["wrong"].as_u64().unwrap() > 0);
    }
}

#[test]
fn exports_check_as_true_and_a_false_claim_does_not() {
    let tables = shared_tables(&["hexapawn:3x4"]);
    let claims = text(tables, &["export", "hexapawn:3x4", "--sample", "500", "--best-move"]);
    let check = |claims| knightbreak(tables).args(["check", "-"]).write_stdin(claims).assert();
    check(claims.replacen(",win,", ",loss,", 1)).code(1);
    check(claims).success().stdout("500 claims: all true.\n");
}

#[test]
fn an_audit_tells_a_right_solver_from_a_wrong_one() {
    let tables = shared_tables(&["hexapawn:3x3"]);
    let audit = |solver: &str| {
        let args = ["audit", "hexapawn", "--sample", "30", "--", "sh", "-c", solver, BINARY];
        knightbreak(tables).args(args).assert()
    };
    let probe = r#"while read -r it; do
        "$0" probe "$it" --game hexapawn --json --no-moves | cut -d '"' -f 8; done"#;
    let passed = audit(probe).success();
    assert!(String::from_utf8_lossy(&passed.get_output().stdout).contains("30 right"));
    audit("while read -r it; do echo win; done").code(1);
}

#[test]
fn what_the_game_lacks_and_bad_input_are_refused_with_their_cause() {
    let tables = shared_tables(&["hexapawn:3x3"]);
    let probe = |text| ["probe", text, "--game", "hexapawn"];
    for (args, cause) in [
        (&["solve", "hexapawn"][..], "Knight Break alone"),
        (&["stats", "hexapawn", "--reachable"], "leave out --reachable"),
        (&["build", "hexapawn:5x5"], "3 or 4 files"),
        (&["probe", "hexapawn", "--moves", "a1b2"], "such as `a1a2`"),
        (&probe("4x4"), "name one game"),
        (&probe("ppp/4/PPP w"), "all of 3 squares"),
        (&probe("ppp/P2/PPP w"), "one pawn for each file"),
        (&probe("P2/3/p2 w"), "both sides have won"),
        (&probe("pя/3/PPP w"), "only P, p"),
    ] {
        let error = json_failure(tables, args, 2)["error"].to_string();
        assert!(error.contains(cause), "{args:?}: {error}");
    }
}

const LARGER: &str = "hexapawn:4x4";

fn assert_same_files(folder: &Path) {
    let files = |folder| json_lines(folder, &["stats", LARGER])[0]["files"].clone();
    assert_eq!(files(folder), files(shared_tables(&[LARGER])));
}

#[test]
fn a_memory_cap_gives_the_same_tables_or_a_refusal() {
    let folder = tempdir().unwrap();
    let plan = &json_lines(folder.path(), &["build", LARGER, "--dry-run"])[0];
    json_failure(folder.path(), &["build", LARGER, "--memory", "1M"], 3);
    assert_same_files(built(&[LARGER, "--memory", plan["least_memory"].as_str().unwrap()]).path());
}

#[cfg(feature = "mpi")]
#[test]
fn three_ranks_give_the_same_tables() {
    let folder = tempdir().unwrap();
    let done =
        crate::ranks::mpirun(folder.path(), 3).args([LARGER, "--threads=1"]).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    assert_same_files(folder.path());
}

#[test]
fn the_generic_kernel_hits_each_counted_move_once_when_it_is_given_un_moves() {
    use knightbreak::unstable::engine::counters::GenericKernel;
    use knightbreak::unstable::game::{Index, Rules, Slot, Tier};
    use knightbreak::unstable::games::Family;
    use knightbreak::unstable::games::hexapawn::{Board, PawnTier, Position};

    fn by_trying_all(tier: &PawnTier, child: &Position) -> Vec<Position> {
        let index = tier.index().unwrap();
        let slots =
            (0..2).flat_map(|plane| (0..index.slots()).map(move |index| Slot { plane, index }));
        let leads_there =
            |it: &Position| it.moves().into_iter().any(|step| it.play(step) == *child);
        slots.filter_map(|slot| index.position(slot)).filter(leads_there).collect()
    }

    for tier in "hexapawn:3x3".parse::<Board>().unwrap().tiers() {
        let below = tier.below().iter().map(|lower| lower.index().unwrap().into()).collect();
        let kernel = GenericKernel::new(tier, below, Some(by_trying_all)).unwrap();
        crate::self_test::moves_and_unmoves_agree(&tier.name(), &kernel);
    }
}
