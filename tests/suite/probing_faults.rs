//! Faults that have been reported of other tablebases' probers.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::Barrier;

use knightbreak::unstable::base::MAX_DISTANCE;
use knightbreak::unstable::game::{Index, Tier};
use knightbreak::unstable::games::knights;
use knightbreak::unstable::store::{Access, table_path};
use knightbreak::unstable::tablebase::Shelf;
use knightbreak::{Error, Position, Tablebase, Value};

use crate::forgery::{Forgery, copy_of, replace};
use crate::support::{BINARY, every_position, json_failure, json_lines, rows, shared_tables};

#[test]
fn a_damaged_table_gives_the_right_value_or_an_error_that_names_it() {
    // The first table has one block, and each of its bytes is tried. The second has several.
    for (game, name, stride) in [("4x4k3", "4x4-k3", 1), ("3x6j2", "3x6j2-k3", 23)] {
        let (copy, mut random) = (copy_of(game), fastrand::Rng::with_seed(23));
        let path = table_path(copy.path(), name);
        let whole = std::fs::read(&path).unwrap();
        let sound = Tablebase::open(shared_tables(&[game])).unwrap();
        let known = random.choose_multiple(every_position(game), 5000).into_iter();
        let known = known.map(|position| (position, sound.probe(&position).unwrap()));
        let known: Vec<_> =
            known.filter(|(_, value)| value.distance() > Some(4)).take(40).collect();

        for at in (0..whole.len()).step_by(stride) {
            let mut flipped = whole.clone();
            flipped[at] ^= 1 << random.u32(..8);
            for bytes in [&flipped[..], &whole[..at]] {
                replace(&path, bytes);
                let (tablebase, mut refusals) = (Tablebase::open(copy.path()).unwrap(), 0);
                for (position, value) in &known {
                    match tablebase.probe(position) {
                        Ok(answer) => assert_eq!(answer, *value, "byte {at} of {name}"),
                        Err(Error::Damaged { path: named, .. }) if named == path => refusals += 1,
                        Err(other) => panic!("byte {at} of {name}: {other}"),
                    }
                }
                assert!(refusals > 0 || stride > 1, "byte {at} of {name} is not guarded");
            }
        }
    }
}

#[test]
fn every_command_names_a_damaged_table_and_exits_3() {
    let copy = copy_of("4x4");
    let path = table_path(copy.path(), "4x4-k4");
    let mut bytes = std::fs::read(&path).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    replace(&path, &bytes);
    for command in ["probe", "line", "stats", "verify", "verify --checksums", "verify --sample=99"]
    {
        let args: Vec<_> = command.split(' ').chain(["4x4"]).collect();
        let error = json_failure(copy.path(), &args, 3)["error"].to_string();
        assert!(error.contains("4x4-k4.kbt is damaged"), "{command}: {error}");
    }
}

#[test]
fn a_table_that_is_copied_over_again_and_again_gives_the_right_value_or_an_error() {
    let (copy, sound) = (copy_of("3x6j2"), Tablebase::open(shared_tables(&["3x6j2"])).unwrap());
    let path = table_path(copy.path(), "3x6j2-k3");
    let (whole, tablebase) = (std::fs::read(&path).unwrap(), Tablebase::open(copy.path()).unwrap());
    let positions = fastrand::Rng::with_seed(5).choose_multiple(every_position("3x6j2"), 3000);
    let values = sound.probe_many(&positions).unwrap();
    let refusals = |tablebase: &Tablebase| {
        let is_refused = |(position, value): &(&Position, &Value)| match tablebase.probe(position) {
            Ok(answer) => {
                assert_eq!(answer, **value);
                false
            }
            Err(error) => {
                assert!(error.to_string().contains("3x6j2-k3.kbt"), "{error}");
                true
            }
        };
        positions.iter().zip(&values).filter(is_refused).count()
    };

    // So few probes open the table, and leave its blocks out of the cache.
    tablebase.probe(&"3x6j2".parse().unwrap()).unwrap();
    std::fs::write(&path, "").unwrap();
    assert!(refusals(&tablebase) > 0);
    std::thread::scope(|scope| {
        let probe = || (0..20).for_each(|_| _ = refusals(&Tablebase::open(copy.path()).unwrap()));
        let probers = [scope.spawn(probe), scope.spawn(probe)];
        while !probers.iter().all(|it| it.is_finished()) {
            std::fs::write(&path, &whole).unwrap();
            std::thread::sleep(std::time::Duration::from_micros(100));
        }
    });
    std::fs::write(&path, &whole).unwrap();
    assert_eq!(refusals(&tablebase), 0);
}

