//! What a network file system needs, and what `std::fs` does not do.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::fd::IntoRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use libc::{EINVAL, ENOLCK, ENOSYS, ENOTSUP, ENOTTY, EOPNOTSUPP};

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

/// Whether the file system lacks what was asked of it, such as locks.
pub fn is_unsupported(error: &io::Error) -> bool {
    /// Linux's internal ENOTSUPP, which Lustre lets out.
    const LUSTRE_UNSUPPORTED: i32 = 524;
    let codes = [ENOLCK, ENOSYS, EOPNOTSUPP, ENOTSUP, ENOTTY, EINVAL, LUSTRE_UNSUPPORTED];
    error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

/// Puts a written file on the disk, as far as its file system can, and closes it.
///
/// With no sync a power cut may tear the file, which its checksums then show. NFS may report a
/// failed write only at the close, and `drop` would ignore that.
pub fn sync_and_close(file: File) -> io::Result<()> {
    file.sync_all().or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })?;
    // SAFETY: the descriptor is taken out of the file, so nothing else uses or closes it.
    let failed = unsafe { libc::close(file.into_raw_fd()) } != 0;
    if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
}
