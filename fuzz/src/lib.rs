//! What the fuzz targets share. `docs/design.md` says how to run them.

#[path = "../../tests/suite/checksums.rs"]
pub mod checksums;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use knightbreak::unstable::base::{Progress, hash};
use knightbreak::unstable::store::EXTENSION;

/// A folder of this process alone, which starts with the project's small tables.
pub static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = tempfile::Builder::new().prefix("knightbreak-fuzz-").tempdir().unwrap().keep();
    for table in ["tests/data/format-1-tokens", "tables"].iter().flat_map(|it| files(it, EXTENSION))
    {
        fs::copy(&table, folder.join(table.file_name().unwrap())).unwrap();
    }
    folder
});

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// The files of one of the project's folders whose names end in this way.
pub fn files(folder: &str, ending: &str) -> Vec<PathBuf> {
    let paths = in_checkout(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.to_string_lossy().ends_with(ending)).collect()
}

/// The rows of a tab-separated file in `tests/data`, without its header.
pub fn rows(name: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(in_checkout("tests/data").join(name)).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}

/// Adds inputs to a target's corpus, before libFuzzer reads it.
pub fn seed(target: &str, inputs: impl IntoIterator<Item = impl AsRef<[u8]>>) {
    let corpus = in_checkout("fuzz/corpus").join(target);
    fs::create_dir_all(&corpus).unwrap();
    for input in inputs {
        let name = format!("seed-{:016x}", hash(input.as_ref()));
        fs::write(corpus.join(name), input).unwrap();
    }
}

/// Interrupts work once it has asked so many times whether to go on.
pub struct Patience(pub AtomicU32);

impl Progress for Patience {
    fn interrupted(&self) -> bool {
        self.0.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_err()
    }
}
