//! Getting a file on to the disk, on whatever file system.

use std::fs::File;
use std::io;
use std::os::fd::IntoRawFd;

use libc::{EINVAL, ENOLCK, ENOSYS, ENOTSUP, ENOTTY, EOPNOTSUPP};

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
