//! Explaining why a program fails, and why an accepted one may fail at another judge. Every
//! diagnostic comes from a run of the program as it is written.

mod diagnostic;
mod experiments;
mod fault;
pub(crate) mod reduce;
pub(crate) mod report;
mod sanitizer;
mod shrinker;
mod syscalls;
mod warnings;

pub use self::diagnostic::{Cause, Denial, Diagnostic, Note};
use self::experiments::{output_format, portability};
pub use self::fault::Fault;
use self::reduce::{MAX_SMALL_INPUT_BYTES, find_small_substitute, reduce};
use self::report::Screen;
use self::sanitizer::CheckedBuild;
use self::syscalls::Trace;
use crate::grading::failure::Failure;
use crate::grading::judge::Judge;
use crate::grading::verdict::{Verdict, describe_status};
use crate::language::compile_error::CompileError;
use crate::language::compiler::Build;
use crate::testdata::test_set::Test;
use anyhow::Result;
use indicatif::ProgressBar;
use itertools::{Itertools, chain};
use std::time::Duration;

/// Less than in `stress`, because it applies to every program of a class.
const FEEDBACK_SHRINK_TIME: Duration = Duration::from_secs(3);

/// Diagnoses one program, with its release build and its checked build.
pub struct Diagnoser<'a> {
    pub(crate) judge: &'a Judge<'a>,
    /// `None` if the language has no separate checked build.
    checked_build: Option<Result<CheckedBuild<'a>>>,
}

impl<'a> Diagnoser<'a> {
    /// Compiles the checked build.
    pub fn new(judge: &'a Judge<'a>) -> Self {
        let build = judge.source().and_then(|source| judge.host.compiler.build_with_checks(source));
        Diagnoser::with_build(judge, build)
    }

    /// For a caller that has compiled the checked build concurrently with the release build.
    pub(crate) fn with_build(judge: &'a Judge<'a>, build: Option<Result<Build>>) -> Self {
        Diagnoser { judge, checked_build: build.map(|build| Ok(CheckedBuild::new(build?, judge))) }
    }

    /// Returns the diagnostics of `failure`, with its symptom first.
    pub fn explain(&self, failure: &Failure) -> Result<Vec<Diagnostic>> {
        let (checked_fault, running_line) = match self.get_checked_build() {
            Some(build) => build.inspect(&failure.input)?,
            None => (None, sanitizer::find_python_running_line(self.judge, failure)?),
        };
        let running_line = running_line.filter(|_| failure.result.verdict == Verdict::TimeLimit);
        let mut diagnostics = diagnose(self.judge, failure, checked_fault)?;
        let is_explained = (diagnostics.iter())
            .any(|diagnostic| matches!(diagnostic, Diagnostic::Cause(_) | Diagnostic::Fault(_)));
        if let Some(build) = self.judge.executable.build.as_ref().filter(|_| !is_explained) {
            diagnostics.extend(
                warnings::find_relevant(build, failure).into_iter().map(Diagnostic::Warning),
            );
        }
        let notes = chain!(running_line.map(Note::RunningLine), self.list_build_notes());
        diagnostics.extend(notes.map(Diagnostic::Note));
        Ok(diagnostics)
    }

    /// Returns the warnings and notes for a program that passed `tests`.
    pub fn review(&self, tests: &[Test]) -> Result<Vec<Diagnostic>> {
        let judge = self.judge;
        let Some(test) = tests.iter().find(|test| test.input.cases.len() > 1).or(tests.first())
        else {
            return Ok(Vec::new());
        };
        let latent_fault = self.get_checked_build().map(|build| build.find_latent_fault(tests));
        let notes = chain!(
            latent_fault.transpose()?.flatten(),
            output_format::check_whitespace(&test.input, &judge.run_test(&test.input)?),
            portability::check_line_endings(judge, tests)?,
            portability::check_reserved_memory(judge, tests)?,
            self.list_build_notes(),
        );
        let warnings =
            judge.executable.build.iter().flat_map(|build| warnings::find_serious(build));
        Ok(chain!(warnings.map(Diagnostic::Warning), notes.map(Diagnostic::Note)).collect())
    }

