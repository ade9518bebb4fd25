//! Saved builds of both methods, and saved searches. The first byte of an input chooses the work.
//! For a build, the length of the manifest follows as one byte, then the manifest and the state.
//!
//! False state behind a true checksum may give false values. It must still end in a result or an
//! error, in bounded time and memory.
#![no_main]

use std::fs;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use knightbreak::unstable::base::Progress;
use knightbreak::unstable::catalog::TableId;
use knightbreak::unstable::engine::{self, Method};
use knightbreak::unstable::games::knights::search::{Checkpoint, Options, Solver};
use knightbreak::unstable::store::{Preamble, table_path};
use knightbreak_fuzz::checksums::{SavedBuild, sealed};
use knightbreak_fuzz::{FOLDER, Patience, seed};

#[derive(Clone, Copy)]
enum Work {
    Build(&'static str, Method),
    Search(&'static str),
}

const WORKS: [Work; 7] = [
    Work::Build("4x4-k3", Method::Counters),
    Work::Build("4x4-k2", Method::Lanes),
    Work::Build("3x5j3-k2", Method::Counters),
    Work::Build("3x5j3-k2", Method::Lanes),
    Work::Build("km1-KQvK", Method::Counters),
    Work::Search("nnnn/4/4/4/NNNN w"),
    Work::Search("nnn/3/3/3/3/3/3/NNN w 2/2"),
];

/// Whether a build has read all of its checkpoint, and is at work on the state.
static RESUMED: AtomicBool = AtomicBool::new(false);

libfuzzer_sys::fuzz_target!(init: start(), |input: &[u8]| check(input));

fn start() {
    // The passes trust their state, and the build makes an error of a failed check of bounds there.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !RESUMED.load(Relaxed) {
            report(panic);
        }
    }));
    let stops = (0..WORKS.len()).flat_map(|nth| [0, 2, 5, 9, 14, 20, 30].map(|asks| (nth, asks)));
    let inputs =
        stops.filter_map(|(nth, asks)| Some([vec![nth as u8], saved(nth, asks)?].concat()));
    seed("checkpoints", inputs.filter(|input| input.len() < 40_000));
}

/// What is saved by work that is stopped early, unless it is done by then.
fn saved(nth: usize, asks: u32) -> Option<Vec<u8>> {
    let patience = Patience(asks.into());
    match WORKS[nth] {
        Work::Build(name, method) => {
            let SavedBuild { manifest, state } = build(name, method, None, &patience)?;
            Some([vec![manifest.len().try_into().ok()?], manifest, state].concat())
        }
        Work::Search(position) => {
            Some(search(position, None, &patience)?.split_off(Preamble::BYTES))
        }
    }
}

fn check(input: &[u8]) {
    let Some((&nth, saved)) = input.split_first() else { return };
    match WORKS[usize::from(nth) % WORKS.len()] {
        Work::Build(name, method) => {
            let Some((&length, rest)) = saved.split_first() else { return };
            let Some((manifest, state)) = rest.split_at_checked(length.into()) else { return };
            let saved = SavedBuild { manifest: manifest.into(), state: state.into() };
            build(name, method, Some(saved), &Watch);
            RESUMED.store(false, Relaxed);
        }
        Work::Search(position) => drop(search(position, Some(saved), &Patience(4.into()))),
    }
}

struct Watch;

impl Progress for Watch {
    fn notice(&self, text: &str) {
        RESUMED.fetch_or(text.starts_with("Going on"), Relaxed);
    }
}

/// Builds one table anew, and gives the checkpoint that is left. The folder ends as it began.
fn build(
    name: &str,
    method: Method,
    saved: Option<SavedBuild>,
    progress: &dyn Progress,
) -> Option<SavedBuild> {
    let (path, scratch) = (table_path(&FOLDER, name), FOLDER.join(format!("{name}.scratch")));
    let aside = FOLDER.join("aside");
    fs::rename(&path, &aside).unwrap();
    saved.inspect(|saved| saved.write(&scratch));
    let (threads, memory, method) = (Some(1), Some(1 << 28), Some(method));
    let options = engine::Options { threads, memory, method, ..Default::default() };
    engine::build(&FOLDER, &[TableId::from_name(name).unwrap()], &options, progress).ok();
    let left = SavedBuild::read(&scratch);
    fs::remove_dir_all(scratch).ok();
    fs::rename(aside, path).unwrap();
    left
}

/// Searches, proves what it finds, and gives the saved search that is left.
fn search(position: &str, saved: Option<&[u8]>, progress: &dyn Progress) -> Option<Vec<u8>> {
    let path = FOLDER.join("search.kbs");
    saved.inspect(|body| fs::write(&path, sealed(b"KNIGHTBS", 1, body)).unwrap());
    let options = Options { turns: 4, ..Options::default() };
    if let Ok(solver) = Solver::new(&position.parse().unwrap(), &options, progress)
        && let Ok(solution) =
            Checkpoint::resume(&path, &solver).and_then(|it| it.solve(&solver, &|| false))
    {
        solver.prove(&solution, &FOLDER.join("search.kbp")).ok();
    }
    fs::read(&path).ok().inspect(|_| fs::remove_file(path).unwrap())
}
