//! The server's limits. `docs/explorer.md` states them.

use std::time::Duration;

use crate::api::SEARCH_SECONDS;

/// Open connections.
pub const CONNECTIONS: usize = 512;
/// The bytes of a request's line and headers.
pub const HEAD_BYTES: usize = 32 << 10;
/// The bytes of a query: enough for the longest position with every byte escaped.
pub const QUERY_BYTES: usize = 4 << 10;
/// How long a connection may be idle, take to send a request, or leave an answer untaken.
pub const PATIENCE: Duration = Duration::from_secs(10);
/// How long a connection is kept, which frees the place of a client that reads very slowly.
pub const LIFETIME: Duration = Duration::from_secs(300);
/// The most legal positions that a request may have counted.
pub const COUNTED_POSITIONS: u128 = 100_000_000;

/// The limits on one kind of work.
#[derive(Clone, Copy)]
pub struct Budget {
    /// What the work is called in messages, in the plural.
    pub name: &'static str,
    /// How many run at once, each on one thread.
    pub running: usize,
    /// How many more may wait for a thread.
    pub waiting: usize,
    /// How long one may wait.
    pub wait: Duration,
    /// How long one may run.
    pub time: Duration,
}

/// Half of the cores, from 1 to 8.
pub fn half_the_cores() -> usize {
    std::thread::available_parallelism().map_or(1, |cores| (cores.get() / 2).clamp(1, 8))
}

/// Single positions. There are more threads than cores, since some may wait for the disk.
pub fn probes() -> Budget {
    let (wait, time) = (Duration::from_secs(5), Duration::from_secs(5));
    Budget { name: "probes", running: 4 * half_the_cores(), waiting: 256, wait, time }
}

/// Lines, counts, puzzles and the list of tables, which read much more than a probe does.
pub fn surveys() -> Budget {
    Budget { name: "lines and counts", running: half_the_cores(), waiting: 64, ..probes() }
}

/// Searches, which leave half of the cores to probes.
pub fn searches() -> Budget {
    let (wait, time) =
        (Duration::from_secs(1), Duration::from_secs_f64(SEARCH_SECONDS.end() + 2.0));
    Budget { name: "searches", running: half_the_cores(), waiting: 4, wait, time }
}
