//! The files that are being written, so that a process that must end at once can remove them.

use std::ffi::CString;
use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use super::lock;

static DRAFTS: Mutex<Vec<CString>> = Mutex::new(Vec::new());

/// A draft's place in the list, which it keeps until this is dropped.
pub struct Listed(CString);

/// Makes a new file, and lists it.
pub fn create_draft(path: &Path) -> io::Result<(File, Listed)> {
    let name = CString::new(path.as_os_str().as_bytes())?;
    let mut drafts = lock(&DRAFTS);
    // Whatever takes memory comes before the file exists.
    let entry = name.clone();
    drafts.reserve(1);
    let file = File::create_new(path)?;
    drafts.push(entry);
    Ok((file, Listed(name)))
}

impl Drop for Listed {
    fn drop(&mut self) {
        lock(&DRAFTS).retain(|name| *name != self.0);
    }
}

/// Removes every draft, and keeps any thread from making another. A signal handler may call it.
pub fn remove_drafts() {
    // The list may be in the hands of the very thread that was interrupted, so the wait is bounded.
    for _ in 0..100 {
        if let Ok(drafts) = DRAFTS.try_lock() {
            for name in &*drafts {
                rustix::fs::unlink(name.as_c_str()).ok();
            }
            return std::mem::forget(drafts);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}