    fn get_checked_build(&self) -> Option<&CheckedBuild<'a>> {
        self.checked_build.as_ref()?.as_ref().ok()
    }

    fn list_build_notes(&self) -> impl Iterator<Item = Note> {
        let standard = self.judge.executable.build.as_ref().and_then(|build| {
            let used = build.fallback_standard?;
            Some(Note::FallbackStandard { used, default: build.source.language.standards[0] })
        });
        let error = self.checked_build.as_ref().and_then(|build| build.as_ref().err());
        let error = error.map(|error| {
            error.downcast_ref().map_or(error.to_string(), CompileError::get_first_error)
        });
        chain!(standard, error.map(Note::ChecksUnavailable))
    }
}

/// Returns the diagnostics that need only the release build, and `checked_fault`.
fn diagnose(
    judge: &Judge,
    failure: &Failure,
    checked_fault: Option<Fault>,
) -> Result<Vec<Diagnostic>> {
    let Failure { input, result, .. } = failure;
    // The failing run may have reported a fault itself, such as an exception.
    let fault =
        checked_fault.or_else(|| Fault::parse(&result.execution.stderr_tail, judge.source()?));
    let symptom = match (result.verdict, &fault) {
        (Verdict::RuntimeError, None) if !result.execution.stderr_tail.is_empty() => {
            describe_status(&result.execution.usage.status, &result.execution.stderr_tail)
        }
        _ => result.describe_failure(input, &judge.settings.limits),
    };
    let trace = Trace::record(judge, failure)?;
    let cause = experiments::find_cause(judge, failure, &trace, fault.is_some())?;
    let notes = trace.create_notes(judge, failure, cause.as_ref())?;
    Ok(chain!(
        [Diagnostic::Symptom(symptom)],
        cause.map(Diagnostic::Cause),
        fault.map(Diagnostic::Fault),
        notes.into_iter().map(Diagnostic::Note)
    )
    .collect())
}

/// Returns the reason for `failure` on one line, without a checked build or shrinking.
pub(crate) fn summarize_failure(judge: &Judge, failure: &Failure) -> Result<String> {
    let diagnostics = diagnose(judge, failure, None)?;
    let is_explained =
        matches!(diagnostics.get(1), Some(Diagnostic::Cause(_) | Diagnostic::Fault(_)));
    let mut parts =
        diagnostics.iter().skip(is_explained.into()).map(|diagnostic| match diagnostic {
            Diagnostic::Symptom(text) => text.lines().map(str::trim).join(" "),
            Diagnostic::Cause(cause) => cause.to_string(),
            Diagnostic::Fault(fault) | Diagnostic::Warning(fault) => fault.format_headline(),
            Diagnostic::Note(note) => note.to_string(),
        });
    Ok(chain!(failure.failure_rate.map(|rate| rate.to_string()), [parts.join("; ")]).join(": "))
}

/// Shrinks `failure`, and returns the report of `stress` for a student's feedback.
pub(crate) fn report_failure(judge: &Judge, original: &Failure) -> Result<String> {
    let (time, progress) = (FEEDBACK_SHRINK_TIME, ProgressBar::hidden());
    let mut failure = reduce(judge, original.clone(), time, &progress)?;
    let is_shrunk = failure.input.to_string() != original.input.to_string();
    let mut origin =
        if is_shrunk { "shrunk from the first failing test" } else { "the first failing test" };
    if let Some((_, substitute)) = find_small_substitute(judge, &failure, 1, time, &progress)? {
        failure = reduce(judge, substitute.clone(), time, &progress)?;
        let is_shrunk = failure.input.to_string() != substitute.input.to_string();
        origin = if is_shrunk { "shrunk from a generated input" } else { "a generated input" };
    }
    let diagnostics = Diagnoser::new(judge).explain(&failure)?;
    let report = report::format_report(&failure, &diagnostics, Screen::FILE)?;
    // The columns may have cut the input, and the student has no other copy.
    let text = failure.input.to_string();
    let whole_input = (text.len() > MAX_SMALL_INPUT_BYTES)
        .then(|| format!("The whole input:\n{}", text.trim_end()));
    let headline = format!("{} on this input ({origin}):", failure.format_headline());
    Ok(chain!([headline, report], whole_input).join("\n\n"))
}
