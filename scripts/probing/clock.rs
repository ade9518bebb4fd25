//! What the timing programs share.

/// The least processor time of a few rounds of the work, in nanoseconds for each of `count` items.
pub fn nanos_each(count: usize, mut work: impl FnMut()) -> f64 {
    let round = |_| {
        let start = thread_nanos();
        work();
        thread_nanos() - start
    };
    (0..3).map(round).min().unwrap() as f64 / count as f64
}

fn thread_nanos() -> u64 {
    // Linux brings the figure up to date when a thread yields.
    std::thread::yield_now();
    let figures = std::fs::read_to_string("/proc/thread-self/schedstat").unwrap();
    figures.split(' ').next().unwrap().parse().unwrap()
}
