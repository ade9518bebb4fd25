//! What this machine has to offer: memory, disk and cores.

use std::ffi::CString;
use std::fs::read_to_string;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// The number after a name, in a file of such lines.
fn field(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok())
}

fn system_value(name: libc::c_int) -> u64 {
    // SAFETY: `sysconf` only reads a setting, and gives -1 for a name that it does not know.
    unsafe { libc::sysconf(name) }.max(0) as u64
}

/// The memory that is used if no cap is given: most of what is free.
pub fn default_memory() -> u64 {
    free_memory() / 5 * 4
}

/// The memory that can be had without swapping, within the limits of this process's cgroups.
fn free_memory() -> u64 {
    let available =
        read_to_string("/proc/meminfo").ok().and_then(|text| field(&text, "MemAvailable:"));
    let half_of_all = system_value(libc::_SC_PHYS_PAGES) * system_value(libc::_SC_PAGESIZE) / 2;
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let room = cgroup_room(Path::new("/sys/fs/cgroup"), &groups);
    available.map_or(half_of_all, |kib| kib << 10).min(room.unwrap_or(u64::MAX))
}

/// The least room in any cgroup that holds this process. Cached files give way, so they are room.
fn cgroup_room(root: &Path, groups: &str) -> Option<u64> {
    let room_in = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, limit_files, held_field) = match controllers {
            "" => (root.to_owned(), &["memory.max", "memory.high"][..], "anon "),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join("memory"), &["memory.limit_in_bytes"][..], "total_rss ")
            }
            _ => return None,
        };
        let room_of = |group: &Path| {
            let read = |name| read_to_string(root.join(group).join(name)).ok();
            let limit = limit_files
                .iter()
                .filter_map(|&name| read(name)?.trim().parse::<u64>().ok())
                .min()?;
            let held = read("memory.stat").and_then(|text| field(&text, held_field));
            Some(limit.saturating_sub(held.unwrap_or(0)))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(room_of).min()
    };
    groups.lines().filter_map(room_in).min()
}

/// The resident size of this process, where the system tells it.
pub fn resident() -> Option<u64> {
    let pages: u64 = read_to_string("/proc/self/statm").ok()?.split(' ').nth(1)?.parse().ok()?;
    Some(pages * system_value(libc::_SC_PAGESIZE))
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
    let name = CString::new(existing.as_os_str().as_bytes()).ok()?;
    let mut found = std::mem::MaybeUninit::<libc::statvfs>::uninit();
    // SAFETY: the name ends in a nul, and a call that succeeds has filled in the whole record.
    let found = unsafe {
        (libc::statvfs(name.as_ptr(), found.as_mut_ptr()) == 0).then(|| found.assume_init())
    }?;
    // Some network file systems report no blocks at all.
    let free = u128::from(found.f_bavail) * u128::from(found.f_frsize);
    (found.f_blocks > 0).then(|| free.try_into().unwrap_or(u64::MAX))
}

/// A name for this machine, the same for all ranks on it.
pub fn host() -> String {
    read_to_string("/proc/sys/kernel/hostname").unwrap_or_default()
}

/// The threads for one of so many ranks on this machine.
pub fn threads(ranks_here: usize) -> usize {
    let allowed = std::thread::available_parallelism().map_or(1, usize::from);
    let share = system_value(libc::_SC_NPROCESSORS_ONLN) as usize / ranks_here;
    allowed.min(share).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_cgroup_counts_in_both_versions() {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("job/memory.max", "1000\n"),
            ("job/memory.stat", "anon_thp 9\nanon 300\nfile 600\n"),
            ("job/step/memory.max", "max\n"),
            ("memory/old/memory.limit_in_bytes", "500\n"),
        ] {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        assert_eq!(cgroup_room(root.path(), "0::/job/step\n"), Some(700));
        assert_eq!(cgroup_room(root.path(), "3:cpu:/job\n4:memory:/old\n"), Some(500));
        assert_eq!(cgroup_room(root.path(), "0::/\n"), None);
    }
}
