//! The built-in test set of each problem: what `stress` tries first, `grade` runs and `pack`
//! exports.
//!
//! It consists of the judge-format fixtures and the tests of the problem's families. The mutation
//! test measures its coverage.

use crate::problem::Problem;
use crate::problem::family::{Family, TestParams};
use crate::problem::shape::SeededRng;
use crate::testdata::fixtures;
use crate::testdata::input::{self, Input};
use rand::SeedableRng;
use rayon::prelude::*;

/// One input that a program is judged on.
#[derive(Clone)]
pub struct Test {
    /// What it checks, in kebab case. Unique within a test set.
    pub name: String,
    /// The input and its expected output.
    pub input: Input,
    /// The index of its subtask or, for a standalone test, of the test itself. A group scores only
    /// if all its tests pass.
    pub group: usize,
    /// True if it belongs to no subtask.
    pub is_standalone: bool,
}

impl Test {
    pub(crate) fn new(name: String, input: Input) -> Test {
        Test::standalone(name, input, 0)
    }

    /// Creates a test that is scored on its own. `index` is its position in its test set.
    pub fn standalone(name: String, input: Input, index: usize) -> Test {
        Test { name, input, group: index, is_standalone: true }
    }

    /// Returns true if the statement shows this test.
    pub(crate) fn is_sample(&self) -> bool {
        self.name == "sample"
    }

    /// Orders the sample first, and the other tests by length.
    fn get_sort_key(&self) -> (bool, usize) {
        (!self.is_sample(), self.input.to_string().len())
    }
}

/// Builds the test set of `problem`: the sample, then the other tests by increasing length.
pub fn build(problem: &'static dyn Problem) -> Vec<Test> {
    let mut tests =
        sort_tests(load_fixtures(problem).into_iter().chain(generate_tests(problem)).collect());
    for (index, test) in tests.iter_mut().enumerate() {
        let subtask =
            problem.subtasks().iter().position(|subtask| subtask.allows(&test.input.cases));
        (test.group, test.is_standalone) = (subtask.unwrap_or(index), subtask.is_none());
    }
    tests
}

/// Returns the tests that are stored as fixtures, in the order of [`build`].
pub fn load_fixtures(problem: &'static dyn Problem) -> Vec<Test> {
    let load_test = |file: &include_dir::File| {
        let name = file.path().file_stem().unwrap_or_default().display().to_string();
        Test::new(name, input::parse(problem, file.contents()).expect("fixtures are valid"))
    };
    sort_tests(fixtures::list_inputs(problem).map(load_test).collect())
}

fn generate_tests(problem: &'static dyn Problem) -> Vec<Test> {
    let generate_family = |family: &'static Family| {
        let indexes = (0..family.tests.len()).into_par_iter();
        indexes.map(move |index| generate_test(problem, family, index))
    };
    problem.families().par_iter().flat_map(generate_family).collect()
}

fn generate_test(problem: &'static dyn Problem, family: &Family, index: usize) -> Test {
    let name = match family.tests {
        [_] => family.name.to_owned(),
        _ => format!("{}-{}", family.name, index + 1),
    };
    // The name is the seed, so that adding a test changes no other.
    let rng = &mut SeededRng::seed_from_u64(hash_text(&name));
    let TestParams { size, case_count, orientation } = family.tests[index];
    let cases = family.generate_cases(rng, size, orientation, 0..case_count);
    let input = Input::new(problem, cases).expect("families generate valid cases");
    Test::new(name, input)
}

/// A polynomial hash. Unlike the standard library's, it is the same in every Rust version.
fn hash_text(text: &str) -> u64 {
    text.bytes().fold(0, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
}

fn sort_tests(mut tests: Vec<Test>) -> Vec<Test> {
    tests.sort_by_cached_key(|test| (test.get_sort_key(), test.name.clone()));
    tests
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem;
    use itertools::Itertools;

    #[test]
    fn starts_with_sample_and_has_no_duplicates() {
        for &problem in problem::ALL {
            let tests = build(problem);
            assert!(tests[0].is_sample());
            let max_case_count = tests.iter().map(|test| test.input.cases.len()).max();
            assert_eq!(max_case_count, Some(problem.spec().max_cases()));
            assert!(tests.iter().map(|test| &test.name).all_unique());
            assert!(tests.iter().map(|test| test.input.to_string()).all_unique());
        }
    }

    fn list_all_variants() -> impl Iterator<Item = &'static dyn Problem> {
        problem::ALL.iter().copied().flat_map(problem::list_variants)
    }

    #[test]
    fn each_input_meets_the_constraints_of_its_subtask() {
        for problem in list_all_variants().filter(|problem| !problem.subtasks().is_empty()) {
            let subtasks = problem.subtasks();
            assert!((4..=6).contains(&subtasks.len()), "{}", problem.name());
            assert_eq!(subtasks.iter().map(|subtask| subtask.points).sum::<u32>(), 100);
            for test in build(problem) {
                let subtask = subtasks.get(test.group).filter(|_| !test.is_standalone);
                assert!(
                    subtask.is_some_and(|subtask| subtask.allows(&test.input.cases)),
                    "{}",
                    test.name
                );
            }
        }
    }

    /// This implies that no subtask is empty, and that a constant output scores 0.
    #[test]
    fn each_subtask_has_different_answers() {
        for problem in list_all_variants() {
            let tests = build(problem);
            for group in 0..problem.subtasks().len() {
                let in_group = tests.iter().filter(|test| test.group == group);
                let output_count =
                    in_group.map(|test| test.input.to_expected_output()).unique().count();
                assert!(output_count > 1, "subtask {} of {}", group + 1, problem.name());
            }
        }
    }

    /// Scores must not depend on the platform or the version of `rand`. Change these checksums only
    /// together with the tests, and then run the mutation test.
    #[test]
    fn generated_tests_match_checksums() {
        let compute_checksum =
            |&problem| hash_text(&generate_tests(problem).iter().map(|test| &test.input).join(""));
        assert_eq!(
            problem::ALL.iter().map(compute_checksum).collect_vec()[..3],
            [10966200496422981815, 3854019484693081680, 8270166689321650421]
        );
    }
}
