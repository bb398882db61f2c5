//! The summary of a graded submission, which outlives its compiled program.

use super::score::compute_points;
use super::submission::{Evaluation, Rejection};
use super::verdict::Verdict;
use crate::testdata::test_set::Test;
use std::time::Duration;

/// The result of one submission on one problem.
#[derive(Clone)]
pub struct Grade {
    pub verdict: Verdict,
    /// Out of 100.
    pub points: u32,
    /// The verdict of each test, in test order; `None` for a test that was not run.
    pub test_verdicts: Vec<Option<Verdict>>,
    /// The name of the first failing test.
    pub first_failure: Option<String>,
    /// The maximum over the tests that were run.
    pub cpu_time: Option<Duration>,
    pub peak_memory: Option<u64>,
    /// The reason for the verdict, on one line.
    pub remark: String,
}

impl Grade {
    pub fn new(evaluation: &Evaluation, tests: &[Test], remark: String) -> Grade {
        let Evaluation { results, failure, .. } = evaluation;
        let mut test_verdicts = vec![None; tests.len()];
        for (test, result) in results {
            let index = tests.element_offset(test).expect("each result is for one of `tests`");
            test_verdicts[index] = Some(result.verdict);
        }
        let passed = results.iter().filter(|(_, result)| !result.is_failure());
        let first_failure = results.iter().find(|(_, result)| result.is_failure());
        let iter_usages = || results.iter().map(|(_, result)| &result.execution.usage);
        Grade {
            verdict: failure.as_ref().map_or(Verdict::Accepted, |failure| failure.result.verdict),
            points: compute_points(tests, passed.map(|&(test, _)| test)),
            test_verdicts,
            first_failure: first_failure.map(|(test, _)| test.name.clone()),
            cpu_time: iter_usages().map(|usage| usage.cpu_time).max(),
            peak_memory: iter_usages().map(|usage| usage.peak_memory).max(),
            remark,
        }
    }

    /// The grade of a submission that was not run.
    pub fn without_results(verdict: Verdict, remark: String, tests: &[Test]) -> Grade {
        Grade {
            verdict,
            points: 0,
            test_verdicts: vec![None; tests.len()],
            first_failure: None,
            cpu_time: None,
            peak_memory: None,
            remark,
        }
    }

    pub fn from_rejection(rejection: &Rejection, tests: &[Test]) -> Grade {
        Grade::without_results(rejection.get_verdict(), rejection.summarize(), tests)
    }

    pub fn count_passed(&self) -> usize {
        self.test_verdicts.iter().filter(|&&verdict| verdict == Some(Verdict::Accepted)).count()
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}
