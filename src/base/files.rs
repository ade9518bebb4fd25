//! Two things that a network file system needs, and that `std::fs` does not do.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::fd::IntoRawFd;
use std::path::Path;

/// The names in a folder, or none if it cannot be listed.
///
/// An NFS client remembers for a minute that a name was missing, even once another machine has made
/// it. Opening the folder makes it ask the server. So list a folder to learn whether a name is there,
/// and before using a name that another machine has made.
pub fn names_in(folder: &Path) -> HashSet<OsString> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name()).collect()
}

/// Closes a file that was written. NFS may report a failed write only now, and `drop` ignores that.
pub fn close(file: File) -> io::Result<()> {
    // SAFETY: the descriptor is taken out of the file, so nothing else uses or closes it.
    let failed = unsafe { libc::close(file.into_raw_fd()) } != 0;
    if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
}
