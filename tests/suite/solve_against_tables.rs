//! The search, held against tables that it cannot see, or sees only the smallest of.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use knightbreak::unstable::base::Silent;
use knightbreak::unstable::game::{Index, Numbering, Rules, Slot, Tier};
use knightbreak::unstable::games::knights::search::{Options, Proof, Shown, Solver, solve};
use knightbreak::unstable::games::knights::{Position, Variant};
use knightbreak::unstable::store::Folder;
use knightbreak::{Tablebase, Value};

use crate::support::{rows, shared_tables, tables_of};

/// The least memory for each length of turn, which makes the search forget much.
const TIGHT_MEMORY: [u64; 3] = if cfg!(feature = "mpi") {
    [16 << 20, 17 << 20, 31 << 20]
} else {
    [13 << 20, 14 << 20, 28 << 20]
};

/// What a sample has covered.
#[derive(Debug, Default)]
struct Tally {
    positions: usize,
    won_or_lost: usize,
    longest: u32,
    zugzwangs: usize,
    draws: usize,
    beyond_the_turns: usize,
    proofs_on_tables: usize,
}

fn probe(tables: &Tablebase, position: Position) -> Value {
    tables.probe(&position.into()).unwrap()
}

/// Whether the mover loses, but would not if the turn could be passed.
fn is_zugzwang(tables: &Tablebase, position: Position) -> bool {
    let passed =
        Position { side: position.side.opponent(), jumps_left: position.jumps, ..position };
    matches!(probe(tables, position), Value::Loss(_))
        && !matches!(probe(tables, passed), Value::Win(_))
}

/// The winner's turns in a win of this distance, the current one included.
pub fn turns_needed(position: Position, distance: u32) -> u32 {
    (distance + position.jumps - position.jumps_left).div_ceil(2 * position.jumps)
}

/// Distinct positions, taken in turn from each value and distance, and from zugzwangs of each.
fn spread(tables: &Tablebase, game: &str, count: usize) -> Vec<Position> {
    let mut random = fastrand::Rng::with_seed(8);
    let tiers: Vec<_> = game.parse::<Variant>().unwrap().tiers().collect();
    let (mut kinds, mut seen) = (BTreeMap::<_, Vec<_>>::new(), HashSet::new());
    for tier in &tiers {
        let (calm, legal) = (tier.index().unwrap(), tier.numbering());
        for _ in 0..40 * count / tiers.len() {
            let plane = random.usize(..tier.planes());
            let drawn = match random.u32(..4) {
                0 => legal.position(plane, random.u128(..legal.numbers())),
                _ => calm.position(Slot { plane, index: random.u64(..calm.slots()) }),
            };
            let Some(white) = drawn.filter(|&position| seen.insert(position)) else { continue };
            let position = if random.bool() { white } else { white.colours_swapped() };
            let kind = (probe(tables, position), is_zugzwang(tables, position));
            kinds.entry(kind).or_default().push(position);
        }
    }
    kinds.values_mut().for_each(|kind| random.shuffle(kind));
    let round = |nth| kinds.values().filter_map(move |kind: &Vec<_>| kind.get(nth).copied());
    (0..count).flat_map(round).take(count).collect()
}

/// Searches a sample of a game, with the tables of `seen` alone, and holds each answer to the truth.
fn compare(
    truth: &Path,
    seen: Option<&Path>,
    (game, count, most_turns): (&str, usize, u32),
    tally: &mut Tally,
) {
    let (tables, mut random) = (Tablebase::open(truth).unwrap(), fastrand::Rng::with_seed(9));
    let checkers_tables = Tablebase::open(seen.unwrap_or("no tables".as_ref())).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    for position in spread(&tables, game, count) {
        let value = probe(&tables, position);
        let needed = value.distance().map(|distance| turns_needed(position, distance));
        // One turn too few, just enough, or one to spare.
        let turns =
            needed.map_or(most_turns, |needed| needed + [0, 1, 1, 2][random.usize(..4)] - 1);
        let turns = turns.clamp(1, most_turns);
        let mut options =
            Options { turns, threads: 2, tables: seen.map(Folder::at), ..Options::default() };
        if seen.is_none() && random.bool() {
            options.memory = TIGHT_MEMORY[position.jumps as usize - 1];
        }
        let solver = Solver::new(&position, &options, &Silent).unwrap();
        let solution = solver.solve(&|| false).unwrap();
        let context = format!("{position} is a {value}, but {turns} turns give {solution:?}");
        tally.positions += 1;

        let end = solution.turn.iter().fold(position, |now, jump| {
            assert!(now.side == position.side && now.moves().contains(jump), "{context}");
            now.play(*jump)
        });
        assert!(end.side != position.side || end.ending().is_some(), "{context}");

        let written = solver.prove(&solution, file.path()).or_else(|error| {
            // The least memory has no room for the proof of a long win.
            assert!(error.to_string().contains("raise --memory"), "{context}: {error}");
            let roomy = Options { memory: 1 << 30, ..options.clone() };
            Solver::new(&position, &roomy, &Silent)?.prove(&solution, file.path())
        });
        let written = written.unwrap().unwrap();
        tally.proofs_on_tables += usize::from(written.tables > 0 && written.answers > 0);
        let proof = Proof::read(file.path()).unwrap();
        let shown =
            proof.check(checkers_tables.shelf(), 1 << 30, &Silent).unwrap().expect(&context).shown;

        let Some(found) = solution.value else {
            assert_eq!(shown, Shown::NoWinWithin(turns), "{context}");
            assert!(needed.is_none_or(|needed| needed > turns), "{context}");
            assert_eq!(solution.turns_searched, turns, "{context}");
            tally.beyond_the_turns += 1;
            continue;
        };
        assert!(found.name() == value.name() && found.distance() >= value.distance(), "{context}");
        let after = probe(&tables, end);
        assert_eq!(after == Value::Draw, value == Value::Draw, "{context}");
        let Shown::Value(checked) = shown else { panic!("{context}") };
        let Some(distance) = value.distance() else {
            assert_eq!(checked, Value::Draw, "{context}");
            tally.draws += 1;
            continue;
        };
        assert_eq!(
            matches!(after, Value::Win(_)) == (end.side == position.side),
            matches!(value, Value::Win(_)),
            "{context}"
        );
        assert!(solution.distance_exact || seen.is_some(), "{context}");
        if solution.distance_exact {
            assert_eq!(found, value, "{context}");
            assert_eq!(after.distance(), Some(distance - solution.turn.len() as u32), "{context}");
        }

        assert!(
            checked.name() == value.name() && checked.distance() >= Some(distance),
            "{context}"
        );
        assert!(checked == value || seen.is_some(), "{context}");
        tally.won_or_lost += 1;
        tally.longest = tally.longest.max(distance);
        tally.zugzwangs += usize::from(is_zugzwang(&tables, position));
    }
}

