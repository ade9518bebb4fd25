//! Reading files on any system, and with the care that a network file system needs.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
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
pub fn open_plain(path: &Path) -> io::Result<Option<File>> {
    let mut options = File::options();
    // A build asks nothing about the name first, since NFS answers that from its cache, and only
    // opening makes it ask the server. The flag keeps a pipe from waiting for its writer.
    #[cfg(feature = "building")]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NONBLOCK | libc::O_NOCTTY,
    );
    if !cfg!(feature = "building") && !path.metadata()?.is_file() {
        return Ok(None);
    }
    let file = options.read(true).open(path)?;
    Ok(file.metadata()?.is_file().then_some(file))
}

/// Reads a file from an offset. Any number of threads may each do so at once.
pub fn read_from(file: &File, offset: u64) -> impl io::Read + Send {
    struct Cursor<'a>(&'a File, u64);
    impl io::Read for Cursor<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            read_at(self.0, buffer, self.1).inspect(|&read| self.1 += read as u64)
        }
    }
    Cursor(file, offset)
}

cfg_select! {
    unix => {
        fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
            std::os::unix::fs::FileExt::read_at(file, buffer, offset)
        }
    }
    windows => {
        fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
            std::os::windows::fs::FileExt::seek_read(file, buffer, offset)
        }
    }
    _ => {
        fn read_at(mut file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
            io::Seek::seek(&mut file, io::SeekFrom::Start(offset))?;
            io::Read::read(&mut file, buffer)
        }
    }
}
