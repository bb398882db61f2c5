//! The messages between a runner and its supervisor: one line of JSON each.

use super::limits::ExecutionLimits;
use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fmt;
use std::io::{BufRead, Write};
use std::time::Duration;

/// A command with its environment and confinement.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    /// The executable and its arguments.
    pub argv: Vec<OsString>,
    /// Additional environment variables, each as `NAME=value`.
    pub(crate) variables: Vec<String>,
    /// Whether the working directory is an empty scratch directory, and not the user's.
    pub(crate) runs_in_scratch: bool,
    /// The `PATH` of a minimal environment. With `None` the user's environment is inherited.
    pub(crate) search_path: Option<OsString>,
    pub(crate) confinement: Option<Confinement>,
}

/// The sandbox of one program.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Confinement {
    /// The readable paths besides the scratch directory, which is the only writable one.
    pub readable_paths: Vec<OsString>,
    /// Whether the system call filter applies. A compiler starts subprocesses, so it has none.
    pub filters_syscalls: bool,
}

impl Program {
    /// A program that runs as if the user had started it.
    pub(crate) fn unconfined(argv: Vec<OsString>) -> Program {
        Program {
            argv,
            variables: Vec::new(),
            runs_in_scratch: false,
            search_path: None,
            confinement: None,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    /// `None` repeats the program of the previous request.
    pub program: Option<Program>,
    pub stdin_path: OsString,
    pub stdout_path: OsString,
    pub stderr_path: OsString,
    pub limits: ExecutionLimits,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Response {
    pub usage: ResourceUsage,
    pub failed_syscalls: Vec<FailedSyscall>,
}

/// The measurements of one execution.
#[derive(Clone, Serialize, Deserialize)]
pub struct ResourceUsage {
    /// How the process terminated.
    pub status: ExecutionStatus,
    /// Elapsed time.
    pub wall_time: Duration,
    /// User and system time.
    pub cpu_time: Duration,
    /// The peak resident set size, in bytes.
    pub peak_memory: u64,
}

/// How a process terminated.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExecutionStatus {
    /// With this exit status.
    Exited(i32),
    /// By the signal of this name.
    Signaled(String),
    /// By the supervisor or the kernel, for exceeding this limit.
    Killed(Limit),
}

/// The field of [`ExecutionLimits`] that a process exceeded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant names its field")]
pub enum Limit {
    CpuTime,
    WallTime,
    ResidentMemory,
    Output,
    Disk,
    ThreadCount,
}

impl fmt::Display for ExecutionStatus {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            ExecutionStatus::Exited(status) => write!(f, "it exited with status {status}"),
            ExecutionStatus::Signaled(name) => write!(f, "it was killed by {name}"),
            ExecutionStatus::Killed(limit) => write!(f, "it was stopped at its {limit}"),
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Limit::CpuTime => "CPU time limit",
            Limit::WallTime => "wall time limit",
            Limit::ResidentMemory => "memory limit",
            Limit::Output => "output limit",
            Limit::Disk => "disk limit",
            Limit::ThreadCount => "thread limit",
        })
    }
}

/// A system call that the sandbox denied, or that named a missing file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FailedSyscall {
    /// As in the kernel's table, such as `openat`.
    pub name: String,
    /// Its path argument, if any; relative if that lies in the working directory.
    pub path: Option<String>,
    /// If false, `path` does not exist.
    pub is_denied: bool,
}

/// A value, or the text of the supervisor's error.
pub(crate) type Reply<T> = Result<T, String>;

pub(crate) fn send(mut writer: impl Write, message: &impl Serialize) -> Result<()> {
    writer.write_all((serde_json::to_string(message)? + "\n").as_bytes())?;
    Ok(writer.flush()?)
}

/// Returns `None` if the peer has closed the pipe.
pub(crate) fn receive<T: DeserializeOwned>(reader: impl BufRead) -> Result<Option<T>> {
    reader.lines().next().map(|line| Ok(serde_json::from_str(&line?)?)).transpose()
}

pub(crate) fn receive_reply<T: DeserializeOwned>(reader: impl BufRead) -> Result<T> {
    let reply: Reply<T> = receive(reader)?.context("the supervisor process exited unexpectedly")?;
    reply.map_err(anyhow::Error::msg)
}
