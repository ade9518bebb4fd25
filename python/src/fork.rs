//! Keeping a forked process from waiting for a thread that it does not have.
//!
//! All tablebases share one lock, on the list of open files, so a fork holds it and both processes
//! release it. The locks of one tablebase are left behind instead: the child opens its folder anew.

use std::any::Any;
use std::cell::Cell;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use knightbreak::unstable::python::hold_open_files;

thread_local! {
    static HELD: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
}

extern "C" fn hold() {
    HELD.set(Some(Box::new(hold_open_files())));
}

extern "C" fn release() {
    HELD.set(None);
}

/// Has every later fork take that care.
pub fn prepare() -> io::Result<()> {
    // A second pair of handlers would wait for the first.
    static PREPARED: AtomicBool = AtomicBool::new(false);
    if PREPARED.swap(true, Relaxed) {
        return Ok(());
    }
    // SAFETY: the handlers take and release one lock, and Python never unloads a native module.
    match unsafe { libc::pthread_atfork(Some(hold), Some(release), Some(release)) } {
        0 => Ok(()),
        code => Err(io::Error::from_raw_os_error(code)),
    }
}
