//! A tier's folder for scratch files, and the lock that keeps two builds off one tier.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::base::{Error, Progress, Result, names_in};

const LOCK: &str = "lock";
/// Release 0.1 wrote a table in parts, which a failed build left behind.
const OLD_PART: &str = "part-";
const RETRY: Duration = Duration::from_millis(20);
const PATIENCE: Duration = Duration::from_secs(1);

/// The scratch folder of the table of this name.
pub fn scratch_path(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.scratch"))
}

/// Whether a file of a folder is there. See [`names_in`] for why it does not look the name up.
pub fn is_listed(path: &Path) -> bool {
    let (folder, name) = (path.parent().unwrap_or(path), path.file_name().unwrap_or_default());
    names_in(folder).contains(name)
}

/// The right to build one table. The system takes it back if the process dies.
pub struct Workspace {
    path: PathBuf,
    _lock: File,
}

impl Workspace {
    /// Waits for any other build of this table, then clears away all but its checkpoint.
    pub fn claim(folder: &Path, name: &str, progress: &dyn Progress) -> Result<Self> {
        let path = scratch_path(folder, name);
        let mut tell_at = Some(Instant::now() + PATIENCE);
        let lock = loop {
            if let Some(lock) = try_lock(&path, progress)? {
                break lock;
            }
            if tell_at.take_if(|at| Instant::now() >= *at).is_some() {
                progress.notice(&format!("Waiting for another build, which is working on {name}."));
            }
            progress.go_on()?;
            std::thread::sleep(RETRY);
        };
        let workspace = Self { path, _lock: lock };
        workspace.remove_files(|name| name.starts_with(".draft-") || name.starts_with(OLD_PART));
        Ok(workspace)
    }

    fn remove_files(&self, chosen: impl Fn(&str) -> bool) {
        for file in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            if chosen(&file.file_name().to_string_lossy()) {
                fs::remove_file(file.path()).ok();
            }
        }
    }

    /// Removes the folder, once the table is done.
    pub fn remove(self) {
        self.remove_files(|name| name != LOCK);
        // Last, since from here on another build may claim the folder.
        fs::remove_file(self.path.join(LOCK)).ok();
        let path = self.path.clone();
        drop(self);
        fs::remove_dir(path).ok();
    }
}

fn means_no_locks(error: &io::Error) -> bool {
    /// Linux's internal ENOTSUPP, which Lustre lets out.
    const LUSTRE_UNSUPPORTED: i32 = 524;
    let codes = [libc::ENOLCK, libc::ENOSYS, libc::EOPNOTSUPP, libc::ENOTSUP, LUSTRE_UNSUPPORTED];
    error.kind() == ErrorKind::Unsupported
        || error.raw_os_error().is_some_and(|it| codes.contains(&it))
}

fn try_lock(scratch: &Path, progress: &dyn Progress) -> Result<Option<File>> {
    let path = scratch.join(LOCK);
    let failed = Error::io(&path);
    match fs::create_dir(scratch) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => {
            return Err(Error::io(scratch)(error));
        }
        _ => {}
    }
    let file = match File::options().create(true).append(true).open(&path) {
        // The build before has just removed the folder.
        Err(error) if error.kind() == ErrorKind::NotFound && !scratch.is_symlink() => {
            return Ok(None);
        }
        opened => opened.map_err(&failed)?,
    };
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => return Ok(None),
        Err(TryLockError::Error(error)) if means_no_locks(&error) => {
            progress.notice("This file system has no locks, so run only one build in the folder.");
        }
        Err(TryLockError::Error(error)) => return Err(failed(error)),
    }
    // A lock on a file that has since been removed keeps nobody out.
    let locked = file.metadata().map_err(&failed)?.ino();
    Ok(path.metadata().is_ok_and(|named| named.ino() == locked).then_some(file))
}
