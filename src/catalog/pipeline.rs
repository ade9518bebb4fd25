//! Probing on many threads, with results in the order of the input and in bounded memory.

use std::thread::Builder;

use crossbeam::channel::{Sender, bounded};

use super::Tablebase;
use crate::base::{Result, threads_refused};
use crate::tablebase::Prober;

/// The block caches of all threads together, and the most that one thread gets by default.
const ALL_CACHES_BYTES: usize = 320 << 20;
pub const ONE_CACHE_BYTES: usize = 20 << 20;
/// How many batches for each thread may be under way or waiting to be taken.
const BATCHES_AHEAD: usize = 4;

/// Does `work` on each batch, and hands `take` the results in order. It may stop taking at any time.
///
/// There are as many threads as the current pool has, but not the pool's own, since all of them block.
pub fn in_order<Batch: Send, Done: Send, R>(
    tablebase: &Tablebase,
    batches: impl Iterator<Item = Batch> + Send,
    work: impl Fn(&mut Prober, Batch) -> Done + Sync,
    take: impl FnOnce(&mut dyn Iterator<Item = Done>) -> Result<R>,
) -> Result<R> {
    in_order_with_caches(tablebase, ONE_CACHE_BYTES, batches, work, take)
}

/// The same, with another limit on the cache of one thread.
pub fn in_order_with_caches<Batch: Send, Done: Send, R>(
    tablebase: &Tablebase,
    cache_bytes: usize,
    batches: impl Iterator<Item = Batch> + Send,
    work: impl Fn(&mut Prober, Batch) -> Done + Sync,
    take: impl FnOnce(&mut dyn Iterator<Item = Done>) -> Result<R>,
) -> Result<R> {
    let threads = rayon::current_num_threads();
    let (post_job, jobs) = bounded::<(Batch, Sender<Done>)>(threads);
    let (post_ticket, tickets) = bounded(BATCHES_AHEAD * threads);
    std::thread::scope(|scope| {
        for jobs in std::iter::repeat_n(jobs, threads) {
            let work = &work;
            let serve = move || {
                let mut prober = tablebase.prober(cache_bytes.min(ALL_CACHES_BYTES / threads));
                for (batch, finish) in jobs {
                    finish.send(work(&mut prober, batch)).ok();
                }
            };
            Builder::new().spawn_scoped(scope, serve).map_err(threads_refused)?;
        }
        let feed = move || {
            for batch in batches {
                let (finish, ticket) = bounded(1);
                if post_ticket.send(ticket).is_err() || post_job.send((batch, finish)).is_err() {
                    break;
                }
            }
        };
        // Last, since a failure waits for the threads that have started, and this one may wait for input.
        Builder::new().spawn_scoped(scope, feed).map_err(threads_refused)?;
        // A ticket comes to nothing only if its thread panicked, and the scope then panics too.
        take(&mut tickets.into_iter().map_while(|ticket| ticket.recv().ok()))
    })
}
