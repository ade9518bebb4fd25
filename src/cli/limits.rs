//! Makes the system's limits end a command with an error, and not with a signal or a panic.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use libc::{EAGAIN, EMFILE, ENOMEM, SIGABRT, SIGXFSZ};
use rustix::process::{Resource, getrlimit};
use signal_hook::low_level;

use super::Exit;
use super::signals::end_at_once;
use crate::base::Error;

/// Call it before any thread is started.
pub fn survive(json: bool) {
    // Caught, it makes the write fail as on a full disk. Ignored, it would stay so in children.
    signal_hook::flag::register(SIGXFSZ, Arc::new(AtomicBool::new(false))).ok();

    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if getrlimit(Resource::As).current.is_some() {
        // SAFETY: it only changes a setting. Each further arena would map 64 MiB of the limit.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }

    // Rust aborts when an allocation fails, and stable Rust has no hook for that but the signal.
    let memory = Refusal::new(ENOMEM, json);
    let on_abort = move || {
        if io::Error::last_os_error().raw_os_error() == Some(ENOMEM) {
            memory.end();
        }
    };
    // SAFETY: the handler only reads `errno` and calls `Refusal::end`, which is signal-safe.
    unsafe { low_level::register(SIGABRT, on_abort) }.ok();

    // The standard library and tokio panic when a thread, its stack or a socket is refused.
    let refusals = [ENOMEM, EAGAIN, EMFILE].map(|code| Refusal::new(code, json));
    let print_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let text = panic.payload_as_str().unwrap_or_default();
        match refusals.iter().find(|it| it.signs.iter().any(|sign| text.contains(sign))) {
            Some(refusal) => refusal.end(),
            None => print_panic(panic),
        }
    }));
}

/// One thing that the system may refuse. The texts are made early, while there is memory for them.
struct Refusal {
    /// The system's error in both ways that a panic may quote it.
    signs: [String; 2],
    message: String,
    result: String,
}

impl Refusal {
    fn new(code: i32, json: bool) -> Self {
        let error = Error::Resources(String::from(match code {
            ENOMEM => {
                "the system has refused more memory; raise the limit (see `ulimit -a`), or give a \
                 lower `--memory` or fewer `--threads`"
            }
            EAGAIN => "the system has refused another thread; raise the limit (see `ulimit -a`)",
            _ => "the system has refused another open file; raise the limit (see `ulimit -n`)",
        }));
        let cause = io::Error::from_raw_os_error(code);
        Self {
            signs: [cause.to_string(), format!("{cause:?}")],
            message: format!("error: {error}\n"),
            result: if json { format!("{}\n", serde_json::json!(error.data())) } else { "".into() },
        }
    }

    /// It takes no memory and no lock. Of several threads that come at once, the first speaks.
    fn end(&self) -> ! {
        static ENDING: AtomicBool = AtomicBool::new(false);
        while ENDING.swap(true, Relaxed) {
            std::thread::sleep(std::time::Duration::MAX);
        }
        rustix::io::write(rustix::stdio::stderr(), self.message.as_bytes()).ok();
        rustix::io::write(rustix::stdio::stdout(), self.result.as_bytes()).ok();
        end_at_once(Exit::Lacking)
    }
}
