//! Each program in `fixtures/PROBLEM/solutions` gets the verdict that it declares.

use crate::support::{TestDirectory, get_fixtures_directory};
use grid_judge::problem::{self, Problem};
use grid_judge::testdata::{input, test_set};
use std::fs;

#[test]
fn rust_solutions_get_their_declared_verdicts() {
    check_verdicts(|file_name| file_name.ends_with(".rs"));
}

#[test]
#[ignore = "needs .ci/compilers"]
fn other_solutions_get_their_declared_verdicts() {
    check_verdicts(|file_name| !file_name.ends_with(".rs") && file_name != "highs.py");
}

struct Solution {
    /// The path of its copy in the test directory.
    path: String,
    source: String,
}

impl Solution {
    /// Returns the rest of the comment that contains `key`, without Pascal's closing brace.
    fn find_declaration(&self, key: &str) -> Option<&str> {
        let (_, value) = self.source.lines().find_map(|line| line.split_once(key))?;
        Some(value.trim_end_matches(" }"))
    }
}

fn load_solutions(problem: &dyn Problem, is_selected: fn(&str) -> bool) -> Vec<Solution> {
    let directory = get_fixtures_directory().join(problem.name()).join("solutions");
    let load_solution = |entry: fs::DirEntry| {
        let file_name = entry.file_name().into_string().unwrap();
        is_selected(&file_name).then(|| Solution {
            path: format!("class/{file_name}"),
            source: fs::read_to_string(entry.path()).unwrap(),
        })
    };
    fs::read_dir(directory).unwrap().map(Result::unwrap).filter_map(load_solution).collect()
}

/// Asserts that `grade` gives each selected solution its declared verdict on the fixtures alone.
fn check_verdicts(is_selected: fn(&str) -> bool) {
    let mut checked_count = 0;
    for &problem in problem::ALL {
        let solutions = load_solutions(problem, is_selected);
        if solutions.is_empty() {
            continue;
        }
        let mut directory = TestDirectory::new();
        for test in test_set::load_fixtures(problem) {
            let path = format!("tests/{}.in", test.name);
            directory = directory.with_file(&path, test.input.to_string());
        }
        for solution in &solutions {
            directory = directory.with_file(&solution.path, &solution.source);
        }
        directory.run(&format!("grade {} class --tests tests --csv scores.csv", problem.name()));
        let scores = directory.read("scores.csv");

        for solution in &solutions {
            let path = &solution.path;
            let verdict = solution.find_declaration("Verdict: ");
            let verdict = verdict.unwrap_or_else(|| panic!("{path} has no `Verdict:` comment"));
            assert!(
                scores.contains(&format!("\n{path},{verdict},")),
                "expected `{verdict}` for {path} in\n{scores}"
            );
            if verdict != "accepted" {
                check_stress_report(&directory, problem, solution, verdict);
            }
            checked_count += 1;
        }
    }
    assert!(checked_count > 0, "no solution was selected");
}

/// Asserts that `stress` reports `verdict` and the declared cause, and saves a valid input.
fn check_stress_report(
    directory: &TestDirectory,
    problem: &'static dyn Problem,
    solution: &Solution,
    verdict: &str,
) {
    let (name, path) = (problem.name(), &solution.path);
    let options = "--seconds 0 --shrink-seconds 1 --save saved.in --force";
    let output = directory.run(&format!("stress {name} {path} {options}"));
    let report = &output.text;
    assert!(report.starts_with(verdict), "expected `{verdict}` for {path} in\n{report}");
    match solution.find_declaration("Cause: ") {
        Some(cause) => assert!(
            output.find_line("cause: ").contains(cause),
            "expected the cause `{cause}` for {path} in\n{report}"
        ),
        None => _ = output.assert_excludes("cause:"),
    }
    input::parse(problem, directory.read("saved.in").as_bytes()).unwrap();
}
