//! A tier's folder for scratch files, and the lock that keeps two builds off one tier.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use crate::base::{Error, Progress, Result, is_unsupported, lock, names_in};

const LOCK: &str = "lock";
const RETRY: Duration = Duration::from_millis(20);
const PATIENCE: Duration = Duration::from_secs(1);

/// The files that this process has locked.
static LOCKS: Mutex<Vec<File>> = Mutex::new(Vec::new());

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
    /// Its file among [`LOCKS`].
    lock: RawFd,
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
        let workspace = Self { path, lock };
        workspace.remove_files(|name| name.starts_with(".draft-"));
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

impl Drop for Workspace {
    fn drop(&mut self) {
        for file in lock(&LOCKS).extract_if(.., |file| file.as_raw_fd() == self.lock) {
            // Closing would not do: a process forked meanwhile shares the lock.
            file.unlock().ok();
        }
    }
}

/// Keeps other threads off this process's locks, as a fork must. The new process should clear the
/// list, or it would keep the locks of a parent that is killed.
pub fn hold_locks() -> MutexGuard<'static, Vec<File>> {
    lock(&LOCKS)
}

fn try_lock(scratch: &Path, progress: &dyn Progress) -> Result<Option<RawFd>> {
    // Held from the start, so that no fork finds the file open and not listed.
    let mut locks = hold_locks();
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
    let keeps_others_out = match file.try_lock() {
        Ok(()) => true,
        Err(TryLockError::WouldBlock) => return Ok(None),
        Err(TryLockError::Error(error)) if is_unsupported(&error) => false,
        Err(TryLockError::Error(error)) => return Err(failed(error)),
    };
    // A lock on a file that has since been removed keeps nobody out.
    let locked = file.metadata().map_err(&failed)?.ino();
    if !path.metadata().is_ok_and(|named| named.ino() == locked) {
        return Ok(None);
    }
    let descriptor = file.as_raw_fd();
    locks.push(file);
    drop(locks);
    if !keeps_others_out {
        progress.notice("This file system has no locks, so run only one build in the folder.");
    }
    Ok(Some(descriptor))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Silent;

    #[test]
    fn a_copy_of_the_descriptor_as_a_fork_makes_does_not_keep_the_lock() {
        let folder = tempfile::tempdir().unwrap();
        let workspace = Workspace::claim(folder.path(), "t", &Silent).unwrap();
        let is_own = |file: &&File| file.as_raw_fd() == workspace.lock;
        let _copy = hold_locks().iter().find(is_own).unwrap().try_clone().unwrap();
        let rival = File::open(workspace.path.join(LOCK)).unwrap();
        assert!(rival.try_lock().is_err());
        drop(workspace);
        assert!(rival.try_lock().is_ok());
    }
}
