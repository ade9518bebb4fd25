//! The signals that ask work to stop.

use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use libc::{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, c_int};
use signal_hook::low_level;

use super::Exit;
use crate::base::{is_ignored, remove_drafts};

/// `timeout` signals a process and then its group, and launchers pass on what they get themselves.
/// So a second signal counts as a new wish only after this long.
const ECHO: Duration = Duration::from_secs(1);

const NEVER: u64 = u64::MAX;

/// When the first request came, in milliseconds since the signals were caught.
static STOP_WANTED_AT: AtomicU64 = AtomicU64::new(NEVER);

/// Whether the work has been asked to stop.
pub fn is_stop_wanted() -> bool {
    STOP_WANTED_AT.load(Relaxed) != NEVER
}

/// Asks the work to stop. A signal that follows still counts as the first.
#[cfg(feature = "mpi")]
pub fn want_stop() {
    STOP_WANTED_AT.fetch_min(NEVER - 1, Relaxed);
}

/// From now on Ctrl-C, SIGTERM, SIGHUP, SIGUSR1 and SIGUSR2 ask the work to stop. Once that has been
/// asked, a later Ctrl-C or SIGTERM ends the process. One that was ignored at the start stays so.
pub fn catch_stops() {
    catch_stops_and(&[]);
}

/// The same for work whose child processes would outlive a sudden end: Ctrl-\ and the other signals
/// that end a process from outside ask it to stop too. It must come before any [`catch_stops`].
pub fn catch_every_stop() {
    catch_stops_and(&[libc::SIGQUIT, libc::SIGALRM, libc::SIGXCPU]);
}

/// The handlers do all themselves, since a limit may leave no thread or pipe to do it with.
fn catch_stops_and(more: &[c_int]) {
    static CAUGHT: Once = Once::new();
    CAUGHT.call_once(|| {
        let (caught_at, stops) = (Instant::now(), [SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2]);
        for &signal in stops.iter().chain(more).filter(|&&signal| !is_ignored(signal)) {
            let note = move || {
                let now = caught_at.elapsed().as_millis() as u64;
                let since_first = now.saturating_sub(STOP_WANTED_AT.fetch_min(now, Relaxed));
                if Duration::from_millis(since_first) > ECHO && [SIGINT, SIGTERM].contains(&signal)
                {
                    end_at_once(Exit::Interrupted);
                }
            };
            // SAFETY: the handler only reads the clock, changes an atomic and calls `end_at_once`.
            // If this fails, the signal ends the process on the spot, as it would have before.
            unsafe { low_level::register(signal, note) }.ok();
        }
    });
}

/// Ends the process and leaves no draft. A signal handler may call it.
pub fn end_at_once(exit: Exit) -> ! {
    remove_drafts();
    low_level::exit(exit as i32)
}
