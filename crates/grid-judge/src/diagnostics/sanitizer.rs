//! The checked build, which stops at its first fault, and the line where a program hangs.

use super::diagnostic::Note;
use super::fault::Fault;
use super::shrinker::shrink;
use crate::grading::failure::Failure;
use crate::grading::judge::Judge;
use crate::grading::verdict::Verdict;
use crate::language::Executable;
use crate::language::compiler::Build;
use crate::sandbox::limits::{Instrumentation, MEGABYTE, MemoryModel};
use crate::sandbox::protocol::{ExecutionStatus, Limit};
use crate::testdata::input::Input;
use crate::testdata::test_set::Test;
use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The checks make some programs thirty times slower, so a review starts no test after this time.
const REVIEW_TIME: Duration = Duration::from_secs(10);
const REVIEW_SHRINK_TIME: Duration = Duration::from_secs(2);

/// A longer input is named in a note, and not shown.
const MAX_SHOWN_BYTES: usize = 60;

/// For the address sanitizer's shadow memory and quarantine.
const SANITIZER_OVERHEAD: u64 = 512 * MEGABYTE;

pub struct CheckedBuild<'a> {
    /// Symbolizing a stack trace takes a sanitizer twenty times as long as a small run.
    symbolized: Judge<'a>,
    unsymbolized: Judge<'a>,
}

impl<'a> CheckedBuild<'a> {
    pub fn new(build: Build, release: &Judge<'a>) -> Self {
        let build = Arc::new(build);
        let [unsymbolized, symbolized] = [0, 1].map(|symbolize| {
            let options = format!(
                "symbolize={symbolize}:print_stacktrace=1:detect_leaks=0:handle_abort=1:allocator_may_return_null=1"
            );
            let mut executable = Executable::from_build(build.clone(), None);
            executable.program.variables.extend(["ASAN", "UBSAN"].map(|tool| format!("{tool}_OPTIONS={options}")));
            executable.memory_model = MemoryModel { overhead: SANITIZER_OVERHEAD, ..MemoryModel::GENERIC };
            release.with_executable(executable)
        });
        CheckedBuild { symbolized, unsymbolized }
    }

    /// Returns the fault at which the build stops on `input`, or the line at its time limit.
    pub fn inspect(&self, input: &Input) -> Result<(Option<Fault>, Option<Fault>)> {
        run_to_stack_trace(&self.symbolized, input)
    }

    /// Looks for a fault in a program whose release build passed `tests`.
    pub fn find_latent_fault(&self, tests: &[Test]) -> Result<Option<Note>> {
        let deadline = Instant::now() + REVIEW_TIME;
        let find_fault = |input: &Input| anyhow::Ok(self.inspect(input)?.0);
        let started = tests.par_iter().filter(|_| Instant::now() < deadline);
        let found =
            started.find_map_first(|test| Some((test, find_fault(&test.input).transpose()?)));
        let Some((test, fault)) = found else { return Ok(None) };
        let (mut input, mut fault, mut origin) = (test.input.clone(), fault?, "");
        let steps =
            shrink(&input, &|input| self.crashes_on(input), Instant::now() + REVIEW_SHRINK_TIME)?;
        if let Some(smallest) = steps.last()
            && smallest.to_string().len() <= MAX_SHOWN_BYTES
            && let Some(smallest_fault) = find_fault(smallest)?
        {
            (input, fault, origin) = (smallest.clone(), smallest_fault, "shrunk ");
        }
        let text = input.to_string();
        let input = match text.len() {
            ..=MAX_SHOWN_BYTES => {
                format!("this {origin}input:\n    {}", text.lines().join("\n    "))
            }
            _ => format!("`{}`", test.name),
        };
        Ok(Some(Note::LatentFault { input, fault }))
    }

    fn crashes_on(&self, input: &Input) -> Result<bool> {
        let judge = &self.unsymbolized;
        let status = judge.execute(&input.to_string(), &[], judge.limits)?.usage.status;
        Ok(matches!(status, ExecutionStatus::Exited(1..) | ExecutionStatus::Signaled(_)))
    }
}

/// Python needs no second build: its fault handler prints the stack on `SIGABRT`.
pub fn find_python_running_line(judge: &Judge, failure: &Failure) -> Result<Option<Fault>> {
    let is_python = judge.source().is_some_and(|source| source.language.name == "Python");
    if !is_python || failure.result.verdict != Verdict::TimeLimit {
        return Ok(None);
    }
    let mut judge = judge.clone();
    judge.executable.program.variables.push("PYTHONFAULTHANDLER=1".into());
    Ok(run_to_stack_trace(&judge, &failure.input)?.1)
}

/// Returns the fault if the program crashes, or the running line if it is aborted at its time limit.
fn run_to_stack_trace(judge: &Judge, input: &Input) -> Result<(Option<Fault>, Option<Fault>)> {
    let limits = judge.limits.with_instrumentation(Instrumentation::AbortAtTimeLimit);
    let execution = judge.execute(&input.to_string(), &[], limits)?;
    let (Some(source), stderr) = (judge.source(), &execution.stderr_tail) else {
        return Ok((None, None));
    };
    Ok(match execution.usage.status {
        ExecutionStatus::Exited(0) => (None, None),
        ExecutionStatus::Killed(Limit::CpuTime | Limit::WallTime) => {
            (None, Fault::parse_running_line(stderr, source))
        }
        _ => (Fault::parse(stderr, source), None),
    })
}
