//! The cells of the two result tables: one row for each file, and one row for each student.

use crate::files::walk::ProblemMatch;
use crate::grading::verdict::Verdict;
use crate::submissions::results::{ClassResults, ProblemResult, RowContext, Score, StudentResult};
use crate::text::escape_name;
use itertools::{Itertools, chain};
use std::fmt;

pub const VERDICT_COLUMNS: [&str; 10] = [
    "solution",
    "verdict",
    "passed",
    "tests",
    "first_failure",
    "milliseconds",
    "kilobytes",
    "student",
    "problem",
    "remark",
];

/// The most file names or scores that one remark lists, since a spreadsheet cell has a size limit.
const MAX_LISTED_ITEMS: usize = 20;

/// Numbers are integers, since the decimal separator depends on the locale.
pub enum Cell {
    Text(String),
    Number(u64),
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Cell::Text(text) => text.fmt(f),
            Cell::Number(number) => number.fmt(f),
        }
    }
}

/// Returns the cell for each of [`VERDICT_COLUMNS`].
pub fn build_verdict_cells(context: &RowContext) -> [Cell; 10] {
    let grade = &context.row.grade;
    let to_cell = |value: Option<u64>| value.map_or(Cell::Text(String::new()), Cell::Number);
    let remarks = chain!(
        describe_versions(context.problem_result),
        Some(grade.remark.clone()).filter(|remark| !remark.is_empty()),
        describe_ignored_files(context)
    );
    [
        Cell::Text(escape_name(context.get_path())),
        Cell::Text(grade.verdict.to_string()),
        Cell::Number(grade.count_passed() as u64),
        Cell::Number(grade.test_verdicts.len() as u64),
        Cell::Text(grade.first_failure.clone().unwrap_or_default()),
        to_cell(grade.cpu_time.map(|time| time.as_micros().div_ceil(1000) as u64)),
        to_cell(grade.peak_memory.map(|bytes| bytes.div_ceil(1024))),
        Cell::Text(context.student_result.student.name.clone()),
        Cell::Text(context.problem_name.into()),
        Cell::Text({ remarks }.join("; ")),
    ]
}

pub fn list_score_columns(results: &ClassResults) -> Vec<&'static str> {
    chain!(["student"], results.problem_names.iter().copied(), ["total"]).collect()
}

/// Returns the student's name, each problem's score or the reason why it is withheld, and the total.
pub fn build_score_cells(result: &StudentResult) -> Vec<Cell> {
    let scores = result.problems.iter().map(|problem| match problem.score {
        Score::Final(points) => Cell::Number(points.into()),
        Score::Conflict => Cell::Text(format!("{} programs", problem.rows.len())),
        Score::NotJudged => Cell::Text(Verdict::InternalError.to_string()),
    });
    let total = match result.compute_total() {
        Some(points) => Cell::Number(points.into()),
        None => Cell::Text("see verdicts".into()),
    };
    chain!([Cell::Text(result.student.name.clone())], scores, [total]).collect()
}

/// Returns `None` unless the problem has several versions, all of them judged.
pub fn describe_versions(result: &ProblemResult) -> Option<String> {
    let outcome = match result.score {
        Score::Final(points) if result.rows.len() > 1 => format!("{points} counts"),
        Score::Conflict => "none counts yet".into(),
        _ => return None,
    };
    let scores = format_list(result.rows.iter().map(|row| row.grade.points.to_string()).collect());
    Some(format!("{} versions score {scores}, and {outcome}", result.rows.len()))
}

/// Names the student's ignored files. A row that has a file omits those for other problems.
pub fn describe_ignored_files(context: &RowContext) -> Option<String> {
    let related = [ProblemMatch::Unknown, ProblemMatch::Problem(context.problem_index)];
    let files = context.student_result.iter_ignored_files();
    let files = files.filter(|file| context.row.file.is_none() || related.contains(&file.problem));
    let names = files.map(|file| file.name.clone()).collect_vec();
    (!names.is_empty()).then(|| format!("ignored: {}", format_list(names)))
}

fn format_list(items: Vec<String>) -> String {
    let omitted_count = items.len().saturating_sub(MAX_LISTED_ITEMS);
    let suffix = (omitted_count > 0).then(|| format!("and {omitted_count} more"));
    chain!(items.into_iter().take(MAX_LISTED_ITEMS), suffix).join(", ")
}
