//! Files that pass their checksums and are false all the same, as the targets in `fuzz` make them.

use std::fs;
use std::path::Path;

use knightbreak::unstable::engine::Method;
use knightbreak::unstable::store::{decode, encode};
use tempfile::TempDir;

use crate::building::{assert_same_bytes, in_checkout};
use crate::checksums::{Manifest, SavedBuild, mend_table};
use crate::forgery::{Forgery, copy_of};
use crate::resuming::build_some_by;
use crate::support::{json_lines, knightbreak};

const SCRATCH: &str = "4x4-k3.scratch";

#[test]
fn mending_gives_a_table_the_checksums_that_a_build_does() {
    for name in
        ["format-1/3x5j3-k3.kbt", "format-1-tokens/chess-KRvK.kbt", "format-2/3x6j3-open-k4.kbt"]
    {
        let mut file = fs::read(in_checkout("tests/data").join(name)).unwrap();
        assert!(mend_table(&file).1 == file, "{name}");
        *file.last_mut().unwrap() ^= 1;
        assert!(mend_table(&file).1 != file, "{name}");
    }
}

#[test]
fn counts_that_add_up_past_any_number_do_not_wrap() {
    let copy = copy_of("4x4k2");
    let mut forgery = Forgery::read(copy.path(), "4x4-k2");
    forgery.summary.planes[0].iter_mut().for_each(|tally| tally.positions = 1 << 63);
    forgery.write(copy.path());
    let stats = &json_lines(copy.path(), &["stats", "4x4k2", "--calm"])[0];
    assert_eq!(stats["tables"][1]["positions"], u64::MAX);
}

/// A folder with a checkpoint of `4x4-k3` that has been changed.
fn with_checkpoint(method: Method, change: impl FnOnce(&mut Manifest, &mut Vec<u8>)) -> TempDir {
    let folder = copy_of("4x4k2");
    assert!(!build_some_by(Some(method), folder.path(), "4x4-k3", 3, 1).0);
    let SavedBuild { manifest, mut state } =
        SavedBuild::read(&folder.path().join(SCRATCH)).unwrap();
    let mut manifest = decode(&manifest).unwrap();
    change(&mut manifest, &mut state);
    SavedBuild { manifest: encode(&manifest), state }.write(&folder.path().join(SCRATCH));
    folder
}

fn go_on(folder: &Path, code: i32) -> String {
    let done = knightbreak(folder).args(["build", "4x4k3"]).assert().code(code);
    String::from_utf8_lossy(&done.get_output().stderr).into_owned()
}

#[test]
fn a_record_that_is_longer_than_its_section_is_damage() {
    for method in [Method::Counters, Method::Lanes] {
        let too_long = with_checkpoint(method, |_, state| state[8..12].fill(0xff));
        let cut_short = with_checkpoint(method, |_, state| state.truncate(5));
        for folder in [too_long, cut_short] {
            assert!(go_on(folder.path(), 0).contains("is damaged; starting it anew"));
            assert_same_bytes(folder.path(), &["4x4k3"]);
        }
    }
}

/// Adds a record to the last shard, which must stop the build with an error that names the mend.
fn assert_refused(method: Method, kind: u32, record: &[u8]) {
    let folder = with_checkpoint(method, |manifest, state| {
        let heading = [kind, 0, record.len() as u32].map(u32::to_le_bytes);
        state.extend([heading.as_flattened(), record].concat());
        let (.., offset, length, _) = manifest.5.last_mut().unwrap();
        *length = state.len() as u64 - *offset;
    });
    assert!(go_on(folder.path(), 3).contains(&format!("{SCRATCH} is damaged")));
    fs::remove_dir_all(folder.path().join(SCRATCH)).unwrap();
    go_on(folder.path(), 0);
    assert_same_bytes(folder.path(), &["4x4k3"]);
}

#[test]
fn messages_for_a_step_that_has_passed_do_not_hang_the_build() {
    const INBOX: u32 = 0;
    assert_refused(Method::Counters, INBOX, &[]);
    assert_refused(Method::Lanes, INBOX, &[]);
}

#[test]
fn counters_for_more_nodes_than_their_shard_has_are_refused() {
    const COUNTERS: u32 = 1;
    assert_refused(Method::Counters, COUNTERS, &[1, 0, 0, 0, 0, 0, 0, 0xc2, 0, 0, 0, 0, 0]);
}

#[test]
fn a_log_that_leads_out_of_its_shard_ends_in_an_error() {
    const LOG: u32 = 2;
    assert_refused(Method::Counters, LOG, &[0, 0, 0, 0, 0xff, 0xff, 0x7f]);
}