#[test]
fn a_command_whose_table_is_cut_short_under_it_exits_3() {
    for args in ["probe - --no-moves", "export 4x5k4 --threads 1"] {
        let (copy, mut command) = (copy_of("4x5k4"), Command::new(BINARY));
        command.args(args.split(' ')).env("KNIGHTBREAK_TABLES", copy.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        // With two lines out, the table is open. The export then waits for room in its pipe.
        writeln!(input, "4x5\n4x5").unwrap();
        assert_eq!(output.by_ref().lines().take(2).count(), 2);
        std::fs::write(table_path(copy.path(), "4x5-k4"), "").unwrap();
        writeln!(input, "4x5").unwrap();
        drop(input);
        std::io::copy(&mut output, &mut std::io::sink()).unwrap();
        let done = child.wait_with_output().unwrap();
        assert_eq!(done.status.code(), Some(3), "{args}: {done:?}");
    }
}

#[test]
fn a_long_distance_stays_what_it_is() {
    let (copy, start) = (copy_of("4x4"), "nnnn/4/4/NNNN w".parse::<knights::Position>().unwrap());
    let slot = start.tier().index().unwrap().slot(&start);
    for value in [127, 128, 255, 256, 1000, MAX_DISTANCE].map(Value::Loss) {
        Forgery::read(copy.path(), "4x4-k4").with(slot, value.into()).write(copy.path());
        assert_eq!(Tablebase::open(copy.path()).unwrap().probe(&start.into()).unwrap(), value);
    }
}

#[test]
fn a_missing_smaller_table_is_named_with_the_command_that_builds_it() {
    let copy = copy_of("4x4");
    std::fs::remove_file(table_path(copy.path(), "4x4-k3")).unwrap();
    for command in ["line", "stats", "verify"] {
        let error = json_failure(copy.path(), &[command, "4x4"], 3)["error"].to_string();
        assert!(
            error.contains("4x4-k3.kbt") && error.contains("knightbreak build 4x4k3"),
            "{error}"
        );
    }
}

#[test]
fn probing_many_tables_keeps_no_file_open() {
    let games = ["4x4r2", "4x4r2j2", "4x4r2j3"];
    let script = r#"ulimit -n 12 && for game; do "$0" verify "$game" --checksums --threads 1 || exit; done
        "$0" probe - --no-moves <<< "$POSITIONS""#;
    let tablebase = Tablebase::open(shared_tables(&games)).unwrap();
    let examples = games.iter().flat_map(|game| {
        let stats = json_lines(tablebase.folder(), &["stats", game, "--calm"]).remove(0);
        let rows = stats["tables"].as_array().unwrap().clone().into_iter();
        rows.filter_map(|row| row["longest_win_example"].as_str().map(|it| format!("{it}\n")))
    });
    let examples: String = examples.collect();
    assert!(examples.lines().count() > 24);
    let mut shell = Command::new("bash");
    shell.args(["-c", script, BINARY]).args(games).env("POSITIONS", examples);
    assert!(shell.env("KNIGHTBREAK_TABLES", tablebase.folder()).output().unwrap().status.success());
}

#[test]
fn a_cache_of_any_size_gives_the_same_values() {
    let shelf = Shelf::open(shared_tables(&["3x6r3j2"]), Access::Mapped).unwrap();
    let mut probers = [0, 20_000, 1 << 24].map(|bytes| shelf.prober(bytes));
    for position in rows("knights_positions.tsv").iter().filter(|row| row[0] == "3x6j2") {
        let values = probers.each_mut().map(|it| it.probe(&position[1].parse().unwrap()).unwrap());
        assert!(values[0].name() == position[2] && values == [values[0]; 3], "{position:?}");
    }
}

#[test]
fn threads_that_failed_to_load_a_table_find_it_once_it_is_there() {
    let (copy, start) = (copy_of("4x4"), "4x4".parse::<Position>().unwrap());
    let (path, aside) = (table_path(copy.path(), "4x4-k4"), copy.path().join("aside"));
    std::fs::rename(&path, &aside).unwrap();
    let (tablebase, all_failed) = (Tablebase::open(copy.path()).unwrap(), Barrier::new(8));
    let race = || {
        let before = tablebase.probe(&start);
        if all_failed.wait().is_leader() {
            std::fs::rename(&aside, &path).unwrap();
        }
        let during = tablebase.probe(&start);
        all_failed.wait();
        assert!(matches!(before, Err(Error::MissingTable { .. })));
        assert!(matches!(during, Ok(Value::Loss(10)) | Err(Error::MissingTable { .. })));
        assert_eq!(tablebase.probe(&start).unwrap(), Value::Loss(10));
    };
    std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(race))));
}

#[test]
fn spaces_and_accents_in_the_path_hide_nothing() {
    let (copy, parent) = (copy_of("4x4"), tempfile::tempdir().unwrap());
    let folder = parent.path().join("mes données; таблицы: 1");
    std::fs::rename(copy.path(), &folder).unwrap();
    assert_eq!(json_lines(&folder, &["probe", "4x4"])[0]["distance"], 10);
    let by_option = ["probe", "4x4", "--tables", folder.to_str().unwrap()];
    assert_eq!(json_lines(parent.path(), &by_option)[0]["distance"], 10);
}
