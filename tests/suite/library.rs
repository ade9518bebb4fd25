//! `Build` and `Sampler`, held against the command.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use knightbreak::unstable::engine::held_memory;
use knightbreak::{Build, Error, Move, Progress, Sampler, Tablebase};
use serde_json::json;

use crate::support::{json_lines, shared_tables};

/// Asks for a stop as soon as any work is done.
#[derive(Default)]
struct Impatient(AtomicBool);

impl Progress for Impatient {
    fn advance(&self, _: u64) {
        self.0.store(true, Relaxed);
    }

    fn interrupted(&self) -> bool {
        self.0.load(Relaxed)
    }
}

#[test]
fn a_build_stops_when_asked_and_then_makes_the_files_of_the_command() {
    let (folder, build) = (tempfile::tempdir().unwrap(), Build::new("4x4".parse().unwrap()));
    let stopped = build.progress(&Impatient::default()).run(&folder);
    assert!(matches!(stopped, Err(Error::Interrupted)), "{stopped:?}");
    build.threads(1).memory(held_memory() + (1 << 30)).run(&folder).unwrap();
    let top = |folder: &std::path::Path| std::fs::read(folder.join("4x4-k4.kbt")).unwrap();
    assert_eq!(top(folder.path()), top(shared_tables(&["4x4"])));
}

#[test]
fn a_sampler_draws_what_export_does() {
    let folder = shared_tables(&["4x4"]);
    let plain = || Sampler::new("4x4".parse().unwrap(), 30).seed(3).best_moves();
    for (sampler, flags) in [
        (plain().threads(3), ""),
        (plain().calm().balanced(), "--calm --balanced"),
        (plain().draws().losses().men(2..=3), "--value=draw,loss --knights=2..3"),
        (plain().distance(5..=7).keep_draws(), "--distance=5..7 --keep-draws"),
    ] {
        let command = format!("export 4x4 --sample=30 --seed=3 --best-moves {flags}");
        let listed = json_lines(folder, &Vec::from_iter(command.split_whitespace()));
        let drawn = sampler.draw(&Tablebase::open(folder).unwrap()).unwrap();
        let rows = drawn.iter().map(|rated| {
            json!({
                "game": "4x4", "position": rated.position.to_string(), "value": rated.value.name(),
                "distance": rated.value.distance(),
                "moves": Vec::from_iter(rated.best.iter().map(Move::as_str)).join(" "),
            })
        });
        assert_eq!((drawn.len(), Vec::from_iter(rows)), (30, listed), "{flags}");
    }
}

#[test]
fn impossible_options_are_bad_input_and_a_sample_can_be_stopped() {
    let (folder, game) = (shared_tables(&["4x4"]), "4x4".parse().unwrap());
    let (tablebase, plain) = (Tablebase::open(folder).unwrap(), || Sampler::new(game, 100_000));
    for sampler in [plain().threads(0), plain().draws().distance(3..=9), plain().men(7..=8)] {
        assert!(matches!(sampler.draw(&tablebase), Err(Error::Input(_))));
    }
    assert!(matches!(Build::new(game).threads(0).run(folder), Err(Error::Input(_))));
    let stopped = plain().progress(&Impatient::default()).draw(&tablebase);
    assert!(matches!(stopped, Err(Error::Interrupted)));
}

#[test]
#[cfg(target_os = "linux")]
fn a_cap_counts_what_the_process_holds() {
    let (folder, _held) = (tempfile::tempdir().unwrap(), std::hint::black_box(vec![1u8; 64 << 20]));
    let refusal = Build::new("4x4".parse().unwrap()).memory(64 << 20).run(&folder).unwrap_err();
    assert!(refusal.to_string().contains("in a process that holds"), "{refusal}");
}
