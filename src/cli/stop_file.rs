//! Stopping all ranks by a file in the folder that they share. Launchers differ in the signals that
//! they pass on, and in how soon they then kill the ranks, but a file reaches every rank alike.

use std::path::Path;
use std::time::Duration;

use super::signals::want_stop;
use crate::base::{Result, names_in, threads_refused};

const NAME: &str = "STOP";
const INTERVAL: Duration = Duration::from_secs(1);

/// From now on the file asks the work to stop.
pub fn watch(folder: &Path) -> Result<()> {
    let folder = folder.to_owned();
    let look = move || {
        if names_in(&folder).contains(std::ffi::OsStr::new(NAME)) {
            want_stop();
        }
    };
    look();
    let keep_looking = move || {
        loop {
            std::thread::sleep(INTERVAL);
            look();
        }
    };
    std::thread::Builder::new().spawn(keep_looking).map(drop).map_err(threads_refused)
}

/// Takes the request away once the job has ended, so that the next one runs.
pub fn remove(folder: &Path) {
    std::fs::remove_file(folder.join(NAME)).ok();
}
