//! Reducing a confirmed failure to a small input with the same verdict in the release build.

use super::shrinker::shrink;
use crate::grading::failure::{Failure, FailureRate};
use crate::grading::judge::Judge;
use crate::grading::search::{SearchResult, find_first_failure};
use crate::grading::self_test;
use crate::grading::verdict::Verdict;
use crate::testdata::input::Input;
use crate::testdata::random_inputs;
use anyhow::Result;
use indicatif::ProgressBar;
use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// The first time cap under which a time limit is shrunk, and the factor by which the cap grows.
const INITIAL_TIME_CAP: Duration = Duration::from_millis(30);
const TIME_CAP_GROWTH: u32 = 5;

/// An input of at most this size can be traced by hand.
pub const MAX_SMALL_INPUT_BYTES: usize = 100;

/// Shrinks `failure` for about `time_budget`.
pub fn reduce(
    judge: &Judge,
    failure: Failure,
    time_budget: Duration,
    progress: &ProgressBar,
) -> Result<Failure> {
    match failure.failure_rate {
        None => shrink_deterministic(judge, failure, Instant::now() + time_budget, progress),
        Some(rate) => {
            shrink_flaky(judge, failure, rate, Instant::now() + time_budget / 2, progress)
        }
    }
}

/// Searches small generated inputs for the verdict of `large`, and returns a match with its index.
/// On a large kaktus map, every edit removes the tie between the walker and the water that
/// triggers the bug.
pub fn find_small_substitute(
    judge: &Judge,
    large: &Failure,
    seed: u64,
    time_budget: Duration,
    progress: &ProgressBar,
) -> Result<Option<(usize, Failure)>> {
    let is_small = |failure: &Failure| failure.input.to_string().len() <= MAX_SMALL_INPUT_BYTES;
    if is_small(large) {
        return Ok(None);
    }
    let (problem, deadline) = (large.input.problem, Instant::now() + time_budget / 10);
    let generate = |index| {
        (Instant::now() < deadline).then(|| random_inputs::generate_small(problem, seed, index))
    };
    let SearchResult { passed_count, failure } = find_first_failure(judge, generate, progress)?;
    let is_substitute =
        |small: &Failure| small.result.verdict == large.result.verdict && is_small(small);
    Ok(failure.filter(is_substitute).map(|small| (passed_count, small)))
}

/// A flaky failure needs many runs on each candidate.
fn shrink_flaky(
    judge: &Judge,
    failure: Failure,
    rate: FailureRate,
    deadline: Instant,
    progress: &ProgressBar,
) -> Result<Failure> {
    let failing_results = Mutex::new(HashMap::new());
    let lock_results = || failing_results.lock().expect("no code panics while it holds the lock");
    let reproduces = |input: &Input| {
        for _ in (0..rate.estimate_runs_to_reproduce()).take_while(|_| Instant::now() < deadline) {
            let result = judge.run_test(input)?;
            progress.inc(1);
            if result.verdict == failure.result.verdict {
                lock_results().insert(input.to_string(), result);
                return Ok(true);
            }
        }
        Ok(false)
    };
    let Some(smallest) = shrink(&failure.input, &reproduces, deadline)?.pop() else {
        return Ok(failure);
    };
    let result =
        lock_results().remove(&smallest.to_string()).expect("a kept input has a failing result");
    Failure::measure(judge, &smallest, result)
}

/// An infinite loop shows in a fraction of the time limit, so a time limit is first shrunk under a
/// low cap. If the result then passes under the real limit, shrinking continues under a higher cap.
fn shrink_deterministic(
    judge: &Judge,
    mut failure: Failure,
    deadline: Instant,
    progress: &ProgressBar,
) -> Result<Failure> {
    let (verdict, time_limit) = (failure.result.verdict, judge.limits.cpu_time);
    let mut time_cap = match verdict {
        Verdict::TimeLimit => time_limit.min(INITIAL_TIME_CAP + estimate_startup_time(judge)?),
        _ => time_limit,
    };
    loop {
        let reproduces = |input: &Input| {
            let result = judge.run_test_as(
                input,
                &input.to_string(),
                judge.limits.with_time_cap(time_cap),
            )?;
            progress.inc(1);
            Ok(result.verdict == verdict)
        };
        // The final confirmation takes as long as the original run.
        let shrink_deadline =
            deadline.checked_sub(failure.result.execution.usage.wall_time).unwrap_or(deadline);
        let steps = shrink(&failure.input, &reproduces, shrink_deadline)?;
        let Some(smallest) = steps.last() else { return Ok(failure) };
        if let Some(confirmed) = confirm_verdict(judge, smallest, verdict)? {
            return Ok(confirmed);
        }
        // Binary search for the last step that fails under the real limit.
        let (mut low, mut high) = (0, steps.len() - 1);
        while low < high && (low == 0 || Instant::now() < deadline) {
            let middle = low.midpoint(high);
            match confirm_verdict(judge, &steps[middle], verdict)? {
                Some(confirmed) => (failure, low) = (confirmed, middle + 1),
                None => high = middle,
            }
        }
        if time_cap == time_limit {
            return Ok(failure);
        }
        time_cap = time_limit.min(time_cap * TIME_CAP_GROWTH);
    }
}

/// Returns a generous bound on the start-up of the language's runtime, from its self-test.
fn estimate_startup_time(judge: &Judge) -> Result<Duration> {
    let Some(self_test) = self_test::create_judge(judge)? else { return Ok(INITIAL_TIME_CAP) };
    Ok(3 * self_test.execute("", &[], self_test.limits)?.usage.cpu_time)
}

/// Returns the failure on `input` under the real limits, if it has `verdict`.
fn confirm_verdict(judge: &Judge, input: &Input, verdict: Verdict) -> Result<Option<Failure>> {
    let result = match verdict {
        Verdict::TimeLimit => judge.run_test_exclusively(input, &input.to_string())?,
        _ => judge.run_test(input)?,
    };
    (result.verdict == verdict).then(|| Failure::measure(judge, input, result)).transpose()
}
