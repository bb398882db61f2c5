//! The score of a submission, from the tests that it passed.
//!
//! The built-in test set is scored by subtask. Standalone tests, such as a teacher's, count one by
//! one.

use super::verdict::Verdict;
use crate::problem::{Locale, Subtask};
use crate::testdata::test_set::Test;
use itertools::Itertools;
use std::fmt;

/// The result of one submission on one subtask. `Display` gives a line for a report.
#[derive(Clone, Debug, PartialEq)]
pub struct SubtaskResult {
    /// Counted from 1, as in the statement.
    pub number: usize,
    /// The constraints, in English.
    pub description: String,
    /// Either 0 or `max_points`.
    pub points: u32,
    pub max_points: u32,
    /// The verdict of the first failing test, or `Accepted` if all passed. `None` if no test failed
    /// but some were not run.
    pub verdict: Option<Verdict>,
}

/// Returns the score, 0 to 100, of a submission that passed `passed` out of `tests`.
pub fn compute_points<'a>(tests: &[Test], passed: impl Iterator<Item = &'a Test>) -> u32 {
    let subtasks = get_subtasks(tests);
    if subtasks.is_empty() {
        let passed_count = passed.count();
        let points = (100.0 * passed_count as f64 / tests.len() as f64).round() as u32;
        // Rounding must not give a failing program a full score.
        return if passed_count < tests.len() { points.min(99) } else { points };
    }
    let passed_counts = passed.counts_by(|test| test.group);
    let group_sizes = tests.iter().counts_by(|test| test.group);
    let complete =
        group_sizes.iter().filter(|&(group, size)| passed_counts.get(group) == Some(size));
    complete.map(|(&group, _)| subtasks[group].points).sum()
}

/// Returns the result of each subtask, or nothing for standalone tests. `verdicts` has one entry
/// for each of `tests`, which is `None` if that test was not run.
pub fn compute_subtask_results(tests: &[Test], verdicts: &[Option<Verdict>]) -> Vec<SubtaskResult> {
    let compute_result = |(group, subtask): (usize, &Subtask)| {
        let in_group = tests.iter().zip_eq(verdicts).filter(|(test, _)| test.group == group);
        let verdicts = in_group.map(|(_, &verdict)| verdict).collect_vec();
        let failure = verdicts.iter().flatten().find(|&&verdict| verdict != Verdict::Accepted);
        let verdict = failure.copied().or((!verdicts.contains(&None)).then_some(Verdict::Accepted));
        SubtaskResult {
            number: group + 1,
            description: subtask.describe(Locale::En),
            points: if verdict == Some(Verdict::Accepted) { subtask.points } else { 0 },
            max_points: subtask.points,
            verdict,
        }
    };
    get_subtasks(tests).iter().enumerate().map(compute_result).collect()
}

/// Returns the subtasks that `Test::group` indexes, or none for standalone tests.
fn get_subtasks(tests: &[Test]) -> &'static [Subtask] {
    let in_subtask = tests.first().filter(|test| !test.is_standalone);
    in_subtask.map_or(&[], |test| test.input.problem.subtasks())
}

impl fmt::Display for SubtaskResult {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let SubtaskResult { number, description, points, max_points, verdict } = self;
        let verdict = verdict.map_or("not run".into(), |verdict| verdict.to_string());
        write!(f, "subtask {number} ({description}): {points} of {max_points} points, {verdict}")
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::{Accepted, TimeLimit, WrongAnswer};
    use super::*;
    use crate::problem::kaktus::WATER_FIRST;
    use crate::testdata::test_set;

    fn create_standalone_tests(count: usize) -> Vec<Test> {
        let input = &test_set::load_fixtures(&WATER_FIRST)[0].input;
        (0..count).map(|index| Test::standalone(index.to_string(), input.clone(), index)).collect()
    }

    #[test]
    fn subtask_scores_only_if_all_its_tests_pass() {
        let tests = test_set::build(&WATER_FIRST);
        let find_indexes = |group| tests.iter().positions(|test| test.group == group).collect_vec();
        let mut verdicts = vec![Some(Accepted); tests.len()];
        verdicts[find_indexes(1)[1]] = None;
        for (&index, verdict) in
            find_indexes(4)[1..].iter().zip([Some(WrongAnswer), Some(TimeLimit), None])
        {
            verdicts[index] = verdict;
        }

        let results = compute_subtask_results(&tests, &verdicts);
        let expected = [
            (20, Some(Accepted)),
            (0, None),
            (15, Some(Accepted)),
            (25, Some(Accepted)),
            (0, Some(WrongAnswer)),
        ];
        assert_eq!(
            results.iter().map(|result| (result.points, result.verdict)).collect_vec(),
            expected
        );
        insta::assert_snapshot!("subtask_results", results.iter().join("\n"));

        let passed = tests.iter().zip(verdicts).filter(|(_, verdict)| *verdict == Some(Accepted));
        assert_eq!(compute_points(&tests, passed.map(|(test, _)| test)), 60);
    }

    #[test]
    fn standalone_tests_count_one_by_one() {
        for (passed_count, test_count, expected) in
            [(14, 20, 70), (2, 3, 67), (0, 1, 0), (1, 1, 100), (299, 300, 99)]
        {
            let tests = create_standalone_tests(test_count);
            assert_eq!(compute_points(&tests, tests[..passed_count].iter()), expected);
            assert_eq!(compute_subtask_results(&tests, &vec![None; test_count]), []);
        }
    }
}
