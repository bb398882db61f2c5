//! The `legacy` version of the Kattis problem package format.

use super::{Package, number_tests, validator};
use crate::export::statement::{self, Statement};
use crate::problem::{self, Locale, Problem};
use crate::testdata::fixtures;
use crate::testdata::test_set::Test;
use anyhow::Result;
use grid_core::submission::MAX_SOURCE_BYTES;
use std::path::{self, Path};
use uuid::Uuid;

pub const SCORING_NOTE: &str = "Unlike `grade`, it gives no partial scores.";

/// The languages of the programs that a package includes. `verifyproblem` fails on a program that
/// it cannot compile, and it requires Java 21, Mono and other toolchains that may be missing.
const EXTENSIONS: [&str; 4] = [".c", ".cpp", ".py", ".rs"];

/// The subdirectory of `submissions` for each verdict that has one.
const VERDICT_DIRECTORIES: [(&str, &str); 4] = [
    ("accepted", "accepted"),
    ("wrong answer", "wrong_answer"),
    ("time limit", "time_limit_exceeded"),
    ("runtime error", "run_time_error"),
];

/// Creates a statement without subtasks, since a submission is only accepted or rejected.
pub(super) fn create_statement(problem: &'static dyn Problem) -> Statement {
    Statement { subtasks: &[], ..Statement::new(problem, Locale::En) }
}

pub fn build_package(problem: &'static dyn Problem, tests: &[Test]) -> Result<Package> {
    // `problemtools` appends the sample itself.
    let text = Statement { has_sample: false, ..create_statement(problem) }.render_markdown()?;
    let seconds = statement::get_time_limit_seconds(problem.spec());
    let mut package = Package::from([
        ("problem.yaml".into(), format_metadata(problem, statement::get_title(&text)).into()),
        // The format has no key for the time limit; `problemtools` reads this file for the
        // statement.
        (".timelimit".into(), format!("{seconds}\n").into()),
        ("problem_statement/problem.en.tex".into(), statement::convert_to_latex(&text)?.into()),
        ("input_validators/validate.py".into(), validator::generate_source(problem).into()),
    ]);
    for (name, test) in number_tests(tests) {
        let group = if test.is_sample() { "sample" } else { "secret" };
        package.insert(format!("data/{group}/{name}.in"), test.input.to_string().into());
        package.insert(format!("data/{group}/{name}.ans"), test.input.to_expected_output().into());
    }
    for file in fixtures::list_solutions(problem) {
        let name = file.path().file_name().unwrap_or_default().to_string_lossy();
        if let Some(directory) =
            get_submission_directory(problem, &name, &String::from_utf8_lossy(file.contents()))
        {
            package.insert(format!("submissions/{directory}/{name}"), file.contents().into());
        }
    }
    Ok(package)
}

fn format_metadata(problem: &dyn Problem, title: &str) -> String {
    let spec = problem.spec();
    // A stable UUID lets a judge recognise a new package as an update of the same problem.
    let rule = get_non_default_rule(problem).map(|rule| format!("/{rule}")).unwrap_or_default();
    let identity = format!("grid-judge/{}{rule}", problem.name());
    let uuid = Uuid::new_v5(&Uuid::NAMESPACE_OID, identity.as_ref());
    let (megabytes, kilobytes) = (spec.memory_limit_megabytes, MAX_SOURCE_BYTES.div_ceil(1024));
    format!(
        "name: {title:?}\nuuid: {uuid}\nlicense: unknown\nvalidator_flags: case_sensitive\n\
         limits:\n  memory: {megabytes}\n  code: {kilobytes}\n"
    )
}

fn get_non_default_rule(problem: &dyn Problem) -> Option<&'static str> {
    let default = problem::find_by_name(problem.name()).and_then(problem::get_rule_name);
    problem::get_rule_name(problem).filter(|&rule| Some(rule) != default)
}

/// Returns the subdirectory of `submissions` for a program. Its `Verdict:` comment applies to the
/// default rule.
fn get_submission_directory(
    problem: &dyn Problem,
    name: &str,
    source: &str,
) -> Option<&'static str> {
    let find_header =
        |key| Some(source.lines().find_map(|line| line.split_once(key))?.1.trim_end());
    let verdict = match (get_non_default_rule(problem), find_header("Verdict: ")?) {
        (None, verdict) => verdict,
        (Some(_), "accepted") => "wrong answer",
        (rule, _) if rule == find_header("Cause: ") => "accepted",
        _ => return None,
    };
    let (_, directory) = VERDICT_DIRECTORIES.iter().find(|&&(name, _)| name == verdict)?;
    EXTENSIONS.iter().any(|extension| name.ends_with(extension)).then_some(directory)
}

pub fn format_instructions(problem: &dyn Problem, directory: &Path) -> String {
    let directory = path::absolute(directory).unwrap_or_default();
    let name = directory.file_name().unwrap_or_default().as_encoded_bytes();
    let step = format!(
        "Check it with `verifyproblem`, from `pip install problemtools`.\n\
         Kattis derives its own time limit. {SCORING_NOTE}"
    );
    if name.iter().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        return step;
    }
    format!(
        "Kattis allows only a-z and 0-9 in the directory's name, as in `{}`.\n{step}",
        problem.name()
    )
}
