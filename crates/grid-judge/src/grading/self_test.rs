//! A known correct program for each language. A failure counts against a submission only if this
//! program passes in the same conditions; otherwise it is an internal error.

use super::host::Host;
use super::judge::Judge;
use super::verdict::{TestResult, Verdict, describe_status};
use crate::language::Executable;
use crate::language::compile_error::CompileError;
use crate::language::compiler::{Build, BuildMode};
use crate::language::source::Source;
use crate::language::table::Language;
use crate::sandbox::exclusive;
use crate::sandbox::protocol::ExecutionStatus;
use crate::testdata::input::Input;
use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;
use std::sync::Arc;

/// Compiles the self-test of `language`, once for each host.
pub fn build(host: &Host, language: &'static Language) -> Result<Arc<Build>> {
    let compile = || {
        let name = format!("self-test.{}", language.extensions[0]);
        let source = Source::new(name.as_ref(), language, language.self_test_source.as_bytes());
        let build = host.compiler.build(&source, BuildMode::Release);
        build.map(Arc::new).map_err(|error| match error.downcast_ref::<CompileError>() {
            Some(error) => create_error(language, &error.get_first_error()),
            None => error,
        })
    };
    host.self_test_builds.get_or_try_init(language, compile).cloned()
}

/// Returns a judge of the self-test, or `None` if `judge`'s program has no source.
pub fn create_judge<'a>(judge: &Judge<'a>) -> Result<Option<Judge<'a>>> {
    let Some(source) = judge.source() else { return Ok(None) };
    let memory_limit = Some(judge.settings.limits.memory);
    let executable = Executable::from_build(build(judge.host, source.language)?, memory_limit);
    Ok(Some(judge.with_executable(executable)))
}

/// Fails unless `result`, a failure on `input`, can be attributed to the submission.
pub fn require_pass(judge: &Judge, input: &Input, result: &TestResult) -> Result<()> {
    let describe = |result: &TestResult| {
        describe_status(&result.execution.usage.status, &result.execution.stderr_tail)
            .split_whitespace()
            .join(" ")
    };
    let Some((self_test, source)) = create_judge(judge)?.zip(judge.source()) else {
        // These are the statuses of a missing interpreter or shared library.
        let cannot_start = judge.executable.program.confinement.is_some()
            && matches!(result.execution.usage.status, ExecutionStatus::Exited(126 | 127));
        ensure!(!cannot_start, "the executable cannot start in the sandbox: {}", describe(result));
        return Ok(());
    };
    if judge.settings.file_names.is_some() {
        exclusive::run_exclusive(exclusive::require_disk_space)?;
    }
    // The self-test copies its input, so it is given the expected output.
    let echo = self_test.run_test_exclusively(input, &input.to_expected_output())?;
    match echo.verdict {
        Verdict::Accepted => Ok(()),
        Verdict::RuntimeError => Err(create_error(source.language, &describe(&echo))),
        verdict => Err(create_error(source.language, &verdict.to_string())),
    }
}

fn create_error(language: &Language, symptom: &str) -> anyhow::Error {
    anyhow!("a known correct {} program fails on this host too: {symptom}", language.name)
}
