//! Running a sequence of inputs on every core, up to the first confirmed failure.

use super::failure::Failure;
use super::judge::Judge;
use super::self_test;
use super::verdict::Verdict;
use crate::testdata::input::Input;
use anyhow::Result;
use indicatif::ProgressBar;
use itertools::Itertools;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

pub struct SearchResult {
    /// If an input failed, this is also its index.
    pub passed_count: usize,
    pub failure: Option<Failure>,
}

/// Runs `get_input(0)`, `get_input(1)` and so on, until one fails or is `None`.
pub fn find_first_failure(
    judge: &Judge,
    get_input: impl Fn(usize) -> Option<Input> + Sync,
    progress: &ProgressBar,
) -> Result<SearchResult> {
    let mut start_index = 0;
    loop {
        // Indices are claimed in order and every claimed input is run, so the failure with the
        // lowest index does not depend on scheduling.
        let [next_index, passed_count] = [start_index; 2].map(AtomicUsize::new);
        let should_stop = AtomicBool::new(false);
        let run_worker = || {
            while !should_stop.load(Ordering::Relaxed) {
                let index = next_index.fetch_add(1, Ordering::Relaxed);
                let Some(input) = get_input(index) else { break };
                let result = judge.run_test(&input)?;
                progress.inc(1);
                if result.is_failure() {
                    return Ok(Some((index, input, result)));
                }
                passed_count.fetch_add(1, Ordering::Relaxed);
            }
            Ok(None)
        };
        let outcomes = rayon::broadcast(|_| {
            let outcome: Result<_> = run_worker();
            should_stop.fetch_or(!matches!(outcome, Ok(None)), Ordering::Relaxed);
            outcome
        });
        let failures = outcomes.into_iter().flatten_ok();
        let first =
            failures.process_results(|failures| failures.min_by_key(|(index, ..)| *index))?;
        let Some((index, input, mut result)) = first else {
            return Ok(SearchResult { passed_count: passed_count.into_inner(), failure: None });
        };
        if result.verdict == Verdict::TimeLimit {
            // Concurrent runs may have slowed it down.
            result = judge.run_test_exclusively(&input, &input.to_string())?;
        }
        if result.is_failure() {
            self_test::require_pass(judge, &input, &result)?;
            let failure = Some(Failure::measure(judge, &input, result)?);
            return Ok(SearchResult { passed_count: index, failure });
        }
        start_index = index + 1;
    }
}
