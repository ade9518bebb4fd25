//! Sharing a stream of jobs among threads that each keep a state.

use std::sync::Mutex;

use crate::base::{Progress, Result, lock};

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
    rayon::broadcast(|_| run().inspect_err(|_| *queue() = None)).into_iter().collect()
}
