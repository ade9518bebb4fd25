//! `build --mpi`, under a real `mpirun` on loopback.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use knightbreak::unstable::engine::Method;
use tempfile::tempdir;

use crate::building::{GAMES, assert_same_bytes};
use crate::lanes;
use crate::resuming::{await_checkpoint, build_some, build_some_by};
use crate::support::{BINARY, knightbreak};
use crate::turns;

const OPEN_MPI: &str = "mpirun --oversubscribe --bind-to none --mca pml ob1 --mca btl self,tcp \
    --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo --timeout 600";

/// `$MPIRUN` names the launcher of another MPI, with its options.
pub fn mpirun(folder: &Path, ranks: u32) -> Command {
    let launcher = std::env::var("MPIRUN").unwrap_or(OPEN_MPI.into());
    let mut words = launcher.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    command.env("OMPI_ALLOW_RUN_AS_ROOT", "1").env("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
    command.env("KNIGHTBREAK_TABLES", folder).stdin(Stdio::null());
    command.args(words).args(["-n", &ranks.to_string(), BINARY, "build", "--mpi"]);
    command
}

fn messages(done: &Output) -> String {
    String::from_utf8_lossy(&done.stderr).into_owned()
}

/// So many ranks must finish the game from its checkpoint, with the right bytes.
fn assert_resumes(folder: &Path, ranks: u32, game: &str) {
    let done = mpirun(folder, ranks).arg(game).output().unwrap();
    let said = messages(&done);
    assert!(done.status.success() && said.contains("from its checkpoint"), "{said}");
    assert_same_bytes(folder, &[game]);
}

#[test]
fn one_to_four_ranks_give_the_same_bytes() {
    for (ranks, options) in
        [(1, "--threads=2"), (2, "--threads=2"), (3, "--threads=1"), (4, "--memory=48M")]
    {
        let folder = tempdir().unwrap();
        let done =
            mpirun(folder.path(), ranks).args(GAMES).args([options, "--json"]).output().unwrap();
        assert!(done.status.success(), "{}", messages(&done));
        let results = String::from_utf8(done.stdout).unwrap();
        assert_eq!(results.lines().count(), GAMES.len(), "only rank 0 prints");
        let first: serde_json::Value =
            serde_json::from_str(results.lines().next().unwrap()).unwrap();
        assert_eq!(first["tables"][3]["work"]["bytes_sent"].as_u64().unwrap() > 0, ranks > 1);
        assert_same_bytes(folder.path(), &GAMES);
    }
}

#[test]
fn lanes_give_the_same_bytes_on_ranks_and_go_on_from_one_process() {
    for (ranks, options) in [(2, "--threads=2"), (3, "--memory=56M")] {
        let folder = tempdir().unwrap();
        assert!(build_some(folder.path(), "4x5-k3", u32::MAX, 1).0);
        assert!(!build_some_by(Some(Method::Lanes), folder.path(), "4x5-k4", 100, 1).0);
        let mut job = mpirun(folder.path(), ranks);
        let done = job.args(lanes::GAMES).args([options, "--method=lanes"]).output().unwrap();
        let said = messages(&done);
        assert!(done.status.success() && said.contains("from its checkpoint"), "{said}");
        assert_same_bytes(folder.path(), &lanes::GAMES);
    }
}

#[test]
fn ranks_go_on_from_the_checkpoint_of_one_process() {
    let folder = tempdir().unwrap();
    assert!(build_some(folder.path(), "3x6j3-k3", u32::MAX, 1).0);
    assert!(!build_some(folder.path(), "3x6j3-k4", 40, 1).0);
    assert_resumes(folder.path(), 3, "3x6k4j3");
}

#[test]
fn a_lost_rank_fails_the_job_and_other_ranks_finish_it() {
    let (folder, mut random) = (tempdir().unwrap(), fastrand::Rng::with_seed(4));
    knightbreak(folder.path()).args(["build", "4x5k5"]).assert().success();
    let mut job = mpirun(folder.path(), 3);
    let mut job = job.args(["4x5k6", "--checkpoint", "0"]).stderr(Stdio::piped()).spawn().unwrap();
    assert!(await_checkpoint(&mut job, folder.path()));
    let ranks = Command::new("pgrep").args(["-P", &job.id().to_string()]).output().unwrap().stdout;
    let ranks: Vec<i32> =
        String::from_utf8(ranks).unwrap().lines().map(|id| id.parse().unwrap()).collect();
    // SAFETY: the id is that of a rank of this test's own job, which is still running.
    unsafe { libc::kill(ranks[random.usize(..ranks.len())], libc::SIGKILL) };
    let failed = job.wait_with_output().unwrap();
    assert!(
        !failed.status.success() && messages(&failed).contains("rank"),
        "{}",
        messages(&failed)
    );

    assert_resumes(folder.path(), 2, "4x5k6");
}

#[test]
fn a_stop_file_saves_the_work_and_is_removed() {
    let folder = tempdir().unwrap();
    let stop = folder.path().join("STOP");
    // The game takes far longer than the file does to be seen.
    let mut job = mpirun(folder.path(), 2);
    job.args(["chess:KRBvKR", "--checkpoint", "0", "--threads", "1"]).stderr(Stdio::piped());
    let mut running = job.spawn().unwrap();
    assert!(await_checkpoint(&mut running, folder.path()));
    std::fs::write(&stop, "").unwrap();
    let done = running.wait_with_output().unwrap();
    assert!(done.status.code() == Some(130) && messages(&done).contains("saved"), "{done:?}");
    assert!(!stop.exists());

    // A file that is there at the start is heeded before any work, and stops only that job.
    let folder = tempdir().unwrap();
    let stop = folder.path().join("STOP");
    std::fs::write(&stop, "").unwrap();
    let done = mpirun(folder.path(), 3).arg("4x4").output().unwrap();
    assert!(done.status.code() == Some(130) && !stop.exists(), "{done:?}");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
    let done = mpirun(folder.path(), 2).arg("4x4").output().unwrap();
    assert!(done.status.success(), "{done:?}");
    assert_same_bytes(folder.path(), &["4x4"]);
}

#[test]
fn one_ranks_error_ends_the_job_with_its_message() {
    let (first, second) = (tempdir().unwrap(), tempdir().unwrap());
    let other_rank = ["4x4", ":", "-n", "1", BINARY, "build", "--mpi"];
    for (rest, code, cause) in [
        (["4x4", "--tables", second.path().to_str().unwrap()], 2, "all ranks share"),
        (["4x4", "--memory", "1M"], 3, "error: rank "),
        (["4x4", "--memory", "1M"], 3, "the least that can"),
        (["3x4", "--threads", "1"], 2, "different games"),
    ] {
        let done = mpirun(first.path(), 1).args(other_rank).args(rest).output().unwrap();
        assert!(
            done.status.code() == Some(code) && messages(&done).contains(cause),
            "{}",
            messages(&done)
        );
    }
}

#[test]
fn the_wrong_launcher_is_noticed() {
    let folder = tempdir().unwrap();
    let mut lone = knightbreak(folder.path());
    lone.env("PMI_SIZE", "4").env("OMPI_MCA_btl", "self").env("OMPI_MCA_oob_tcp_if_include", "lo");
    let done = lone.args(["build", "4x4", "--mpi"]).assert().code(2);
    assert!(messages(done.get_output()).contains("sees this one alone"));
}

#[test]
fn turns_give_the_same_bytes_on_ranks_and_go_on_from_one_process() {
    for (ranks, options) in [(2, "--threads=2"), (3, "--memory=52M")] {
        let folder = tempdir().unwrap();
        let stopped =
            |table, steps| !build_some_by(Some(Method::Turns), folder.path(), table, steps, 1).0;
        assert!(!stopped("4x6j3-open-k4", u32::MAX) && stopped("4x6j3-open-k5", 30));
        let mut job = mpirun(folder.path(), ranks);
        let done = job.args(turns::GAMES).args([options, "--method=turns"]).output().unwrap();
        let said = messages(&done);
        assert!(done.status.success() && said.contains("from its checkpoint"), "{said}");
        turns::assert_same_open_bytes(folder.path(), &turns::GAMES);
    }
}
