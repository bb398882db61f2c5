//! A problem directory for the DMOJ judge server. Each subtask is a batch.

use super::{Package, create_zip, number_tests};
use crate::export::statement::{self, Statement};
use crate::problem::{Locale, Problem, ProblemSpec};
use crate::testdata::test_set::Test;
use crate::text::format_table;
use anyhow::Result;
use itertools::Itertools;

/// A DMOJ site's default maximum for the memory limit.
const MAX_MEGABYTES: u64 = 1024;

/// DMOJ's default checker distinguishes a line feed from a space, and `grade` does not.
const CHECKER: &str = include_str!("checker.py");

pub fn build_package(
    problem: &'static dyn Problem,
    tests: &[Test],
    locale: Locale,
) -> Result<Package> {
    let archive_name = format!("{}.zip", problem.name());
    let mut archive = Package::new();
    let mut init = format!("archive: {archive_name}\nchecker: checker.py\ntest_cases:\n");
    for Batch { points, tests } in list_batches(problem, tests) {
        init += &format!("- points: {points}\n  batched:\n");
        for (stem, test) in tests {
            archive.insert(format!("{stem}.in"), test.input.to_string().into());
            archive.insert(format!("{stem}.out"), test.input.to_expected_output().into());
            init += &format!("  - {{in: {stem}.in, out: {stem}.out}}\n");
        }
    }
    let statement = Statement { spec: get_capped_spec(problem), ..Statement::new(problem, locale) };
    Ok(Package::from([
        ("init.yml".into(), init.into()),
        ("checker.py".into(), CHECKER.into()),
        (archive_name, create_zip(&archive)?),
        ("statement.md".into(), statement.render_markdown()?.into()),
    ]))
}

/// Tests that earn `points` only if all of them pass.
struct Batch<'a> {
    points: u32,
    /// With their file stems.
    tests: Vec<(String, &'a Test)>,
}

/// Numbers the tests batch by batch, so that a batch is a range of rows in the site's form. Without
/// subtasks, each test is a batch worth 1 point.
fn list_batches<'a>(problem: &dyn Problem, tests: &'a [Test]) -> Vec<Batch<'a>> {
    let numbered = number_tests(tests.iter().sorted_by_key(|test| test.group));
    let groups = numbered.chunk_by(|(_, test)| test.group);
    let get_points =
        |group: usize| problem.subtasks().get(group).map_or(1, |subtask| subtask.points);
    let batches = groups.into_iter();
    batches
        .map(|(group, tests)| Batch { points: get_points(group), tests: tests.collect() })
        .collect()
}

fn get_capped_spec(problem: &dyn Problem) -> ProblemSpec {
    let spec = problem.spec();
    ProblemSpec { memory_limit_megabytes: spec.memory_limit_megabytes.min(MAX_MEGABYTES), ..spec }
}

/// The site's form writes its own `init.yml` and takes no Python checker, so these steps use only
/// the archive and the statement.
pub fn format_instructions(problem: &dyn Problem, tests: &[Test]) -> String {
    let (name, spec) = (problem.name(), get_capped_spec(problem));
    let (seconds, megabytes) =
        (statement::get_time_limit_seconds(spec), spec.memory_limit_megabytes);
    let mut text = format!(
        "\nOn the site:\n\
         1. Create the problem. Paste statement.md, set {seconds} s, {} KB and 100 points, and allow\n   \
         partial points.\n\
         2. On its test data page, upload {name}.zip as the data zip file, and keep the standard checker.\n\
         3. Give each test a \"Normal case\" row of 1 point with its .in and .out, in order.\n   \
         VNOJ fills these rows in from the zip file; on DMOJ, add them by hand.\n",
        megabytes * 1024
    );
    if !problem.subtasks().is_empty() {
        let batches = list_batches(problem, tests);
        let rows = batches.iter().map(|Batch { points, tests }| {
            format!("   {points} points\t{}\tto {}", tests[0].0, tests[tests.len() - 1].0)
        });
        text += &format!(
            "4. Put a \"Batch start\" row with these points before each range, and a \"Batch end\" row \
             after it:\n{}\n",
            format_table(rows)
        );
    }
    text += "\nWith shell access, do step 1 and copy this directory to the judge's problem storage.\n\n\
             DMOJ differs from `grade`: Python has no `exit()`, C has no GNU extensions, Node has a \
             small stack,\nand Java needs a public class and no `package` line. Without checker.py, \
             DMOJ (not VNOJ) also\ndistinguishes a line feed from a space.";
    if megabytes < problem.spec().memory_limit_megabytes {
        text += &format!(
            "\nThe site allows at most {megabytes} MB; to match it, grade with --memory-limit \
             {megabytes}."
        );
    }
    text
}
