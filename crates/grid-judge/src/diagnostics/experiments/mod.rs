//! Experiments on a program: each runs it on changed inputs, or compares its runs on the test set.

mod confirmation;
pub mod file_io;
mod input_reading;
pub mod output_format;
pub mod portability;

use self::confirmation::holds_on_all_tests;
use super::diagnostic::Cause;
use super::syscalls::Trace;
use crate::grading::failure::Failure;
use crate::grading::judge::Judge;
use crate::grading::verdict::{TestResult, Verdict};
use crate::sandbox::protocol::ExecutionStatus;
use crate::sandbox::runner::STDERR_TAIL_BYTES;
use crate::testdata::checker::{Mismatch, split_tokens};
use crate::testdata::input::Input;
use anyhow::Result;

type Experiment = fn(&Judge, &Failure) -> Result<Option<Cause>>;

/// In the order in which they are tried.
const EXPERIMENTS: &[Experiment] = &[
    input_reading::check_terminator,
    input_reading::check_read_past_end,
    input_reading::check_newline_as_cell,
    output_format::check_format,
    check_other_rule,
    check_exit_status,
    check_answer_on_stderr,
    file_io::check_incomplete_output,
];

/// Undefined behaviour can produce these symptoms, so they are tried only if there is no fault.
const EXPERIMENTS_WITHOUT_FAULT: &[Experiment] = &[check_empty_output, check_case_interference];

/// The cases of a longer input are not run one by one.
const MAX_ISOLATED_CASES: usize = 20;

/// How many reruns must give the same output before the order of cases is reported.
const DETERMINISM_RERUNS: usize = 3;

/// Returns the cause that the first conclusive experiment shows.
pub fn find_cause(
    judge: &Judge,
    failure: &Failure,
    trace: &Trace,
    has_fault: bool,
) -> Result<Option<Cause>> {
    // A flaky failure may pass any experiment by chance.
    if failure.failure_rate.is_some() {
        return Ok(None);
    }
    if let Some(cause) = file_io::check_file_use(judge, failure, trace)? {
        return Ok(Some(cause));
    }
    let mut experiments =
        EXPERIMENTS.iter().chain(if has_fault { &[] } else { EXPERIMENTS_WITHOUT_FAULT });
    experiments.find_map(|experiment| experiment(judge, failure).transpose()).transpose()
}

fn matches_expected(input: &Input, output: &[u8]) -> bool {
    Mismatch::find(input.to_expected_output().as_bytes(), output).is_none()
}

fn check_other_rule(judge: &Judge, failure: &Failure) -> Result<Option<Cause>> {
    let Some(rule) = failure.input.problem.rule() else { return Ok(None) };
    let follows_other_rule = |input: &Input, result: &TestResult| {
        input
            .with_other_rule()
            .is_some_and(|other| matches_expected(&other, &result.execution.stdout))
    };
    let is_confirmed = failure.result.verdict == Verdict::WrongAnswer
        && holds_on_all_tests(judge, failure, follows_other_rule)?;
    Ok(rule.other.rule().filter(|_| is_confirmed).map(|other| Cause::FollowsOtherRule {
        actual: other.name,
        expected: rule.name,
        sentence: rule.sentence,
    }))
}

fn check_exit_status(judge: &Judge, failure: &Failure) -> Result<Option<Cause>> {
    let has_only_wrong_status = |input: &Input, TestResult { execution, .. }: &TestResult| {
        matches!(execution.usage.status, ExecutionStatus::Exited(1..))
            && execution.stderr_tail.is_empty()
            && matches_expected(input, &execution.stdout)
    };
    Ok(holds_on_all_tests(judge, failure, has_only_wrong_status)?
        .then_some(Cause::NonzeroExitStatus))
}

fn check_answer_on_stderr(judge: &Judge, failure: &Failure) -> Result<Option<Cause>> {
    let answers_on_stderr = |input: &Input, TestResult { execution, .. }: &TestResult| {
        // Only the tail of a long answer was kept.
        let is_truncated = execution.stderr_tail.len() as u64 == STDERR_TAIL_BYTES;
        execution.stdout.trim_ascii().is_empty()
            && (matches_expected(input, &execution.stderr_tail)
                || is_truncated
                    && input.to_expected_output().as_bytes().ends_with(&execution.stderr_tail))
    };
    Ok(holds_on_all_tests(judge, failure, answers_on_stderr)?.then_some(Cause::AnswersOnStderr))
}

fn check_empty_output(judge: &Judge, failure: &Failure) -> Result<Option<Cause>> {
    let is_empty = |_: &Input, result: &TestResult| result.execution.stdout.trim_ascii().is_empty();
    if failure.result.verdict != Verdict::WrongAnswer || !is_empty(&failure.input, &failure.result)
    {
        return Ok(None);
    }
    let is_always_empty = holds_on_all_tests(judge, failure, is_empty)?;
    Ok(Some(if is_always_empty { Cause::NeverPrints } else { Cause::PrintsNothingHere }))
}

/// Several kinds of bug give this result, and no run distinguishes them.
fn check_case_interference(judge: &Judge, failure: &Failure) -> Result<Option<Cause>> {
    let Failure { input, result, .. } = failure;
    let Some(mismatch) = &result.mismatch else { return Ok(None) };
    if !(2..=MAX_ISOLATED_CASES).contains(&input.cases.len()) {
        return Ok(None);
    }
    for isolated in
        input.cases.iter().flat_map(|case| Input::new(input.problem, vec![case.clone()]))
    {
        if judge.run_test(&isolated)?.is_failure() {
            return Ok(None);
        }
    }
    for _ in 0..DETERMINISM_RERUNS {
        if judge.run_test(input)?.execution.stdout != result.execution.stdout {
            return Ok(None);
        }
    }
    let expected_token_count = split_tokens(input.to_expected_output().as_bytes()).count();
    Ok(Some(Cause::FailsAfterAnotherCase(if mismatch.is_premature_end() {
        "it stops before `0 0`"
    } else if expected_token_count != split_tokens(&result.execution.stdout).count() {
        "it prints too much or too little between cases, or state is kept from the case before"
    } else {
        "state is kept from the case before"
    })))
}
