//! The memory that Linux has free, within the control groups that a container or a scheduler sets.

use std::fs::read_to_string;
use std::path::{Path, PathBuf};

/// The names in one version of the interface.
struct Version {
    /// The file of the limit at which a process is killed.
    limit: &'static str,
    /// The file of the limit at which it is slowed down.
    throttle: Option<&'static str>,
    /// The lines of `memory.stat` for what does not give way, as cached files do. Shared memory
    /// includes tmpfs.
    held: &'static [&'static str],
}

const FIRST: Version = Version {
    limit: "memory.limit_in_bytes",
    throttle: None,
    held: &["total_rss ", "total_shmem "],
};
const SECOND: Version = Version {
    limit: "memory.max",
    throttle: Some("memory.high"),
    held: &["anon ", "shmem ", "kernel_stack ", "pagetables ", "slab_unreclaimable ", "sock "],
};

/// The memory that can be had without swapping, where the system tells it.
pub fn free_memory() -> Option<u64> {
    let available = field(&read_to_string("/proc/meminfo").unwrap_or_default(), "MemAvailable:");
    own_cgroups().iter().filter_map(Cgroup::room).chain(available.map(|kib| kib << 10)).min()
}

/// The bytes at which a control group would kill this process.
pub fn cgroup_limit() -> Option<u64> {
    own_cgroups().iter().filter_map(Cgroup::limit).min()
}

/// Asks Linux for large pages under a list that is still empty, and will be read in no order.
pub fn prefer_large_pages(bytes: &mut Vec<u8>) {
    #[cfg(target_os = "linux")]
    {
        const LARGE_PAGE: usize = 2 << 20;
        const MADV_HUGEPAGE: i32 = 14;
        // Declared here, since probing does without the crate `libc`.
        unsafe extern "C" {
            fn madvise(start: *mut u8, length: usize, advice: i32) -> i32;
        }
        let before = bytes.as_ptr().align_offset(LARGE_PAGE);
        if let Some(whole) = bytes.spare_capacity_mut().get_mut(before..) {
            let length = whole.len() / LARGE_PAGE * LARGE_PAGE;
            // SAFETY: the range is the list's own, and this advice changes none of its bytes.
            unsafe { madvise(whole.as_mut_ptr().cast(), length, MADV_HUGEPAGE) };
        }
    }
    let _ = bytes;
}

/// One group, with all that are under it.
struct Cgroup {
    folder: PathBuf,
    version: &'static Version,
}

impl Cgroup {
    /// The bytes at which one of its processes is killed.
    fn limit(&self) -> Option<u64> {
        self.number(self.version.limit)
    }

    /// The bytes that its processes may yet take, and go on at full speed.
    fn room(&self) -> Option<u64> {
        let throttle = self.version.throttle.and_then(|name| self.number(name));
        let most = self.limit().into_iter().chain(throttle).min()?;
        let stat = read_to_string(self.folder.join("memory.stat")).unwrap_or_default();
        let held = self.version.held.iter().filter_map(|name| field(&stat, name)).sum();
        Some(most.saturating_sub(held))
    }

    fn number(&self, name: &str) -> Option<u64> {
        read_to_string(self.folder.join(name)).ok()?.trim().parse().ok()
    }
}

/// Every group that holds this process.
fn own_cgroups() -> Vec<Cgroup> {
    let listing = read_to_string("/proc/self/cgroup").unwrap_or_default();
    listed(Path::new("/sys/fs/cgroup"), &listing)
}

fn listed(root: &Path, listing: &str) -> Vec<Cgroup> {
    let with_ancestors = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, version) = match controllers {
            "" => (root.to_owned(), &SECOND),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join("memory"), &FIRST)
            }
            _ => return None,
        };
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        Some(Vec::from_iter(groups.map(|group| Cgroup { folder: root.join(group), version })))
    };
    listing.lines().filter_map(with_ancestors).flatten().collect()
}

/// The number after a name, in one of the kernel's files of such lines.
pub fn field(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_group_counts_with_its_shared_memory_in_both_versions() {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("job/memory.max", "1000\n"),
            ("job/memory.high", "900\n"),
            ("job/memory.stat", "anon_thp 9\nanon 300\nfile 600\nshmem 200\nshmem_thp 9\n"),
            ("job/step/memory.max", "max\n"),
            ("memory/old/memory.limit_in_bytes", "500\n"),
            ("memory/old/memory.stat", "shmem 9\ntotal_rss 100\ntotal_shmem 50\n"),
        ] {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let tightest = |listing| {
            let groups = listed(root.path(), listing);
            [Cgroup::limit, Cgroup::room].map(|figure| groups.iter().filter_map(figure).min())
        };
        assert_eq!(tightest("0::/job/step\n"), [Some(1000), Some(400)]);
        assert_eq!(tightest("3:cpu:/job\n4:memory:/old\n"), [Some(500), Some(350)]);
        assert_eq!(tightest("0::/\n"), [None, None]);
    }
}
