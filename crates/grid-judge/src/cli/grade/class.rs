//! The report of a class: a row for each program as it finishes, the reasons, and the scores.

use super::job::Job;
use crate::export::rows;
use crate::submissions::Student;
use crate::submissions::results::{ClassResults, ProblemResult, RowContext, Score};
use crate::text::{
    format_count, format_megabytes, format_milliseconds, format_path, format_table, print_line,
};
use console::{Alignment, measure_text_width, pad_str};
use itertools::{Itertools, chain};
use textwrap::{Options, WordSplitter};

/// The width of the report, in terminal columns.
const MAX_LINE_WIDTH: usize = 100;
const MAX_NAME_WIDTH: usize = 26;
const VERDICT_WIDTH: usize = 24;

/// The table of finished rows. Its column widths are fixed before the first row is known.
pub struct ProgressTable {
    problem_names: Vec<&'static str>,
    name_width: usize,
}

impl ProgressTable {
    pub fn new(job: &Job) -> ProgressTable {
        let widths = job.class.students.iter().map(|student| measure_text_width(&student.name));
        let name_width = widths.max().unwrap_or_default().clamp("student".len(), MAX_NAME_WIDTH);
        ProgressTable { problem_names: job.list_problem_names(), name_width }
    }

    pub fn print_heading(&self) {
        self.print_cells(["student", "problem", "verdict", "score", "passed", "time", "memory"]);
    }

    pub fn print_rows(&self, student: &Student, problem_index: usize, result: &ProblemResult) {
        for row in &result.rows {
            let grade = &row.grade;
            let passed = grade
                .cpu_time
                .map(|_| format!("{}/{}", grade.count_passed(), grade.test_verdicts.len()));
            self.print_cells([
                &student.name,
                self.problem_names[problem_index],
                &grade.verdict.format_colored(),
                &if row.is_judged() { grade.points.to_string() } else { "?".into() },
                &passed.unwrap_or_default(),
                &grade.cpu_time.map(format_milliseconds).unwrap_or_default(),
                &grade.peak_memory.map(format_megabytes).unwrap_or_default(),
            ]);
        }
    }

    fn print_cells(&self, [name, problem, verdict, score, passed, time, memory]: [&str; 7]) {
        // A long name keeps its end, which is the given name in Vietnamese, or an ID.
        let suffixes = name.char_indices().map(|(index, _)| format!("…{}", &name[index..]));
        let mut names = chain!([name.into()], suffixes);
        let name =
            names.find(|name| measure_text_width(name) <= self.name_width).unwrap_or_default();
        let pad = |text, width| pad_str(text, width, Alignment::Left, None);
        let (name, verdict) = (pad(&name, self.name_width), pad(verdict, VERDICT_WIDTH));
        let line = format!(
            "{name}  {problem:7}  {verdict}  {score:>5}  {passed:>7}  {time:>8}  {memory:>9}"
        );
        print_line!("{}", line.trim_end());
    }
}

/// Prints the reason for each failure, and the counts.
pub fn print_reasons(results: &ClassResults) {
    let reasons = results.iter_rows().filter_map(|context| {
        let remark = &context.row.grade.remark;
        let has_reason =
            context.row.file.is_some() && context.row.is_judged() && !remark.is_empty();
        has_reason.then(|| format!("{}: {remark}", format_label(&context, results)))
    });
    print_section("Reasons:", reasons.collect());

    let rows = results.iter_rows().map(|context| context.row);
    let (missing, submitted): (Vec<_>, Vec<_>) =
        rows.partition(|row| row.file.is_none() && row.is_judged());
    let accepted_count = submitted.iter().filter(|row| row.grade.is_accepted()).count();
    let missing = (!missing.is_empty()).then(|| format!(", and {} not submitted", missing.len()));
    print_line!(
        "\n{}: {accepted_count} of {} accepted{}",
        format_count(results.students.len(), "student"),
        submitted.len(),
        missing.unwrap_or_default()
    );
}

/// Prints one row for each student, and then the reason for each withheld score.
pub fn print_scores(results: &ClassResults) {
    let heading = rows::list_score_columns(results).join("\t");
    let lines =
        results.students.iter().map(|result| rows::build_score_cells(result).iter().join("\t"));
    print_line!("\n{}", format_table(chain!([heading], lines)));

    let withheld_reasons = results.iter_rows().filter_map(|context| {
        let grade = &context.row.grade;
        let reason = match context.problem_result.score {
            Score::Conflict => format!(
                "this version scores {}, and another does not; keep one, or pass --resubmissions best",
                grade.points
            ),
            _ if !context.row.is_judged() => grade.remark.clone(),
            _ => return None,
        };
        Some(format!("{}: {reason}", format_label(&context, results)))
    });
    print_section("No score until you settle these:", withheld_reasons.collect());
}

/// Returns the row's path, its problem if there are several, and its first failing test.
fn format_label(context: &RowContext, results: &ClassResults) -> String {
    let problem = (results.problem_names.len() > 1).then(|| context.problem_name.into());
    let test = context.row.grade.first_failure.as_ref().map(|name| format!("test {name}"));
    chain!([format_path(context.get_path())], problem, test).join(", ")
}

/// Prints nothing if `paragraphs` is empty.
fn print_section(heading: &str, paragraphs: Vec<String>) {
    let options = Options::new(MAX_LINE_WIDTH).subsequent_indent("    ").break_words(false);
    let options = options.word_splitter(WordSplitter::NoHyphenation);
    if !paragraphs.is_empty() {
        let mut wrapped = paragraphs.iter().map(|paragraph| textwrap::fill(paragraph, &options));
        print_line!("\n{heading}\n{}", wrapped.join("\n"));
    }
}
