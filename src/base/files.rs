//! What a network file system needs, and what `std::fs` does not do.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::fd::IntoRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

/// The names in a folder, or none if it cannot be listed.
///
/// An NFS client remembers for a minute that a name was missing, even once another machine has made
/// it. Opening the folder makes it ask the server. So list a folder to learn whether a name is there,
/// and before using a name that another machine has made.
pub fn names_in(folder: &Path) -> HashSet<OsString> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name()).collect()
}

/// Opens a file for reading. `None` means that it is a folder, a pipe or a device.
///
/// It asks nothing about the name first, since NFS answers that from its cache, and only opening
/// makes it ask the server. The flag keeps a pipe from waiting for its writer.
pub fn open_plain(path: &Path) -> io::Result<Option<File>> {
    let file =
        File::options().read(true).custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY).open(path)?;
    Ok(file.metadata()?.is_file().then_some(file))
}

/// Closes a file that was written. NFS may report a failed write only now, and `drop` ignores that.
pub fn close(file: File) -> io::Result<()> {
    // SAFETY: the descriptor is taken out of the file, so nothing else uses or closes it.
    let failed = unsafe { libc::close(file.into_raw_fd()) } != 0;
    if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
}
