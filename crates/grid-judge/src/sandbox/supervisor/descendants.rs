//! Sampling and killing the processes that descend from the supervisor.

use anyhow::Result;
use itertools::{Itertools, chain};
use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;
use std::{io, iter};
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};
use walkdir::WalkDir;

/// Scanning all processes of the host is slow, so only one sample in this many does.
const SAMPLES_PER_SCAN: usize = 10;

/// Even an empty file uses an inode and a directory entry.
const MIN_FILE_BYTES: u64 = 4096;

/// The resource usage of all descendants at one moment.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub cpu_time: Duration,
    pub resident_memory: u64,
    pub disk_bytes: u64,
    pub thread_count: usize,
    /// The id of a thread that is running, or waiting for a core, the disk or the tracer.
    pub runnable_thread: Option<i32>,
}

pub struct Descendants {
    system: System,
    pids: Vec<Pid>,
    sample_count: usize,
}

impl Descendants {
    pub fn new() -> Result<Descendants> {
        Ok(Descendants { system: System::new()?, pids: Vec::new(), sample_count: 0 })
    }

    pub fn take_sample(&mut self, work_directory: &Path) -> Sample {
        self.sample_count += 1;
        if !self.sample_count.is_multiple_of(SAMPLES_PER_SCAN) {
            refresh(&mut self.system, ProcessesToUpdate::Some(&self.pids));
            let sample = self.sum_usage(work_directory);
            // If none is runnable, the work may have moved to a process that is not yet known.
            if sample.runnable_thread.is_some() {
                return sample;
            }
        }
        self.scan();
        self.sum_usage(work_directory)
    }

    pub fn kill_all(&mut self) {
        self.scan();
        for process in self.iter() {
            process.kill();
        }
    }

    fn scan(&mut self) {
        refresh(&mut self.system, ProcessesToUpdate::All);
        let all = self.system.processes();
        let is_descendant = |process: &&Process| {
            let ancestors = iter::successors(process.parent(), |pid| all.get(pid)?.parent());
            ancestors.take(all.len()).any(|pid| pid.as_u32() == std::process::id())
        };
        self.pids = all.values().filter(is_descendant).map(Process::pid).collect();
    }

    fn iter(&self) -> impl Iterator<Item = &Process> {
        self.pids.iter().filter_map(|&pid| self.system.process(pid))
    }

    /// Lists the entries of `/proc/PID/{name}` for every descendant.
    fn list_proc_entries(&self, name: &str) -> impl Iterator<Item = fs::DirEntry> {
        let directories =
            self.pids.iter().flat_map(move |pid| fs::read_dir(format!("/proc/{pid}/{name}")));
        directories.flatten().flatten()
    }

    fn sum_usage(&self, work_directory: &Path) -> Sample {
        // The state of a process is that of its first thread, which in Java only waits.
        let threads = self.list_proc_entries("task").collect_vec();
        let mut stats =
            threads.iter().flat_map(|thread| fs::read_to_string(thread.path().join("stat")));
        Sample {
            cpu_time: Duration::from_millis(self.iter().map(Process::accumulated_cpu_time).sum()),
            resident_memory: self.iter().map(Process::memory).sum(),
            disk_bytes: self.measure_disk_usage(work_directory),
            thread_count: threads.len(),
            runnable_thread: stats.find_map(|stat| {
                let is_runnable = stat.rsplit_once(") ")?.1.starts_with(['R', 'D', 't']);
                stat.split_once(' ').filter(|_| is_runnable)?.0.parse().ok()
            }),
        }
    }

    /// Sums the files in `work_directory`, and the open files that have no name, such as the
    /// standard streams. Returns `u64::MAX` if a subdirectory hides its contents.
    fn measure_disk_usage(&self, work_directory: &Path) -> u64 {
        let mut named_files = Vec::new();
        for entry in WalkDir::new(work_directory) {
            match entry
                .map_err(io::Error::from)
                .and_then(|entry| fs::symlink_metadata(entry.path()))
            {
                Ok(metadata) => named_files.push(metadata),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(_) => return u64::MAX,
            }
        }
        let open_files = self.list_proc_entries("fd").flat_map(|entry| fs::metadata(entry.path()));
        let unlinked_files = open_files.filter(|file| file.is_file() && file.nlink() == 0);
        let files = chain!(named_files, unlinked_files).unique_by(|file| (file.dev(), file.ino()));
        files.map(|file: Metadata| (file.blocks() * 512).max(MIN_FILE_BYTES)).sum()
    }
}

fn refresh(system: &mut System, selection: ProcessesToUpdate) {
    let fields = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
    system.refresh_processes_specifics(selection, true, fields);
}
