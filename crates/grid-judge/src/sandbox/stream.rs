//! A standard stream of one execution, as a file that the supervisor can open by path.

use crate::files::reader::read_at_most;
use rustix::fs::{MemfdFlags, memfd_create};
use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::os::fd::AsRawFd;

/// An in-memory file, so that a full disk cannot truncate a program's output.
pub struct Stream {
    pub file: File,
    pub path: String,
}

impl Stream {
    pub fn new(name: &str) -> io::Result<Stream> {
        let file = File::from(memfd_create(name, MemfdFlags::CLOEXEC)?);
        let path = format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd());
        Ok(Stream { file, path })
    }

    /// Reads the last `max_bytes` bytes.
    pub fn read_tail(mut self, max_bytes: u64) -> io::Result<Vec<u8>> {
        self.file.seek(SeekFrom::Start(self.file.metadata()?.len().saturating_sub(max_bytes)))?;
        read_at_most(self.file, max_bytes)
    }
}
