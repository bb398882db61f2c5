//! Running every test that can change a score.
//!
//! A time limit fails its whole subtask, so the later tests of that subtask are skipped. The tests
//! first run concurrently; a second, sequential pass then confirms failures and applies the skip
//! rule in test order, so the result does not depend on the number of cores.

use super::judge::Judge;
use super::self_test;
use super::verdict::{TestResult, Verdict};
use crate::testdata::test_set::Test;
use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A failure that does not recur within this many exclusive runs, or this time, is discarded.
const MAX_RERUNS: usize = 100;
const MAX_RERUN_TIME: Duration = Duration::from_secs(1);

const SLOW_PROGRAM_TIME_DIVISOR: u32 = 5;

/// Returns the results in test order, without the skipped tests.
pub fn run_for_score<'a>(judge: &Judge, tests: &'a [Test]) -> Result<Vec<(&'a Test, TestResult)>> {
    let groups = tests.iter().into_group_map_by(|test| test.group);
    let groups = groups.into_values().sorted_by_key(|group| group[0].group).collect_vec();
    let is_slow = AtomicBool::new(false);
    let provisional =
        groups.par_iter().with_max_len(1).map(|group| run_concurrently(judge, group, &is_slow));
    let provisional: Vec<_> = provisional.collect::<Result<_>>()?;

    let (mut results, mut is_self_tested) = (Vec::new(), false);
    for (group, provisional) in groups.into_iter().zip(provisional) {
        let mut has_failed = false;
        for (test, result) in group.into_iter().zip(provisional) {
            let mut result = result.map_or_else(|| judge.run_test(&test.input), Ok)?;
            // Once the group has failed, only a time limit still has an effect.
            if result.verdict == Verdict::TimeLimit || result.is_failure() && !has_failed {
                if !std::mem::replace(&mut is_self_tested, true) {
                    self_test::require_pass(judge, &test.input, &result)?;
                }
                result = rejudge_failure(judge, test, result.verdict)?;
                has_failed |= result.is_failure();
            }
            let has_timed_out = result.verdict == Verdict::TimeLimit;
            results.push((test, result));
            if has_timed_out {
                break;
            }
        }
    }
    results.sort_by_key(|(test, _)| tests.element_offset(test));
    Ok(results)
}

/// Starts no further test of `group` after a time limit. Every time limit is rerun exclusively, so
/// once the program `is_slow` in any group, a fraction of the limit is enough to suspect the next.
fn run_concurrently(
    judge: &Judge,
    group: &[&Test],
    is_slow: &AtomicBool,
) -> Result<Vec<Option<TestResult>>> {
    let has_timed_out = AtomicBool::new(false);
    let run_test = |test: &&Test| {
        if has_timed_out.load(Ordering::Relaxed) {
            return Ok(None);
        }
        let divisor = if is_slow.load(Ordering::Relaxed) { SLOW_PROGRAM_TIME_DIVISOR } else { 1 };
        let limits = judge.limits.with_time_cap(judge.limits.cpu_time / divisor);
        let result = judge.run_test_as(&test.input, &test.input.to_string(), limits)?;
        if result.verdict == Verdict::TimeLimit {
            has_timed_out.store(true, Ordering::Relaxed);
            is_slow.store(true, Ordering::Relaxed);
        }
        Ok(Some(result))
    };
    group.par_iter().with_max_len(1).map(run_test).collect()
}

/// Another submission may have caused a failure, so `test` is rerun exclusively. A failure may be
/// flaky, so this returns the first failing rerun, or else the last rerun.
fn rejudge_failure(judge: &Judge, test: &Test, verdict: Verdict) -> Result<TestResult> {
    let (text, start) = (test.input.to_string(), Instant::now());
    let mut result = judge.run_test_exclusively(&test.input, &text)?;
    for _ in 1..MAX_RERUNS {
        if result.is_failure() || verdict == Verdict::TimeLimit || start.elapsed() > MAX_RERUN_TIME
        {
            break;
        }
        result = judge.run_test_exclusively(&test.input, &text)?;
    }
    Ok(result)
}
