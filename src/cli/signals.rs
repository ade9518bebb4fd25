//! What signals and the system's limits do to the process.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use libc::{SIGABRT, SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGXFSZ, c_int};
use rustix::process::{Resource, getrlimit};
use signal_hook::iterator::Signals;
use signal_hook::low_level;

use super::Exit;

/// `timeout` signals a process and then its group, and launchers pass on what they get themselves.
/// So a second signal counts as a new wish only after this long.
const ECHO: Duration = Duration::from_secs(1);

const OUT_OF_MEMORY: &str = "the system has refused more memory; raise the limit (see `ulimit -a`), \
    or give a lower `--memory` or fewer `--threads`";

static STOP_WANTED: AtomicBool = AtomicBool::new(false);

/// Whether a signal has asked the work to stop.
pub fn is_stop_wanted() -> bool {
    STOP_WANTED.load(Relaxed)
}

/// From now on Ctrl-C, SIGTERM, SIGHUP and SIGUSR1 ask the work to stop. Once that has been asked, a
/// later Ctrl-C or SIGTERM ends the process. A signal that was ignored at the start stays ignored.
pub fn catch_stops() {
    catch_stops_and(&[]);
}

/// The same for work whose child processes would outlive a sudden end: Ctrl-\ and the other signals
/// that end a process from outside ask it to stop too. It must come before any [`catch_stops`].
pub fn catch_every_stop() {
    catch_stops_and(&[libc::SIGQUIT, libc::SIGUSR2, libc::SIGALRM, libc::SIGXCPU]);
}

fn catch_stops_and(more: &[c_int]) {
    static CAUGHT: Once = Once::new();
    CAUGHT.call_once(|| {
        let wanted =
            [SIGINT, SIGTERM, SIGHUP, SIGUSR1].iter().chain(more).filter(|&&it| !is_ignored(it));
        // If this fails, the signals end the process on the spot, as they would have before.
        let Ok(mut signals) = Signals::new(wanted) else { return };
        let listen = move || {
            let mut first = None;
            for signal in &mut signals {
                let is_new = first.get_or_insert_with(Instant::now).elapsed() > ECHO;
                if is_new && [SIGINT, SIGTERM].contains(&signal) {
                    low_level::exit(Exit::Interrupted as i32);
                }
                STOP_WANTED.store(true, Relaxed);
            }
        };
        std::thread::Builder::new().stack_size(64 << 10).spawn(listen).ok();
    });
}

/// Whether whoever started the process, such as `nohup`, has had it ignore this signal.
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills in the old.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Makes the limits on file size and memory end a command with an error, and not with a signal.
pub fn survive_limits(json: bool) {
    // Caught, it makes the write fail as on a full disk. Ignored, it would stay so in children.
    signal_hook::flag::register(SIGXFSZ, Arc::new(AtomicBool::new(false))).ok();

    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if getrlimit(Resource::As).current.is_some() {
        // SAFETY: it only changes a setting. Each further arena would map 64 MiB of the limit.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }

    // Rust aborts when an allocation fails, and stable Rust has no hook for that but the signal.
    let data = serde_json::json!(crate::base::Error::Resources(OUT_OF_MEMORY.into()).data());
    let (result, message) = (format!("{data}\n"), format!("error: {OUT_OF_MEMORY}\n"));
    let report = move || {
        if std::io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM) {
            rustix::io::write(rustix::stdio::stderr(), message.as_bytes()).ok();
            if json {
                rustix::io::write(rustix::stdio::stdout(), result.as_bytes()).ok();
            }
            low_level::exit(Exit::Lacking as i32);
        }
    };
    // SAFETY: the handler only reads `errno`, and calls `write` and `_exit`, which are signal-safe.
    unsafe { low_level::register(SIGABRT, report) }.ok();
}
