//! Bugs in reading. Each is shown by an input that is rewritten to suit the bug.

use super::confirmation::holds_on_rewritten_tests;
use crate::diagnostics::diagnostic::Cause;
use crate::grading::failure::Failure;
use crate::grading::judge::Judge;
use crate::grading::verdict::Verdict;
use crate::sandbox::protocol::ExecutionStatus;
use crate::sandbox::runner::Execution;
use crate::testdata::checker::split_tokens;
use crate::testdata::input::Input;
use anyhow::Result;
use grid_core::grid::Grid;
use itertools::Itertools;

/// This much output overflows any stdio buffer, so it appears even if the program never exits.
const BUFFER_FLUSH_BYTES: usize = 20_000;

/// Appends cases after `0 0`, and looks for their answers. Reading to the end of the file is
/// harmless by itself, unless the program prints something for `0 0`.
pub fn check_terminator(judge: &Judge, failure: &Failure) -> Result<Option<Cause>> {
    let Failure { input, result, .. } = failure;
    if !input.problem.spec().is_multi_case() || !has_correct_prefix(failure) {
        return Ok(None);
    }
    let exits_silently = matches!(result.execution.usage.status, ExecutionStatus::Exited(_))
        && result.execution.stderr_tail.is_empty();
    let unterminated = input.cases.iter().map(Grid::to_case_text).join("");
    if exits_silently && judge.run_test_as(input, &unterminated, judge.limits)?.is_failure() {
        return Ok(None);
    }
    let tests = judge.settings.test_set().iter();
    let cases = tests.flat_map(|test| test.input.cases.iter().zip(&test.input.answers));
    let Some((case, answer)) = cases.min_by_key(|(case, _)| case.text().len()) else {
        return Ok(None);
    };
    let suffix = case.to_case_text().repeat(BUFFER_FLUSH_BYTES / answer.len());
    let is_confirmed = holds_with_suffix(judge, failure, &suffix, |input, execution| {
        let surplus = get_surplus_tokens(input, execution).unwrap_or_default();
        surplus.iter().filter(|&&token| token == answer.trim_end().as_bytes()).count() > 2
    })?;
    Ok(is_confirmed.then_some(Cause::IgnoresTerminator))
}

/// Appends newlines, as if the user had pressed Enter.
pub fn check_read_past_end(judge: &Judge, failure: &Failure) -> Result<Option<Cause>> {
    let exits_normally = |input: &Input, execution: &Execution| {
        execution.usage.status == ExecutionStatus::Exited(0)
            && get_surplus_tokens(input, execution).is_some()
    };
    let is_confirmed = matches!(failure.result.verdict, Verdict::RuntimeError | Verdict::TimeLimit)
        && has_correct_prefix(failure)
        && holds_with_suffix(judge, failure, "\n\n\n", exits_normally)?;
    Ok(is_confirmed.then_some(Cause::ReadsPastEnd))
}

/// Removes the newlines between rows, with and without the one after the size.
pub fn check_newline_as_cell(judge: &Judge, failure: &Failure) -> Result<Option<Cause>> {
    if failure.result.verdict == Verdict::TimeLimit {
        return Ok(None);
    }
    for size_separator in ["", "\n"] {
        let rewrite = |input: &Input| join_rows(input, size_separator);
        // The shrunk input may have no such form.
        let mut candidates = [&failure.input, judge.settings.get_sample()].into_iter();
        if let Some((input, text)) = candidates.find_map(|input| Some((input, rewrite(input)?)))
            && !judge.run_test_as(input, &text, judge.limits)?.is_failure()
            && judge.run_test(input)?.is_failure()
            && holds_on_rewritten_tests(judge, rewrite, |_, result| !result.is_failure())?
        {
            return Ok(Some(Cause::ReadsNewlineAsCell));
        }
    }
    Ok(None)
}

/// Returns `None` if a digit of a grid would become part of its size.
fn join_rows(input: &Input, size_separator: &str) -> Option<String> {
    let join_case = |case: &Grid| {
        let text = case.to_case_text();
        let (size, rows) = text.split_once('\n')?;
        let is_ambiguous =
            size_separator.is_empty() && rows.starts_with(|cell: char| cell.is_ascii_digit());
        (!is_ambiguous).then(|| format!("{size}{size_separator}{}\n", rows.replace('\n', "")))
    };
    Some(
        input.cases.iter().map(join_case).collect::<Option<String>>()?
            + input.problem.spec().terminator(),
    )
}

/// The rest of the output may still be buffered, or surplus output may follow.
fn has_correct_prefix(Failure { input, result, .. }: &Failure) -> bool {
    let expected = input.to_expected_output();
    split_tokens(&result.execution.stdout)
        .zip(split_tokens(expected.as_bytes()))
        .all(|(actual, expected)| actual == expected)
}

/// Returns the tokens after the expected output, or `None` if the output does not start with it.
fn get_surplus_tokens<'a>(input: &Input, execution: &'a Execution) -> Option<Vec<&'a [u8]>> {
    let mut actual = split_tokens(&execution.stdout);
    let has_expected = split_tokens(input.to_expected_output().as_bytes())
        .all(|token| actual.next() == Some(token));
    has_expected.then(|| actual.collect_vec())
}

/// Returns true if `predicate` holds with `suffix` after the failing input and after the sample,
/// and the sample fails without it. The test set is not run: each test would take the time limit.
fn holds_with_suffix(
    judge: &Judge,
    failure: &Failure,
    suffix: &str,
    predicate: impl Fn(&Input, &Execution) -> bool,
) -> Result<bool> {
    // A program that is merely near its time limit must not pass by chance.
    let limits = judge.limits.with_time_cap(judge.limits.cpu_time / 2);
    let sample = judge.settings.get_sample();
    if !judge.run_test_as(sample, &sample.to_string(), limits)?.is_failure() {
        return Ok(false);
    }
    for input in [&failure.input, sample] {
        if !predicate(
            input,
            &judge.run_test_as(input, &format!("{input}{suffix}"), limits)?.execution,
        ) {
            return Ok(false);
        }
    }
    Ok(true)
}
