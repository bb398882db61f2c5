//! A confirmed failure, and how reproducible it is.

use super::judge::Judge;
use super::verdict::{TestResult, Verdict};
use crate::testdata::input::Input;
use anyhow::Result;
use rayon::prelude::*;
use std::fmt;
use std::ops::RangeInclusive;

/// An input, and a failing run on it.
#[derive(Clone)]
pub struct Failure {
    pub(crate) input: Input,
    /// Its verdict is not `Accepted`.
    pub result: TestResult,
    /// `None` if every run on `input` failed.
    pub failure_rate: Option<FailureRate>,
}

/// How often a flaky failure occurred.
#[derive(Clone, Copy)]
pub struct FailureRate {
    failure_count: usize,
    run_count: usize,
}

impl FailureRate {
    /// Returns the number of runs that reproduces the failure with a probability of 95%.
    pub(crate) fn estimate_runs_to_reproduce(self) -> usize {
        3 * self.run_count / self.failure_count
    }
}

impl fmt::Display for FailureRate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "only sometimes ({} of {} runs)", self.failure_count, self.run_count)
    }
}

impl Failure {
    /// Reruns `input` to measure the failure rate, unless `result` is a time limit.
    pub(crate) fn measure(judge: &Judge, input: &Input, result: TestResult) -> Result<Failure> {
        let failure_rate = match result.verdict {
            Verdict::TimeLimit => None,
            _ => {
                measure_failure_rate(judge, input, result.execution.usage.wall_time.as_secs_f64())?
            }
        };
        Ok(Failure { input: input.clone(), result, failure_rate })
    }

    /// Returns the verdict, with the failure rate if it is flaky.
    pub(crate) fn format_headline(&self) -> String {
        let verdict = self.result.verdict;
        self.failure_rate.map_or(verdict.to_string(), |rate| format!("{verdict} {rate}"))
    }
}

/// A few runs show whether the failure is deterministic. If it is not, many more give its rate.
fn measure_failure_rate(
    judge: &Judge,
    input: &Input,
    seconds_per_run: f64,
) -> Result<Option<FailureRate>> {
    let rerun = |total_seconds: f64, bounds: RangeInclusive<usize>| {
        let run_count =
            ((total_seconds / seconds_per_run) as usize).clamp(*bounds.start(), *bounds.end());
        let count_failure = |_| Ok(usize::from(judge.run_test(input)?.is_failure()));
        let failure_count =
            (0..run_count).into_par_iter().map(count_failure).sum::<Result<usize>>()?;
        anyhow::Ok(FailureRate { failure_count, run_count })
    };
    let few = rerun(0.6, 2..=19)?;
    if few.failure_count == few.run_count {
        return Ok(None);
    }
    let many = rerun(3.0, 7..=480)?;
    // The original run counts too.
    Ok(Some(FailureRate {
        failure_count: 1 + few.failure_count + many.failure_count,
        run_count: 1 + few.run_count + many.run_count,
    }))
}