fn compare_all(truth: &Path, samples: &[(&str, usize, u32)]) {
    let mut tally = Tally::default();
    samples.iter().for_each(|&sample| compare(truth, None, sample, &mut tally));
    println!("{samples:?}: {tally:?}");
    assert_eq!(tally.positions, samples.iter().map(|sample| sample.1).sum::<usize>());
    assert!(tally.won_or_lost > tally.positions / 3 && tally.zugzwangs > 0, "{tally:?}");
    assert!(tally.draws > 0 && tally.beyond_the_turns > 0, "{tally:?}");
}

#[test]
fn a_few_hundred_positions_for_each_length_of_turn_agree_with_the_tables() {
    let truth = shared_tables(&["4x4r2", "3x6r2j2", "3x6r2j3"]);
    compare_all(truth, &[("4x4r2", 600, 20)]);
    compare_all(truth, &[("3x6r2j2", 400, 5)]);
    compare_all(truth, &[("3x6r2j3", 400, 4)]);
}

/// It reads the tables of `KNIGHTBREAK_TABLES` if that is set, and otherwise builds them.
/// With `KNIGHTBREAK_QUICK` set, it takes a tenth of the positions, of the small games alone.
fn compare_many(samples: &[(&str, usize, u32)]) {
    let is_small = |game| tables_of(game).iter().all(|table| table.size().entries() < 2_000_000);
    let small = samples.iter().filter(|sample| is_small(sample.0));
    let quick: Vec<_> = small.map(|&(game, count, turns)| (game, count / 10, turns)).collect();
    let samples = if std::env::var_os("KNIGHTBREAK_QUICK").is_some() { &quick } else { samples };
    let games: Vec<_> = samples.iter().map(|sample| sample.0).collect();
    let given = std::env::var_os("KNIGHTBREAK_TABLES");
    compare_all(&given.map_or_else(|| shared_tables(&games).into(), PathBuf::from), samples);
}

#[test]
#[ignore = "takes minutes"]
fn ten_thousand_positions_with_one_jump_a_turn_agree_with_the_tables() {
    compare_many(&[("4x4r2", 4000, 30), ("4x6r2", 3000, 7), ("5x5r2", 3000, 6)]);
}

#[test]
#[ignore = "takes minutes"]
fn ten_thousand_positions_with_two_jumps_a_turn_agree_with_the_tables() {
    compare_many(&[("4x4r2j2", 3000, 12), ("3x6r3j2", 7000, 6)]);
}

#[test]
#[ignore = "takes minutes"]
fn ten_thousand_positions_with_three_jumps_a_turn_agree_with_the_tables() {
    compare_many(&[
        ("4x4r2j3", 1000, 8),
        ("3x6r3j3", 4000, 4),
        ("4x5r2j3", 3000, 4),
        ("4x6j3", 2000, 4),
    ]);
}

#[test]
fn a_search_that_meets_the_smaller_tables_agrees_with_the_larger() {
    for (game, name, most_turns) in
        [("4x4r2", "4x4", 8), ("3x6r2j2", "3x6j2", 4), ("3x6r2j3", "3x6j3", 3)]
    {
        let (truth, seen) = (shared_tables(&[game]), tempfile::tempdir().unwrap());
        for file in (1..=3).map(|knights| format!("{name}-k{knights}.kbt")) {
            std::fs::copy(truth.join(&file), seen.path().join(&file)).unwrap();
        }
        let mut tally = Tally::default();
        compare(truth, Some(seen.path()), (game, 200, most_turns), &mut tally);
        assert!(tally.proofs_on_tables > 10, "{tally:?}");
    }
}

#[test]
fn known_values_on_every_board_are_found_just_when_they_lie_within_the_turns() {
    let mut found = 0;
    for row in rows("knights_positions.tsv") {
        let position: Position = row[1].parse().unwrap();
        let turns = if position.jumps == 1 { 4 } else { 3 };
        let options = Options { turns, ..Options::default() };
        let solution = solve(&position, &options, &Silent).unwrap();
        let distance = row[3].parse().ok();
        match solution.value {
            Some(value) => {
                assert_eq!((value.name(), value.distance()), (&*row[2], distance), "{position}")
            }
            None => {
                assert!(distance.is_none_or(|d| turns_needed(position, d) > turns), "{position}")
            }
        }
        found += usize::from(solution.value.is_some());
    }
    assert!(found > 100, "{found}");
}
