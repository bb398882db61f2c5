//! `check-samples`: runs the fixtures through our binaries.

mod snapshots;

pub use snapshots::FORCE_PASS_VARIABLE;

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use snapshots::Snapshots;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};
use xtask::fixtures::{FIXTURE_TIMEOUT, Fixture};
use xtask::report::{Outcome, print_line};
use xtask::{process, workspace};

/// One row of the report.
struct CheckResult {
    name: String,
    /// `None` if no run completed.
    elapsed: Option<Duration>,
    verdict: Result<()>,
}

impl CheckResult {
    fn from_error(name: String, message: &str) -> CheckResult {
        CheckResult { name, elapsed: None, verdict: Err(anyhow!("{message}")) }
    }
}

/// Checks `selected_problem`, or all `problems` if it is `None`, and prints the report.
pub fn check_samples(problems: &[String], selected_problem: Option<&String>) -> Result<Outcome> {
    let is_selected = |problem: &&str| selected_problem.is_none_or(|selected| selected == problem);
    let (selected_problems, skipped_problems): (Vec<_>, Vec<_>) =
        problems.iter().map(String::as_str).partition(is_selected);
    let binaries = workspace::build_release_binaries(&selected_problems)?;

    let all_fixtures: Vec<_> =
        problems.iter().map(|problem| Fixture::find_all(problem)).flatten_ok().try_collect()?;
    let snapshots = Snapshots::new(workspace::get_root().join("xtask/snapshots"), &all_fixtures)?;
    snapshots.delete_pending_orphans()?;

    let mut results = Vec::new();
    for (problem, binary) in selected_problems.into_iter().zip(binaries) {
        results.extend(check_problem(problem, &binary, &snapshots)?);
    }
    for file_name in snapshots.find_orphans(&skipped_problems)? {
        results.push(CheckResult::from_error(file_name, "this snapshot has no fixture"));
    }
    print_report(&results)
}

/// Runs the fixtures of `problem` through `binary`, and checks each answer and snapshot.
fn check_problem(problem: &str, binary: &Path, snapshots: &Snapshots) -> Result<Vec<CheckResult>> {
    let fixtures = Fixture::find_all(problem)?;
    if fixtures.is_empty() {
        return Ok(vec![CheckResult::from_error(problem.into(), "no fixtures")]);
    }
    let runs: Vec<_> = fixtures.par_iter().map(|fixture| run_fixture(binary, fixture)).collect();
    // Snapshots are checked sequentially, so that their diffs do not interleave.
    let results = fixtures.into_iter().zip(runs).map(|(fixture, run)| {
        let elapsed = run.as_ref().ok().map(|&(_, elapsed)| elapsed);
        let verdict = run.and_then(|(output, _)| {
            let snapshot_verdict = snapshots.check_output(&fixture, &output);
            fixture.check_output(&output).and(snapshot_verdict)
        });
        CheckResult { name: fixture.name, elapsed, verdict }
    });
    Ok(results.collect())
}

fn run_fixture(binary: &Path, fixture: &Fixture) -> Result<(Output, Duration)> {
    ensure!(fixture.input_path.exists(), "{}.in is missing", fixture.name);
    // Runs in the fixture's directory, so that error messages contain no checkout-specific path.
    let mut command = Command::new(binary);
    command.args(fixture.read_arguments()?).arg("--").args(fixture.input_path.file_name());
    command.current_dir(fixture.input_path.with_file_name("")).env_remove("CLICOLOR_FORCE");
    let start = Instant::now();
    let output = process::run_with_timeout(command.stdin(Stdio::null()), FIXTURE_TIMEOUT)?;
    Ok((output, start.elapsed()))
}

fn print_report(results: &[CheckResult]) -> Result<Outcome> {
    let width = results.iter().map(|result| result.name.chars().count()).max().unwrap_or_default();
    print_line(format!("{:width$}  verdict  time", "fixture"))?;
    for CheckResult { name, elapsed, verdict } in results {
        let verdict = if verdict.is_ok() { "ok" } else { "FAILED" };
        let time = elapsed.map_or("-".into(), |time| format!("{:.1} ms", time.as_secs_f64() * 1e3));
        print_line(format!("{name:width$}  {verdict:7}  {time}"))?;
    }
    print_line("")?;
    let format_failure = |result: &CheckResult| {
        Some(format!("{}: {:#}", result.name, result.verdict.as_ref().err()?))
    };
    let failures = results.iter().filter_map(format_failure).collect_vec();
    failures.iter().try_for_each(print_line)?;
    print_line(format!("{} passed, {} failed", results.len() - failures.len(), failures.len()))?;
    Ok(if failures.is_empty() && !results.is_empty() { Outcome::Passed } else { Outcome::Failed })
}
