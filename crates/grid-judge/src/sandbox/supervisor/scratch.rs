//! A temporary directory that is removed even if its owner is killed.
//!
//! The owner holds a lock on the directory and removes it on exit. The kernel releases the lock of a
//! dead process, so a directory that can be locked is stale, and the next supervisor removes it.

use crate::sandbox::policy::SCRATCH_PREFIX;
use anyhow::{Context, Result};
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub struct ScratchDirectory {
    root: TempDir,
    _lock: File,
}

impl ScratchDirectory {
    pub fn new() -> Result<ScratchDirectory> {
        const CONTEXT: &str = "cannot create a temporary directory";
        remove_stale_directories();
        loop {
            let root = tempfile::Builder::new()
                .prefix(SCRATCH_PREFIX)
                .permissions(Permissions::from_mode(0o700))
                .tempdir()
                .context(CONTEXT)?;
            // Another supervisor may remove the directory just before it is locked.
            if let Ok(lock) = File::open(root.path()) {
                // On a file system without locks, no other supervisor can acquire one either.
                let _ = lock.lock();
                if root.path().exists() {
                    let scratch = ScratchDirectory { root, _lock: lock };
                    scratch.restore().context(CONTEXT)?;
                    return Ok(scratch);
                }
            }
        }
    }

    /// The program's working directory. It is a subdirectory, so a program cannot remove the lock.
    pub fn get_work_directory(&self) -> PathBuf {
        self.root.path().join("work")
    }

    /// Resets the permissions of the work directory, or recreates it if a program removed it.
    pub fn restore(&self) -> io::Result<()> {
        fs::set_permissions(self.get_work_directory(), Permissions::from_mode(0o700))
            .or_else(|_| fs::create_dir(self.get_work_directory()))
    }
}

impl Drop for ScratchDirectory {
    fn drop(&mut self) {
        make_removable(self.root.path());
    }
}

/// Grants the owner full access to every subdirectory, since a program may have withheld it.
fn make_removable(root: &Path) {
    let mut directories = vec![root.to_path_buf()];
    while let Some(directory) = directories.pop() {
        let _ = fs::set_permissions(&directory, Permissions::from_mode(0o700));
        let entries = fs::read_dir(directory).into_iter().flatten().flatten();
        let children = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        directories.extend(children.map(|entry| entry.path()));
    }
}

fn remove_stale_directories() {
    for entry in fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(SCRATCH_PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_dir())
            && let Ok(directory) = File::open(entry.path())
            && directory.try_lock().is_ok()
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
