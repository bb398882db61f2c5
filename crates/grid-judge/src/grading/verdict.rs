//! The verdict of one run, and its description.

use crate::sandbox::limits::{ExecutionLimits, JudgeLimits, MemoryModel};
use crate::sandbox::protocol::{ExecutionStatus, Limit, ResourceUsage};
use crate::sandbox::runner::Execution;
use crate::testdata::checker::{Mismatch, split_tokens};
use crate::testdata::input::Input;
use crate::text::{format_excerpt, format_megabytes, format_milliseconds};
use anstyle::AnsiColor;
use itertools::Itertools;
use std::fmt;

/// How much of an output that exceeds its limit is kept. It is below any limit.
const TRUNCATED_OUTPUT_BYTES: usize = 1 << 16;

/// What each language's runtime prints when an allocation fails.
const OUT_OF_MEMORY: &[&str] = &[
    "std::bad_alloc",
    "memory allocation of",
    "Runtime error 203",
    "OutOfMemory",
    "MemoryError",
    "heap out of memory",
    "Array buffer allocation failed",
    "runtime: out of memory",
];

/// The outcome of a test, or of a whole submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// The output has the expected tokens.
    Accepted,
    /// The output has other tokens.
    WrongAnswer,
    /// The cells of a grid are correct, but its rows are split or joined.
    Whitespace,
    /// It exceeded the CPU or the wall time limit.
    TimeLimit,
    /// It exceeded the limit on resident memory, or an allocation failed.
    MemoryLimit,
    /// It exceeded the limit on standard output or on disk use.
    OutputLimit,
    /// It crashed, exited with a status other than 0, or started too many threads.
    RuntimeError,
    /// The compiler rejected the source.
    CompileError,
    /// The source exceeds the size limit.
    SourceLimit,
    /// The student submitted nothing for the problem.
    NoProgram,
    /// The judge or the host failed, or the submission cannot be identified. There is no score.
    InternalError,
}

impl Verdict {
    /// Returns the name with ANSI colour codes, which only a terminal receives.
    pub fn format_colored(self) -> String {
        let color = match self {
            Verdict::Accepted => AnsiColor::Green,
            Verdict::InternalError => AnsiColor::Yellow,
            _ => AnsiColor::Red,
        };
        format!("{0}{self}{0:#}", color.on_default())
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Verdict::Accepted => "accepted",
            Verdict::WrongAnswer => "wrong answer",
            Verdict::Whitespace => "wrong only in whitespace",
            Verdict::TimeLimit => "time limit",
            Verdict::MemoryLimit => "memory limit",
            Verdict::OutputLimit => "output limit",
            Verdict::RuntimeError => "runtime error",
            Verdict::CompileError => "compile error",
            Verdict::SourceLimit => "source too large",
            Verdict::NoProgram => "no program",
            Verdict::InternalError => "not judged",
        })
    }
}

/// An execution with its verdict.
#[derive(Clone)]
pub struct TestResult {
    /// Never one of the verdicts that only a whole submission gets.
    pub verdict: Verdict,
    /// Without the files that the program created.
    pub execution: Execution,
    /// Where the output is wrong, if that is the verdict.
    pub(crate) mismatch: Option<Mismatch>,
}

impl TestResult {
    pub(crate) fn new(
        input: &Input,
        mut execution: Execution,
        limits: &ExecutionLimits,
    ) -> TestResult {
        use ExecutionStatus::{Exited, Killed, Signaled};
        if execution.stdout.len() as u64 > limits.output {
            // The results of a whole test set stay in memory.
            execution.stdout = execution.stdout[..TRUNCATED_OUTPUT_BYTES].to_vec();
            execution.usage.status = Killed(Limit::Output);
        }
        execution.created_files = Vec::new();
        let Execution { usage, stdout, stderr_tail, .. } = &execution;
        let has_failed_allocation = || {
            let stderr = String::from_utf8_lossy(stderr_tail);
            OUT_OF_MEMORY.iter().any(|message| stderr.contains(message))
        };
        let mut mismatch = None;
        let verdict = match usage.status {
            _ if limits.resident_memory.is_some_and(|limit| usage.peak_memory > limit) => {
                Verdict::MemoryLimit
            }
            Killed(Limit::ResidentMemory) => Verdict::MemoryLimit,
            Killed(Limit::Output | Limit::Disk) => Verdict::OutputLimit,
            Killed(Limit::CpuTime | Limit::WallTime) => Verdict::TimeLimit,
            Killed(Limit::ThreadCount) => Verdict::RuntimeError,
            Exited(1..) | Signaled(_) if has_failed_allocation() => Verdict::MemoryLimit,
            _ if usage.cpu_time > limits.cpu_time => Verdict::TimeLimit,
            Exited(0) => {
                let expected = input.to_expected_output().into_bytes();
                mismatch = Mismatch::find(&expected, stdout);
                let has_same_cells = || {
                    input.problem.spec().has_grid_output
                        && split_tokens(&expected).flatten().eq(split_tokens(stdout).flatten())
                };
                match mismatch {
                    None => Verdict::Accepted,
                    Some(_) if has_same_cells() => Verdict::Whitespace,
                    Some(_) => Verdict::WrongAnswer,
                }
            }
            Exited(_) | Signaled(_) => Verdict::RuntimeError,
        };
        TestResult { verdict, execution, mismatch }
    }

