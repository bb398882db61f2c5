//! Confirming a hypothesis on the whole test set. One small input fits many causes by chance.

use crate::grading::failure::Failure;
use crate::grading::judge::Judge;
use crate::grading::verdict::{TestResult, Verdict};
use crate::testdata::input::Input;
use anyhow::Result;
use rayon::prelude::*;
use std::time::{Duration, Instant};

/// A slow program gets only the tests that start within this time, which are the smaller ones.
const CONFIRMATION_TIME: Duration = Duration::from_secs(10);

/// Returns true if `predicate` holds for `failure`, and for the program's run on every test.
pub fn holds_on_all_tests(
    judge: &Judge,
    failure: &Failure,
    predicate: impl Fn(&Input, &TestResult) -> bool + Sync,
) -> Result<bool> {
    Ok(predicate(&failure.input, &failure.result)
        && holds_on_rewritten_tests(judge, |input| Some(input.to_string()), predicate)?)
}

/// Returns true if `predicate` holds on every test for which `rewrite` gives a text to run.
pub fn holds_on_rewritten_tests(
    judge: &Judge,
    rewrite: impl Fn(&Input) -> Option<String> + Sync,
    predicate: impl Fn(&Input, &TestResult) -> bool + Sync,
) -> Result<bool> {
    let (tests, deadline) = (judge.settings.test_set(), Instant::now() + CONFIRMATION_TIME);
    let mut has_finished_run = false;
    for batch in tests.chunks(2 * rayon::current_num_threads()) {
        let texts = batch.par_iter().filter_map(|test| Some((&test.input, rewrite(&test.input)?)));
        let results =
            texts.map(|(input, text)| Ok((input, judge.run_test_as(input, &text, judge.limits)?)));
        for (input, result) in results.collect::<Result<Vec<_>>>()? {
            // An unfinished run is inconclusive.
            if result.verdict != Verdict::TimeLimit {
                has_finished_run = true;
                if !predicate(input, &result) {
                    return Ok(false);
                }
            }
        }
        if Instant::now() > deadline {
            break;
        }
    }
    Ok(has_finished_run)
}
