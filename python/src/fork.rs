//! Keeping a forked process from waiting for a thread that it does not have, or from making a build
//! wait for it.
//!
//! The process has one list of open tables and one of locked files. A fork holds both, and both
//! processes release them. The locks of one tablebase are left behind: the child opens its folder anew.

use std::any::Any;
use std::cell::Cell;
use std::fs::File;
use std::io;
use std::sync::MutexGuard;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use knightbreak::unstable::python::{hold_locks, hold_open_files};

struct Held {
    _open_files: Box<dyn Any>,
    locks: MutexGuard<'static, Vec<File>>,
}

thread_local! {
    static HELD: Cell<Option<Held>> = const { Cell::new(None) };
}

extern "C" fn hold() {
    HELD.set(Some(Held { _open_files: Box::new(hold_open_files()), locks: hold_locks() }));
}

extern "C" fn in_parent() {
    HELD.set(None);
}

/// The builds stay in the parent, and so must their locks.
extern "C" fn in_child() {
    if let Some(mut held) = HELD.take() {
        held.locks.clear();
    }
}

/// Has every later fork take that care.
pub fn prepare() -> io::Result<()> {
    // A second pair of handlers would wait for the first.
    static PREPARED: AtomicBool = AtomicBool::new(false);
    if PREPARED.swap(true, Relaxed) {
        return Ok(());
    }
    // SAFETY: the handlers only take and release two locks and close files, and
    // Python never unloads a native module.
    match unsafe { libc::pthread_atfork(Some(hold), Some(in_parent), Some(in_child)) } {
        0 => Ok(()),
        code => Err(io::Error::from_raw_os_error(code)),
    }
}
