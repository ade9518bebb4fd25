//! Errors and panics as C gets them: a number, and texts that each thread keeps.

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};

use knightbreak::{Error, Result};

/// Success.
pub const KB_OK: c_int = 0;
/// An argument is no game or legal position, or no table can hold the position.
pub const KB_BAD_INPUT: c_int = 1;
/// A table that the answer rests on has not been built.
pub const KB_MISSING_TABLE: c_int = 2;
/// A table fails its checks.
pub const KB_DAMAGED: c_int = 3;
/// Memory is too small, a table is of a newer format, or the system refused to read it.
pub const KB_RESOURCES: c_int = 4;
/// A fault of this library.
pub const KB_BUG: c_int = 5;

thread_local! {
    /// The code and the message of the last failure.
    static LAST: RefCell<[CString; 2]> = RefCell::default();
}

/// The cause and the mend of this thread's last failure, in UTF-8, or "" if there was none.
/// The text lasts until this thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn kb_last_error() -> *const c_char {
    last(1)
}

/// The same failure's code, such as "unequal_counts", which no release changes.
#[unsafe(no_mangle)]
pub extern "C" fn kb_last_error_code() -> *const c_char {
    last(0)
}

/// A thread that is ending may have lost its texts already.
fn last(text: usize) -> *const c_char {
    LAST.try_with(|last| last.borrow()[text].as_ptr()).unwrap_or(c"".as_ptr())
}

/// Does the work, and lets neither its error nor a panic out.
#[inline(always)]
pub fn guarded(work: impl FnOnce() -> Result<()>) -> c_int {
    // A tablebase holds no state that a panic could leave half changed.
    match catch_unwind(AssertUnwindSafe(|| work().map_or_else(report, |()| KB_OK))) {
        Ok(status) => status,
        Err(_) => keep(KB_BUG, "bug", "knightbreak has a bug; please report what it printed"),
    }
}

#[cold]
fn report(error: Error) -> c_int {
    let status = match error {
        Error::Input(_) => KB_BAD_INPUT,
        Error::MissingTable { .. } => KB_MISSING_TABLE,
        Error::Damaged { .. } => KB_DAMAGED,
        _ => KB_RESOURCES,
    };
    keep(status, error.code(), &error.to_string())
}

#[cold]
fn keep(status: c_int, code: &str, message: &str) -> c_int {
    let texts =
        [code, message].map(|text| CString::new(text.replace('\0', " ")).unwrap_or_default());
    LAST.try_with(|last| last.replace(texts)).ok();
    status
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    #[test]
    fn a_panic_becomes_a_status_of_its_own_thread() {
        // SAFETY: the text lasts until this thread's next failure, and is copied before that.
        let code = || unsafe { CStr::from_ptr(kb_last_error_code()) }.to_owned();
        assert_eq!(guarded(|| panic!("planted")), KB_BUG);
        assert_eq!((guarded(|| Ok(())), &*code()), (KB_OK, c"bug"));
        assert_eq!(&*std::thread::spawn(code).join().unwrap(), c"");
    }
}
