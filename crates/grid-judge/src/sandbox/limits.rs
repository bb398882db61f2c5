//! The resource limits of a problem, and of one execution.

use serde::{Deserialize, Serialize};
use std::time::Duration;

pub(crate) const MEGABYTE: u64 = 1 << 20;

/// The stack limit of an ordinary Linux process.
pub(crate) const DEFAULT_STACK: u64 = 8 * MEGABYTE;

/// Enough for a deep recursion, where a runtime cannot handle [`UNLIMITED_STACK`].
pub(crate) const LARGE_STACK: u64 = 256 * MEGABYTE;

/// The stack then counts only as resident memory, as at the online judges. Under a finite limit,
/// each thread would reserve a stack of that size.
pub(crate) const UNLIMITED_STACK: u64 = u64::MAX;

/// How far files and standard error may exceed the output limit, to allow for debug output.
const DISK_ALLOWANCE: u64 = 64 * MEGABYTE;

/// Far more than any supported runtime starts by itself.
const MAX_THREADS: usize = 256;

/// The limits for every submission to one problem.
#[derive(Clone, Copy)]
pub struct JudgeLimits {
    /// CPU time for one test.
    pub time: Duration,
    /// Resident memory, in bytes.
    pub memory: u64,
    /// Standard output, in bytes.
    pub output: u64,
    /// Source size, in bytes.
    pub source: usize,
    /// See [`ExecutionLimits::is_memory_exact`].
    pub is_memory_exact: bool,
}

impl JudgeLimits {
    pub(crate) fn to_execution_limits(self, model: MemoryModel) -> ExecutionLimits {
        ExecutionLimits {
            cpu_time: self.time,
            // Online judges allow three times the CPU time limit.
            wall_time: (3 * self.time).max(self.time + Duration::from_secs(1)),
            resident_memory: Some(self.memory + model.overhead),
            reserved_memory: None,
            stack: model.stack,
            output: self.output,
            disk: self.output + DISK_ALLOWANCE,
            thread_count: MAX_THREADS,
            is_memory_exact: self.is_memory_exact,
            instrumentation: Instrumentation::None,
        }
    }
}

/// How a language's runtime uses memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct MemoryModel {
    /// Bytes that the runtime may use on top of the memory limit.
    pub overhead: u64,
    pub stack: u64,
}

impl MemoryModel {
    /// For a program that reserves only the memory that its source asks for.
    pub const NATIVE: MemoryModel = MemoryModel { overhead: 0, stack: UNLIMITED_STACK };

    /// Suits any runtime.
    pub const GENERIC: MemoryModel = MemoryModel { overhead: 0, stack: LARGE_STACK };
}

/// What the supervisor enforces on one execution.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct ExecutionLimits {
    /// User and system time of all threads.
    pub cpu_time: Duration,
    /// CPU time plus time asleep. Time in the run queue does not count, so system load cannot
    /// exhaust this limit.
    pub wall_time: Duration,
    /// In bytes. With `None` the process is not sampled, and `wall_time` is elapsed time.
    pub resident_memory: Option<u64>,
    /// `RLIMIT_DATA` in bytes, to imitate a judge that counts reserved memory.
    pub reserved_memory: Option<u64>,
    /// The main thread's stack, in bytes.
    pub stack: u64,
    /// Standard output, in bytes.
    pub output: u64,
    /// All files and standard streams together, in bytes.
    pub disk: u64,
    /// Concurrent threads.
    pub thread_count: usize,
    /// If false, the process starts faster, but its peak memory is reported as at least the few
    /// megabytes of the supervisor.
    pub is_memory_exact: bool,
    /// Extra observation for diagnostics.
    pub instrumentation: Instrumentation,
}

/// How an execution is observed beyond its resource usage.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Instrumentation {
    /// An ordinary execution.
    None,
    /// Records the system calls that fail.
    TraceSyscalls,
    /// Sends `SIGABRT` at the time limit, so that the program can print a stack trace.
    AbortAtTimeLimit,
}

impl ExecutionLimits {
    /// For a benchmark, which sampling would disturb: only `timeout` is enforced.
    pub const fn with_timeout(timeout: Duration) -> ExecutionLimits {
        ExecutionLimits {
            cpu_time: timeout,
            wall_time: timeout,
            resident_memory: None,
            reserved_memory: None,
            stack: LARGE_STACK,
            output: 1 << 30,
            disk: 1 << 30,
            thread_count: usize::MAX,
            is_memory_exact: true,
            instrumentation: Instrumentation::None,
        }
    }

    /// Lowers both time limits to `timeout`, if that is below the CPU time limit.
    pub(crate) fn with_time_cap(self, timeout: Duration) -> ExecutionLimits {
        if timeout < self.cpu_time {
            ExecutionLimits { cpu_time: timeout, wall_time: timeout, ..self }
        } else {
            self
        }
    }

    pub(crate) fn with_instrumentation(self, instrumentation: Instrumentation) -> ExecutionLimits {
        ExecutionLimits { instrumentation, ..self }
    }
}
