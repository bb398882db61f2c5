//! What a program prints around and between its answers.

use super::confirmation::holds_on_all_tests;
use crate::diagnostics::diagnostic::{Cause, Note};
use crate::grading::failure::Failure;
use crate::grading::judge::Judge;
use crate::grading::verdict::TestResult;
use crate::testdata::checker::{split_tokens, split_trimmed_lines};
use crate::testdata::input::Input;
use crate::text::format_excerpt;
use anyhow::Result;
use itertools::{Itertools, chain};

/// Returns what a program with correct answers and one formatting bug prints.
type Formatter = fn(&Input) -> String;

const FORMATTING_BUGS: [(Formatter, Cause); 3] = [
    (
        |input| input.answers.iter().map(|answer| answer.trim_end()).collect(),
        Cause::OmitsNewlineAfterCase,
    ),
    (|input| input.to_expected_output().replace('\n', ""), Cause::OmitsAllNewlines),
    (|input| textwrap::fill(&input.to_expected_output(), 80), Cause::WrapsLines),
];

/// Finds a formatting bug in a program whose answers are correct on every test.
pub fn check_format(judge: &Judge, failure: &Failure) -> Result<Option<Cause>> {
    if failure.result.mismatch.is_none() {
        return Ok(None);
    }
    for (format, cause) in FORMATTING_BUGS {
        let has_bug = |input: &Input, result: &TestResult| {
            split_tokens(format(input).as_bytes()).eq(split_tokens(&result.execution.stdout))
        };
        if holds_on_all_tests(judge, failure, has_bug)? {
            return Ok(Some(cause));
        }
    }
    let is_confirmed = holds_on_all_tests(judge, failure, |input, result| {
        find_extra_output(input, result).is_some()
    })?;
    Ok(find_extra_output(&failure.input, &failure.result).filter(|_| is_confirmed))
}

/// Returns `None` unless the output contains all expected tokens, in order.
fn find_extra_output(input: &Input, result: &TestResult) -> Option<Cause> {
    let (expected_output, is_grid) =
        (input.to_expected_output(), input.problem.spec().has_grid_output);
    let mut expected = split_tokens(expected_output.as_bytes()).peekable();
    let (mut has_spaces, mut extra_line) = (false, None);
    for line in split_trimmed_lines(&result.execution.stdout) {
        let tokens = split_tokens(line).collect_vec();
        if is_grid && tokens.len() > 1 && expected.next_if(|row| *row == tokens.concat()).is_some()
        {
            has_spaces = true;
        } else if tokens.iter().filter(|&token| expected.next_if_eq(token).is_none()).count() > 0 {
            extra_line.get_or_insert_with(|| format_excerpt(line.trim_ascii(), 0, 30));
        }
    }
    expected.next().is_none().then_some(Cause::PrintsExtraOutput { has_spaces, extra_line })
}

/// Finds whitespace in an accepted output that differs from the statement's.
pub fn check_whitespace(input: &Input, result: &TestResult) -> Option<Note> {
    if result.is_failure() {
        return None;
    }
    let iter_lines = || split_trimmed_lines(&result.execution.stdout);
    if iter_lines().filter(|line| !line.is_empty()).count()
        != input.to_expected_output().lines().count()
    {
        return Some(Note::JoinsLines);
    }
    let blank_lines = iter_lines().any(<[u8]>::is_empty).then_some("blank lines");
    let indentation =
        iter_lines().any(|line| line.trim_ascii_start() != line).then_some("indentation");
    let kinds = chain!(blank_lines, indentation).join(" and ");
    (!kinds.is_empty()).then_some(Note::ExtraWhitespace(kinds))
}