    pub(crate) fn is_failure(&self) -> bool {
        self.verdict != Verdict::Accepted
    }

    /// Returns the zero-based case of the mismatch, and the row in that case's expected output.
    /// Surplus output belongs to the last case.
    pub(crate) fn locate_mismatch(&self, input: &Input) -> Option<(usize, usize)> {
        let (mut case, mut row) = (0, self.mismatch.as_ref()?.line);
        while case + 1 < input.answers.len() && row >= input.answers[case].lines().count() {
            row -= input.answers[case].lines().count();
            case += 1;
        }
        Some((case, row))
    }

    /// Describes on one line what was observed of a failure.
    pub(crate) fn describe_failure(&self, input: &Input, limits: &JudgeLimits) -> String {
        if let Some(((case, row), mismatch)) =
            self.locate_mismatch(input).zip(self.mismatch.as_ref())
        {
            let is_in_grid =
                input.problem.spec().has_grid_output && row < input.answers[case].lines().count();
            let (values, case, row, column) =
                (mismatch.format_values(), case + 1, row + 1, mismatch.column + 1);
            return if is_in_grid {
                format!("first difference at case {case}, row {row}, column {column}: {values}")
            } else if input.cases.len() > 1 {
                format!("first difference at case {case}: {values}")
            } else {
                values
            };
        }
        let ResourceUsage { status, cpu_time, peak_memory, .. } = &self.execution.usage;
        let limits = limits.to_execution_limits(MemoryModel::GENERIC);
        let memory_limit = limits.resident_memory.unwrap_or_default();
        let [used_time, time_limit, wall_time_limit] =
            [*cpu_time, limits.cpu_time, limits.wall_time].map(format_milliseconds);
        match (self.verdict, status) {
            (Verdict::MemoryLimit, _) if *peak_memory > memory_limit => format!(
                "its resident memory reached {}; the limit is {}",
                format_megabytes(*peak_memory),
                format_megabytes(memory_limit)
            ),
            (Verdict::MemoryLimit, _) => format!(
                "an allocation failed; the memory limit is {}",
                format_megabytes(memory_limit)
            ),
            (_, ExecutionStatus::Killed(Limit::CpuTime)) => {
                format!("it was stopped unfinished at the CPU time limit of {time_limit}")
            }
            (_, ExecutionStatus::Killed(Limit::WallTime)) => format!(
                "it was stopped unfinished at the wall time limit of {wall_time_limit}; it slept or \
                 waited, and used only {used_time} of CPU time"
            ),
            (Verdict::TimeLimit, _) => {
                format!("it ended after {used_time} of CPU time; the limit is {time_limit}")
            }
            (_, ExecutionStatus::Killed(Limit::Output)) => {
                format!("it printed more than {}", format_megabytes(limits.output))
            }
            (_, ExecutionStatus::Killed(Limit::Disk)) => format!(
                "it wrote more than {} to files and standard error",
                format_megabytes(limits.disk)
            ),
            (_, ExecutionStatus::Killed(Limit::ThreadCount)) => {
                format!("it was stopped for running more than {} threads", limits.thread_count)
            }
            _ => status.to_string(),
        }
    }
}

/// Describes how a program terminated, with the last lines of its standard error.
pub fn describe_status(status: &ExecutionStatus, stderr_tail: &[u8]) -> String {
    const MAX_LINES: usize = 6;
    let lines = stderr_tail.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let lines = lines.filter(|line| !line.is_empty()).dedup().tail(MAX_LINES);
    match lines.map(|line| format!("\n  {}", format_excerpt(line, 0, 110))).join("") {
        last_lines if last_lines.is_empty() => status.to_string(),
        last_lines => format!("{status}; its standard error ends:{last_lines}"),
    }
}
