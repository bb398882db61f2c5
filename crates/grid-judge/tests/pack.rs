//! The `pack` command. `.ci/pack` also checks the Kattis packages with the real `verifyproblem`.

use assert_cmd::Command;
use assert_cmd::cargo::cargo_bin_cmd;
use grid_judge::problem::{self, Framing, Problem};
use grid_judge::testdata::input;
use grid_judge::testdata::test_set;
use insta::assert_snapshot;
use itertools::Itertools;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

/// Far above the expected run time, so that only a hang reaches it.
const TIMEOUT: Duration = Duration::from_secs(600);

fn create_pack_command(problem: &str, format: &str, directory: &Path) -> Command {
    let mut command = cargo_bin_cmd!("grid-judge");
    command.args(["pack", problem, "--format", format, "--out"]).arg(directory).timeout(TIMEOUT);
    command
}

#[test]
fn existing_file_prevents_all_writes_without_force() {
    let scratch = tempfile::tempdir().unwrap();
    let (directory, read) = (scratch.path(), |name| fs::read_to_string(scratch.path().join(name)));
    fs::write(directory.join("statement.md"), "mine").unwrap();
    fs::write(directory.join("notes.txt"), "mine").unwrap();

    create_pack_command("kaktus", "dmoj", directory).assert().code(2);
    assert_eq!(read("statement.md").unwrap(), "mine");
    assert!(read("init.yml").is_err());

    let mut command = create_pack_command("kaktus", "dmoj", Path::new("."));
    let assertion = command.arg("--force").current_dir(directory).assert().success();
    let stdout = String::from_utf8_lossy(&assertion.get_output().stdout);
    assert_snapshot!("foreign_file_note", stdout.lines().nth(1).unwrap());
    assert_eq!(read("statement.md").unwrap().lines().next(), Some("# The Flood"));
    assert_eq!(read("notes.txt").unwrap(), "mine");
}

#[test]
fn never_writes_through_a_link() {
    for (link, target) in [("problem.yaml", "outside/mine"), ("data", "outside")] {
        let scratch = tempfile::tempdir().unwrap();
        let resolve_path = |name: &str| scratch.path().join(name);
        fs::create_dir(resolve_path("outside"))
            .and_then(|()| fs::create_dir(resolve_path("package")))
            .unwrap();
        fs::write(resolve_path("outside/mine"), "mine").unwrap();
        std::os::unix::fs::symlink(resolve_path(target), resolve_path("package").join(link))
            .unwrap();
        fs::hard_link(resolve_path("outside/mine"), resolve_path("package/.timelimit")).unwrap();

        create_pack_command("kaktus", "kattis", &resolve_path("package"))
            .arg("--force")
            .assert()
            .code(2);
        fs::remove_file(resolve_path("package").join(link)).unwrap();
        create_pack_command("kaktus", "kattis", &resolve_path("package"))
            .arg("--force")
            .assert()
            .success();
        assert_eq!(fs::read_to_string(resolve_path("outside/mine")).unwrap(), "mine");
        assert_eq!(fs::read_dir(resolve_path("outside")).unwrap().count(), 1);
    }
}

fn read_zip_entry(path: &Path, name: &str) -> String {
    let mut archive = zip::ZipArchive::new(File::open(path).unwrap()).unwrap();
    io::read_to_string(archive.by_name(name).unwrap()).unwrap()
}

#[test]
fn dmoj_package_has_the_subtasks_of_grade_and_fits_vnoj() {
    /// VNOJ's limit, which counts each test and the start and end of each batch.
    const MAX_ROWS: usize = 100;
    for problem in problem::ALL.iter().filter(|problem| !problem.subtasks().is_empty()) {
        let directory = tempfile::tempdir().unwrap();
        create_pack_command(problem.name(), "dmoj", directory.path()).assert().success();
        let init = fs::read_to_string(directory.path().join("init.yml")).unwrap();
        let archive = directory.path().join(format!("{}.zip", problem.name()));
        let (mut points, mut packed) = (Vec::<u32>::new(), Vec::new());
        for line in init.lines() {
            if let Some(value) = line.strip_prefix("- points: ") {
                points.push(value.parse().unwrap());
            } else if let Some(names) = line.strip_prefix("  - {in: ") {
                let (input, output) = names.trim_end_matches('}').split_once(", out: ").unwrap();
                let [input, output] = [input, output].map(|name| read_zip_entry(&archive, name));
                packed.push((points.len() - 1, input, output));
            }
        }

        assert_eq!(points, problem.subtasks().iter().map(|subtask| subtask.points).collect_vec());
        let row_count = packed.len() + 2 * points.len();
        assert!(row_count <= MAX_ROWS, "{} needs {row_count} rows", problem.name());
        let expected = test_set::build(*problem).into_iter().sorted_by_key(|test| test.group);
        let expected = expected
            .map(|test| (test.group, test.input.to_string(), test.input.to_expected_output()));
        assert!(packed.into_iter().eq(expected), "the tests of {} differ", problem.name());
    }
}

