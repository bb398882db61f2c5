//! Recording the failed system calls of a program, with `ptrace`.

use super::ffi::{self, SyscallStop};
use crate::sandbox::protocol::FailedSyscall;
use anyhow::Result;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
use std::collections::HashMap;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use syscalls::Sysno;

/// Bounds the memory for a program that fails in a loop.
const MAX_RECORDED_CALLS: usize = 1000;

/// After so many stops, control returns to the loop that enforces the limits.
const MAX_STOPS_PER_POLL: usize = 256;

/// How `PTRACE_O_TRACESYSGOOD` marks a stop at a system call.
const SYSCALL_STOP_SIGNAL: i32 = libc::SIGTRAP | 0x80;

const MAX_PATH_BYTES: usize = 256;

/// The system calls whose path is the first argument, and those where it follows a directory.
#[rustfmt::skip]
const PATH_SYSCALLS: [&[&str]; 2] = [
    &["open", "creat", "stat", "lstat", "access", "mkdir", "unlink", "rename", "truncate", "chmod"],
    &["openat", "newfstatat", "fstatat", "statx", "faccessat", "faccessat2", "mkdirat", "unlinkat"],
];

pub struct Tracer {
    process: Pid,
    work_directory: PathBuf,
    /// The number and arguments of the call that each thread has entered.
    pending_calls: HashMap<Pid, (u64, [u64; 6])>,
    /// Distinct, in the order of their first occurrence.
    pub failed_syscalls: Vec<FailedSyscall>,
}

impl Tracer {
    /// Attaches to a child that stops itself before `exec`, and resumes it. Where `ptrace` is
    /// forbidden, the child runs untraced and nothing is recorded.
    pub fn attach(process: Pid, work_directory: PathBuf) -> Result<Tracer> {
        let stopped_or_exited =
            WaitIdOptions::STOPPED | WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        process::waitid(WaitId::Pid(process), stopped_or_exited)?;
        let _ = ffi::attach_tracer(process);
        process::kill_process(process, Signal::CONT)?;
        let (pending_calls, failed_syscalls) = Default::default();
        Ok(Tracer { process, work_directory, pending_calls, failed_syscalls })
    }

    /// Resumes the threads that have stopped. Returns true once the process has exited; it is then
    /// still to be reaped.
    pub fn poll(&mut self) -> Result<bool> {
        for _ in 0..MAX_STOPS_PER_POLL {
            let Some((thread, has_exited)) = ffi::peek_child_event()? else { break };
            if has_exited && thread == self.process {
                return Ok(true);
            }
            let Some((_, status)) = process::waitpid(Some(thread), WaitOptions::NOHANG)? else {
                continue;
            };
            let is_ptrace_event = status.as_raw() >> 16 != 0;
            let pending_signal = match status.stopping_signal() {
                Some(SYSCALL_STOP_SIGNAL) => {
                    self.record_stop(thread);
                    0
                }
                Some(signal) if !is_ptrace_event => signal,
                _ => 0,
            };
            // This fails for a thread that has exited.
            let _ = ffi::resume_until_syscall(thread, pending_signal);
        }
        Ok(false)
    }

    fn record_stop(&mut self, thread: Pid) {
        match ffi::read_syscall_stop(thread) {
            Some(SyscallStop::Entry { number, arguments }) => {
                self.pending_calls.insert(thread, (number, arguments));
            }
            Some(SyscallStop::Exit { return_value }) => {
                if let Some((number, arguments)) = self.pending_calls.remove(&thread)
                    && self.failed_syscalls.len() < MAX_RECORDED_CALLS
                    && let Some(call) = self.describe_failure(number, arguments, return_value)
                    && !self.failed_syscalls.contains(&call)
                {
                    self.failed_syscalls.push(call);
                }
            }
            None => {}
        }
    }

    fn describe_failure(
        &self,
        number: u64,
        arguments: [u64; 6],
        return_value: i64,
    ) -> Option<FailedSyscall> {
        let is_denied = match i32::try_from(return_value.checked_neg()?).ok()? {
            libc::EACCES | libc::EPERM | libc::ENOSYS => true,
            libc::ENOENT | libc::ENOTDIR => false,
            _ => return None,
        };
        let name = Sysno::new(number.try_into().ok()?)?.name();
        let path_index = PATH_SYSCALLS.iter().position(|names| names.contains(&name));
        let path = path_index.and_then(|index| self.read_path(arguments[index]));
        (is_denied || path.is_some()).then(|| FailedSyscall { name: name.into(), path, is_denied })
    }

    fn read_path(&self, address: u64) -> Option<String> {
        let mut buffer = [0; MAX_PATH_BYTES];
        let memory = File::open(format!("/proc/{}/mem", self.process)).ok()?;
        let length = memory.read_at(&mut buffer, address).ok()?;
        let text = String::from_utf8_lossy(buffer[..length].split(|&byte| byte == 0).next()?);
        let text = text.strip_prefix("./").filter(|name| !name.contains('/')).unwrap_or(&text);
        Some(Path::new(text).trim_prefix(&self.work_directory).display().to_string())
    }
}
