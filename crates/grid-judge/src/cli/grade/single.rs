//! The report of a single program: a row for each test, the diagnostics, and the score.

use super::job::{DiagnosticLevel, Task};
use crate::diagnostics::{self, Diagnoser};
use crate::grading::grade::Grade;
use crate::grading::host::Host;
use crate::grading::score::compute_subtask_results;
use crate::grading::submission::{Evaluation, Rejection, TestPolicy, grade_submission};
use crate::language::Submission;
use crate::text::{
    create_spinner, format_count, format_megabytes, format_milliseconds, format_table, print_line,
};
use anyhow::Result;
use itertools::{Itertools, chain};

/// `level` applies to the grade's remark. The printed report always has the full diagnostics.
pub fn grade_and_print(
    submission: Result<Submission>,
    task: &Task,
    host: &Host,
    level: DiagnosticLevel,
) -> Grade {
    let grade = submission
        .map_err(Rejection::from)
        .and_then(|submission| evaluate_and_print(&submission, task, host, level));
    grade.unwrap_or_else(|rejection| {
        print_line!("{}: {rejection}", rejection.get_verdict().format_colored());
        Grade::from_rejection(&rejection, task.get_tests())
    })
}

fn evaluate_and_print(
    submission: &Submission,
    task: &Task,
    host: &Host,
    level: DiagnosticLevel,
) -> Result<Grade, Rejection> {
    let (tests, limits) = (task.get_tests(), &task.settings.limits);
    let spinner = create_spinner("grading");
    let evaluation =
        grade_submission(submission, host, &task.settings, tests, TestPolicy::FullScore)?;
    let Evaluation { judge, results, failure } = &evaluation;
    let diagnoser = Diagnoser::new(judge);
    let findings = match failure {
        Some(failure) => diagnoser.explain(failure)?,
        None => diagnoser.review(tests)?,
    };
    let summarized_failure = failure.as_ref().filter(|_| level >= DiagnosticLevel::Summary);
    let remark = summarized_failure.map(|failure| diagnostics::summarize_failure(judge, failure));
    let grade = Grade::new(&evaluation, tests, remark.transpose()?.unwrap_or_default());
    spinner.finish_and_clear();

    print_line!("{}\n", format_test_table(&evaluation, task));
    // Each verdict is explained once, on its first test. Only the first has the diagnostics.
    let iter_failures = || results.iter().filter(|(_, result)| result.is_failure());
    let counts = iter_failures().counts_by(|(_, result)| result.verdict);
    let first_failures = iter_failures().unique_by(|(_, result)| result.verdict);
    for (index, (test, result)) in first_failures.enumerate() {
        let explanation = if index == 0 {
            findings.iter().join("\n")
        } else {
            result.describe_failure(&test.input, limits)
        };
        let test_count = format_count(counts[&result.verdict], "test");
        print_line!("{} on {test_count}, first on {}: {explanation}", result.verdict, test.name);
    }
    match failure {
        None => findings.iter().for_each(|finding| print_line!("{finding}")),
        Some(failure) if failure.failure_rate.is_some() => {
            print_line!("note: {}", failure.format_headline())
        }
        Some(_) => {}
    }

    for subtask in compute_subtask_results(tests, &grade.test_verdicts) {
        print_line!("{subtask}");
    }
    let (passed_count, skipped_count) = (grade.count_passed(), tests.len() - results.len());
    let skipped = (skipped_count > 0).then(|| format!(", {skipped_count} skipped"));
    print_line!("mark: {} of 100", grade.points);
    print_line!(
        "{}: {passed_count} passed, {} failed{}",
        grade.verdict.format_colored(),
        results.len() - passed_count,
        skipped.unwrap_or_default()
    );
    Ok(grade)
}

fn format_test_table(evaluation: &Evaluation, task: &Task) -> String {
    let limits = &task.settings.limits;
    let (time, memory) = (format_milliseconds(limits.time), format_megabytes(limits.memory));
    let heading = format!("test\tverdict\ttime (of {time})\tmemory (of {memory})");
    let mut results = evaluation.results.iter().peekable();
    let lines = task.get_tests().iter().map(|test| {
        let Some((_, result)) = results.next_if(|(other, _)| std::ptr::eq(*other, test)) else {
            return format!("{}\tskipped\t\t", test.name);
        };
        let (verdict, usage) = (result.verdict.format_colored(), &result.execution.usage);
        let (time, memory) =
            (format_milliseconds(usage.cpu_time), format_megabytes(usage.peak_memory));
        format!("{}\t{verdict}\t{time}\t{memory}", test.name)
    });
    format_table(chain!([heading], lines))
}
