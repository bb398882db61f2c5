//! Whether a program uses files instead of its standard streams.
//!
//! A failed `open` proves nothing, because the program may use a file only if it exists. The program
//! needs a file if it behaves differently when that file holds the input.

use super::confirmation::holds_on_all_tests;
use super::matches_expected;
use crate::diagnostics::diagnostic::Cause;
use crate::diagnostics::syscalls::Trace;
use crate::grading::failure::Failure;
use crate::grading::file_io::{get_default_names, is_same_name};
use crate::grading::judge::Judge;
use crate::grading::verdict::{TestResult, Verdict};
use crate::sandbox::protocol::ExecutionStatus;
use crate::sandbox::runner::{CreatedFile, Execution};
use crate::testdata::input::Input;
use crate::text::quote_for_shell;
use anyhow::Result;
use itertools::chain;

const MAX_TRIED_NAMES: usize = 6;

pub fn check_file_use(judge: &Judge, failure: &Failure, trace: &Trace) -> Result<Option<Cause>> {
    let (sample, names) = (judge.settings.get_sample(), trace.list_missing_names());
    let is_candidate = !names.is_empty() || failure.result.verdict != Verdict::TimeLimit;
    if !judge.executable.program.runs_in_scratch
        || !is_candidate
        || !judge.run_test(sample)?.is_failure()
    {
        return Ok(None);
    }
    let mut input = None;
    for name in names.into_iter().take(MAX_TRIED_NAMES) {
        if !has_same_behavior(judge, sample, &name)? {
            input = Some(name);
            break;
        }
    }
    let execution = judge.execute(&sample.to_string(), input.as_slice(), judge.limits)?;
    let defaults @ [default_input, default_output] = &get_default_names(failure.input.problem);
    // Any other file may be a log.
    let is_output = |file: &CreatedFile| match is_same_name(&file.name, default_output) {
        true => Some(&file.name) != execution.output_file.as_ref(),
        false => {
            matches_expected(sample, &file.contents) && !is_same_name(&file.name, default_input)
        }
    };
    let output = execution.created_files.iter().find(|file| is_output(file));
    let output = output
        .filter(|_| !matches_expected(sample, &execution.stdout))
        .map(|file| file.name.clone());
    let option = format_files_option([&input, &output], defaults);
    Ok((input.is_some() || output.is_some()).then_some(Cause::UsesFiles { input, output, option }))
}

/// Returns false if the program reproducibly behaves differently when the file `name` holds `input`.
pub fn has_same_behavior(judge: &Judge, input: &Input, name: &str) -> Result<bool> {
    let observe =
        |names: &[String]| judge.execute(&input.to_string(), names, judge.limits).map(get_behavior);
    let without_file = observe(&[])?;
    Ok(observe(&[name.into()])? == without_file || observe(&[])? != without_file)
}

/// Output counts wherever it went, since a program may switch to files only if they exist.
fn get_behavior(execution: Execution) -> (ExecutionStatus, Vec<u8>) {
    let file_contents = execution.created_files.into_iter().flat_map(|file| file.contents);
    (execution.usage.status, chain!(execution.stdout, file_contents).collect())
}

/// Returns the shortest `--files` option for an input name and an output name.
fn format_files_option(names: [&Option<String>; 2], defaults: &[String; 2]) -> String {
    let [input, output] = [0, 1]
        .map(|index| names[index].as_ref().filter(|name| !is_same_name(name, &defaults[index])));
    let value = match (input, output) {
        (None, None) => return "--files".into(),
        (Some(input), None) => input.clone(),
        (input, Some(output)) => format!("{},{output}", input.unwrap_or(&defaults[0])),
    };
    format!("--files={}", quote_for_shell(value.as_ref()))
}

/// A file that is never closed loses the last block of its buffer.
pub fn check_incomplete_output(judge: &Judge, failure: &Failure) -> Result<Option<Cause>> {
    let Some(name) = &failure.result.execution.output_file else { return Ok(None) };
    let holds_prefix = |input: &Input, TestResult { execution, .. }: &TestResult| {
        execution.usage.status == ExecutionStatus::Exited(0)
            && input.to_expected_output().as_bytes().starts_with(&execution.stdout)
    };
    // A program that prints only its first case leaves a prefix too, but one that ends at a line.
    let is_cut_by_buffer = !failure.result.execution.stdout.ends_with(b"\n");
    let is_confirmed = is_cut_by_buffer && holds_on_all_tests(judge, failure, holds_prefix)?;
    Ok(is_confirmed.then(|| Cause::IncompleteOutputFile(name.clone())))
}
