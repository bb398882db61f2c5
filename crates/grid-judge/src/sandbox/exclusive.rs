//! A lock on the whole host. Concurrent programs compete for caches, memory and disk space, so a
//! failure is confirmed while no other program or compiler runs.
//!
//! The lock is not reentrant: `task` must not call this module again.

use anyhow::{Result, ensure};
use std::sync::RwLock;

const MIN_FREE_DISK_BYTES: u64 = 16 << 20;

static HOST_LOCK: RwLock<()> = RwLock::new(());

/// Runs `task` concurrently with others. If it returns an error, retries it exclusively.
pub fn run_shared<T>(mut task: impl FnMut() -> Result<T>) -> Result<T> {
    let guard = HOST_LOCK.read();
    let result = task();
    drop(guard);
    result.or_else(|_| run_exclusive(task))
}

/// Runs `task` once all other tasks have finished.
pub fn run_exclusive<T>(task: impl FnOnce() -> T) -> T {
    let _guard = HOST_LOCK.write();
    task()
}

/// Fails if a compiler or a program may have run out of disk space. Call it exclusively.
pub fn require_disk_space() -> Result<()> {
    let free_bytes = get_free_disk_space();
    ensure!(
        free_bytes >= MIN_FREE_DISK_BYTES,
        "the temporary directory has {free_bytes} bytes free, and needs {MIN_FREE_DISK_BYTES}; free \
         some space, or set TMPDIR"
    );
    Ok(())
}

/// Returns the bytes available in the temporary directory.
pub fn get_free_disk_space() -> u64 {
    rustix::fs::statvfs(std::env::temp_dir())
        .map_or(u64::MAX, |disk| disk.f_bavail.saturating_mul(disk.f_frsize))
}
