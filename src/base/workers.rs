//! Pools of threads, and sharing a stream of jobs among threads that each keep a state.
//!
//! Probing alone has no pools, and does all on the calling thread.

use std::fmt::Display;
use std::sync::Mutex;

use crate::base::{Error, Progress, Result, lock};

/// The most threads that any work may ask for.
pub const MOST_THREADS: usize = 1024;

/// Idle threads of a pool look for work at all the others, which costs the square of their number.
/// A few for each core cost little, and can fill the waits for a disk.
const MOST_THREADS_A_CORE: usize = 4;

/// The cores that this process may use, within a cgroup's quota too.
pub fn parallelism() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// How many to start of the threads that were asked for.
pub fn useful_threads(asked: usize) -> usize {
    asked.min(MOST_THREADS_A_CORE * parallelism())
}

/// Refuses a number of threads that is past the limits.
pub fn expect_threads(threads: Option<usize>) -> Result<()> {
    match threads {
        None | Some(1..=MOST_THREADS) => Ok(()),
        Some(count) => Err(Error::input(format!("give 1 to {MOST_THREADS} threads, not {count}"))),
    }
}

/// Runs the work on a pool of its own, which by default has a thread for each core.
///
/// The global pool would not do for a library: a forked process has the pool but not its threads.
pub fn on_threads<R: Send>(
    threads: Option<usize>,
    work: impl FnOnce() -> Result<R> + Send,
) -> Result<R> {
    expect_threads(threads)?;
    cfg_select! {
        feature = "building" => pool_of(threads.map(useful_threads))?.install(work),
        _ => work(),
    }
}

/// Starts a pool, which by default has a thread for each core.
#[cfg(feature = "building")]
pub fn pool_of(threads: Option<usize>) -> Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0))
        .build()
        .map_err(threads_refused)
}

/// Runs the work once on each thread of the current pool, with its number and that of all.
pub fn on_each_thread<R: Send>(work: impl Fn(usize, usize) -> R + Sync) -> Vec<R> {
    cfg_select! {
        feature = "building" => rayon::broadcast(|thread| work(thread.index(), thread.num_threads())),
        _ => vec![work(0, 1)],
    }
}

/// The error for threads that the system would not start.
pub fn threads_refused(cause: impl Display) -> Error {
    Error::Resources(format!("cannot start the threads: {cause}; ask for fewer"))
}

/// Does every job on the current pool of threads, and gives back each thread's state.
///
/// Jobs are handed out in order, `batch` at a time. `work` returns the units of progress that it
/// made. The first failure stops all threads.
pub fn share<Job, State: Send>(
    jobs: impl Iterator<Item = Job> + Send,
    batch: usize,
    progress: &dyn Progress,
    start: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, Job) -> Result<u64> + Sync,
) -> Result<Vec<State>> {
    let queue = Mutex::new(Some(jobs.fuse()));
    let queue = || lock(&queue);
    let run = || {
        let mut state = start();
        loop {
            let jobs: Vec<Job> = queue().iter_mut().flatten().take(batch).collect();
            if jobs.is_empty() {
                return Ok(state);
            }
            let units: Result<u64> = jobs.into_iter().map(|job| work(&mut state, job)).sum();
            progress.advance(units?);
            progress.go_on()?;
        }
    };
    on_each_thread(|_, _| run().inspect_err(|_| *queue() = None)).into_iter().collect()
}