#[test]
fn dmoj_package_has_upload_steps_and_a_translated_statement_with_capped_memory() {
    let directory = tempfile::tempdir().unwrap();
    let mut command = create_pack_command("bcbom", "dmoj", Path::new("package"));
    let assertion = command.args(["--locale", "vi"]).current_dir(&directory).assert().success();
    assert_snapshot!("dmoj_steps", String::from_utf8_lossy(&assertion.get_output().stdout));
    let statement = fs::read_to_string(directory.path().join("package/statement.md")).unwrap();
    assert_snapshot!("dmoj_statement", statement);
}

#[test]
fn only_dmoj_packages_are_translated() {
    for format in ["kattis", "domjudge"] {
        let directory = tempfile::tempdir().unwrap();
        create_pack_command("bcbom", format, directory.path())
            .args(["--locale", "vi"])
            .assert()
            .code(2);
        assert_eq!(fs::read_dir(&directory).unwrap().count(), 0);
    }
}

#[test]
fn domjudge_package_is_one_zip_with_statement_and_limits() {
    let directory = tempfile::tempdir().unwrap();
    create_pack_command("fuku11g", "domjudge", directory.path()).assert().success();
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
    let read = |name| read_zip_entry(&directory.path().join("fuku11g.zip"), name);
    assert_eq!(read("domjudge-problem.ini"), "timelimit = 1.743\n");
    assert_snapshot!("domjudge_metadata", read("problem.yaml"));
    assert_snapshot!("domjudge_statement", read("problem.html"));
    assert_eq!(read("data/sample/001-sample.ans"), "6\n5\n5\n6\n23\n");
}

#[test]
fn kattis_package_follows_selected_rule() {
    let directory = tempfile::tempdir().unwrap();
    create_pack_command("bcbom", "kattis", directory.path())
        .args(["--rule", "walker-first"])
        .assert()
        .code(2);
    create_pack_command("kaktus", "kattis", directory.path())
        .args(["--rule", "walker-first"])
        .assert()
        .success();
    let read = |name: &str| fs::read_to_string(directory.path().join(name)).unwrap_or_default();
    assert_snapshot!("kattis_statement", read("problem_statement/problem.en.tex"));
    assert!(directory.path().join("submissions/accepted/other-rule.rs").is_file());
    let read_test =
        |number, extension| read(&format!("data/secret/{number:03}-rules-differ.{extension}"));
    let number = (1..100).find(|&number| read_test(number, "in") == "2 3\nS.D\nX*X\n").unwrap();
    assert_eq!(read_test(number, "ans"), "2\n");
}

/// Returns inputs on both sides of each format rule and each limit.
fn generate_boundary_inputs(problem: &'static dyn Problem) -> Vec<String> {
    let (spec, sample) = (problem.spec(), &test_set::load_fixtures(problem)[0].input);
    let text = sample.to_string();
    let mut inputs = vec![
        String::new(),
        "0 0\n".into(),
        format!("0{text}"),
        format!("{text}\n"),
        text.repeat(2),
        text.trim_end().into(),
        text.trim_end_matches("0 0\n").into(),
        text.replace('\n', "\r\n"),
        text.replacen('\n', " \n", 1),
        text.replacen('.', "", 1),
        text.replacen('.', "?", 1),
    ];
    let full_row = "0".repeat(15);
    let mut cases =
        vec![format!("2 15\n{full_row}\n0{}\n", ".".repeat(14)), format!("1 15\n{full_row}\n")];
    cases.extend(["1 1\n*\n", "1 2\n01\n", "1 2\n11\n", "1 2\nS.\n", "1 3\nSDD\n"].map(Into::into));
    let required_cells: String =
        spec.quotas.iter().map(|quota| quota.cells[..1].repeat(quota.min)).collect();
    for side in [spec.max_side, spec.max_side + 1] {
        let row = format!("{required_cells:.<side$}");
        cases.push(format!("1 {side}\n{row}\n"));
        cases.push(format!("{side} 1\n{}\n", itertools::join(row.chars(), "\n")));
    }
    if let Framing::UntilZeros { max_cases } = spec.framing {
        let smallest = format!("1 1\n{required_cells:.<1}\n");
        cases.extend([max_cases, max_cases + 1].map(|count| smallest.repeat(count)));
    }
    inputs.extend(cases.into_iter().map(|case| case + spec.terminator()));
    inputs
}

#[test]
#[ignore = "needs python3"]
fn kattis_validator_agrees_with_validate() {
    for &problem in problem::ALL {
        let directory = tempfile::tempdir().unwrap();
        create_pack_command(problem.name(), "kattis", directory.path()).assert().success();
        for input in generate_boundary_inputs(problem) {
            let expected_status =
                if input::parse(problem, input.as_bytes()).is_ok() { 42 } else { 43 };
            let mut validator = Command::new("python3");
            validator.arg(directory.path().join("input_validators/validate.py"));
            validator.write_stdin(input).timeout(TIMEOUT).assert().code(expected_status);
        }
    }
}
