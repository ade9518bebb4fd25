//! What this machine has to offer: memory, disk and cores.

use std::fs::read_to_string;
use std::path::Path;

use rustix::param::page_size;
use rustix::process::{Resource, getrlimit};

use crate::base::memory::{cgroup_limit, field, free_memory};
use crate::base::{Bytes, Error, Result, parallelism};

/// The memory that is used if no cap is given: most of what is free.
pub fn default_memory() -> u64 {
    default_cap(1, 0)
}

/// The same for one of so many ranks on this machine, on top of what the process holds.
pub fn default_cap(ranks: usize, held: u64) -> u64 {
    within_limits(held + free_memory().unwrap_or_else(half_of_all_memory) / 5 * 4 / ranks as u64)
}

/// What the process holds now, in whole MiB, for work that shares it with another program.
pub fn held_memory() -> u64 {
    resident().unwrap_or(0).next_multiple_of(1 << 20)
}

/// The cap that was asked for, or else the usual one as far as the memory is free.
pub fn cap_or(asked: Option<u64>, usual: u64) -> Result<u64> {
    match asked {
        Some(cap) => expect_within_cgroups(cap).map(|()| within_limits(cap)),
        None => Ok(usual.min(default_memory())),
    }
}

/// Refuses a cap that the process would be killed before it reached.
pub fn expect_within_cgroups(cap: u64) -> Result<()> {
    match cgroup_limit() {
        Some(limit) if cap > limit => Err(Error::Resources(format!(
            "a cap of {} is above the {} that this job or container may use (its cgroup's limit); \
             lower `--memory`, or leave it out",
            Bytes(cap as f64),
            Bytes(limit as f64)
        ))),
        _ => Ok(()),
    }
}

/// A cap, lowered to what `ulimit -v` and `ulimit -d` leave. Those count what is mapped and not what
/// is resident, so a share is kept back for stacks and for room that lists have not yet filled.
pub fn within_limits(cap: u64) -> u64 {
    let status = read_to_string("/proc/self/status").unwrap_or_default();
    let bytes = |name| field(&status, name).unwrap_or(0) << 10;
    let room = |(limit, used)| {
        Some(getrlimit(limit).current?.saturating_sub(bytes(used)) / 3 * 2 + bytes("VmRSS:"))
    };
    [(Resource::As, "VmSize:"), (Resource::Data, "VmData:")]
        .into_iter()
        .filter_map(room)
        .fold(cap, u64::min)
}

fn half_of_all_memory() -> u64 {
    // SAFETY: `sysconf` only reads a setting, and gives -1 for a name that it does not know.
    let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) }.max(0) as u64;
    pages * page_size() as u64 / 2
}

/// The resident size of this process, where the system tells it.
pub fn resident() -> Option<u64> {
    let pages: u64 = read_to_string("/proc/self/statm").ok()?.split(' ').nth(1)?.parse().ok()?;
    Some(pages * page_size() as u64)
}

/// Has the allocator give its unused pages back to the system.
pub fn return_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `malloc_trim` touches only free memory, under the allocator's own locks.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// The free bytes of the file system that holds a folder, or that will hold it once it is made.
pub fn free_disk(folder: &Path) -> Option<u64> {
    let folder = std::path::absolute(folder).ok()?;
    let existing = folder.ancestors().find(|path| path.exists())?;
    let found = rustix::fs::statvfs(existing).ok()?;
    // Some network file systems report no blocks at all.
    (found.f_blocks > 0).then(|| found.f_bavail.saturating_mul(found.f_frsize))
}

/// A name for this machine, the same for all ranks on it.
pub fn host() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

/// The cores that this process may run on.
pub fn cores() -> Vec<usize> {
    #[cfg(target_os = "linux")]
    if let Ok(allowed) = rustix::thread::sched_getaffinity(None) {
        return (0..rustix::thread::CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect();
    }
    (0..parallelism()).collect()
}

/// The threads for this rank, given the cores of each rank on this machine.
pub fn threads(neighbours: &[Vec<usize>]) -> usize {
    share_of_cores(&cores(), neighbours).clamp(1, parallelism())
}

/// Each core is split evenly among the ranks that may use it.
fn share_of_cores(mine: &[usize], neighbours: &[Vec<usize>]) -> usize {
    let users = |core| neighbours.iter().filter(|cores| cores.contains(core)).count().max(1);
    let share: f64 = mine.iter().map(|core| 1.0 / users(core) as f64).sum();
    (share + 1e-6) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rank_gets_the_cores_that_it_is_bound_to_and_a_share_of_common_ones() {
        let [many, few, all] = [0..12, 12..16, 0..15].map(Vec::from_iter);
        assert_eq!(share_of_cores(&many, &[many.clone(), few.clone()]), 12);
        assert_eq!(share_of_cores(&few, &[many, few.clone()]), 4);
        assert_eq!(share_of_cores(&all, &vec![all.clone(); 3]), 5);
    }
}
