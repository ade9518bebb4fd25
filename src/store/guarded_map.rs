//! A map of a file that another program may cut short or overwrite.
//!
//! Reading a mapped page that its file no longer has raises SIGBUS. So bytes are only ever copied
//! out, by a thread that has noted which map it is reading. The handler puts zeros in the place of
//! that whole map, and the copy goes on. The caller must check what it gets, as it must after a read.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::fs::File;
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst, compiler_fence};
use std::{io, mem, ptr};

use libc::{SA_ONSTACK, SA_SIGINFO, SIG_DFL, SIGBUS, sigaction, siginfo_t};
use memmap2::{MmapOptions, MmapRaw};

use crate::base::prefetch;

type Handler = extern "C" fn(c_int, *mut siginfo_t, *mut c_void);

thread_local! {
    /// The map that this thread is copying from, or null.
    static READING: Cell<*const MmapRaw> = const { Cell::new(ptr::null()) };
}

/// The action that ours displaced. It is never freed, since a handler may be reading it.
static DISPLACED: AtomicPtr<sigaction> = AtomicPtr::new(ptr::null_mut());

/// A mapped file, which reads as zeros once the system has failed to give a page of it.
pub struct GuardedMap(MmapRaw);

impl GuardedMap {
    pub fn new(file: &File, length: usize) -> io::Result<Self> {
        // Each time, since a worker process may have set a handler of its own after its fork.
        catch_bus_errors()?;
        MmapOptions::new().len(length).map_raw_read_only(file).map(Self)
    }

    /// Fills `bytes` from this offset, unless they would pass the end of the map.
    #[inline(always)]
    pub fn copy(&self, at: usize, bytes: &mut [u8]) -> Option<()> {
        if at.checked_add(bytes.len())? > self.0.len() {
            return None;
        }
        READING.set(&self.0);
        compiler_fence(SeqCst);
        // SAFETY: the range is within the map, and the handler keeps it readable. No reference to
        // the map is made, so a change of the file can only change which bytes arrive.
        unsafe { self.0.as_ptr().add(at).copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) };
        compiler_fence(SeqCst);
        READING.set(ptr::null());
        Some(())
    }

    /// Starts to bring bytes into the processor's cache. This never faults.
    #[inline(always)]
    pub fn prefetch(&self, at: usize, length: usize) {
        const LINE: usize = 64;
        // SAFETY: a map's address is not null, and an empty slice refers to none of its bytes.
        let start = unsafe { std::slice::from_raw_parts(self.0.as_ptr(), 0) };
        (at / LINE..(at + length).div_ceil(LINE)).for_each(|line| prefetch(start, line * LINE));
    }
}

/// `signal_hook` would not do: it calls the displaced handler first, and that may end the process.
fn catch_bus_errors() -> io::Result<()> {
    // SAFETY: zeros are a valid `sigaction`, which has an empty mask.
    let [mut ours, mut former]: [sigaction; 2] = unsafe { mem::zeroed() };
    ours.sa_sigaction = on_bus_error as Handler as usize;
    ours.sa_flags = SA_SIGINFO | SA_ONSTACK;
    // SAFETY: the handler has the type that the flags name, and takes no lock.
    if unsafe { sigaction(SIGBUS, &ours, &mut former) } != 0 {
        return Err(io::Error::last_os_error());
    }
    if former.sa_sigaction != ours.sa_sigaction {
        DISPLACED.store(Box::into_raw(Box::new(former)), SeqCst);
    }
    Ok(())
}

/// It does not ask for the fault's address, which is lost if another handler raises the signal anew.
extern "C" fn on_bus_error(_: c_int, info: *mut siginfo_t, _: *mut c_void) {
    // SAFETY: the pointer is set only while `copy`, which this has interrupted, borrows the map.
    if !unsafe { READING.get().as_ref() }.is_some_and(replace_with_zeros) {
        // SAFETY: a handler of this type gets valid information, or null from another handler.
        step_aside(unsafe { info.as_ref() }.is_none_or(|info| info.si_code <= 0));
    }
}

fn replace_with_zeros(map: &MmapRaw) -> bool {
    let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    // SAFETY: the range is the map's own, and nothing refers to its bytes. `mmap` is a bare system
    // call, which takes no lock of this process.
    let zeros =
        unsafe { libc::mmap(map.as_mut_ptr().cast(), map.len(), libc::PROT_READ, flags, -1, 0) };
    zeros != libc::MAP_FAILED
}

/// Gives the signal back to the action that ours displaced. That may hand it to ours in turn, so the
/// second time it gets the default.
fn step_aside(was_sent: bool) {
    let displaced = DISPLACED.swap(ptr::null_mut(), SeqCst);
    // SAFETY: the calls are signal-safe, and the action is one that the process had before.
    unsafe {
        if displaced.is_null() {
            libc::signal(SIGBUS, SIG_DFL);
        } else {
            sigaction(SIGBUS, displaced, ptr::null_mut());
        }
        // A fault comes again by itself.
        if was_sent {
            libc::raise(SIGBUS);
        }
    }
}
