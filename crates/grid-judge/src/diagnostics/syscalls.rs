//! The paths that a failing run could not open, and what the sandbox denied it.
//!
//! A runtime probes for files and features by itself, so the failed calls of the language's
//! self-test are subtracted. So are those of a run that passes, since they caused no failure.

use super::diagnostic::{Cause, Denial, Note};
use super::experiments::file_io::has_same_behavior;
use crate::grading::failure::Failure;
use crate::grading::file_io::is_plain_name;
use crate::grading::judge::Judge;
use crate::grading::self_test;
use crate::grading::verdict::{TestResult, Verdict};
use crate::sandbox::limits::Instrumentation;
use crate::sandbox::policy::SCRATCH_PREFIX;
use crate::sandbox::protocol::FailedSyscall;
use crate::testdata::input::Input;
use crate::testdata::test_set::Test;
use crate::text::regex;
use anyhow::Result;
use itertools::Itertools;
use std::path::Path;

/// How many of the first tests are tried for passing runs.
const MAX_BASELINE_TESTS: usize = 4;

/// How many paths or denials a note names.
const MAX_NAMED: usize = 3;

/// The failed system calls of a failing run that are not its runtime's.
pub struct Trace(Vec<FailedSyscall>);

impl Trace {
    /// A program in the user's own directory is not traced: its files are not ours.
    pub fn record(judge: &Judge, failure: &Failure) -> Result<Trace> {
        if !judge.executable.program.runs_in_scratch {
            return Ok(Trace(Vec::new()));
        }
        let mut judge = judge.clone();
        if failure.result.verdict == Verdict::TimeLimit {
            // Files are opened early, so there is no need to wait for the limit again.
            judge.limits = judge.limits.with_time_cap(judge.limits.cpu_time / 4);
        }
        let mut calls = run_traced(&judge, &failure.input)?.execution.failed_syscalls;
        if !calls.is_empty()
            && let Some(self_test) = self_test::create_judge(&judge)?
        {
            let runtime_calls = run_traced(&self_test, &failure.input)?.execution.failed_syscalls;
            calls.retain(|call| !runtime_calls.contains(call));
        }
        Ok(Trace(calls))
    }

    /// Returns the missing files that lie directly in the working directory.
    pub fn list_missing_names(&self) -> Vec<String> {
        let paths =
            self.0.iter().filter(|call| !call.is_denied).filter_map(|call| call.path.clone());
        paths.filter(|path| is_plain_name(path)).unique().collect()
    }

    /// Omits what `cause` names already.
    pub fn create_notes(
        mut self,
        judge: &Judge,
        failure: &Failure,
        cause: Option<&Cause>,
    ) -> Result<Vec<Note>> {
        // A test for existence is not an attempt to open.
        self.0
            .retain(|call| call.is_denied || call.name.starts_with("open") || call.name == "creat");
        if let Some(Cause::UsesFiles { input: name @ Some(_), .. }) = cause {
            self.0.retain(|call| call.path != *name);
        }
        if self.0.is_empty() {
            return Ok(Vec::new());
        }
        let mut passing_runs = Vec::new();
        for Test { input, .. } in judge.settings.test_set().iter().take(MAX_BASELINE_TESTS) {
            let result = run_traced(judge, input)?;
            if result.verdict == Verdict::TimeLimit {
                break;
            }
            passing_runs.extend((!result.is_failure()).then_some(result.execution));
        }
        // A program that reads nothing prints a constant, which may pass by chance.
        if !passing_runs.iter().map(|execution| &execution.stdout).all_equal() {
            self.0.retain(|call| !passing_runs[0].failed_syscalls.contains(call));
        }
        let (denied, missing): (Vec<_>, Vec<_>) =
            self.0.into_iter().partition(|call| call.is_denied);
        let mut paths = Vec::new();
        for path in missing.into_iter().filter_map(|call| call.path).unique().take(MAX_NAMED) {
            // An optional file, which the program uses only if it exists, changes nothing.
            if !is_plain_name(&path) || !has_same_behavior(judge, &failure.input, &path)? {
                paths.push(path);
            }
        }
        let denials =
            denied.into_iter().map(classify_denial).unique().take(MAX_NAMED).collect_vec();
        let missing_note = (!paths.is_empty()).then_some(Note::MissingPaths(paths));
        let denial_note = (!denials.is_empty()).then_some(Note::Denied(denials));
        Ok(missing_note.into_iter().chain(denial_note).collect())
    }
}

/// Keeps only the failed calls that can come from the source, with paths that compare across runs.
fn run_traced(judge: &Judge, input: &Input) -> Result<TestResult> {
    let limits = judge.limits.with_instrumentation(Instrumentation::TraceSyscalls);
    let mut result = judge.run_test_as(input, &input.to_string(), limits)?;
    let readable_paths =
        judge.executable.program.confinement.iter().flat_map(|sandbox| &sandbox.readable_paths);
    result.execution.failed_syscalls.retain_mut(|call| {
        let Some(path) = &mut call.path else {
            // The C library retries `clone3` as `clone`, and probes terminals with `ioctl`.
            return !["clone3", "ioctl"].contains(&&*call.name);
        };
        if let Some((_, inside_scratch)) = path.split_once(SCRATCH_PREFIX) {
            *path =
                regex!(r"^\w*(/work)?").replace(inside_scratch, "SOURCE_DIRECTORY").into_owned();
            return true;
        }
        // Libraries search for their own modules and configuration.
        let is_library_path = regex!("^/(usr|lib\\w*|etc|proc|sys)/").is_match(path)
            || readable_paths.clone().any(|root| Path::new(path).starts_with(root));
        !is_library_path
    });
    Ok(result)
}

fn classify_denial(call: FailedSyscall) -> Denial {
    match (&*call.name, call.path) {
        ("clone" | "fork" | "vfork", _) => Denial::Process,
        ("socket" | "socketpair", _) => Denial::Socket,
        ("chmod" | "truncate", _) | (_, None) => Denial::Syscall(call.name),
        (_, Some(path)) => Denial::Path(path),
    }
}
